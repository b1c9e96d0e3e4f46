// The page's entry: starts the Yew app.

import init from "page-bindings";
import { hasFibers, keepForOffline, prepareWorker } from "./engine.js";
import { loadStored } from "./stored.js";

function hasDrafts(): boolean {
  try {
    return Object.keys(localStorage).some((key) => key.startsWith("photofinish.draft."));
  } catch {
    return false;
  }
}

// An embed leaves nothing behind but the engine, and may never need that.
const isWholePage = window.parent === window && hasFibers();
const opensOnStored =
  isWholePage && (location.hash.startsWith("#lesson=") || (!location.hash.includes("=") && !hasDrafts()));
const firstReport = new Promise((shown) => addEventListener("photofinish:report", shown, { once: true }));
if (opensOnStored) {
  void firstReport.then(prepareWorker);
} else if (isWholePage) {
  prepareWorker();
  void firstReport.then(loadStored);
}

try {
  const page = fetch(new URL("page.wasm", import.meta.url));
  if (opensOnStored) await loadStored();
  await init({ module_or_path: page });
} catch (error) {
  const message = document.querySelector("#loading");
  if (message) message.textContent = `Photofinish could not start (${String(error)}). Try reloading the page.`;
  throw error;
}

// Without a service worker, the page needs the network.
if (window.parent === window) {
  try {
    await navigator.serviceWorker.register("offline.js");
    await firstReport;
    await keepForOffline();
  } catch {
    console.info("Photofinish will not be available offline in this browser.");
  }
}
