// Auto save for binaries. VS Code's own cannot skip a save: it shows an error and stops, or calls the text saved.
// So package.json sets `files.autoSaveWorkspaceFilesOnly` for SPIR-V, as a listing is in no workspace, and this makes
// the saves that VS Code then leaves out. Those of sources outside the workspace are among them.
import * as vscode from "vscode";
import { MAY_AUTO_SAVE } from "../protocol";
import { isServed, type Server } from "../server";
import type { Revisions } from "./revisions";
import type { Saves } from "./saves";
import { isListing, onDisk } from "./uris";

const ONLY_WORKSPACE = "autoSaveWorkspaceFilesOnly";

export function registerAutoSave(server: Server, revisions: Revisions, saves: Saves): vscode.Disposable {
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const failed = new WeakMap<vscode.TextDocument, string>(); // a text that could not be written is not tried again

  const save = async (document: vscode.TextDocument) => {
    const { uri, version } = document;
    if (!document.isDirty || document.isClosed || saves.isWriting(uri) || failed.get(document) === document.getText()) {
      return;
    }
    const revision = isListing(uri) ? await revisions.of(uri) : undefined;
    const may = await server.request(MAY_AUTO_SAVE, { uri: uri.toString(), revision }).catch(() => {
      later(document); // the server is starting, or the answer was overtaken by an edit
      return !isListing(uri);
    });
    if (may && (document.version === version || !isListing(uri)) && !saves.isWriting(uri)) {
      failed.set(document, document.getText());
      // Formatting and trimming, which a manual save may bring, must not happen under the user's fingers.
      await saves.automatically(uri, () =>
        vscode.window.activeTextEditor?.document === document
          ? vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting")
          : document.save(),
      );
    }
  };
  const later = (document: vscode.TextDocument) => {
    clearTimeout(timers.get(document));
    timers.delete(document);
    if (!document.isClosed && modeOf(document) === "afterDelay") {
      const run = () => {
        timers.delete(document);
        void save(document);
      };
      timers.set(document, setTimeout(run, settingsOf(document).get<number>("autoSaveDelay")));
    }
  };
  const saveAllIn = (modes: string[], except?: vscode.TextDocument) => {
    for (const document of vscode.workspace.textDocuments) {
      if (document !== except && modes.includes(modeOf(document))) {
        void save(document);
      }
    }
  };
  const resume = () => {
    vscode.workspace.textDocuments.filter((each) => each.isDirty && !timers.has(each)).forEach(later);
  };
  resume();
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      later(document);
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      saveAllIn(["onFocusChange"], editor?.document);
    }),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      saveAllIn(focused ? [] : ["onFocusChange", "onWindowChange"]);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => document.isDirty || failed.delete(document)),
    // Errors can end without an edit, as when another target is chosen.
    vscode.languages.onDidChangeDiagnostics(resume),
    vscode.workspace.onDidChangeConfiguration(resume),
    new vscode.Disposable(() => {
      timers.forEach(clearTimeout);
    }),
  );
}

const settingsOf = ({ uri, languageId }: vscode.TextDocument) =>
  vscode.workspace.getConfiguration("files", { uri: onDisk(uri), languageId });

/** The user's `files.autoSave`, where VS Code leaves the document to this extension. */
function modeOf(document: vscode.TextDocument): string {
  const { uri } = document;
  if (document.isUntitled || !isServed(document) || vscode.workspace.getWorkspaceFolder(uri)) {
    return "off";
  }
  const isUsersWish = vscode.workspace.getConfiguration("files", onDisk(uri)).get(ONLY_WORKSPACE) === true;
  const isLeftOut = isUsersWish && !vscode.workspace.getWorkspaceFolder(onDisk(uri));
  return settingsOf(document).get(ONLY_WORKSPACE) && !isLeftOut ? settingsOf(document).get("autoSave", "off") : "off";
}
