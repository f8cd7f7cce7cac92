// Runs in a worker, so that a slow layout holds up nothing and can be abandoned.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

export interface Size {
  width: number;
  height: number;
}

export interface Sizes {
  blocks: (Size & { id: number })[];
  edges: (Size & { from: number; to: number; weight: number })[];
}

/** Centres, in the order of the sizes. */
export interface Places extends Size {
  blocks: (Size & Point)[];
  edges: (Point & { points: Point[] })[];
}

self.onmessage = ({ data }: MessageEvent<Sizes>) => {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 28, edgesep: 16, ranksep: 36, marginx: 16, marginy: 16 });
  const blocks = data.blocks.map(({ id, width, height }) => {
    const block = { width, height, x: 0, y: 0 };
    graph.setNode(String(id), block);
    return block;
  });
  const edges = data.edges.map(({ from, to, width, height, weight }, index) => {
    const edge = { width, height, weight, labelpos: "c" as const, x: 0, y: 0, points: [] };
    graph.setEdge(String(from), String(to), edge, String(index));
    return edge;
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  self.postMessage({ width, height, blocks, edges } satisfies Places);
};
