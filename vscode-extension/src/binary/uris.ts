// The names of a binary: on disk, as editable text, and as text to compare with.
import * as vscode from "vscode";
import { BINARY_SCHEME, SNAPSHOT_SCHEME } from "../names";

export const onDisk = (uri: vscode.Uri) => uri.with({ scheme: "file" });
export const asListing = (uri: vscode.Uri) => uri.with({ scheme: BINARY_SCHEME });
export const isListing = (uri: vscode.Uri) => uri.scheme === BINARY_SCHEME;
export const isSame = (one: vscode.Uri, other: vscode.Uri) => one.toString() === other.toString();

/** A read-only listing of a file of any scheme, such as Git's. */
export const asSnapshot = (uri: vscode.Uri) =>
  vscode.Uri.from({ scheme: SNAPSHOT_SCHEME, path: uri.path, query: uri.toString() });
export const sourceOfSnapshot = (uri: vscode.Uri) => vscode.Uri.parse(uri.query);

export const isKeptCopy = (uri: vscode.Uri) => /\.spv\.orig(\.\d+)?$/i.test(uri.path);
export const hasBinaryName = (uri: vscode.Uri) => /\.spv$/i.test(uri.path) || isKeptCopy(uri);
export const nameOf = (uri: vscode.Uri) => uri.path.slice(uri.path.lastIndexOf("/") + 1);

/** Some projects give assembly the suffix `.spv`. Text has no NUL, and a binary has one as its fifth byte. */
export const isText = (content: Uint8Array) => content.length > 4 && !content.includes(0);

export const documentAt = (uri: vscode.Uri) => vscode.workspace.textDocuments.find((each) => isSame(each.uri, uri));
