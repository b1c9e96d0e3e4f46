// Has the engine fetched and compiled once, and starts workers on it.

import { ENGINE_CACHE } from "./caches.js";
import type { Delivery, Order } from "./loader.js";

const SHELF = new URL("shelf.bin", import.meta.url);

export const hasFibers = (): boolean => "Suspending" in WebAssembly && "promising" in WebAssembly;

let delivery: Promise<Delivery> | undefined;
let spare: Worker | undefined;

const workerOn = (file: string): Worker => new Worker(new URL(file, import.meta.url), { type: "module" });

/** If that fails, the next worker tries again. */
function load(...others: MessagePort[]): Promise<Delivery> {
  const [loader, { port1, port2 }] = [workerOn("loader.js"), new MessageChannel()];
  const order: Order = { cache: ENGINE_CACHE, ports: [port2, ...others] };
  loader.postMessage(order, order.ports);
  return new Promise<Delivery>((delivered) => {
    port1.onmessage = ({ data }: MessageEvent<Delivery>) => delivered(data);
    loader.onerror = () => delivered({ failed: "its loader did not start" });
  }).then((result) => {
    if ("failed" in result) delivery = undefined;
    return result;
  });
}

function launch(isEager: boolean): Worker {
  const [worker, { port1, port2 }] = [workerOn("worker.js"), new MessageChannel()];
  worker.postMessage({ port: port2, isEager }, [port2]);
  // The first worker hears from the loader itself, while the page is still busy starting.
  const isFirst = !delivery;
  void (delivery ??= load(port1)).then((result) => {
    if (!isFirst || "failed" in result) worker.postMessage(result);
  });
  return worker;
}

/** Starts the next worker's interpreter before it is asked for. */
export function prepareWorker(): void {
  const worker = (spare ??= launch(true));
  // Nothing would hear that it had been lost.
  const discard = (): void => {
    if (spare !== worker) return;
    worker.terminate();
    spare = undefined;
  };
  worker.addEventListener("message", discard, { once: true });
  worker.addEventListener("error", discard, { once: true });
}

export function startWorker(): Worker {
  const worker = spare ?? launch(false);
  spare = undefined;
  return worker;
}

/** Gets all that a later visit would need with no network. */
export async function keepForOffline(): Promise<void> {
  await (delivery ??= load());
  const cache = await caches.open(ENGINE_CACHE);
  if (!(await cache.match(SHELF))) await cache.add(SHELF);
}
