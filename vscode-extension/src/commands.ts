// Commands that are one request each.
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { onDisk } from "./binaries";
import { BINARY_SCHEME } from "./names";
import { positionOf } from "./positions";
import { ASSEMBLE, DISASSEMBLE } from "./protocol";
import { isServed, type Server } from "./server";

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isServed(editor.document)) {
    throw new Error("Open a SPIR-V file first.");
  }
  return editor;
}

export async function assemble(server: Server): Promise<void> {
  const { document } = activeEditor();
  if (document.uri.scheme === BINARY_SCHEME) {
    await document.save();
  } else {
    await server.request(ASSEMBLE, { uri: document.uri.toString(), isModified: document.isDirty });
  }
}

/** The binary is the one that was clicked, else the one being edited, else one that the user picks. */
export async function disassemble(server: Server, clicked?: vscode.Uri): Promise<void> {
  const edited = vscode.window.activeTextEditor?.document.uri;
  const chosen = clicked ?? (edited?.scheme === BINARY_SCHEME ? edited : await pickBinary());
  if (!chosen) {
    return;
  }
  const binary = onDisk(chosen);
  const defaultUri = binary.with({ path: `${binary.path.replace(/\.spv$/i, "")}.spvasm` });
  const output = await vscode.window.showSaveDialog({
    title: "Disassemble To",
    defaultUri,
    filters: { "SPIR-V assembly": ["spvasm"] },
  });
  if (output) {
    await server.request(DISASSEMBLE, { uri: binary.toString(), output: output.toString() });
    await vscode.window.showTextDocument(output);
  }
}

async function pickBinary(): Promise<vscode.Uri | undefined> {
  return (
    await vscode.window.showOpenDialog({
      title: "Disassemble",
      filters: { "SPIR-V binaries": ["spv"], "All files": ["*"] },
    })
  )?.[0];
}

/** Run by a code lens. */
export async function showReferences(uri: string, position: Position): Promise<void> {
  const place = [vscode.Uri.parse(uri), positionOf(position)];
  const found = await vscode.commands.executeCommand<vscode.Location[]>("vscode.executeReferenceProvider", ...place);
  await vscode.commands.executeCommand("editor.action.showReferences", ...place, found);
}
