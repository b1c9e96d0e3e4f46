// The worker's entry. The page sends the compiled engine once, then one request at a time.

import init from "engine-bindings";
import { prepareFibers } from "./fibers.js";
import { post, state } from "./host.js";

type Message = string | { engine: WebAssembly.Module } | { failed: string };

const lose = (loss: unknown): void => post(JSON.stringify({ lost: loss }));

function onTrap(error: unknown): void {
  const text = String(error);
  if (/call stack size|too much recursion/i.test(text)) lose("stack");
  else if (state.panic.includes("capacity overflow")) lose("memory");
  else if (state.panic) lose({ crash: state.panic });
  // Only a failed allocation aborts without a panic.
  else if (error instanceof WebAssembly.RuntimeError && /unreachable/i.test(text)) lose("memory");
  else lose({ crash: text });
}

let loaded: (answer: () => Promise<void>) => void;
const engine = new Promise<() => Promise<void>>((resolve) => (loaded = resolve));

async function load(module: WebAssembly.Module): Promise<void> {
  const exports = await init({ module_or_path: module });
  prepareFibers(exports.fiber_main, onTrap);
  loaded(WebAssembly.promising(exports.answer));
}

onmessage = ({ data }: MessageEvent<Message>) => {
  if (data === "stop") {
    state.stop = true;
  } else if (typeof data === "string") {
    Object.assign(state, { request: data, stop: false });
    engine.then((answer) => answer()).catch(onTrap);
  } else if ("engine" in data) {
    load(data.engine).catch((error: unknown) => lose({ crash: String(error) }));
  } else {
    lose({ download: data.failed });
  }
};
