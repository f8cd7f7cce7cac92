// The life of the language server.
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import { LANGUAGE, PATH_SETTING, SECTION } from "./names";
import { findProgram } from "./program";

// Time for the server to finish assembling a large file that was just saved.
const STOP_MILLISECONDS = 10_000;

export class Server {
  private client: LanguageClient | undefined;
  private lastStep = Promise.resolve();

  constructor(private readonly log: vscode.LogOutputChannel) {}

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stopClient();
      await this.startClient();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.stopClient());
  }

  /** With no values in the notification, the server asks for them. */
  settingsChanged(): Promise<void> {
    return this.inTurn(async () => {
      if (this.client?.isRunning()) {
        await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
      }
    });
  }

  /** Steps never overlap, or two quick restarts would leave two servers. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    this.lastStep = this.lastStep.then(step).catch((error: unknown) => {
      void this.report(error instanceof Error ? error.message : String(error));
    });
    return this.lastStep;
  }

  private async startClient(): Promise<void> {
    this.client = new LanguageClient(SECTION, "spirv-ls", await findProgram(this.log), {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: LANGUAGE })),
      outputChannel: this.log,
    });
    await this.client.start();
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs or has died is the usual reason for a restart, and must not prevent it.
    await client?.dispose(STOP_MILLISECONDS).catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  private async report(message: string): Promise<void> {
    const actions: Record<string, () => unknown> = {
      "Open Setting": () => vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING),
      "Show Log": () => {
        this.log.show();
      },
      Retry: () => this.restart(),
    };
    const choice = await vscode.window.showErrorMessage(message, ...Object.keys(actions));
    await actions[choice ?? ""]?.();
  }
}
