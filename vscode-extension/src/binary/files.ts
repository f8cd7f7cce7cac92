// The file systems in which binaries are text.
import { statSync, unwatchFile, watchFile } from "node:fs";
import * as vscode from "vscode";
import { LIST_BINARY } from "../protocol";
import type { Server } from "../server";
import type { Revisions } from "./revisions";
import type { Saves } from "./saves";
import { documentAt, hasBinaryName, isKeptCopy, isText, onDisk, sourceOfSnapshot } from "./uris";

const POLL_MILLISECONDS = 300;

export class BinaryFiles implements vscode.FileSystemProvider {
  private readonly times = new Map<string, { stamp: string; mtime: number }>();
  /** Save As makes an empty file first, which would be left behind if the save were refused. */
  private readonly promised = new Set<string>();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  constructor(
    private readonly revisions: Revisions,
    private readonly saves: Saves,
  ) {}

  /** VS Code sees a conflict only if the size has changed. The size never does here, and the server looks for them. */
  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    if (this.isOnlyPromised(uri) || this.saves.isDiscarding(uri)) {
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 };
    }
    const found = await vscode.workspace.fs.stat(onDisk(uri));
    const permissions = isKeptCopy(uri) ? vscode.FilePermission.Readonly : found.permissions;
    return { ...found, mtime: this.timeOfChange(uri), size: 0, permissions };
  }

  readDirectory(uri: vscode.Uri): Thenable<[string, vscode.FileType][]> {
    return vscode.workspace.fs.readDirectory(onDisk(uri));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    if (this.isOnlyPromised(uri)) {
      return Buffer.from("; SPIR-V\n"); // VS Code settles how to save a file by its language at the start
    }
    await this.stat(uri); // so that a missing file is reported as VS Code expects
    const content = hasBinaryName(uri) ? undefined : await vscode.workspace.fs.readFile(onDisk(uri));
    return content && isText(content) ? content : Buffer.from(await this.revisions.list(uri));
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    if (!content.length && !documentAt(uri) && !stampOf(uri)) {
      this.promised.add(uri.toString());
      return;
    }
    try {
      await this.saves.write(uri, new TextDecoder("utf-8", { fatal: true }).decode(content));
    } finally {
      this.promised.delete(uri.toString());
    }
  }

  /** Polling follows links, and works in folders that VS Code does not watch, as those of builds often are. */
  watch(uri: vscode.Uri): vscode.Disposable {
    const report = () => {
      this.changed.fire([{ type: stampOf(uri) ? vscode.FileChangeType.Changed : vscode.FileChangeType.Deleted, uri }]);
    };
    watchFile(uri.fsPath, { interval: POLL_MILLISECONDS }, report);
    const first = setTimeout(report, POLL_MILLISECONDS); // it may have changed since it was read
    return new vscode.Disposable(() => {
      clearTimeout(first);
      unwatchFile(uri.fsPath, report);
    });
  }

  createDirectory(uri: vscode.Uri): Thenable<void> {
    return vscode.workspace.fs.createDirectory(onDisk(uri));
  }

  delete = refuse;
  rename = refuse;

  private isOnlyPromised(uri: vscode.Uri): boolean {
    return this.promised.has(uri.toString()) && !stampOf(uri);
  }

  /** VS Code ignores a time that goes back, as it does when an older file is put in place. */
  private timeOfChange(uri: vscode.Uri): number {
    const stamp = stampOf(uri);
    const last = this.times.get(uri.toString());
    const mtime = last?.stamp === stamp ? last.mtime : Math.max(Date.now(), (last?.mtime ?? 0) + 1);
    this.times.set(uri.toString(), { stamp, mtime });
    return mtime;
  }
}

export class Snapshots implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  constructor(private readonly server: Server) {}

  stat(uri: vscode.Uri): Thenable<vscode.FileStat> {
    return vscode.workspace.fs.stat(sourceOfSnapshot(uri));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const source = sourceOfSnapshot(uri);
    const bytes = await vscode.workspace.fs.readFile(source);
    const params = {
      uri: onDisk(source).with({ query: "" }).toString(),
      content: Buffer.from(bytes).toString("base64"),
    };
    return isText(bytes) ? bytes : Buffer.from((await this.server.request(LIST_BINARY, params)).text);
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    const source = sourceOfSnapshot(uri);
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(source, ".."), "*"),
    );
    watcher.onDidChange(({ path }) => {
      if (path === source.path) {
        this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      }
    });
    return watcher;
  }

  readDirectory = refuse;
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;
}

/** It changes when the file does, and is empty if there is none. */
function stampOf(uri: vscode.Uri): string {
  try {
    const { mtimeMs, ctimeMs, size, ino } = statSync(uri.fsPath);
    return [mtimeMs, ctimeMs, size, ino].join();
  } catch {
    return "";
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
