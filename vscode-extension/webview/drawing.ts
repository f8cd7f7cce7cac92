// Turns a picture into SVG. Text from the module enters the page only through `text()`, so it is never markup.
import type { Selection } from "d3-selection";
import type { Block, Edge, Picture } from "../src/picture";
import type { Places, Point, Sizes } from "./layout";

export type Canvas = Selection<SVGGElement, unknown, HTMLElement, unknown>;

const FONT_SIZE = 12;
const LINE = 17;
const PADDING = 8;
const HEADING = 24;
const LONGEST_LINE = 64;
const CORNER = 6;
// Blocks widen in steps, so that most keystrokes move nothing and need no layout.
const WIDTH_STEP = 24;

const shorten = (text: string) => (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE - 1)}…` : text);
const isStructural = ({ kind }: Edge) => kind === "merge" || kind === "continue";

/** Gives the width of a text as it will be drawn. */
export function ruler(fontFamily: string): (text: string) => number {
  const pen = document.createElement("canvas").getContext("2d");
  if (pen) {
    pen.font = `${String(FONT_SIZE)}px ${fontFamily}`;
  }
  return (text) => pen?.measureText(text).width ?? 0;
}

export function measure({ blocks, edges }: Pick<Picture, "blocks" | "edges">, width: (text: string) => number): Sizes {
  return {
    blocks: blocks.map(({ id, label, role, lines }) => {
      const widest = Math.max(width(`${shorten(label)}  ${shorten(role)}`), ...lines.map(shorten).map(width));
      return {
        id,
        width: Math.ceil((widest + 2 * PADDING) / WIDTH_STEP) * WIDTH_STEP,
        height: HEADING + lines.length * LINE + PADDING,
      };
    }),
    edges: edges.map((edge) => ({
      from: edge.from,
      to: edge.to,
      isTaken: !isStructural(edge),
      label: edge.label ? { width: Math.ceil(width(shorten(edge.label))) + PADDING, height: LINE } : undefined,
    })),
  };
}

export function draw(canvas: Canvas, picture: Picture, places: Places, jump: (block: Block) => void): void {
  canvas.attr("font-size", FONT_SIZE).selectAll("*").remove();
  picture.edges.forEach((edge, index) => {
    const { points = [], label } = places.edges[index] ?? {};
    const group = canvas.append("g").attr("class", "edge").attr("data-kind", edge.kind);
    const [from, to] = [edge.from, edge.to].map((end) => picture.blocks.find(({ id }) => id === end)?.label ?? "");
    group.append("title").text([from, "→", to].join(" "));
    group.append("path").attr("class", "reach").attr("d", rounded(points));
    group.append("path").attr("class", "route").attr("d", rounded(points));
    if (label) {
      const { x, y, width, height } = label;
      group.append("rect").attr("x", x).attr("y", y).attr("width", width).attr("height", height);
      group
        .append("text")
        .attr("x", x + width / 2)
        .attr("y", y + height / 2)
        .text(shorten(edge.label));
    }
  });
  picture.blocks.forEach((block, index) => {
    const { x = 0, y = 0, width = 0, height = 0 } = places.blocks[index] ?? {};
    const group = canvas
      .append("g")
      .datum(block)
      .attr("class", "block")
      .classed("cut", block.isCut)
      .attr("transform", `translate(${String(x)} ${String(y)})`)
      .attr("tabindex", 0)
      .attr("role", "button")
      .attr("aria-label", `${block.label} ${block.role}`.trim())
      .on("click keydown", (event: MouseEvent | KeyboardEvent) => {
        if (event instanceof MouseEvent || event.key === "Enter") {
          jump(block);
        }
      });
    group.append("rect").attr("width", width).attr("height", height).attr("rx", 4);
    const write = (text: string, kind: string, left: number, baseline: number) =>
      group.append("text").attr("class", kind).attr("x", left).attr("y", baseline).text(shorten(text));
    write(block.label, "label", PADDING, LINE);
    write(block.role, "role", width - PADDING, LINE);
    block.lines.forEach((line, row) => write(line, "line", PADDING, HEADING + (row + 1) * LINE - 4));
  });
}

/** Rounds the corners of a route, so that a turn does not look like a crossing. */
function rounded(points: Point[]): string {
  const at = ({ x, y }: Point) => `${String(x)} ${String(y)}`;
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) {
      return `${before ? "L" : "M"}${at(point)}`;
    }
    return `L${at(towards(point, before))}Q${at(point)} ${at(towards(point, after))}`;
  });
  return steps.join("");
}

function towards(corner: Point, { x, y }: Point): Point {
  const share = Math.min(0.5, CORNER / Math.hypot(x - corner.x, y - corner.y));
  return { x: corner.x + (x - corner.x) * share, y: corner.y + (y - corner.y) * share };
}
