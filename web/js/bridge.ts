// All that the Yew app imports from JavaScript. web/src/bridge.rs is the other side.

export { Editor } from "./editor.js";
export { hasFibers, startWorker } from "./engine.js";
export { readDropped, readPicked } from "./files.js";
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

export function fetchAsset(name: string, done: (text?: string) => void): void {
  fetch(new URL(name, import.meta.url))
    .then((response) => (response.ok ? response.text() : undefined))
    .then(done, () => done());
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

export function rescueFocus(selector: string): void {
  const lost = document.activeElement === document.body && navigator.userActivation.hasBeenActive;
  if (lost) document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
}
