// What TypeScript cannot see: JSPI, and what web/tools/bundle.js supplies.

declare namespace WebAssembly {
  class Suspending {
    constructor(call: (...values: never[]) => Promise<unknown>);
  }
  function promising<Values extends unknown[]>(
    exported: (...values: Values) => void,
  ): (...values: Values) => Promise<void>;
}

declare module "engine-bindings" {
  export default function init(options: {
    module_or_path: WebAssembly.Module;
  }): Promise<{ answer(): void; start_interpreter(): void; fiber_main(fiber: number): void }>;
}

declare module "page-bindings" {
  export default function init(options: { module_or_path: Promise<Response> }): Promise<unknown>;
}

/** The folder, relative to index.html, that holds this version's files. */
declare const ASSETS: string;
/** What the page needs to open offline, the engine aside. */
declare const SHELL: string[];
