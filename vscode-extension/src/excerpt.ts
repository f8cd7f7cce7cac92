// Picks the part of a graph that is worth drawing: nobody can read thousands of blocks, and layout would take minutes.
import type { Edge } from "./picture";

const MOST_BLOCKS = 120;

/** The blocks nearest to one, and the edges between them. */
export function excerpt(
  count: number,
  edges: Edge[],
  centre: number,
): { ids: number[]; edges: Edge[]; cut: Set<number> } {
  const neighbours = Array.from({ length: count }, (): number[] => []);
  for (const { from, to } of edges) {
    neighbours[from]?.push(to);
    neighbours[to]?.push(from);
  }
  const taken = new Set(count <= MOST_BLOCKS ? neighbours.keys() : [centre]);
  // A set's iterator visits what is added meanwhile, so this is a breadth-first search.
  for (const id of taken) {
    for (const next of neighbours[id] ?? []) {
      if (taken.size < MOST_BLOCKS) {
        taken.add(next);
      }
    }
  }
  const ids = [...taken].sort((a, b) => a - b);
  return {
    ids,
    edges: edges.filter(({ from, to }) => taken.has(from) && taken.has(to)),
    cut: new Set(ids.filter((id) => neighbours[id]?.some((next) => !taken.has(next)))),
  };
}
