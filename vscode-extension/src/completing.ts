// Keeps completion going when the server is slower than the typing.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";

/**
 * VS Code would filter the items of an earlier word by the one now being typed, find none, and close the list.
 * Given no items, it asks again.
 */
export const dropOvertaken: Middleware["provideCompletionItem"] = async (document, at, context, token, next) => {
  const items = await next(document, at, context, token);
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.document === document ? editor.selection.active : at;
  const typedSince = cursor.line === at.line ? document.getText(new vscode.Range(at, cursor)) : "";
  return /\s/.test(typedSince) ? [] : items;
};
