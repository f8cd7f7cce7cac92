// The graph's page: takes pictures from the extension, has them laid out, and zooms and pans.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Block, FromPage, Picture, ToPage } from "../src/picture";
import { draw, measure } from "./drawing";
import type { Places } from "./layout";

declare const LAYOUT_WORKER: string;

const READABLE_SCALE = 0.7;
const ZOOM_STEP = 1.3;

const host = acquireVsCodeApi();
const workerUrl = URL.createObjectURL(new Blob([LAYOUT_WORKER], { type: "text/javascript" }));
const svg = select<SVGSVGElement, unknown>("svg");
const canvas = svg.append("g");
const caption = select("#caption");
const camera = zoom<SVGSVGElement, unknown>()
  .scaleExtent([0.02, 4])
  .clickDistance(4)
  .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => canvas.attr("transform", transform.toString()));

let shown: { picture: Picture; places: Places } | undefined;
let cursor = -1;
let worker: Worker | undefined;

function send(message: FromPage): void {
  host.postMessage(message);
}

function layOut(picture: Picture): void {
  worker?.terminate();
  const own = (worker = new Worker(workerUrl));
  own.onerror = ({ message }) => {
    notify(`The graph could not be laid out: ${message}`);
  };
  own.onmessage = ({ data: places }: MessageEvent<Places>) => {
    own.terminate();
    if (own === worker) {
      show(picture, places);
    }
  };
  own.postMessage(measure(picture, getComputedStyle(document.body).getPropertyValue("--font")));
}

function show(picture: Picture, places: Places): void {
  const isSameSubject = shown?.picture.subject === picture.subject;
  const before = placeOf(cursor);
  shown = { picture, places };
  caption.text(picture.caption);
  draw(canvas, picture, places, ({ id }) => {
    send({ jump: id });
  });
  const after = placeOf(cursor);
  if (!isSameSubject) {
    fit(READABLE_SCALE);
  } else if (before && after) {
    camera.translateBy(svg, before.x - after.x, before.y - after.y); // the block being edited stays where it is
  }
  follow();
}

function notify(notice: string): void {
  worker?.terminate();
  shown = worker = undefined;
  caption.text(notice);
  canvas.selectAll("*").remove();
}

function placeOf(id: number): Places["blocks"][number] | undefined {
  return shown?.places.blocks[shown.picture.blocks.findIndex((block) => block.id === id)];
}

function viewport(): { width: number; height: number } {
  return svg.node()?.getBoundingClientRect() ?? { width: 0, height: 0 };
}

/** Shows the whole graph, unless that takes too small a scale. */
function fit(smallest: number): void {
  if (shown) {
    const { width, height } = viewport();
    const across = Math.min(1, width / shown.places.width);
    const whole = Math.min(across, height / shown.places.height);
    const scale = whole >= smallest ? whole : Math.max(smallest, across);
    camera.transform(svg, zoomIdentity.translate((width - scale * shown.places.width) / 2, 0).scale(scale));
  }
}

/** Marks the cursor's block, and pans only if that is out of sight. */
function follow(): void {
  canvas.selectAll<SVGGElement, Block>(".block").classed("current", ({ id }) => id === cursor);
  const place = placeOf(cursor);
  const element = svg.node();
  if (place && element) {
    const transform = zoomTransform(element);
    const [x, y] = transform.apply([place.x, place.y]);
    const { width, height } = viewport();
    const inside = (centre: number, size: number, room: number) => {
      const margin = Math.min(room / 2, (size * transform.k) / 2 + 8);
      return Math.max(margin, Math.min(room - margin, centre));
    };
    const isInSight = x > 0 && x < width && y > 0 && y < height;
    camera.translateTo(
      svg,
      place.x,
      place.y,
      isInSight ? [inside(x, place.width, width), inside(y, place.height, height)] : undefined,
    );
  }
}

svg.call(camera).on("dblclick.zoom", null);
select("#zoom-in").on("click", () => {
  camera.scaleBy(svg, ZOOM_STEP);
});
select("#zoom-out").on("click", () => {
  camera.scaleBy(svg, 1 / ZOOM_STEP);
});
select("#fit").on("click", () => {
  fit(0);
});
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if ("picture" in data) {
    layOut(data.picture);
  } else if ("notice" in data) {
    notify(data.notice);
  } else {
    cursor = data.cursor;
    follow();
  }
});
send({ ready: true });
