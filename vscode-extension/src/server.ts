// The life of the language server.
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  DidSaveTextDocumentNotification,
  LanguageClient,
  State,
  type RequestParam,
  type RequestType,
  type StaticFeature,
  TextDocumentSaveReason,
  WillSaveTextDocumentNotification,
} from "vscode-languageclient/node";
import { alignWhileTyping } from "./aligning";
import { completeWhileTyping } from "./completing";
import { BINARY_SCHEME, LANGUAGE, PATH_SETTING, PYTHON_SETTING, SECTION } from "./names";
import { WITHOUT_STICKY_SECTIONS } from "./outline";
import { findProgram } from "./program";
import { STATUS, type Status } from "./protocol";

// Time for the server to finish assembling a large file that was just saved.
const STOP_MILLISECONDS = 10_000;
const SELECTOR = ["file", "untitled", BINARY_SCHEME].map((scheme) => ({ scheme, language: LANGUAGE }));
const WANTS_STATUS: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      spirvLsStatus: true,
      commands: { commands: ["spirv-ls.showGraph", "spirv-ls.showReferences"] },
    };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Server {
  private client: LanguageClient | undefined;
  private lastStep = Promise.resolve();
  private isStarting = false;
  private readonly statuses = new Map<string, Status>();
  /** The files that were saved while no server ran. One that was edited before the extension started may have been. */
  private readonly missedSaves = new Set(
    vscode.workspace.textDocuments
      .filter((document) => isServed(document) && document.version > 1 && !document.isDirty)
      .map(({ uri }) => uri.toString()),
  );
  private readonly changed = new vscode.EventEmitter<void>();
  /** The server has started or stopped, or has sent a status. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly bundle: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get isDown(): boolean {
    return !this.isStarting && !this.client?.needsStop();
  }

  status(document: vscode.TextDocument): Status | undefined {
    return this.statuses.get(document.uri.toString());
  }

  /** Waits for a start that is under way. */
  async request<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: RequestParam<Params>,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    await this.lastStep;
    if (!this.client || this.isDown) {
      throw new Error(
        'spirv-ls is not running. Run "SPIR-V: Restart Server" to start it, or to see why it cannot start.',
      );
    }
    return this.client.sendRequest(type, params, token);
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      this.isStarting = true;
      try {
        await this.stopClient();
        await this.startClient();
      } finally {
        this.isStarting = false;
        this.changed.fire();
      }
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.stopClient());
  }

  saved(document: vscode.TextDocument): void {
    if (isServed(document) && (this.isStarting || !this.client?.isRunning())) {
      this.missedSaves.add(document.uri.toString());
    }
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
      void this.report(messageOf(error));
    });
    return this.lastStep;
  }

  private async startClient(): Promise<void> {
    const client = new LanguageClient(SECTION, "spirv-ls", await findProgram(this.bundle, this.log), {
      documentSelector: SELECTOR,
      outputChannel: this.log,
      middleware: {
        ...WITHOUT_STICKY_SECTIONS,
        provideCompletionItem: completeWhileTyping,
        provideOnTypeFormattingEdits: alignWhileTyping,
      },
      // So that the first files are not checked, or listed, before the settings arrive.
      initializationOptions: () => vscode.workspace.getConfiguration().get(SECTION),
    });
    this.client = client;
    client.registerFeature(WANTS_STATUS);
    client.onNotification(STATUS, (status) => {
      this.statuses.set(status.uri, status);
      this.changed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      this.changed.fire();
      if (newState === State.Running) {
        void this.inTurn(() => this.sendMissedSaves(client));
      }
    });
    await client.start();
  }

  private async sendMissedSaves(client: LanguageClient): Promise<void> {
    for (const uri of client === this.client ? this.missedSaves : []) {
      this.missedSaves.delete(uri);
      try {
        const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)); // it may have been closed since
        if (vscode.workspace.getConfiguration("files", document).get("autoSave") !== "off") {
          const reason = TextDocumentSaveReason.AfterDelay;
          await client.sendNotification(WillSaveTextDocumentNotification.type, { textDocument: { uri }, reason });
        }
        await client.sendNotification(DidSaveTextDocumentNotification.type, { textDocument: { uri } });
      } catch (error) {
        this.log.warn(`Could not assemble ${uri}: ${messageOf(error)}`);
      }
    }
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.statuses.clear();
    // A server that hangs or has died is the usual reason for a restart, and must not prevent it.
    await client?.dispose(STOP_MILLISECONDS).catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  private async report(message: string): Promise<void> {
    const actions: Record<string, () => unknown> = {
      "Open Settings": () =>
        vscode.commands.executeCommand("workbench.action.openSettings", `@id:${PATH_SETTING} @id:${PYTHON_SETTING}`),
      "Show Log": () => {
        this.log.show();
      },
      Retry: () => this.restart(),
    };
    const choice = await vscode.window.showErrorMessage(message, ...Object.keys(actions));
    await actions[choice ?? ""]?.();
  }
}
