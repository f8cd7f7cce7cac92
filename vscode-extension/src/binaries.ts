// Shows a binary as text. The text of `file:///x.spv` is the file `spirv-binary:/x.spv`, which the server converts.
import * as vscode from "vscode";
import { registerAutoSave } from "./binary/autoSave";
import { BinaryFiles, Snapshots } from "./binary/files";
import { registerFollowing } from "./binary/following";
import { registerOpening } from "./binary/opening";
import type { Revisions } from "./binary/revisions";
import { Saves } from "./binary/saves";
import { BINARY_SCHEME, SNAPSHOT_SCHEME } from "./names";
import type { Server } from "./server";

export function registerBinaries(server: Server, revisions: Revisions): vscode.Disposable {
  const saves = new Saves(server, revisions);
  const isCaseSensitive = process.platform === "linux";
  return vscode.Disposable.from(
    saves,
    vscode.workspace.registerFileSystemProvider(BINARY_SCHEME, new BinaryFiles(revisions, saves), { isCaseSensitive }),
    vscode.workspace.registerFileSystemProvider(SNAPSHOT_SCHEME, new Snapshots(server), {
      isCaseSensitive,
      isReadonly: true,
    }),
    registerOpening(),
    registerFollowing(revisions, saves),
    registerAutoSave(server, revisions, saves),
  );
}
