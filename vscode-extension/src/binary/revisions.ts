// Which revision of its binary each open text came from. That outlives the window, as unsaved text does.
import * as vscode from "vscode";
import { HOLD_BINARY, LIST_BINARY, type Listing } from "../protocol";
import type { Server } from "../server";
import { documentAt, isListing } from "./uris";

export class Revisions implements vscode.Disposable {
  /** VS Code also reads a file to compare with it, so a listing counts only once the document shows it. */
  private readonly offered = new Map<string, Listing>();
  private holding: Promise<unknown> = Promise.resolve();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(({ uri }) => {
      this.settleOffer(uri, () => true);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) {
        this.settleOffer(document.uri, (text) => text === document.getText());
      }
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {}

  async list(uri: vscode.Uri): Promise<string> {
    const listing = await this.server.request(LIST_BINARY, { uri: uri.toString() });
    this.offered.set(uri.toString(), listing);
    if (documentAt(uri)?.getText() === listing.text) {
      this.settleOffer(uri, () => true);
    }
    return listing.text;
  }

  /** One that is not known matches no file, so a save asks first. */
  async of(uri: vscode.Uri): Promise<string> {
    await this.holding;
    return this.state.get(uri.toString(), "");
  }

  set(uri: vscode.Uri, revision: string | undefined): void {
    this.offered.delete(uri.toString());
    void this.state.update(uri.toString(), revision);
  }

  /** The document now has the text of this revision, which may be another file's. */
  adopt(uri: vscode.Uri, revision: string): void {
    this.set(uri, revision);
    this.holding = this.holding
      .then(() => this.server.request(HOLD_BINARY, { uri: uri.toString(), revision }))
      .then((held) => void this.state.update(uri.toString(), held.revision))
      .catch(() => undefined); // the server is down, and a save will name the revision itself
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private settleOffer(uri: vscode.Uri, isShown: (text: string) => boolean): void {
    const listing = isListing(uri) ? this.offered.get(uri.toString()) : undefined;
    this.offered.delete(uri.toString());
    if (listing && isShown(listing.text)) {
      this.adopt(uri, listing.revision);
    }
  }
}
