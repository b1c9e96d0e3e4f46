// Fibers on JavaScript Promise Integration. A parked fiber is a WebAssembly stack that waits for a
// promise, and one fiber runs at a time.

import { lose, post, state } from "./host.js";
import { fetchModule } from "./shelf.js";

const NOTICEABLE_MS = 50;

const parked: (() => void)[] = [];
let begin: (fiber: number) => void;

/** A fiber that has never run is entered through `main`. */
export function prepareFibers(main: (fiber: number) => void, onTrap: (error: unknown) => void): void {
  const enter = WebAssembly.promising(main);
  begin = (fiber) => queueMicrotask(() => void enter(fiber).catch(onTrap));
}

export const switch_fiber = new WebAssembly.Suspending(
  (from: number, to: number) =>
    new Promise<void>((resume) => {
      parked[from] = resume;
      const next = parked[to];
      if (next) next();
      else begin(to);
    }),
);

// A message to oneself waits its turn in the event loop, without a timer's least delay.
const turn = new MessageChannel();

export const stop_requested = new WebAssembly.Suspending(
  () =>
    new Promise<boolean>((resume) => {
      turn.port1.onmessage = () => resume(state.stop);
      turn.port2.postMessage(null);
    }),
);

export const await_module = new WebAssembly.Suspending(async (index: number) => {
  const began = performance.now();
  try {
    await fetchModule(index);
  } catch (error) {
    lose({ download: error instanceof Error ? error.message : String(error) });
    return new Promise(() => {});
  }
  // The network's time is not the search's, so its limit counts from later.
  const waited = performance.now() - began;
  state.waited += waited;
  if (waited > NOTICEABLE_MS) post('"started"');
  return undefined;
});
