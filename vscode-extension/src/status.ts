// The status-bar item, and the choice of a target.
import * as vscode from "vscode";
import { SECTION, TARGET_SETTING } from "./names";
import { rangeOf } from "./positions";
import { TARGET_CHOICES } from "./protocol";
import { isServed, type Server } from "./server";

const RESULTS = { written: "$(check) assembled", invalid: "$(warning) invalid", failed: "$(error) not assembled" };
const NO_TARGET = "No target";

export function registerStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 101);
  item.name = "SPIR-V Target";
  const update = () => {
    const editor = vscode.window.activeTextEditor;
    if (editor && isServed(editor.document) && describe(item, server, editor)) {
      item.show();
    } else {
      item.hide();
    }
  };
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
    vscode.workspace.onDidOpenTextDocument(update), // as when its language changes
  );
}

/** Returns whether there is anything to show. */
function describe(item: vscode.StatusBarItem, server: Server, editor: vscode.TextEditor): boolean {
  if (server.isDown) {
    item.text = "$(error) spirv-ls";
    item.tooltip = "spirv-ls is not running. Click to start it.";
    item.command = `${SECTION}.restart`;
    return true;
  }
  const status = server.status(editor.document);
  const current = status?.targets.findLast(({ line }) => line <= editor.selection.active.line);
  if (!status || !current) {
    return false;
  }
  const asBuilt = current.binaryVersion ? ` (${current.binaryVersion}, as its binary)` : "";
  const target = current.target ? `${current.target} (${current.origin ?? ""})` : NO_TARGET + asBuilt;
  item.text = status.assembly ? `${target} ${RESULTS[status.assembly.result]}` : target;
  item.tooltip = [current.explanation, status.assembly?.message, "Click to choose a target."]
    .filter(Boolean)
    .join("\n\n");
  item.command = `${SECTION}.pickTarget`;
  return true;
}

export async function pickTarget(server: Server, editor: vscode.TextEditor): Promise<void> {
  const { document } = editor;
  const ask = () =>
    server.request(TARGET_CHOICES, { uri: document.uri.toString(), line: editor.selection.active.line });
  const choices = await ask();
  const items = choices.map(({ target, detail, isCurrent }) => ({
    target,
    label: target ?? NO_TARGET,
    description: [detail, isCurrent && "in force"].filter(Boolean).join(", "),
  }));
  const isForWorkspace = Boolean(vscode.workspace.workspaceFolders?.length);
  const place = choices.some(({ edit }) => edit)
    ? "this file, as a comment"
    : isForWorkspace
      ? "this workspace"
      : "your user settings";
  const picked = await vscode.window.showQuickPick(items, { placeHolder: `The target for ${place}` });
  // The text may have changed while the list was open.
  const choice = picked && (await ask()).find(({ target }) => target === picked.target);
  if (choice?.edit) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, rangeOf(choice.edit.range), choice.edit.newText);
    await vscode.workspace.applyEdit(edit);
  } else if (choice) {
    await vscode.workspace.getConfiguration().update(TARGET_SETTING, choice.target ?? "", !isForWorkspace);
  }
}
