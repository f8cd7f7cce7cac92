// The control-flow graph beside the editor. It follows the cursor and edits.
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { excerpt } from "./excerpt";
import type { Bookmark, FromPage, Picture, ToPage } from "./picture";
import { positionOf } from "./positions";
import { GRAPH, type Graph } from "./protocol";
import { isServed, messageOf, type Server } from "./server";

const VIEW_TYPE = "spirv-ls.graph";
const TITLE = "Control Flow";
const PAUSE_MILLISECONDS = 150;
const NO_FILE = "Open a SPIR-V file to see its control flow.";

interface Place {
  document: vscode.TextDocument;
  line: number;
}

interface Shown {
  document: vscode.TextDocument;
  version: number;
  graph: Graph;
  /** The blocks that are drawn with all their neighbours. */
  whole?: Set<number>;
}

export class GraphView implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private place: Place | undefined;
  private column: vscode.ViewColumn | undefined;
  private shown: Shown | undefined;
  private timer: NodeJS.Timeout | undefined;
  private pending: vscode.CancellationTokenSource | undefined;
  private listeners: vscode.Disposable | undefined;
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, bookmark?: Bookmark) => this.restore(panel, bookmark),
  });

  constructor(
    private readonly server: Server,
    private readonly assets: vscode.Uri,
  ) {}

  show(editor: vscode.TextEditor): void {
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, TITLE, beside));
    }
    this.follow(editor);
  }

  /** The panel is left open, for VS Code to bring back after a reload. */
  dispose(): void {
    this.serializer.dispose();
    this.forget();
  }

  private async restore(panel: vscode.WebviewPanel, bookmark?: Bookmark): Promise<void> {
    // VS Code restores a hidden tab only once it is shown, and another graph may have been opened by then.
    this.panel?.dispose();
    this.adopt(panel);
    this.follow(vscode.window.activeTextEditor);
    if (!this.place && bookmark) {
      try {
        const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(bookmark.uri));
        this.place ??= { document, line: bookmark.line };
      } catch {
        // The file is gone, so the page asks for another.
      }
      this.update();
    }
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    panel.webview.html = page(panel.webview, this.assets);
    this.listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage(async (message: FromPage) => {
        if ("jump" in message) {
          await this.jump(message.jump);
        } else {
          delete this.shown?.whole; // a page that was hidden starts afresh
          this.update();
        }
      }),
      panel.onDidDispose(() => {
        this.forget();
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.follow(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        // An edit also moves the cursors of other editors on the same text.
        if (textEditor === vscode.window.activeTextEditor) {
          this.follow(textEditor);
        }
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.place?.document) {
          this.update();
        }
      }),
      // This and the next also come when a file's language is changed.
      vscode.workspace.onDidOpenTextDocument((document) => {
        if (document === vscode.window.activeTextEditor?.document) {
          this.follow(vscode.window.activeTextEditor);
        }
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document === this.place?.document) {
          this.place = undefined;
          this.update();
        }
      }),
      // The server may have been down, or not yet have had the file.
      this.server.onDidChange(() => {
        if (!this.shown) {
          this.update();
        }
      }),
    );
  }

  private forget(): void {
    this.listeners?.dispose();
    this.cancel();
    this.panel = this.place = this.shown = undefined;
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor && isServed(editor.document)) {
      this.place = { document: editor.document, line: editor.selection.active.line };
      this.column = editor.viewColumn;
      this.update();
    }
  }

  private update(): void {
    this.cancel();
    const { place, shown, panel } = this;
    if (panel) {
      panel.title = place ? `${TITLE}: ${nameOf(place.document)}` : TITLE;
    }
    if (!place) {
      this.say(NO_FILE);
    } else if (
      shown?.document === place.document &&
      shown.version === place.document.version &&
      holds(shown.graph, place.line)
    ) {
      this.point(shown, place.line);
    } else if (panel?.visible) {
      this.timer = setTimeout(() => void this.refresh(place), PAUSE_MILLISECONDS);
    }
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.pending?.cancel();
  }

  private async refresh({ document, line }: Place): Promise<void> {
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    const { version } = document;
    const previous = this.shown?.document === document ? this.shown : undefined;
    const question = {
      textDocument: { uri: document.uri.toString() },
      position: { line, character: 0 },
      fallback: previous?.graph.function, // outside every function, the last one stays
    };
    let graph: Graph | null = null;
    let notice = `${nameOf(document)} has no function with a body.`;
    try {
      graph = await this.server.request(GRAPH, question, token);
    } catch (error) {
      notice = messageOf(error);
    }
    if (token.isCancellationRequested) {
      return;
    }
    if (!graph) {
      this.say(notice);
    } else if (graph.blocks.length === 0) {
      this.say(`${graph.function} in ${nameOf(document)} has no body.`);
    } else {
      const isDrawn = previous?.version === version && previous.graph.range.start.line === graph.range.start.line;
      this.shown = isDrawn ? previous : { document, version, graph };
      this.point(this.shown, line);
    }
  }

  /** Marks the block at a line, and draws again if that is not among those drawn. */
  private point(shown: Shown, line: number): void {
    const { graph, document } = shown;
    const uri = document.uri.toString();
    const current = graph.blocks.findIndex((block) => holds(block, line));
    let picture: Picture | undefined;
    if (!shown.whole || (current >= 0 && !shown.whole.has(current))) {
      const centre = Math.max(current, 0);
      const { blocks, edges } = excerpt(graph, centre);
      shown.whole = new Set(blocks.filter(({ id, isCut }) => id === centre || !isCut).map(({ id }) => id));
      const caption = `${graph.function} in ${nameOf(document)}: ${extent(blocks.length, graph.blocks.length)}`;
      picture = { subject: `${uri} ${graph.function}`, caption, blocks, edges };
    }
    this.send({ cursor: { uri, line, label: graph.blocks[current]?.label }, picture });
  }

  private async jump(label: string): Promise<void> {
    const block = this.shown?.graph.blocks.find((each) => each.label === label);
    if (this.shown && block) {
      const { document } = this.shown;
      const start = positionOf(block.range.start);
      const inSight = vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
      const editor = inSight.find(({ viewColumn }) => viewColumn === this.column) ?? inSight[0];
      const viewColumn = editor?.viewColumn ?? this.column ?? vscode.ViewColumn.One;
      await vscode.window.showTextDocument(document, { viewColumn, selection: new vscode.Range(start, start) });
    }
  }

  private say(notice: string): void {
    this.shown = undefined;
    this.send({ notice });
  }

  private send(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}

function holds({ range }: { range: Range }, line: number): boolean {
  return range.start.line <= line && line <= range.end.line;
}

function nameOf({ uri }: vscode.TextDocument): string {
  return posix.basename(uri.path);
}

function extent(drawn: number, all: number): string {
  const total = `${all.toLocaleString("en")} block${all === 1 ? "" : "s"}`;
  return drawn < all ? `the ${String(drawn)} of ${total} nearest to the cursor` : total;
}

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; worker-src blob:; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" nonce="${nonce}" href="${asset("graph.css")}">
</head>
<body>
  <header>
    <span id="caption" role="status"></span>
    <button id="zoom-out" title="Zoom out" aria-label="Zoom out">−</button>
    <button id="zoom-in" title="Zoom in" aria-label="Zoom in">+</button>
    <button id="fit" title="Show the whole graph">Fit</button>
  </header>
  <svg>
    <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
  </svg>
  <script nonce="${nonce}" src="${asset("graph.js")}"></script>
</body>
</html>`;
}
