// Bundles the extension, the graph's page and the server, and gathers the licences of what is in the bundles.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import process from "node:process";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const common = { bundle: true, minify: true, metafile: true, target: "es2022", outdir: "dist" };
// A webview cannot load a worker from a file, so the page holds the worker's source.
const define = { LAYOUT_WORKER: JSON.stringify(readFileSync("node_modules/elkjs/lib/elk-worker.min.js", "utf8")) };
const page = await build({ ...common, entryPoints: ["webview/graph.ts", "webview/graph.css"], define });
const extension = await build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] });

const inputs = [page, extension].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...packages].sort().map((folder) => {
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  // ELK's licence asks that users be told where its source is.
  const { name, version, repository } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const source = repository ? `Source: ${repository.url ?? repository}\n\n` : "";
  return `# ${name} ${version}\n\n${source}${readFileSync(`${folder}/${licence}`, "utf8")}`;
});
notices.push("# Python packages\n\nEach has its licence in its .dist-info folder under server/.\n");
notices.push("# Khronos grammars\n\nSee server/spirv_ls/grammar/khronos/LICENSE.\n");
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join("\n\n"));
copyFileSync("../LICENSE", "LICENSE");

const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
execFileSync(python, ["server/bundle.py"], { stdio: "inherit" });
