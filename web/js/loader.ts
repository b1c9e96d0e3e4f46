// A worker that fetches and compiles the engine, so that neither waits for the page to be idle.

/** The engine is sent to each of the ports. */
export interface Order {
  cache: string;
  ports: MessagePort[];
}
export type Delivery = { engine: WebAssembly.Module } | { failed: string };

const ENGINE = new URL("engine.wasm", import.meta.url);

async function download(): Promise<Response> {
  const response = await fetch(ENGINE);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

// Not every host gives .wasm files the type that streaming demands.
const compile = (response: Response): Promise<WebAssembly.Module> =>
  WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));

/** Under a lock, so that of ten embeds on a page one downloads and nine read its copy. */
async function compileThroughCache(name: string): Promise<WebAssembly.Module> {
  let cache: Cache;
  try {
    cache = await caches.open(name);
  } catch {
    // Storage is forbidden, or the page is not in a secure context.
    return compile(await download());
  }
  const { compiling } = await new Promise<{ compiling: Promise<WebAssembly.Module> }>((begun, failed) => {
    navigator.locks
      .request(name, async () => {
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

onmessage = async ({ data: { cache, ports } }: MessageEvent<Order>) => {
  const delivery: Delivery = await compileThroughCache(cache).then(
    (engine) => ({ engine }),
    (error: unknown) => ({ failed: error instanceof Error ? error.message : String(error) }),
  );
  for (const port of ports) port.postMessage(delivery);
};
