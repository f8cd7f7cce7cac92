// Keeps sticky scroll to functions and constructs.
import * as vscode from "vscode";
import type { DocumentSymbolMiddleware } from "vscode-languageclient";
import { LANGUAGE } from "./names";

/** Text that the server does not have, such as the old side of a comparison, would fold and stick by its alignment. */
export const registerNoIndentFolding = () =>
  vscode.languages.registerFoldingRangeProvider(LANGUAGE, { provideFoldingRanges: () => [] });

/** The first line of each symbol is pinned. A section has no heading, so that would be some `%void`. */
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
