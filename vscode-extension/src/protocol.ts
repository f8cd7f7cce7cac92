// What the server offers beyond standard LSP; see docs/protocol.md.
import { NotificationType, type Position, type Range, RequestType, type TextEdit } from "vscode-languageclient/node";

export interface Status {
  uri: string;
  targets: {
    line: number;
    target: string | null;
    origin: string | null;
    binaryVersion: string | null;
    explanation: string;
  }[];
  assembly: { result: "written" | "invalid" | "stale" | "failed"; message: string } | null;
}

export interface TargetChoice {
  target: string | null;
  detail: string;
  isCurrent: boolean;
  edit: TextEdit | null;
}

export interface Graph {
  function: string;
  range: Range;
  blocks: { label: string; range: Range; role: string; lines: string[] }[];
  edges: { from: string; to: string; kind: string; label: string }[];
}

export interface Listing {
  text: string;
  revision: string;
}

export interface Losses {
  message: string;
  hasComments: boolean;
  edits: TextEdit[];
}

const request = <Params, Result = void>(name: string) => new RequestType<Params, Result, void>(`spirv-ls/${name}`);

export const STATUS = new NotificationType<Status>("spirv-ls/status");
export const ASSEMBLE = request<{ uri: string; isModified: boolean }>("assemble");
export const DISASSEMBLE = request<{ uri: string; output: string } & Partial<Listing>>("disassemble");
export const TARGET_CHOICES = request<{ uri: string; line: number }, TargetChoice[]>("targetChoices");
export const LIST_BINARY = request<{ uri: string; content?: string }, Listing>("listBinary");
export const HOLD_BINARY = request<{ uri: string; revision: string }, { revision: string }>("holdBinary");
export const SAVE_BINARY = request<
  Listing & { uri: string; overwrite: boolean; isAutomatic: boolean },
  { revision: string }
>("saveBinary");
export const MAY_AUTO_SAVE = request<{ uri: string; revision?: string }, boolean>("mayAutoSave");
export const LOST_COMMENTS = request<Listing & { uri: string }, Losses | null>("lostComments");
export const GRAPH = request<
  { textDocument: { uri: string }; position?: Position; function?: string; fallback?: string },
  Graph | null
>("controlFlowGraph");
