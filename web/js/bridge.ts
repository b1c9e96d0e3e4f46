// All that the Yew app imports from JavaScript. web/src/bridge.rs is the other side.

export { Editor } from "./editor.js";
export { hasFibers, startWorker } from "./engine.js";
export { readDropped, readPicked } from "./files.js";
export { renderMarkdown } from "./markdown.js";
export { storedReply } from "./stored.js";

export function copyText(text: string, done: (copied: boolean) => void): void {
  // The clipboard is missing outside a secure context.
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(text))
    .then(
      () => done(true),
      () => done(false),
    );
}

export function saveFile(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

let held: { name?: string; release?: () => void } = {};

export function holdLock(name: string | undefined, granted: () => void): void {
  if (name === held.name && held.release) return granted();
  held.release?.();
  const wanted: typeof held = (held = { name });
  if (name === undefined) return;
  const keep = (lock: Lock | null) =>
    new Promise<void>((release) => {
      if (!lock || held !== wanted) return release();
      wanted.release = release;
      granted();
    });
  // Locks are missing outside a secure context, and refused where storage is.
  Promise.resolve()
    .then(() => navigator.locks.request(name, { ifAvailable: true }, keep))
    .catch(() => {});
}

/** Reports the element's size now and whenever it changes, until the result is called. */
export function watchSize(element: Element, changed: (width: number, height: number) => void): () => void {
  const observer = new ResizeObserver(() => {
    const { width, height } = element.getBoundingClientRect();
    changed(width, height);
  });
  observer.observe(element);
  return () => observer.disconnect();
}

export const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus();

export const rem = (): number => parseFloat(getComputedStyle(document.documentElement).fontSize);

export const reveal = (selector: string): void =>
  document.querySelector(selector)?.scrollIntoView({ block: "nearest" });

export const scrollToTop = (selector: string): void => document.querySelector(selector)?.scrollTo(0, 0);

export function rescueFocus(selector: string): void {
  const { activeElement } = document;
  const isLost = activeElement === document.body || activeElement?.closest("nav, [hidden]");
  // An embed shares its host's activation, and must not take the keyboard from it.
  const isInUse = document.hasFocus() && navigator.userActivation.hasBeenActive;
  if (isLost && isInUse && !document.querySelector(":popover-open")) {
    document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
  }
}
