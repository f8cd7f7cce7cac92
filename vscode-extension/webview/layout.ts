// Places blocks and routes edges, with ELK. It needs no page, so tests run it under Node.
import type { ELK, ElkExtendedEdge, ElkNode, ElkPort, ElkShape } from "elkjs/lib/elk-api";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Its point is the top left corner. */
export type Box = Point & Size;

export interface Sizes {
  blocks: (Size & { id: number })[];
  edges: { from: number; to: number; isTaken: boolean; label?: Size }[];
}

/** In the order of the sizes. */
export interface Places extends Size {
  blocks: Box[];
  edges: { points: Point[]; label?: Box }[];
}

const EDGE_GAP = 12;
const OPTIONS = {
  algorithm: "layered",
  "elk.direction": "DOWN",
  "elk.edgeRouting": "ORTHOGONAL",
  "elk.padding": "[top=16,left=16,bottom=16,right=16]",
  // A search from the entry finds the loops' back edges, so that only those point up.
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
  "elk.layered.edgeLabels.centerLabelPlacementStrategy": "TAIL_LAYER",
  "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
  "elk.layered.thoroughness": "3",
  "elk.spacing.nodeNode": "24",
  "elk.spacing.edgeNode": "16",
  "elk.spacing.nodeSelfLoop": "20",
  "elk.spacing.edgeEdge": String(EDGE_GAP),
  "elk.layered.spacing.nodeNodeBetweenLayers": "24",
  "elk.layered.spacing.edgeNodeBetweenLayers": "14",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
};

export async function layOut(elk: ELK, { blocks, edges }: Sizes): Promise<Places> {
  const graph: ElkNode = {
    id: "function",
    layoutOptions: OPTIONS,
    children: blocks.map(({ id, width, height }) => {
      // Each edge has ends of its own: it leaves a block at the bottom, and enters at the top.
      const leaving = edges.flatMap(({ from }, index) => (from === id ? port(index, "SOUTH") : []));
      const entering = edges.flatMap(({ to }, index) => (to === id ? port(index, "NORTH") : []));
      const isSwitch = edges.filter(({ from, isTaken }) => from === id && isTaken).length > 2;
      return {
        id: String(id),
        // A wide switch and its merge block need room for their edges side by side.
        width: Math.max(width, (Math.max(leaving.length, entering.length) + 1) * EDGE_GAP),
        height,
        ports: [...leaving, ...entering],
        // Cases stand in the order of the text. Other edges go in whichever order crosses least.
        layoutOptions: { "elk.portConstraints": isSwitch ? "FIXED_ORDER" : "FIXED_SIDE" },
      };
    }),
    edges: edges.map(({ isTaken, label }, index) => ({
      id: `edge ${String(index)}`,
      sources: [port(index, "SOUTH").id],
      targets: [port(index, "NORTH").id],
      layoutOptions: { "elk.layered.priority.straightness": isTaken ? "1" : "0" },
      // ELK passes over a label with no text.
      labels: label ? [{ ...label, text: "label", layoutOptions: { "elk.edgeLabels.inline": "true" } }] : [],
    })),
  };
  const { width = 0, height = 0, children = [], edges: routed = [] } = await elk.layout(graph);
  return { width, height, blocks: children.map(boxOf), edges: routed.map(routeOf) };
}

function port(edge: number, side: "NORTH" | "SOUTH"): ElkPort {
  const clockwise = String(side === "NORTH" ? edge : -edge);
  return { id: `${side} ${String(edge)}`, layoutOptions: { "elk.port.side": side, "elk.port.index": clockwise } };
}

function boxOf({ x = 0, y = 0, width = 0, height = 0 }: ElkShape): Box {
  return { x, y, width, height };
}

function routeOf({ sections = [], labels = [] }: ElkExtendedEdge): Places["edges"][number] {
  const points = sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]);
  return { points, label: labels.map(boxOf)[0] };
}
