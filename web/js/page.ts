// The page's entry: starts the Yew app.

import init from "page-bindings";

try {
  await init({ module_or_path: new URL("page.wasm", import.meta.url) });
} catch (error) {
  const message = document.querySelector("#loading");
  if (message) message.textContent = `Photofinish could not start (${String(error)}). Try reloading the page.`;
  throw error;
}

// An embed leaves nothing behind but the engine. Without a service worker, the page needs the network.
if (window.parent === window) {
  try {
    await navigator.serviceWorker.register("offline.js");
  } catch {
    console.info("Photofinish will not be available offline in this browser.");
  }
}
