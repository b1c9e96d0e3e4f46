// What the engine imports from its worker, apart from the calls that suspend.

export const state = { request: "", stop: false, panic: "", waited: 0 };

export const take_request = (): string => state.request;

export const post = (reply: string): void => postMessage(reply);

export const lose = (loss: unknown): void => post(JSON.stringify({ lost: loss }));

export const seconds = (): number => (performance.now() - state.waited) / 1000;

export function panicked(message: string): void {
  state.panic ||= message;
}
