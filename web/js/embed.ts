// Defines <photofinish-race>: the page in a frame, opened on the element's text.
//
// This file works as a module and as a classic script. Only the latter loads from another origin
// without CORS headers, and only the former has import.meta, so it finds its address in a stack trace.

const ownAddress =
  (document.currentScript as HTMLScriptElement | null)?.src ?? /https?:\/\/\S+?\.js/.exec(new Error().stack ?? "")?.[0];
const page = new URL("index.html", ownAddress ?? document.baseURI);

const sheet = new CSSStyleSheet();
sheet.replaceSync(`
  :host { display: block; position: relative; min-height: 3em; margin-block: 1em; }
  :host([hidden]), .drawn + slot { display: none; }
  iframe { display: block; width: calc(100% - 2px); border: 1px solid #8886; border-radius: 6px; box-sizing: content-box; }
  iframe:not(.drawn) { position: absolute; top: 0; height: 100%; opacity: 0; pointer-events: none; }
`);

/** Without the blank lines and the indentation that the surrounding HTML gave it. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(margin)).join("\n") + "\n";
}

const isText = (value: unknown): boolean => typeof value === "string";
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isFile = (value: unknown): boolean => isText(value) || (isRecord(value) && isText(value.base64));

/** What each field of the attribute `world` may hold. */
const FIELDS = new Map<string, [string, (value: unknown) => boolean]>([
  ["files", ["an object with each file's text", (value) => isRecord(value) && Object.values(value).every(isFile)]],
  ["input", ["a string", isText]],
  ["arguments", ["a list of strings", (value) => Array.isArray(value) && value.every(isText)]],
  ["replies", ["a list", (value) => Array.isArray(value) || isText(value)]],
  ["output", ["sorted, ordered or ignored", (value) => ["sorted", "ordered", "ignored"].includes(value as string)]],
  ["harness", ["true or false", (value) => typeof value === "boolean"]],
]);

/** As a link holds it, or nothing if the script is alone. */
function worldOf(element: Element): object | undefined {
  const own = [...element.querySelectorAll<HTMLElement>("[data-file]")];
  if (own.length === 0 && !element.hasAttribute("world")) return undefined;
  const world: unknown = JSON.parse(element.getAttribute("world") ?? "{}");
  if (!isRecord(world)) throw new Error("it is not a JSON object");
  for (const [name, value] of Object.entries(world)) {
    const [wanted, fits] = FIELDS.get(name) ?? [];
    if (!fits) throw new Error(`it has no field "${name}"`);
    if (!fits(value)) throw new Error(`"${name}" must be ${wanted}`);
  }
  const files = Object.fromEntries(own.map((each) => [each.dataset.file ?? "", dedent(each.textContent ?? "")]));
  const replies = Array.isArray(world.replies) ? JSON.stringify(world.replies) : world.replies;
  return { ...world, replies, files: { ...(world.files as object | undefined), ...files } };
}

function scriptOf(element: Element): string {
  const rest = element.cloneNode(true) as Element;
  for (const file of rest.querySelectorAll("[data-file]")) file.remove();
  return dedent((rest.querySelector("pre") ?? rest).textContent ?? "").toWellFormed();
}

/** The link that the frame opens. `crates/report/src/link.rs` reads it. */
async function fragmentOf(element: Element): Promise<string> {
  const link = element.getAttribute("link")?.trim();
  if (link) return link.slice(link.indexOf("#") + 1);
  const [source, world] = [scriptOf(element), worldOf(element)];
  if (!world) return `code=${encodeURIComponent(source)}`;
  const json = new Blob([JSON.stringify({ source, world })]).stream();
  const packed = new Uint8Array(await new Response(json.pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `v2=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}z`;
}

class Race extends HTMLElement {
  #frame?: HTMLIFrameElement;
  #greeted?: boolean;
  #detach?: AbortController;

  connectedCallback(): void {
    this.#detach = new AbortController();
    const { signal } = this.#detach;
    // While the document is being parsed, the element's text may not be there yet.
    if (document.readyState === "loading") {
      document.addEventListener("DOMContentLoaded", () => this.#start(signal), { signal });
    } else {
      this.#start(signal);
    }
  }

  disconnectedCallback(): void {
    this.#detach?.abort();
  }

  #start(signal: AbortSignal): void {
    this.#frame ??= this.#createFrame();
    this.#greeted = false;
    addEventListener("message", (event) => this.#hear(event), { signal });

    const retheme = () => this.#tell({ theme: this.#theme() });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme, { signal });
    const observer = new MutationObserver(retheme);
    for (const each of [document.documentElement, document.body, this]) observer.observe(each, { attributes: true });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  #createFrame(): HTMLIFrameElement {
    const address = new URL(page);
    const query = new URLSearchParams({ embed: "", theme: this.#theme() });
    if (this.hasAttribute("readonly")) query.set("readonly", "");
    if (this.hasAttribute("report")) query.set("stored", "");
    if (this.hasAttribute("view")) query.set("view", this.getAttribute("view") ?? "");
    address.search = query.toString();

    const frame = document.createElement("iframe");
    frame.title = "Photofinish: a script and its explanation";
    frame.loading = "lazy";
    frame.setAttribute("sandbox", "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox");
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    // The element's own content shows until the frame has drawn itself, and stays if it never does.
    root.append(document.createElement("slot"));
    fragmentOf(this).then(
      (fragment) => {
        address.hash = fragment;
        frame.src = address.href;
        root.prepend(frame);
      },
      (error: Error) => {
        const message = document.createElement("p");
        message.textContent = `Photofinish cannot read this element's world attribute: ${error.message}.`;
        root.prepend(message);
      },
    );
    return frame;
  }

  /** Light text around the element means a dark host, however the host arranges that. */
  #theme(): string {
    const asked = this.getAttribute("theme");
    if (asked) return asked;
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    if (!canvas) return "system";
    canvas.fillStyle = getComputedStyle(this).color;
    canvas.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
    return red + green + blue > 3 * 127 ? "dark" : "light";
  }

  #hear({ source, origin, data }: MessageEvent<{ height?: unknown } | null>): void {
    const frame = this.#frame;
    if (!frame || source !== frame.contentWindow || origin !== page.origin) return;
    if (typeof data?.height === "number" && data.height > 0) {
      frame.style.height = `${Math.ceil(data.height)}px`;
      frame.className = "drawn";
    }
    if (this.#greeted) return;
    this.#greeted = true;
    this.#tell({ theme: this.#theme(), report: this.getAttribute("report") ?? undefined });
  }

  #tell(message: { theme: string; report?: string }): void {
    if (this.#greeted) this.#frame?.contentWindow?.postMessage(message, page.origin);
  }
}

if (!customElements.get("photofinish-race")) customElements.define("photofinish-race", Race);

export {};
