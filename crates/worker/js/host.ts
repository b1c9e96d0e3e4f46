// What the engine imports from its worker, apart from the calls that suspend.

export const state = { request: "", stop: false, panic: "" };

export const take_request = (): string => state.request;

export const post = (reply: string): void => postMessage(reply);

export const seconds = (): number => performance.now() / 1000;

export function panicked(message: string): void {
  state.panic ||= message;
}
