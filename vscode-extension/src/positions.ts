// From the protocol's plain objects to VS Code's classes.
import * as vscode from "vscode";
import type { Position, Range } from "vscode-languageclient";

export const positionOf = ({ line, character }: Position) => new vscode.Position(line, character);
export const rangeOf = ({ start, end }: Range) => new vscode.Range(positionOf(start), positionOf(end));
