// Lays out graphs as the extension's page does. Reads a list of the server's graphs, and writes a list of drawings.
import { readFileSync } from "node:fs";
import ELK from "elkjs/lib/elk.bundled.js";
import { excerpt } from "../../vscode-extension/src/excerpt";
import { measure } from "../../vscode-extension/webview/drawing";
import { layOut } from "../../vscode-extension/webview/layout";

const CHARACTER_WIDTH = 7.2;
const elk = new ELK();

async function drawing(graph) {
  const picture = excerpt(graph, graph.blocks.length >> 1);
  const sizes = measure(picture, (text) => text.length * CHARACTER_WIDTH);
  const started = performance.now();
  const { blocks, edges } = await layOut(elk, sizes);
  const name = (id) => graph.blocks[id].label;
  return {
    milliseconds: performance.now() - started,
    blocks: Object.fromEntries(picture.blocks.map(({ label }, index) => [label, blocks[index]])),
    edges: picture.edges.map(({ from, to, label }, index) => ({
      from: name(from),
      to: name(to),
      text: label,
      ...edges[index],
    })),
  };
}

async function main() {
  const drawings = [];
  for (const graph of JSON.parse(readFileSync(0, "utf8"))) {
    drawings.push(await drawing(graph));
  }
  process.stdout.write(JSON.stringify(drawings));
}

main();
