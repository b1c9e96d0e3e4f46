// Fetches and compiles the engine once, and starts workers on it.

import { ENGINE_CACHE } from "./caches.js";

const ENGINE = new URL("engine.wasm", import.meta.url);

export const hasFibers = (): boolean => "Suspending" in WebAssembly && "promising" in WebAssembly;

async function download(): Promise<Response> {
  const response = await fetch(ENGINE);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

// Not every host gives .wasm files the type that streaming demands.
const compile = (response: Response): Promise<WebAssembly.Module> =>
  WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));

/** Under a lock, so that of ten embeds on a page one downloads and nine read its copy. */
async function compileThroughCache(): Promise<WebAssembly.Module> {
  let cache: Cache;
  try {
    cache = await caches.open(ENGINE_CACHE);
  } catch {
    // Storage is forbidden, or the page is not in a secure context.
    return compile(await download());
  }
  const { compiling } = await new Promise<{ compiling: Promise<WebAssembly.Module> }>((begun, failed) => {
    navigator.locks
      .request(ENGINE_CACHE, async () => {
        const kept = await cache.match(ENGINE);
        if (kept) return begun({ compiling: compile(kept) });
        const response = await download();
        begun({ compiling: compile(response.clone()) });
        // If storage is full, the next visit downloads it again.
        await cache.put(ENGINE, response).catch(() => {});
      })
      .catch(failed);
  });
  return compiling.catch(async (error: unknown) => {
    await cache.delete(ENGINE);
    throw error;
  });
}

let compiled: Promise<WebAssembly.Module> | undefined;

export function startWorker(): Worker {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  compiled ??= compileThroughCache();
  compiled.then(
    (engine) => worker.postMessage({ engine }),
    (error: unknown) => {
      compiled = undefined;
      worker.postMessage({ failed: error instanceof Error ? error.message : String(error) });
    },
  );
  return worker;
}
