// What happens when VS Code writes the text of a binary: a save, a Save As, and the questions that they raise.
import * as vscode from "vscode";
import { ResponseError } from "vscode-languageclient/node";
import { rangeOf } from "../positions";
import { DISASSEMBLE, type Listing, LOST_COMMENTS, SAVE_BINARY } from "../protocol";
import type { Server } from "../server";
import type { Revisions } from "./revisions";
import { replaceTabs } from "./tabs";
import { asSnapshot, documentAt, hasBinaryName, isListing, nameOf, onDisk } from "./uris";

const STORE_NAMES = "Store Names";

export class Saves implements vscode.Disposable {
  /** By the target of a Save As, the binary whose text it got. */
  private readonly origins = new Map<string, vscode.Uri>();
  private readonly reasons = new Map<string, vscode.TextDocumentSaveReason>();
  private readonly afterwards = new Map<string, () => unknown>();
  private readonly writing = new Set<string>();
  private readonly automatic = new Set<string>();
  private readonly discarded = new Set<string>();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) {
        this.noteOrigin(document);
      }
    }),
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      this.reasons.set(document.uri.toString(), reason);
      // Nothing changes if the target has the same text, though its numbers may differ.
      if (!document.isDirty) {
        this.noteOrigin(document);
      }
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      take(this.afterwards, uri)?.();
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly revisions: Revisions,
  ) {}

  async write(uri: vscode.Uri, text: string): Promise<void> {
    await within(this.writing, uri, () => this.route(uri, text));
  }

  /** A save may be waiting for the user's answer. */
  isWriting(uri: vscode.Uri): boolean {
    return this.writing.has(uri.toString()) || this.automatic.has(uri.toString());
  }

  isDiscarding(uri: vscode.Uri): boolean {
    return this.discarded.has(uri.toString());
  }

  /** The document got another's text, but not by a Save As. */
  forgetOrigin(uri: vscode.Uri): void {
    this.origins.delete(uri.toString());
  }

  private async route(uri: vscode.Uri, text: string): Promise<void> {
    const origin = take(this.origins, uri);
    const reason = take(this.reasons, uri) ?? vscode.TextDocumentSaveReason.Manual;
    if (this.isDiscarding(uri)) {
      return;
    }
    const listing = { text, revision: await this.revisions.of(origin ?? uri) };
    if (this.automatic.has(uri.toString())) {
      await this.send(uri, listing, false, true).catch((error: unknown) => keepModified(uri, error));
    } else if (reason !== vscode.TextDocumentSaveReason.Manual) {
      await this.send(uri, listing, false, true); // the user has turned VS Code's own auto save back on
    } else if (origin && !hasBinaryName(uri)) {
      await this.writeAsText(origin, uri, listing);
    } else {
      if (origin) {
        this.revisions.adopt(uri, listing.revision); // if the save is refused, the text stays open under its new name
        listing.revision = await this.revisions.of(uri);
      }
      await this.writeBinary(uri, await this.withConsent(uri, listing), origin !== undefined);
    }
  }

  /** Writes in this time ask nothing, and show nothing. */
  async automatically(uri: vscode.Uri, save: () => Thenable<unknown>): Promise<void> {
    await within(this.automatic, uri, save);
  }

  /** Lets a document be closed without a question, once its text is elsewhere. */
  async discard(document: vscode.TextDocument): Promise<void> {
    await within(this.discarded, document.uri, () => document.save());
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** VS Code does not say that a write is a Save As. It shows as the active text, appearing in another document. */
  private noteOrigin(document: vscode.TextDocument): void {
    const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
    const inFront =
      input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
    const active = isListing(document.uri) && inFront ? documentAt(inFront) : undefined;
    if (!active || active === document) {
      this.origins.delete(document.uri.toString());
    } else if (isListing(active.uri) && active.getText() === document.getText()) {
      this.origins.set(document.uri.toString(), active.uri);
    }
  }

  private async send(uri: vscode.Uri, listing: Listing, overwrite: boolean, isAutomatic = false): Promise<void> {
    const saved = await this.server.request(SAVE_BINARY, { uri: uri.toString(), ...listing, overwrite, isAutomatic });
    this.revisions.set(uri, saved.revision);
  }

  private async writeBinary(uri: vscode.Uri, listing: Listing, overwrite: boolean): Promise<void> {
    try {
      await this.send(uri, listing, overwrite);
    } catch (error) {
      if (!(error instanceof ResponseError && (error.data as { isConflict?: boolean } | undefined)?.isConflict)) {
        throw error;
      }
      const detail = "Overwrite keeps a copy of a binary that cannot be made again. Revert discards your edits.";
      const choices = ["Compare", "Overwrite", "Revert"];
      const choice = await vscode.window.showWarningMessage(error.message, { modal: true, detail }, ...choices);
      if (choice === "Overwrite") {
        await this.send(uri, listing, true);
      } else if (choice === "Revert") {
        this.afterwards.set(uri.toString(), () => revert(uri));
      } else {
        if (choice === "Compare") {
          const title = `${nameOf(uri)} (on disk) ↔ ${nameOf(uri)} (yours)`;
          void vscode.commands.executeCommand("vscode.diff", asSnapshot(onDisk(uri)), uri, title);
        }
        throw error;
      }
    }
  }

  private async writeAsText(origin: vscode.Uri, uri: vscode.Uri, listing: Listing): Promise<void> {
    if (/\.spvasm$/i.test(uri.path)) {
      await this.server.request(DISASSEMBLE, { uri: origin.toString(), output: uri.toString(), ...listing });
    } else {
      await vscode.workspace.fs.writeFile(onDisk(uri), Buffer.from(listing.text));
    }
    // VS Code is about to open the target as a listing, and it is a file like any other.
    const opened = vscode.window.onDidChangeActiveTextEditor((editor) => {
      if (editor?.document === documentAt(uri)) {
        opened.dispose();
        void replaceTabs(uri, onDisk(uri));
      }
    });
  }

  /** The text to save, once the user has agreed to what the binary would lose. */
  private async withConsent(uri: vscode.Uri, listing: Listing): Promise<Listing> {
    const losses = await this.server.request(LOST_COMMENTS, { uri: uri.toString(), ...listing });
    if (!losses) {
      return listing;
    }
    const choices = losses.edits.length ? [STORE_NAMES, "Save Without Names"] : ["Save Without Comments"];
    const [title = "", ...rest] = losses.message.split(/(?<=\.) /); // a long title is cut off
    const detail = [
      ...rest,
      ...(losses.hasComments ? ["To keep comments, use Save As with a .spvasm name."] : []),
    ].join(" ");
    const choice = await vscode.window.showWarningMessage(title, { modal: true, detail }, ...choices);
    const document = documentAt(uri);
    if (!choice || (choice === STORE_NAMES && document?.getText() !== listing.text)) {
      throw new Error(`Not saved, so that its ${losses.edits.length ? "names" : "comments"} are not lost.`);
    }
    if (choice !== STORE_NAMES || !document) {
      return listing;
    }
    const edit = new vscode.WorkspaceEdit();
    losses.edits.forEach(({ range, newText }) => {
      edit.replace(uri, rangeOf(range), newText);
    });
    await vscode.workspace.applyEdit(edit);
    this.afterwards.set(uri.toString(), () => document.save()); // to VS Code, that edit came too late for this save
    return { ...listing, text: document.getText() };
  }
}

/**
 * A key was pressed just as an automatic save began. A write that fails shows an error, and one that succeeds makes the
 * text look saved, unless the text has changed meanwhile. So this makes a change that changes nothing.
 */
async function keepModified(uri: vscode.Uri, refusal: unknown): Promise<void> {
  const document = documentAt(uri);
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  if (!document || !editor) {
    throw refusal;
  }
  const { version } = document;
  const first = new vscode.Range(0, 0, 0, 1);
  const apart = { undoStopBefore: false, undoStopAfter: false };
  await editor.edit((edit) => {
    edit.replace(first, document.getText(first));
  }, apart);
  if (document.version === version) {
    throw refusal;
  }
}

async function revert(uri: vscode.Uri): Promise<void> {
  await vscode.window.showTextDocument(uri);
  await vscode.commands.executeCommand("workbench.action.files.revert");
}

async function within(marked: Set<string>, uri: vscode.Uri, run: () => Thenable<unknown>): Promise<void> {
  marked.add(uri.toString());
  try {
    await run();
  } finally {
    marked.delete(uri.toString());
  }
}

function take<Value>(map: Map<string, Value>, uri: vscode.Uri): Value | undefined {
  const value = map.get(uri.toString());
  map.delete(uri.toString());
  return value;
}
