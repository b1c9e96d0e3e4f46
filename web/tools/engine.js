// Writes the engine without the library's shelved modules, and those both one by one and together.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitShelf } from "../js/split-shelf.js";

const HEADER_BYTES = 8;
/** How a custom section of that name begins. */
const NAME = Buffer.from("\x05shelf");

/**
 * A section is a byte for its kind, its length in LEB128, and its contents.
 * @param {Buffer} wasm
 */
function findShelf(wasm) {
  for (let start = HEADER_BYTES; start < wasm.length;) {
    let [at, length] = [start + 1, 0];
    for (let shift = 0, more = true; more; shift += 7) {
      const byte = wasm.readUInt8(at++);
      length |= (byte & 127) << shift;
      more = byte > 127;
    }
    const isShelf = wasm[start] === 0 && NAME.equals(wasm.subarray(at, at + NAME.length));
    if (isShelf) return { start, contents: at + NAME.length, end: at + length };
    start = at + length;
  }
  throw new Error("the engine has no shelf");
}

/**
 * @param {Buffer} wasm
 * @param {string} folder
 */
export function writeEngine(wasm, folder) {
  const { start, contents, end } = findShelf(wasm);
  const shelf = new Uint8Array(wasm.subarray(contents, end));
  writeFileSync(join(folder, "engine.wasm"), Buffer.concat([wasm.subarray(0, start), wasm.subarray(end)]));
  writeFileSync(join(folder, "shelf.bin"), shelf);
  mkdirSync(join(folder, "shelf"));
  splitShelf(shelf.buffer).forEach((module, index) => {
    if (module.length > 0) writeFileSync(join(folder, "shelf", `${index}.bin`), module);
  });
}
