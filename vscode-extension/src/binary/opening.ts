// Wherever VS Code would show a binary, alone or in a comparison, this shows its listing instead.
import * as vscode from "vscode";
import { BINARY_EDITOR, LANGUAGE, SNAPSHOT_SCHEME } from "../names";
import { messageOf } from "../server";
import { allTabs } from "./tabs";
import { asListing, asSnapshot, hasBinaryName, isListing, isSame, isText } from "./uris";

export function registerOpening(): vscode.Disposable {
  let isReopening = false;
  // VS Code compares two binaries in two custom editors, and tells neither which side it is. A text comparison does.
  const reopenAsText = async (panel: vscode.WebviewPanel) => {
    const { viewColumn, activeTab } = vscode.window.tabGroups.activeTabGroup;
    if (!isReopening && panel.visible && panel.viewColumn === viewColumn && activeTab?.input === undefined) {
      isReopening = true;
      await vscode.commands.executeCommand("reopenActiveEditorWith", "default").then(undefined, () => {
        explain(panel, 'To compare the listings, run "View: Reopen Editor With..." and choose the text editor.');
      });
      isReopening = false;
    }
  };
  const resolve = (uri: vscode.Uri, panel: vscode.WebviewPanel) => {
    const tab = allTabs().find(
      ({ input }) =>
        input instanceof vscode.TabInputCustom && input.viewType === BINARY_EDITOR && isSame(input.uri, uri),
    );
    if (tab) {
      void handOver(uri, panel, tab);
    } else {
      panel.onDidChangeViewState(() => reopenAsText(panel));
      void reopenAsText(panel);
    }
  };
  const takeOver = async (tab: vscode.Tab) => {
    if (tab.input instanceof vscode.TabInputTextDiff) {
      const { original, modified } = tab.input;
      if ((await isRawBinary(original)) || (await isRawBinary(modified))) {
        await compare(original, modified, tab);
      }
    }
  };
  allTabs().forEach((tab) => void takeOver(tab));
  return vscode.Disposable.from(
    // Another extension may have claimed `.spv`.
    vscode.workspace.onDidOpenTextDocument((document) => {
      const { uri, languageId } = document;
      if ((isListing(uri) || uri.scheme === SNAPSHOT_SCHEME) && hasBinaryName(uri) && languageId !== LANGUAGE) {
        void vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
      }
    }),
    vscode.window.registerCustomEditorProvider(
      BINARY_EDITOR,
      {
        openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose: () => undefined }),
        resolveCustomEditor({ uri }, panel) {
          resolve(uri, panel); // not awaited: the tab cannot be closed while it is being resolved
        },
      },
      { supportsMultipleEditorsPerDocument: true },
    ),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
      opened.forEach((tab) => void takeOver(tab));
    }),
  );
}

/**
 * A custom editor is the only way to take over `*.spv`. It puts a text editor in its own place.
 * Its selector names schemes, or it would also catch every jump within the text.
 */
async function handOver(uri: vscode.Uri, panel: vscode.WebviewPanel, tab: vscode.Tab): Promise<void> {
  // The user may close the tab, or preview another file, before the text is ready.
  const closing = new AbortController();
  panel.onDidDispose(() => {
    closing.abort();
  });
  try {
    const document = await textOf(uri);
    closing.signal.throwIfAborted();
    await vscode.window.showTextDocument(document, {
      viewColumn: panel.viewColumn,
      preview: tab.isPreview,
      preserveFocus: !panel.active,
    });
    panel.dispose();
  } catch (error) {
    if (!closing.signal.aborted) {
      explain(panel, error);
    }
  }
}

async function compare(left: vscode.Uri, right: vscode.Uri, tab: vscode.Tab): Promise<void> {
  const sides = await Promise.all([left, right].map(textOf));
  const uris = sides.map(({ uri }) => uri);
  const options = { viewColumn: tab.group.viewColumn, preview: tab.isPreview };
  await vscode.commands.executeCommand("vscode.diff", ...uris, tab.label, options);
  // VS Code may have put another tab in its place, on finding that the files are not text.
  const replaced = allTabs().filter(
    ({ input }) =>
      input instanceof vscode.TabInputTextDiff && isSame(input.original, left) && isSame(input.modified, right),
  );
  await vscode.window.tabGroups.close(replaced, true);
}

async function isRawBinary(uri: vscode.Uri): Promise<boolean> {
  if (!hasBinaryName(uri) || isListing(uri) || [SNAPSHOT_SCHEME, "conflictResolution"].includes(uri.scheme)) {
    return false;
  }
  return vscode.workspace.fs.readFile(uri).then(
    (content) => !isText(content),
    () => false,
  );
}

async function textOf(uri: vscode.Uri): Promise<vscode.TextDocument> {
  if (!(await isRawBinary(uri))) {
    return vscode.workspace.openTextDocument(uri);
  }
  return vscode.workspace.openTextDocument(uri.scheme === "file" ? asListing(uri) : asSnapshot(uri));
}

function explain(panel: vscode.WebviewPanel, error: unknown): void {
  const reason = messageOf(error).replace(/^cannot open \S+ Detail: /, ""); // VS Code's preface, with an escaped URI
  const text = reason.replace(/[&<>]/g, (character) => `&#${String(character.charCodeAt(0))};`);
  panel.webview.html = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
}
