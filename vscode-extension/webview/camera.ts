// Zooms and pans the drawing.
import type { Selection } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import type { Canvas } from "./drawing";
import type { Box, Size } from "./layout";

const READABLE_SCALE = 0.85;
const MARGIN = 12;
// Enough to see the labels of a block's edges, and the headings of the blocks that follow it.
const SURROUNDINGS = 120;

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

export class Camera {
  private view = zoomIdentity;
  private readonly zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.02, 4]).clickDistance(4);

  constructor(
    private readonly svg: Selection<SVGSVGElement, unknown, HTMLElement, unknown>,
    canvas: Canvas,
  ) {
    this.zoom.on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      this.view = transform;
      canvas.attr("transform", transform.toString());
    });
    svg.call(this.zoom).on("dblclick.zoom", null);
  }

  zoomBy(factor: number): void {
    this.zoom.scaleBy(this.svg, factor);
  }

  panBy(x: number, y: number): void {
    this.zoom.translateBy(this.svg, x, y);
  }

  fit(whole: Size): void {
    this.aim(whole, { x: 0, y: 0, ...whole }, this.scaleFor(whole));
  }

  /** Shows the whole graph if it can be read so, and otherwise what is around a block. */
  open(whole: Size, block: Box): void {
    this.aim(whole, block, Math.max(READABLE_SCALE, this.scaleFor(whole)));
    this.reveal(whole, block);
  }

  /** Pans no further than it must to a block that is partly in sight. Of one that is too large, shows the start. */
  reveal(whole: Size, block: Box): void {
    const { width, height } = this.room();
    const { k } = this.view;
    const [left, top] = this.view.apply([block.x, block.y]);
    if (left > width || top > height || left + block.width * k < 0 || top + block.height * k < 0) {
      this.aim(whole, block, k);
    }
    const [x, y] = this.view.apply([block.x, block.y]);
    const shift = (seenAt: number, start: number, size: number, all: number, room: number) => {
      const margin = (beyond: number) =>
        Math.max(MARGIN, Math.min(SURROUNDINGS * k, beyond * k, (room - size * k) / 2));
      return (clamp(seenAt, margin(start), room - margin(all - start - size) - size * k) - seenAt) / k;
    };
    this.panBy(
      shift(x, block.x, block.width, whole.width, width),
      shift(y, block.y, block.height, whole.height, height),
    );
  }

  /** Centres on a box, as far as that leaves no room unused. */
  private aim(whole: Size, box: Box, scale: number): void {
    const { width, height } = this.room();
    const [spareWidth, spareHeight] = [width - scale * whole.width, height - scale * whole.height];
    const x = spareWidth > 0 ? spareWidth / 2 : clamp(width / 2 - scale * (box.x + box.width / 2), spareWidth, 0);
    const y = spareHeight > 0 ? 0 : clamp(height / 2 - scale * (box.y + box.height / 2), spareHeight, 0);
    this.zoom.transform(this.svg, zoomIdentity.translate(x, y).scale(scale));
  }

  private scaleFor(whole: Size): number {
    const { width, height } = this.room();
    return Math.min(1, width / whole.width, height / whole.height);
  }

  private room(): Size {
    return this.svg.node()?.getBoundingClientRect() ?? { width: 0, height: 0 };
  }
}
