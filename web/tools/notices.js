// The licences of everything in the site, gathered from the packages that it was built from.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Package */

/** @param {string[]} args */
const cargo = (...args) => execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1 << 28 });

/**
 * @param {string} target
 * @param {string[]} names
 * @returns {Package[]}
 */
function crates(target, ...names) {
  const roots = names.flatMap((name) => ["-p", name]);
  const tree = cargo("tree", ...roots, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ packages: (Package & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target));
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @returns {Package[]} */
function npmPackages() {
  /** @type {{ packages: Record<string, Package & { dev?: boolean }> }} */
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  return Object.entries(packages)
    .filter(([folder, { dev }]) => folder && !dev && existsSync(folder))
    .map(([folder, found]) => ({ ...found, name: folder.replace(/.*node_modules\//, ""), folder }));
}

/** @param {"site" | "command"} product */
export function notices(product = "site") {
  const packages =
    product === "site"
      ? [...crates("wasm32-unknown-unknown", "photofinish-worker", "photofinish-web"), ...npmPackages()]
      : crates("host-tuple", "photofinish");
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const { name, folder } of packages) {
    for (const file of readdirSync(folder).filter((file) => /^(licen[sc]e|copying|notice)/i.test(file))) {
      if (!statSync(join(folder, file)).isFile()) continue;
      const text = readFileSync(join(folder, file), "utf8").trim();
      users.set(text, [...(users.get(text) ?? []), name]);
    }
  }
  for (const file of readdirSync("licenses")) users.set(readFileSync(join("licenses", file), "utf8"), [file]);
  return [
    readFileSync("NOTICE.md", "utf8"),
    readFileSync("LICENSE", "utf8"),
    packages.map(({ name, version, license }) => `${name} ${version}: ${license ?? "see below"}`).join("\n"),
    ...[...users].map(([text, names]) => `${[...new Set(names)].join(", ")}\n\n${text}`),
  ].join(`\n\n${"=".repeat(80)}\n\n`);
}
