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

export type ToPage = { picture: Picture } | { cursor: number } | { notice: string };
export type FromPage = { ready: true } | { jump: number };
