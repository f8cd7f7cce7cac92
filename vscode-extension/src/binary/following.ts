// To the Explorer, a listing is not its file. This makes its tabs follow the file, and lets it be revealed.
import * as vscode from "vscode";
import type { Revisions } from "./revisions";
import type { Saves } from "./saves";
import { allTabs, replaceTabs, tabsOf, textIn } from "./tabs";
import { documentAt, isListing, onDisk } from "./uris";

const REVEAL = "revealInExplorer";

export function registerFollowing(revisions: Revisions, saves: Saves): vscode.Disposable {
  const follow = async (old: vscode.Uri, next: vscode.Uri) => {
    // A tab that has not been shown since a reload has no document yet.
    const document = tabsOf(old).some((tab) => tab.isDirty)
      ? await vscode.workspace.openTextDocument(old)
      : documentAt(old);
    if (document?.isDirty) {
      const moved = await vscode.workspace.openTextDocument(next);
      const edit = new vscode.WorkspaceEdit();
      edit.replace(next, new vscode.Range(0, 0, moved.lineCount, 0), document.getText());
      if (!(await vscode.workspace.applyEdit(edit)) || moved.getText() !== document.getText()) {
        return; // the old tab stays, with the edits
      }
      revisions.adopt(next, await revisions.of(old));
      saves.forgetOrigin(next);
      await saves.discard(document);
    }
    await replaceTabs(old, next);
    revisions.set(old, undefined);
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(async ({ files }) => {
      for (const { oldUri, newUri } of files) {
        for (const old of listingsUnder(oldUri)) {
          await follow(old, old.with({ path: newUri.path + old.path.slice(oldUri.path.length) }));
        }
      }
    }),
    // Unsaved text stays open, and a save makes the file again.
    vscode.workspace.onDidDeleteFiles(({ files }) => {
      const tabs = files.flatMap(listingsUnder).flatMap(tabsOf);
      void vscode.window.tabGroups.close(
        tabs.filter((tab) => !tab.isDirty),
        true,
      );
    }),
    registerReveal(),
  );
}

function listingsUnder(folder: vscode.Uri): vscode.Uri[] {
  const isUnder = (uri: vscode.Uri) => `${onDisk(uri).toString()}/`.startsWith(`${folder.toString()}/`);
  const found = allTabs()
    .flatMap((tab) => textIn(tab) ?? [])
    .filter((uri) => isListing(uri) && isUnder(uri));
  return [...new Map(found.map((uri) => [uri.toString(), uri])).values()];
}

/** While a listing is open, this stands in front of VS Code's own command, and gives it the file. */
function registerReveal(): vscode.Disposable {
  let standIn: vscode.Disposable | undefined;
  const standDown = () => {
    standIn?.dispose();
    standIn = undefined;
  };
  const reveal = async (given?: unknown) => {
    const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
    standDown();
    try {
      await vscode.commands.executeCommand(REVEAL, uri && isListing(uri) ? onDisk(uri) : given);
    } finally {
      update();
    }
  };
  const update = () => {
    if (allTabs().some(({ input }) => input instanceof vscode.TabInputText && isListing(input.uri))) {
      standIn ??= vscode.commands.registerCommand(REVEAL, reveal);
    } else {
      standDown();
    }
  };
  update();
  return vscode.Disposable.from(vscode.window.tabGroups.onDidChangeTabs(update), { dispose: standDown });
}
