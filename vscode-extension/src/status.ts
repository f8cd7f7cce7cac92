// The status-bar item, and the choice of a target.
import * as vscode from "vscode";
import { onDisk } from "./binary/uris";
import { SECTION, TARGET_SETTING } from "./names";
import { rangeOf } from "./positions";
import { TARGET_CHOICES } from "./protocol";
import { isServed, type Server } from "./server";

const RESULTS = {
  written: "$(check) assembled",
  invalid: "$(warning) invalid",
  stale: "$(history) out of date",
  failed: "$(error) not assembled",
};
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
    isCurrent,
    label: target ?? NO_TARGET,
    description: [detail, isCurrent && "in force"].filter(Boolean).join(", "),
  }));
  const settings = vscode.workspace.getConfiguration(undefined, onDisk(document.uri));
  const [level, levelName] = settingLevel(settings);
  const place = choices.some(({ edit }) => edit) ? "this file, as a comment" : levelName;
  const picked = await pick(items, `The target for ${place}`);
  // The text may have changed while the list was open.
  const choice = picked && (await ask()).find(({ target }) => target === picked.target);
  if (choice?.edit) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, rangeOf(choice.edit.range), choice.edit.newText);
    await vscode.workspace.applyEdit(edit);
  } else if (choice) {
    await settings.update(TARGET_SETTING, choice.target ?? "", level);
  }
}

/** Where a new target must be written to take effect. */
function settingLevel(settings: vscode.WorkspaceConfiguration): [vscode.ConfigurationTarget, string] {
  if (vscode.workspace.workspaceFile && settings.inspect(TARGET_SETTING)?.workspaceFolderValue !== undefined) {
    return [vscode.ConfigurationTarget.WorkspaceFolder, "this folder"];
  }
  return vscode.workspace.workspaceFolders?.length
    ? [vscode.ConfigurationTarget.Workspace, "this workspace"]
    : [vscode.ConfigurationTarget.Global, "your user settings"];
}

/** `showQuickPick` always opens on the first item. */
function pick<Item extends vscode.QuickPickItem & { isCurrent: boolean }>(
  items: Item[],
  placeholder: string,
): Promise<Item | undefined> {
  const list = Object.assign(vscode.window.createQuickPick<Item>(), { items, placeholder });
  list.activeItems = items.filter(({ isCurrent }) => isCurrent);
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      resolve(list.selectedItems[0]);
      list.hide();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}
