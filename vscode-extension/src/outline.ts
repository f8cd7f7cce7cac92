// Sticky scroll pins the first line of each symbol. A section has no heading, so that would be some `%void`.
import * as vscode from "vscode";
import type { DocumentSymbolMiddleware } from "vscode-languageclient";

export const WITHOUT_STICKY_SECTIONS: DocumentSymbolMiddleware = {
  async provideDocumentSymbols(document, token, next) {
    const symbols = await next(document, token);
    for (const symbol of symbols ?? []) {
      if (symbol.kind === vscode.SymbolKind.Namespace && "selectionRange" in symbol) {
        symbol.range = symbol.selectionRange;
      }
    }
    return symbols;
  },
};
