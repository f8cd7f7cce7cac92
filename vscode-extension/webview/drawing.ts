// Turns a picture into SVG. Text from the module enters the page only through `text()`, so it is never markup.
import type { Point } from "@dagrejs/dagre";
import type { Selection } from "d3-selection";
import type { Block, Edge, Picture } from "../src/picture";
import type { Places, Sizes } from "./layout";

export type Canvas = Selection<SVGGElement, unknown, HTMLElement, unknown>;

const FONT_SIZE = 12;
const LINE = 17;
const PADDING = 8;
const HEADING = 24;
const LONGEST_LINE = 64;

const shorten = (text: string) => (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE - 1)}…` : text);
const isStructural = ({ kind }: Edge) => kind === "merge" || kind === "continue";

export function measure({ blocks, edges }: Picture, fontFamily: string): Sizes {
  const pen = document.createElement("canvas").getContext("2d");
  if (pen) {
    pen.font = `${String(FONT_SIZE)}px ${fontFamily}`;
  }
  const width = (text: string) => pen?.measureText(text).width ?? 0;
  return {
    blocks: blocks.map(({ id, label, role, lines }) => ({
      id,
      width: Math.max(width(`${shorten(label)}  ${shorten(role)}`), ...lines.map(shorten).map(width)) + 2 * PADDING,
      height: HEADING + lines.length * LINE + PADDING,
    })),
    edges: edges.map((edge) => ({
      from: edge.from,
      to: edge.to,
      // An edge whose label has no size is left out of the graph's extent.
      width: width(shorten(edge.label)) + 1,
      height: edge.label ? LINE : 1,
      weight: isStructural(edge) ? 1 : 3,
    })),
  };
}

export function draw(canvas: Canvas, picture: Picture, places: Places, jump: (block: Block) => void): void {
  canvas.attr("font-size", FONT_SIZE).selectAll("*").remove();
  picture.edges.forEach((edge, index) => {
    const { x = 0, y = 0, points = [] } = places.edges[index] ?? {};
    const group = canvas.append("g").attr("class", "edge").attr("data-kind", edge.kind);
    group.append("path").attr("d", curve(points));
    group.append("text").attr("x", x).attr("y", y).text(shorten(edge.label));
  });
  picture.blocks.forEach((block, index) => {
    const { x = 0, y = 0, width = 0, height = 0 } = places.blocks[index] ?? {};
    const group = canvas
      .append("g")
      .datum(block)
      .attr("class", "block")
      .classed("cut", block.isCut)
      .attr("transform", `translate(${String(x - width / 2)} ${String(y - height / 2)})`)
      .attr("tabindex", 0)
      .attr("role", "button")
      .attr("aria-label", block.label)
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

/** Rounds the corners of a polyline. */
function curve(points: Point[]): string {
  const at = ({ x, y }: Point) => `${String(x)} ${String(y)}`;
  const steps = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) {
      return `${index ? "L" : "M"}${at(point)}`;
    }
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return steps.join("");
}
