// The worker's entry. It is sent the compiled engine once, and one request at a time.

import init from "engine-bindings";
import type { Delivery } from "../../../web/js/loader.js";
import { prepareFibers } from "./fibers.js";
import { lose, state } from "./host.js";

type Message = string | Delivery | { port: MessagePort; isEager: boolean };

function onTrap(error: unknown): void {
  const text = String(error);
  if (/call stack size|too much recursion/i.test(text)) lose("stack");
  else if (state.panic.includes("capacity overflow")) lose("memory");
  else if (state.panic) lose({ crash: state.panic });
  // Only a failed allocation aborts without a panic.
  else if (error instanceof WebAssembly.RuntimeError && /unreachable/i.test(text)) lose("memory");
  else lose({ crash: text });
}

let isEager = false;
let loaded: (answer: () => Promise<void>) => void;
const engine = new Promise<() => Promise<void>>((resolve) => (loaded = resolve));

async function load(module: WebAssembly.Module): Promise<void> {
  const exports = await init({ module_or_path: module });
  prepareFibers(exports.fiber_main, onTrap);
  if (isEager) await WebAssembly.promising(exports.start_interpreter)();
  loaded(WebAssembly.promising(exports.answer));
}

function hear({ data }: MessageEvent<Message>): void {
  if (data === "stop") {
    state.stop = true;
  } else if (typeof data === "string") {
    Object.assign(state, { request: data, stop: false });
    engine.then((answer) => answer()).catch(onTrap);
  } else if ("port" in data) {
    isEager = data.isEager;
    data.port.onmessage = hear;
  } else if ("engine" in data) {
    load(data.engine).catch((error: unknown) => lose({ crash: String(error) }));
  } else {
    lose({ download: data.failed });
  }
}

onmessage = hear;
