// The service worker. The page comes from the network whenever that answers in time, so a new version shows
// on the next visit; files under assets/ never change, and come from the cache.

import { CACHE_PREFIX, ENGINE_CACHE, SHELL_CACHE } from "./caches.js";

interface Lifecycle extends Event {
  waitUntil(work: Promise<unknown>): void;
}
interface Fetching extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}
declare function skipWaiting(): Promise<void>;

const here = (path: string): string => new URL(path, location.href).href;
const PAGE = here("index.html");
const PATIENCE_MS = 3000;

async function install(): Promise<void> {
  const cache = await caches.open(SHELL_CACHE);
  await cache.addAll([new Request(PAGE, { cache: "reload" }), ...SHELL]);
  await skipWaiting();
}

async function dropOldVersions(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== SHELL_CACHE && name !== ENGINE_CACHE) await caches.delete(name);
  }
}

const kept = (address: string): Promise<Response | undefined> => caches.match(address, { cacheName: SHELL_CACHE });

async function page(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise<undefined>((passed) => setTimeout(passed, PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), late]);
  if (answer && answer.status < 500) return answer;
  const copy = await kept(PAGE);
  // A copy, as a navigation refuses a response that a host redirected.
  return copy ? new Response(copy.body, copy) : fresh;
}

addEventListener("install", (event) => (event as Lifecycle).waitUntil(install()));
addEventListener("activate", (event) => (event as Lifecycle).waitUntil(dropOldVersions()));
addEventListener("fetch", (event) => {
  const fetching = event as Fetching;
  const { request } = fetching;
  const address = request.url.replace(/[?#].*/s, "");
  if (address === PAGE || address === here(".")) {
    fetching.respondWith(page(request));
  } else if (SHELL.some((path) => here(path) === address)) {
    fetching.respondWith(kept(address).then((copy) => copy ?? fetch(request)));
  }
});
