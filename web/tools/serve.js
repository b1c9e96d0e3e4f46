// A static file server with no special headers. Run alone, it serves dist/ on the port given.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".txt", "text/plain; charset=utf-8"],
  [".js", "text/javascript"],
  [".css", "text/css"],
  [".json", "application/json"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
  [".woff2", "font/woff2"],
]);

/**
 * @param {{ port?: number, folder?: string, under?: string, tls?: { key: string, cert: string } }} options
 *   Port 0 is any free one.
 * @returns {Promise<{ url: string, requests: string[], times: number[], close: () => void }>}
 */
export function serve({ port = 0, folder = DIST, under = "/", tls } = {}) {
  /** @type {string[]} */
  const requests = [];
  /** @type {number[]} */
  const times = [];
  /** @type {import("node:http").RequestListener} */
  const answer = async (request, response) => {
    try {
      const path = normalize(decodeURIComponent(new URL(request.url ?? "", "http://host").pathname));
      requests.push(path);
      times.push(Date.now());
      if (!path.startsWith(under)) throw new Error("outside the site");
      const file = join(folder, path.slice(under.length), path.endsWith("/") ? "index.html" : "");
      const body = await readFile(file);
      response.writeHead(200, { "Content-Type": TYPES.get(extname(file)) ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end("Not found");
    }
  };
  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  return new Promise((listening, failed) => {
    server.once("error", failed).listen(port, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      const close = () => server.close().closeAllConnections();
      listening({ url: `${tls ? "https" : "http"}://127.0.0.1:${port}${under}`, requests, times, close });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const asked = process.argv[2];
  try {
    // With no port asked for, any will do if the usual one is taken.
    const { url } = await (asked ? serve({ port: Number(asked) }) : serve({ port: 8080 }).catch(() => serve()));
    console.log(`\nPhotofinish is at ${url} (Ctrl-C stops it)`);
  } catch (error) {
    console.error(`Cannot serve on port ${asked}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  }
}
