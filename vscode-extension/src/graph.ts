// The control-flow graph beside the editor. It follows the cursor and edits.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { excerpt } from "./excerpt";
import type { Edge, FromPage, ToPage } from "./picture";
import { positionOf } from "./positions";
import { GRAPH, type Graph } from "./protocol";
import { isServed, messageOf, type Server } from "./server";

const PAUSE_MILLISECONDS = 150;
const NO_FUNCTION = "This module has no function with a body.";

interface Shown {
  document: vscode.TextDocument;
  version: number;
  graph: Graph;
  edges: Edge[];
  /** The blocks that are drawn with all their neighbours. */
  whole?: Set<number>;
}

export class GraphView implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private editor: vscode.TextEditor | undefined;
  private shown: Shown | undefined;
  private timer: NodeJS.Timeout | undefined;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly assets: vscode.Uri,
  ) {}

  show(editor: vscode.TextEditor): void {
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      this.open();
    }
    this.follow(editor);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private open(): void {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [this.assets] };
    const panel = (this.panel = vscode.window.createWebviewPanel("spirv-ls.graph", "Control Flow", place, options));
    panel.webview.html = page(panel.webview, this.assets);
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage(async (message: FromPage) => {
        if ("jump" in message) {
          await this.jump(message.jump);
        } else {
          this.shown = undefined; // a page that was hidden starts afresh
          this.follow(this.editor);
        }
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.follow(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.follow(textEditor);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.editor?.document) {
          this.follow(this.editor);
        }
      }),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.cancel();
      this.panel = this.editor = this.shown = undefined;
    });
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !isServed(editor.document)) {
      return;
    }
    this.editor = editor;
    this.cancel();
    const { shown } = this;
    const { document, selection } = editor;
    if (shown?.document === document && shown.version === document.version && holds(shown.graph, selection.active)) {
      this.point(shown, selection.active);
    } else if (this.panel?.visible) {
      this.timer = setTimeout(() => void this.refresh(editor), PAUSE_MILLISECONDS);
    }
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.pending?.cancel();
  }

  private async refresh({ document, selection }: vscode.TextEditor): Promise<void> {
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    const { version } = document;
    const textDocument = { uri: document.uri.toString() };
    const previous = this.shown?.document === document ? this.shown : undefined;
    let graph: Graph | null = null;
    let notice = NO_FUNCTION;
    try {
      graph = await this.server.request(
        GRAPH,
        { textDocument, position: { line: selection.active.line, character: 0 } },
        token,
      );
      // Outside every function, the last one stays.
      if (graph && previous && !holds(graph, selection.active) && graph.function !== previous.graph.function) {
        const same = { textDocument, position: previous.graph.range.start, function: previous.graph.function };
        graph = (await this.server.request(GRAPH, same, token)) ?? graph;
      }
    } catch (error) {
      notice = messageOf(error);
    }
    if (token.isCancellationRequested) {
      return;
    }
    if (graph) {
      const isDrawn = previous?.version === version && previous.graph.range.start.line === graph.range.start.line;
      this.shown = isDrawn ? previous : { document, version, graph, edges: numbered(graph) };
      this.point(this.shown, selection.active);
    } else {
      this.shown = undefined;
      this.send({ notice });
    }
  }

  /** Marks the block at a position, and draws again if that is not among those drawn. */
  private point(shown: Shown, position: vscode.Position): void {
    const { blocks } = shown.graph;
    const cursor = blocks.findIndex((block) => holds(block, position));
    this.send({ cursor });
    if (shown.whole && (cursor < 0 || shown.whole.has(cursor))) {
      return;
    }
    const centre = Math.max(cursor, 0);
    const { ids, edges, cut } = excerpt(blocks.length, shown.edges, centre);
    shown.whole = new Set(ids.filter((id) => id === centre || !cut.has(id)));
    const total = `${blocks.length.toLocaleString("en")} block${blocks.length === 1 ? "" : "s"}`;
    const extent = ids.length < blocks.length ? `the ${String(ids.length)} of ${total} nearest to the cursor` : total;
    this.send({
      picture: {
        subject: `${shown.document.uri.toString()} ${shown.graph.function}`,
        caption: `${shown.graph.function}: ${extent}`,
        blocks: ids.flatMap((id) => (blocks[id] ? { ...blocks[id], id, isCut: cut.has(id) } : [])),
        edges,
      },
    });
  }

  private async jump(id: number): Promise<void> {
    const block = this.shown?.graph.blocks[id];
    if (this.shown && block) {
      const start = positionOf(block.range.start);
      const viewColumn = this.editor?.viewColumn ?? vscode.ViewColumn.One;
      await vscode.window.showTextDocument(this.shown.document, {
        viewColumn,
        selection: new vscode.Range(start, start),
      });
    }
  }

  private send(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}

function holds({ range }: { range: Range }, { line }: vscode.Position): boolean {
  return range.start.line <= line && line <= range.end.line;
}

function numbered({ blocks, edges }: Graph): Edge[] {
  const ids = new Map(blocks.map(({ label }, id) => [label, id]));
  return edges.map((edge) => ({ ...edge, from: ids.get(edge.from) ?? -1, to: ids.get(edge.to) ?? -1 }));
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
    <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
  </svg>
  <script nonce="${nonce}" src="${asset("graph.js")}"></script>
</body>
</html>`;
}
