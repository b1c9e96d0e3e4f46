// The library's modules that are not part of the engine, fetched when a script first imports them.

import { splitShelf } from "../../../web/js/split-shelf.js";

const wanted = new Map<number, Promise<Uint8Array>>();
const arrived = new Map<number, Uint8Array>();
let kept: Promise<Uint8Array[] | undefined> | undefined;

/** After a first visit, the page has put all of them in a cache. */
async function readKept(): Promise<Uint8Array[] | undefined> {
  const response = await caches.match(new URL("shelf.bin", import.meta.url));
  return response && splitShelf(await response.arrayBuffer());
}

async function download(index: number): Promise<Uint8Array> {
  const copy = (await (kept ??= readKept().catch(() => undefined)))?.[index];
  if (copy) return copy;
  const response = await fetch(new URL(`shelf/${index}.bin`, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export function want_modules(indexes: Uint32Array): void {
  for (const index of indexes) {
    if (wanted.has(index)) continue;
    const module = download(index);
    wanted.set(index, module);
    // Only one that is then awaited has to arrive.
    module.catch(() => wanted.delete(index));
  }
}

export async function fetchModule(index: number): Promise<void> {
  arrived.set(index, await (wanted.get(index) ?? download(index)));
}

export const take_module = (index: number): Uint8Array | undefined => arrived.get(index);
