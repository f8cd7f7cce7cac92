// Makes the server's edits to a line that was just typed. VS Code would drop them all at the next key.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";

const UNCANCELLED = new vscode.CancellationTokenSource().token;
let lastTurn: Promise<unknown> = Promise.resolve();

/** A line follows those above it, so each waits its turn. */
export const alignWhileTyping: Middleware["provideOnTypeFormattingEdits"] = (document, at, key, options, _, next) => {
  const typed = document.lineAt(at.line).text.trim();
  const ask = () => next(document, at, key, options, UNCANCELLED);
  const turn = lastTurn.then(() => align(document, at.line, typed, ask));
  lastTurn = turn.catch(() => undefined);
  return turn.then(() => []);
};

async function align(
  document: vscode.TextDocument,
  line: number,
  typed: string,
  ask: () => vscode.ProviderResult<vscode.TextEdit[]>,
): Promise<void> {
  const textAt = (at: number) => (at >= 0 && at < document.lineCount ? document.lineAt(at).text : undefined);
  const asked = new Map([line - 1, line].map((at) => [at, textAt(at)]));
  // Moving a line that has grown since the key would close its list of completions. Those align it themselves.
  if (asked.get(line)?.trim() !== typed) {
    asked.delete(line);
  }
  const editor = vscode.window.activeTextEditor;
  const edits = (await ask()) ?? [];
  // An edit is refused if a key has changed the text meanwhile, so none can land on a line that it was not made for.
  let tried = -1;
  while (editor?.document === document && tried !== document.version) {
    tried = document.version;
    const due = edits.filter(({ range }) => textAt(range.start.line) === asked.get(range.start.line));
    const make = (builder: vscode.TextEditorEdit) => {
      for (const { range, newText } of due) {
        builder.delete(range);
        builder.insert(range.start, newText);
      }
    };
    if (due.length === 0 || (await editor.edit(make, { undoStopBefore: false, undoStopAfter: false }))) {
      return;
    }
  }
}
