import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { serve } from "../../web/tools/serve.js";

export { type Locator, type Page, expect };

/** The fields that tests look at. */
export interface Report {
  verdict: string;
  search: { exhaustive: boolean; executions: number; seconds: number; stopped: string | null };
  outcomes: { output: string }[];
  findings: { summary: string; schedule: string; steps: unknown[] }[];
  error: { message: string; line: number | null; internal: boolean } | null;
}

declare global {
  interface Window {
    reports: Report[];
  }
}

export const corpus = (name: string): string => readFileSync(`tests/corpus/${name}.py`, "utf8");
export const example = (name: string): string => readFileSync(`web/examples/${name}.py`, "utf8");
export const codeLink = (source: string): string => `#code=${encodeURIComponent(source)}`;
export const packedLink = (link: object, version = 1): string =>
  `#v${version}=${deflateSync(JSON.stringify(link)).toString("base64url")}z`;
/** For HTML, as text or inside double quotes. */
export const escaped = (text: string): string => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A search that is far too large to finish, of a script with nothing wrong. */
export const ENDLESS_SEARCH = `import threading
lock = threading.Lock()
order = ""
def work(name):
    global order
    for turn in range(20):
        with lock:
            order += name
threads = [threading.Thread(target=work, args=(name,)) for name in "abcd"]
for t in threads:
    t.start()
for t in threads:
    t.join()
`;

export async function replaceText(editor: Locator, source: string): Promise<void> {
  await editor.press("ControlOrMeta+a");
  await editor.page().keyboard.insertText(source);
}

/** The page, as a user works it. */
export class Playground {
  readonly editor: Locator;
  readonly result: Locator;
  readonly verdict: Locator;
  readonly notice: Locator;

  constructor(
    readonly page: Page,
    readonly url: string,
  ) {
    this.editor = page.getByRole("textbox", { name: "Python script" });
    this.result = page.getByRole("region", { name: "Result" });
    this.verdict = page.locator(".verdict");
    this.notice = page.locator(".notices");
  }

  static async on(page: Page, url: string): Promise<Playground> {
    await page.addInitScript(() => {
      window.reports = [];
      addEventListener("photofinish:report", (event) => window.reports.push((event as CustomEvent).detail));
    });
    return new Playground(page, url);
  }

  /** For each later visit. */
  async prefer(settings: object): Promise<void> {
    await this.page.addInitScript((text) => {
      if (location.protocol === "http:") localStorage.setItem("photofinish.settings.v1", text);
    }, JSON.stringify(settings));
  }

  /** The next report that no test has read. */
  async report(): Promise<Report> {
    const next = await this.page.waitForFunction(() => window.reports.shift(), null, { polling: 10, timeout: 60_000 });
    return (await next.jsonValue()) as Report;
  }

  async visit(fragment = ""): Promise<Report> {
    await this.page.goto(this.url + fragment);
    return this.report();
  }

  open(source: string): Promise<Report> {
    return this.visit(codeLink(source));
  }

  openWith(source: string, world: object): Promise<Report> {
    return this.visit(packedLink({ source, world }, 2));
  }

  tab(name: string): Locator {
    return this.page.getByRole("group", { name: "Open files" }).getByRole("button", { name, exact: true });
  }

  /** The editor, while it shows this file. */
  file(name: string): Locator {
    return this.page.getByRole("textbox", { name: `File ${name}` });
  }

  type(source: string): Promise<void> {
    return replaceText(this.editor, source);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Another reader, in a new profile, opens what Share gives. */
  async visitor(): Promise<Playground> {
    const page = await this.page.context().browser()!.newPage();
    this.page.once("close", () => void page.close().catch(() => {}));
    const visitor = await Playground.on(page, await this.shareLink());
    await page.goto(visitor.url);
    return visitor;
  }

  /** What a button of the Share menu copies. */
  async copied(format: string): Promise<string> {
    await this.page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => void (document.body.dataset.copied = text);
    });
    await this.button(format).click();
    await expect(this.page.locator(".said")).toContainText(new RegExp(format, "i"));
    return (await this.page.locator("body").getAttribute("data-copied")) ?? "";
  }

  async shareLink(): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }
}

type Site = Awaited<ReturnType<typeof serve>>;

/** Opens a page on an origin of its own. */
export async function visitHost(page: Page, body: string, tls?: { key: string; cert: string }): Promise<void> {
  const folder = base.info().outputPath("host");
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/index.html`, `<!doctype html><meta charset="utf-8"><title>Host</title>${body}`);
  const host = await serve({ folder, tls });
  page.once("close", host.close);
  await page.goto(host.url);
}

/** Gathers uncaught errors, breaches of the security policy, and requests to other hosts. */
function problemsOf(page: Page): string[] {
  const problems: string[] = [];
  page.on("pageerror", (error) => {
    // Firefox says this of any worker that is ended in the middle of WebAssembly.
    if (String(error) !== "uncaught exception: undefined") problems.push(String(error));
  });
  page.on("console", (message) => {
    if (/Content Security Policy|panicked/.test(message.text())) problems.push(message.text());
  });
  page.on("request", (request) => {
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) problems.push(`requested ${request.url()}`);
  });
  return problems;
}

interface Shared {
  site: Site;
  tab: { app: Playground; problems: string[] };
}

/**
 * Every test runs under a sub-path, and fails on any of those problems. `app` is a new profile. `warm` is a tab whose
 * engine has started, which saves seconds: it is for a test that opens its own script and changes no view or setting.
 */
export const test = base.extend<{ app: Playground; warm: Playground }, Shared>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve({ under: "/some/path/" });
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  app: async ({ page, site }, use) => {
    const problems = problemsOf(page);
    await use(await Playground.on(page, site.url));
    expect(problems).toEqual([]);
  },
  tab: [
    async ({ browser, site }, use, { project }) => {
      const { viewport, serviceWorkers } = project.use;
      const page = await browser.newPage({ viewport, serviceWorkers });
      const problems = problemsOf(page);
      const app = await Playground.on(page, site.url);
      await app.open("pass");
      await use({ app, problems });
      await page.close();
    },
    { scope: "worker" },
  ],
  warm: async ({ tab: { app, problems } }, use) => {
    await app.page.evaluate(() => {
      // Going to the address that it already has would open nothing.
      history.replaceState(null, "", location.pathname);
      localStorage.clear();
      window.reports.length = 0;
    });
    await use(app);
    expect(problems.splice(0)).toEqual([]);
  },
});
