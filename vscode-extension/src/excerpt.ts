// Picks the part of a graph that is worth drawing: nobody can read thousands of blocks, and layout would take minutes.
import type { Block, Edge } from "./picture";

const MOST_BLOCKS = 120;
const MOST_EDGES = 300;

/** The server's graph, as far as it is drawn. */
interface Whole {
  blocks: Omit<Block, "id" | "isCut">[];
  edges: (Omit<Edge, "from" | "to"> & { from: string; to: string })[];
}

/** The blocks nearest to one, and the edges between them. */
export function excerpt(graph: Whole, centre: number): { blocks: Block[]; edges: Edge[] } {
  const ids = new Map(graph.blocks.map(({ label }, id) => [label, id]));
  const edges = graph.edges.map((edge) => ({ ...edge, from: ids.get(edge.from) ?? -1, to: ids.get(edge.to) ?? -1 }));
  const neighbours = graph.blocks.map((): number[] => []);
  for (const { from, to } of edges) {
    neighbours[from]?.push(to);
    neighbours[to]?.push(from);
  }
  const isSmall = graph.blocks.length <= MOST_BLOCKS && edges.length <= MOST_EDGES;
  const taken = isSmall ? new Set(neighbours.keys()) : nearest(neighbours, centre);
  return {
    blocks: graph.blocks.flatMap(({ label, role, lines }, id) =>
      taken.has(id) ? { id, label, role, lines, isCut: neighbours[id]?.some((next) => !taken.has(next)) ?? false } : [],
    ),
    edges: edges.filter(({ from, to }) => taken.has(from) && taken.has(to)),
  };
}

function nearest(neighbours: number[][], centre: number): Set<number> {
  const taken = new Set<number>();
  const found = new Set([centre]);
  let edgeCount = 0;
  // A set's iterator visits what is added meanwhile, so this is a breadth-first search.
  for (const id of found) {
    const around = neighbours[id] ?? [];
    edgeCount += around.filter((next) => taken.has(next)).length;
    if (taken.size === MOST_BLOCKS || edgeCount > MOST_EDGES) {
      break;
    }
    taken.add(id);
    // Of a wide switch, the cases that stand near the cursor come first.
    for (const next of around.toSorted((a, b) => Math.abs(a - centre) - Math.abs(b - centre))) {
      found.add(next);
    }
  }
  return taken;
}
