// Makes dist/ from the engine and the page, each a folder that wasm-bindgen wrote. Given the command
// too, it stores what the engine answers for the examples and the lessons.
//
// Everything but the entry points goes in assets/HASH/, so no cache can mix two versions.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { writeEngine } from "./engine.js";
import { notices } from "./notices.js";
import { storedReplies } from "./stored.js";

const [engine, page, command] = process.argv.slice(2).map((path) => resolve(path));
if (!engine || !page) throw new Error("build the site with ./do build");
const site = "dist";
const assets = join(site, "assets/new");

/** The bindings that wasm-bindgen writes import these by relative paths. */
const modules = new Map([
  ["page-bindings", join(page, "bound.js")],
  ["engine-bindings", join(engine, "bound.js")],
  ["./bridge.js", resolve("web/js/bridge.ts")],
  ["./fibers.js", resolve("crates/worker/js/fibers.ts")],
  ["./shelf.js", resolve("crates/worker/js/shelf.ts")],
  ["./host.js", resolve("crates/worker/js/host.ts")],
]);

/** @type {import("esbuild").BuildOptions} */
const common = {
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  logLevel: "warning",
  // wasm-bindgen repeats a module's name for each import from it.
  logOverride: { "duplicate-object-key": "silent" },
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  plugins: [
    {
      name: "bindings",
      setup: (bundler) =>
        bundler.onResolve({ filter: /-bindings$|^\.\/\w+\.js$/ }, ({ path }) =>
          modules.has(path) ? { path: modules.get(path) } : undefined,
        ),
    },
  ],
};

/** @param {string} folder */
const bundleAssets = (folder) =>
  build({
    ...common,
    entryPoints: [
      { in: "web/js/page.ts", out: "page" },
      { in: "web/style/page.css", out: "page" },
      { in: "web/js/loader.ts", out: "loader" },
      { in: "crates/worker/js/worker.ts", out: "worker" },
    ],
    outdir: assets,
    define: { ASSETS: JSON.stringify(folder) },
  });

rmSync(site, { recursive: true, force: true });
mkdirSync(assets, { recursive: true });
copyFileSync(join(page, "bound_bg.wasm"), join(assets, "page.wasm"));
writeEngine(readFileSync(join(engine, "bound_bg.wasm")), assets);
writeFileSync(join(assets, "stored.json"), JSON.stringify(command ? storedReplies(command) : {}));
copyFileSync("web/icon.svg", join(assets, "icon.svg"));

// The page knows its folder's name, which depends on the page: so bundle once to name it, and once more.
await bundleAssets("");
const html = readFileSync("index.html", "utf8").replace(/\s*<!--.*?-->/gs, "");
const names = readdirSync(assets)
  .filter((name) => name !== "shelf")
  .sort();
const hash = createHash("sha256").update(html);
for (const name of names) hash.update(readFileSync(join(assets, name)));
const folder = `assets/${hash.digest("hex").slice(0, 10)}`;
await bundleAssets(folder);
renameSync(assets, join(site, folder));

const shell = names.filter((name) => !["engine.wasm", "shelf.bin"].includes(name)).map((name) => `${folder}/${name}`);
await build({
  ...common,
  format: "iife",
  entryPoints: ["web/js/offline.ts", "web/js/embed.ts"],
  outdir: site,
  define: { ASSETS: JSON.stringify(folder), SHELL: JSON.stringify(shell) },
});
writeFileSync(join(site, "index.html"), html.replaceAll("ASSETS/", `${folder}/`));
writeFileSync(join(site, "notices.txt"), notices());
