// The entry point: wires commands and events to the parts that do the work.
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { registerBinaries } from "./binaries";
import { Revisions } from "./binary/revisions";
import { activeEditor, assemble, disassemble, showReferences } from "./commands";
import { GraphView } from "./graph";
import { PATH_SETTING, PYTHON_SETTING, SECTION } from "./names";
import { registerNoIndentFolding } from "./outline";
import { positionOf } from "./positions";
import { messageOf, Server } from "./server";
import { pickTarget, registerStatus } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("spirv-ls", { log: true });
  const server = (running = new Server(context.asAbsolutePath("dist/server"), log));
  const graph = new GraphView(server, vscode.Uri.joinPath(context.extensionUri, "dist"));
  const revisions = new Revisions(server, context.workspaceState);
  // Not awaited: VS Code waits for activation before it asks for a binary's text, and that waits for the server.
  void server.restart();
  context.subscriptions.push(
    log,
    graph,
    revisions,
    registerBinaries(server, revisions),
    registerStatus(server),
    registerNoIndentFolding(),
    command("restart", () => server.restart()),
    command("assemble", () => assemble(server)),
    command("disassemble", (clicked?: vscode.Uri, selected?: vscode.Uri[]) =>
      disassemble(server, revisions, selected?.length ? selected : clicked ? [clicked] : []),
    ),
    command("pickTarget", () => pickTarget(server, activeEditor())),
    command("showReferences", showReferences),
    // A code lens passes a place, and a menu passes only a Uri.
    command("showGraph", async (uri?: string | vscode.Uri, position?: Position) => {
      if (typeof uri === "string" && position) {
        const selection = new vscode.Range(positionOf(position), positionOf(position));
        await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
      }
      graph.show(activeEditor());
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      server.saved(document);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if ([PATH_SETTING, PYTHON_SETTING].some((setting) => change.affectsConfiguration(setting))) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.settingsChanged();
      }
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** VS Code would show a command's error as a fault of the extension, and these are messages for the user. */
function command(name: string, run: (...args: never[]) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(`${SECTION}.${name}`, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      void vscode.window.showErrorMessage(messageOf(error));
    }
  });
}
