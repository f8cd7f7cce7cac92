// Shows a binary as text. The text of `file:///x.spv` is the file `spirv-binary:/x.spv`, which the server converts.
import * as vscode from "vscode";
import { BINARY_EDITOR, BINARY_SCHEME, LANGUAGE } from "./names";
import { LOST_COMMENTS, OPEN_BINARY, SAVE_BINARY } from "./protocol";
import { messageOf, type Server } from "./server";

export const onDisk = (uri: vscode.Uri) => uri.with({ scheme: "file" });

export function registerBinaries(server: Server): vscode.Disposable {
  const files = new BinaryFiles(server);
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(BINARY_SCHEME, files, {
      isCaseSensitive: process.platform === "linux",
    }),
    vscode.window.registerCustomEditorProvider(BINARY_EDITOR, {
      openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor({ uri }, panel) {
        void handOver(uri, panel); // not awaited: the tab cannot be closed while it is being resolved
      },
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      files.closed(uri);
    }),
  );
}

/**
 * A custom editor is the only way to take over `*.spv`. It puts a text editor in its own place.
 * Its selector names schemes, or it would also catch every jump within the text.
 */
async function handOver(uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  // The user may close the tab, or preview another file, before the text is ready.
  const closing = new AbortController();
  panel.onDidDispose(() => {
    closing.abort();
  });
  try {
    const document = await textOf(uri);
    closing.signal.throwIfAborted();
    const isOwn = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputCustom &&
      input.viewType === BINARY_EDITOR &&
      input.uri.toString() === uri.toString();
    const tab = vscode.window.tabGroups.all.flatMap((group) => group.tabs).find(isOwn);
    await vscode.window.showTextDocument(document, {
      viewColumn: panel.viewColumn,
      preview: tab?.isPreview ?? false,
      preserveFocus: !panel.active,
    });
    panel.dispose();
  } catch (error) {
    if (!closing.signal.aborted) {
      explain(panel, error);
    }
  }
}

async function textOf(uri: vscode.Uri): Promise<vscode.TextDocument> {
  // Some projects give assembly the suffix `.spv`. Text has no NUL, and a binary has one in its first few bytes.
  if (!(await vscode.workspace.fs.readFile(uri)).includes(0)) {
    return vscode.workspace.openTextDocument(uri);
  }
  const document = await vscode.workspace.openTextDocument(uri.with({ scheme: BINARY_SCHEME }));
  // Its first line gives it the language, unless another extension has claimed `.spv`.
  return document.languageId === LANGUAGE ? document : vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
}

function explain(panel: vscode.WebviewPanel, error: unknown): void {
  const reason = messageOf(error).replace(/^cannot open \S+ Detail: /, ""); // VS Code's preface, with an escaped URI
  const text = reason.replace(/[&<>]/g, (character) => `&#${String(character.charCodeAt(0))};`);
  panel.webview.html = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
}

class BinaryFiles implements vscode.FileSystemProvider {
  private readonly revisions = new Map<string, string>();
  private readonly warned = new Set<string>();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  constructor(private readonly server: Server) {}

  stat(uri: vscode.Uri): Thenable<vscode.FileStat> {
    return vscode.workspace.fs.stat(onDisk(uri));
  }

  readDirectory(uri: vscode.Uri): Thenable<[string, vscode.FileType][]> {
    return vscode.workspace.fs.readDirectory(onDisk(uri));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    await this.stat(uri); // so that a missing file is reported as VS Code expects
    const { text, revision } = await this.server.request(OPEN_BINARY, { uri: uri.toString() });
    this.revisions.set(uri.toString(), revision);
    return Buffer.from(text);
  }

  async writeFile(file: vscode.Uri, content: Uint8Array): Promise<void> {
    const uri = file.toString();
    // Unsaved text that VS Code has restored was never read. VS Code itself checks that the file is as it was then.
    const revision = this.revisions.get(uri) ?? (await this.server.request(OPEN_BINARY, { uri })).revision;
    const text = new TextDecoder("utf-8", { fatal: true }).decode(content);
    await this.warnOfComments(uri, text);
    this.revisions.set(uri, (await this.server.request(SAVE_BINARY, { uri, text, revision })).revision);
  }

  /** A rebuilt binary is listed afresh. */
  watch(uri: vscode.Uri): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(onDisk(uri), ".."), "*"),
    );
    const forward = (type: vscode.FileChangeType) => (changed: vscode.Uri) => {
      if (changed.fsPath === uri.fsPath) {
        this.changed.fire([{ type, uri }]);
      }
    };
    watcher.onDidCreate(forward(vscode.FileChangeType.Created));
    watcher.onDidChange(forward(vscode.FileChangeType.Changed));
    watcher.onDidDelete(forward(vscode.FileChangeType.Deleted));
    return watcher;
  }

  createDirectory = refuse;
  delete = refuse;
  rename = refuse;

  closed(uri: vscode.Uri): void {
    this.warned.delete(uri.toString());
  }

  /** Once for each time that the binary is opened. */
  private async warnOfComments(uri: string, text: string): Promise<void> {
    const lost = this.warned.has(uri) ? null : await this.server.request(LOST_COMMENTS, { uri, text });
    if (lost) {
      const detail = "To keep comments, copy the text into a .spvasm file.";
      if (!(await vscode.window.showWarningMessage(lost.message, { modal: true, detail }, "Save Without Comments"))) {
        throw new Error("It was not saved, so that its comments are not lost.");
      }
      this.warned.add(uri);
    }
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
