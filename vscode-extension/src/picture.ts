// What passes between the extension and the graph's page. A block is known by its index in its function.
export interface Block {
  id: number;
  label: string;
  role: string;
  lines: string[];
  /** Some of its neighbours are left out. */
  isCut: boolean;
}

export interface Edge {
  from: number;
  to: number;
  kind: string;
  label: string;
}

export interface Picture {
  /** Zoom and position carry over between pictures of one subject. */
  subject: string;
  caption: string;
  blocks: Block[];
  edges: Edge[];
}

/** What the page keeps for the extension while the window is reloaded. */
export interface Bookmark {
  uri: string;
  line: number;
}

export interface Cursor extends Bookmark {
  /** The label of the block that the cursor is in. */
  label?: string;
}

export type ToPage = { cursor: Cursor; picture?: Picture } | { notice: string };
export type FromPage = { ready: true } | { jump: string };
