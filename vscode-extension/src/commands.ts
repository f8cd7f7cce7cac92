// Commands that are one request each.
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { Revisions } from "./binary/revisions";
import { asListing, documentAt, hasBinaryName, onDisk } from "./binary/uris";
import { BINARY_SCHEME } from "./names";
import { positionOf } from "./positions";
import { ASSEMBLE, DISASSEMBLE } from "./protocol";
import { isServed, messageOf, type Server } from "./server";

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

/** The binaries are those that were selected, else the one being edited, else one that the user picks. */
export async function disassemble(server: Server, revisions: Revisions, selected: vscode.Uri[]): Promise<void> {
  const write = async (binary: vscode.Uri, output: vscode.Uri) => {
    const uri = asListing(binary);
    const shown = documentAt(uri);
    const listing = shown && { text: shown.getText(), revision: await revisions.of(uri) };
    await server.request(DISASSEMBLE, { uri: uri.toString(), output: output.toString(), ...listing });
    await vscode.window.showTextDocument(output, { preview: false });
  };
  if (selected.length > 1) {
    for (const binary of selected.filter(hasBinaryName)) {
      await write(binary, listingBeside(binary)).catch((error: unknown) => {
        void vscode.window.showErrorMessage(messageOf(error));
      });
    }
    return;
  }
  const edited = vscode.window.activeTextEditor?.document.uri;
  const binary = selected[0] ?? (edited?.scheme === BINARY_SCHEME ? edited : await pickBinary());
  const filters = { "SPIR-V assembly": ["spvasm"] };
  const output =
    binary &&
    (await vscode.window.showSaveDialog({ title: "Disassemble To", defaultUri: listingBeside(binary), filters }));
  if (output) {
    await write(binary, output);
  }
}

function listingBeside(binary: vscode.Uri): vscode.Uri {
  return onDisk(binary).with({ path: `${binary.path.replace(/\.spv$/i, "")}.spvasm` });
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
