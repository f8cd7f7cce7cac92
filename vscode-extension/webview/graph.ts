// The graph's page: takes pictures from the extension, has them laid out, and keeps the cursor's block in sight.
import { select } from "d3-selection";
import ELK from "elkjs/lib/elk-api";
import type { Block, Bookmark, Cursor, FromPage, Picture, ToPage } from "../src/picture";
import { Camera } from "./camera";
import { draw, measure, ruler } from "./drawing";
import { type Box, layOut, type Places } from "./layout";
import { latestOnly } from "./queue";

declare const LAYOUT_WORKER: string;

const ZOOM_STEP = 1.3;

const host = acquireVsCodeApi<Bookmark>();
const svg = select<SVGSVGElement, unknown>("svg");
const canvas = svg.append("g");
const caption = select("#caption");
const camera = new Camera(svg, canvas);
const elk = new ELK({ workerFactory: startWorker, algorithms: ["layered"] });
const place = latestOnly((sizes) => layOut(elk, sizes));

let wanted: Picture | undefined;
let shown: { picture: Picture; places: Places } | undefined;
let cursor: Cursor | undefined;

function send(message: FromPage): void {
  host.postMessage(message);
}

/** In a worker, a slow layout holds up neither zooming nor panning. */
function startWorker(): Worker {
  const worker = new Worker(URL.createObjectURL(new Blob([LAYOUT_WORKER], { type: "text/javascript" })));
  worker.onerror = ({ message }) => {
    fail(message);
  };
  return worker;
}

async function present(picture: Picture): Promise<void> {
  wanted = picture;
  if (shown?.picture.subject !== picture.subject) {
    clear(picture.caption); // the old blocks would lead nowhere
  }
  const places = await place(measure(picture, ruler(getComputedStyle(document.body).getPropertyValue("--font"))));
  if (places && picture === wanted) {
    show(picture, places);
  }
}

function show(picture: Picture, places: Places): void {
  const before = boxOf(cursor?.label) ?? boxOf(canvas.selectAll<SVGGElement, Block>(".current").data()[0]?.label);
  const isNew = !shown;
  shown = { picture, places };
  caption.text(picture.caption);
  draw(canvas, picture, places, ({ label }) => {
    send({ jump: label });
  });
  const after = boxOf(cursor?.label);
  const first = after ?? places.blocks[0];
  if (isNew && first) {
    camera.open(places, first);
  } else if (before && after) {
    camera.panBy(before.x - after.x, before.y - after.y); // the block being edited stays where it is
  }
  follow();
}

function clear(text: string): void {
  shown = undefined;
  caption.text(text);
  canvas.selectAll("*").remove();
}

function fail(reason: unknown): void {
  clear(`The graph could not be laid out: ${String(reason)}`);
}

function boxOf(label: string | undefined): Box | undefined {
  return shown?.places.blocks[shown.picture.blocks.findIndex((block) => block.label === label)];
}

function reveal(label: string | undefined): void {
  const box = boxOf(label);
  if (shown && box) {
    camera.reveal(shown.places, box);
  }
}

function follow(): void {
  canvas.selectAll<SVGGElement, Block>(".block").classed("current", ({ label }) => label === cursor?.label);
  reveal(cursor?.label);
}

select("#zoom-in").on("click", () => {
  camera.zoomBy(ZOOM_STEP);
});
select("#zoom-out").on("click", () => {
  camera.zoomBy(1 / ZOOM_STEP);
});
select("#fit").on("click", () => {
  if (shown) {
    camera.fit(shown.places);
  }
});
// Tab leads from block to block.
window.addEventListener("keyup", ({ key }) => {
  if (key === "Tab") {
    reveal(canvas.selectAll<SVGGElement, Block>(".block:focus").data()[0]?.label);
  }
});
window.addEventListener("resize", follow);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if ("notice" in data) {
    wanted = undefined;
    clear(data.notice);
    return;
  }
  cursor = data.cursor;
  host.setState({ uri: cursor.uri, line: cursor.line });
  if (data.picture) {
    present(data.picture).catch(fail);
  } else {
    follow();
  }
});
send({ ready: true });
