// Keeps completion going when an answer comes after the next key. VS Code would close the list in two such cases.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";

export const completeWhileTyping: Middleware["provideCompletionItem"] = async (document, at, context, token, next) => {
  const word = document.getWordRangeAtPosition(at);
  const list = await next(document, at, context, token);
  // It would filter the items of an earlier word by the one now being typed. Given none, it asks again.
  if (/\s/.test(typedSince(document, at))) {
    return [];
  }
  // It forgets that a list is incomplete unless the list has an item. This one matches no word, so it is never shown.
  if (list instanceof vscode.CompletionList && list.isIncomplete && !list.items.length && word?.start.isBefore(at)) {
    list.items.push(Object.assign(new vscode.CompletionItem(" "), { range: word }));
  }
  return list;
};

function typedSince(document: vscode.TextDocument, at: vscode.Position): string {
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.document === document ? editor.selection.active : at;
  return cursor.line === at.line ? document.getText(new vscode.Range(at, cursor)) : "";
}
