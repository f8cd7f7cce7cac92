// The entry point: wires commands and events to the parts that do the work.
import * as vscode from "vscode";
import { PATH_SETTING, SECTION } from "./names";
import { Server } from "./server";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("spirv-ls", { log: true });
  const current = (server = new Server(log));
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("spirv-ls.restart", () => current.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        await current.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await current.settingsChanged();
      }
    }),
  );
  await current.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
