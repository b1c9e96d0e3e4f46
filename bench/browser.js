// Measures the built site in Chromium, and prints JSON. The argument, also JSON, lists the scripts.

import { readdirSync, readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { DIST, serve } from "../web/tools/serve.js";
import { load, median } from "./loads.js";

const REPEATS = 5;
const NO_FINDING = ["error", "safe", "inconclusive"];

/** @param {string} name */
const corpus = (name) => readFileSync(`tests/corpus/${name}.py`, "utf8");
/** @param {string} source */
const linkTo = (source) => `#code=${encodeURIComponent(source)}`;

/**
 * Runs in the page: sends each request to one worker, and times its first report.
 * @param {{ folder: string, requests: { source: string, options: object }[] }} job
 */
async function timeInWorker({ folder, requests }) {
  const worker = new Worker(`${folder}/worker.js`, { type: "module" });
  worker.postMessage({ engine: await WebAssembly.compileStreaming(fetch(`${folder}/engine.wasm`)) });
  const results = [];
  for (const check of requests) {
    const began = performance.now();
    /** @type {{ verdict: string, seconds: number } | undefined} */
    let first;
    await new Promise((done, failed) => {
      worker.onmessage = ({ data }) => {
        const reply = JSON.parse(data);
        const report = reply.report ?? reply.partial;
        if (report) first ??= { verdict: report.verdict, seconds: (performance.now() - began) / 1000 };
        if (reply.partial) worker.postMessage("stop");
        if (reply.report) done(null);
        if (reply.lost) failed(new Error(data));
      };
      worker.postMessage(JSON.stringify({ check }));
    });
    results.push(first);
  }
  return results;
}

/**
 * In a search that goes on until its time limit.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} source
 * @param {number} cores
 */
async function runsPerSecond(browser, source, cores) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.addInitScript((value) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value });
    addEventListener("photofinish:report", (event) => {
      const { executions, seconds } = /** @type {CustomEvent} */ (event).detail.search;
      document.title = String(executions / seconds);
    });
  }, cores);
  await page.goto(site.url + linkTo(source));
  const rate = await (await page.waitForFunction(() => Number(document.title))).jsonValue();
  await page.close();
  return rate;
}

/**
 * Seconds from pasting a script into a page that has loaded, through its fix's Apply, to the green verdict.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} source
 */
async function pasteToProof(browser, source) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(`${site.url}#code=pass`);
  await page.locator(".verdict.safe").waitFor();
  const editor = page.getByRole("textbox", { name: "Python script" });
  await editor.press("ControlOrMeta+a");
  await editor.press("Delete");
  await page.evaluate(() => {
    let applied = false;
    addEventListener("beforeinput", () => performance.mark("pasted"), true);
    new MutationObserver(() => {
      const apply = document.querySelector(".advice .primary");
      if (apply instanceof HTMLElement && !applied) apply.click();
      applied ||= Boolean(apply);
      if (applied && document.querySelector(".verdict.safe")) performance.measure("proved", "pasted");
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await page.keyboard.insertText(source);
  const measured = await page.waitForFunction(() => performance.getEntriesByName("proved")[0]?.duration);
  const seconds = Number(await measured.jsonValue()) / 1000;
  await page.close();
  return seconds;
}

const link = await load(linkTo(corpus("classic/counter_unlocked")));
const example = await load("");
const site = await serve();

/** @type {{ proofs: string[], buggy: string[], provable: string[], unending: string }} */
const { proofs: names, buggy, provable, unending } = JSON.parse(process.argv[2] ?? "");
const searches = [...buggy, ...provable].map((path) => ({ source: readFileSync(path, "utf8"), options: {} }));
const kinds = names.flatMap((name) => ["dpor", "auto"].map((strategy) => ({ name, strategy })));
const proofs = kinds.map(({ name, strategy }) => ({ source: corpus(`counts/${name}`), options: { strategy } }));
const round = [...proofs, { source: corpus("field/global_counter_loop"), options: {} }];
const engine = readdirSync(DIST, { recursive: true, encoding: "utf8" }).find((path) => path.endsWith("engine.wasm"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.goto(`${site.url}nothing-here`);
const results = await page.evaluate(timeInWorker, {
  folder: `/${engine?.replace("/engine.wasm", "")}`,
  requests: [...Array.from({ length: REPEATS + 1 }, () => round).flat(), ...searches],
});
const size = results.splice(results.length - provable.length).map((result, index) => {
  if (result?.verdict !== "safe") throw new Error(`No proof of ${provable[index]}`);
  return result.seconds;
});
const findings = results.splice(results.length - buggy.length).map((result, index) => {
  if (!result || NO_FINDING.includes(result.verdict)) throw new Error(`No finding in ${buggy[index]}`);
  return result.seconds;
});
const pasted = { example: readFileSync("web/examples/bank.py", "utf8"), counter: corpus("field/global_counter_loop") };
/** @type {Record<string, number | undefined>} */
const fixed = {};
for (const [name, source] of Object.entries(pasted)) {
  const times = [];
  while (times.length < REPEATS) times.push(await pasteToProof(browser, source));
  fixed[name] = median(times);
}
const longSearch = readFileSync(unending, "utf8");
const rates = [await runsPerSecond(browser, longSearch, 1), await runsPerSecond(browser, longSearch, 2)];
const version = browser.version();
await browser.close();
site.close();

/**
 * The first round only warms the engine.
 * @param {number} index
 * @param {string} verdict
 */
function warm(index, verdict) {
  const own = results.filter((_, at) => at >= round.length && at % round.length === index);
  if (own.some((result) => result?.verdict !== verdict)) throw new Error(`Not ${verdict}: ${JSON.stringify(own)}`);
  return median(own.map((result) => result?.seconds ?? NaN));
}

console.log(
  JSON.stringify({
    version,
    proofs: Object.fromEntries(kinds.map(({ name, strategy }, index) => [`${name} ${strategy}`, warm(index, "safe")])),
    findings,
    size,
    long_loop: warm(kinds.length, "varies"),
    fixed,
    link,
    example,
    rates,
  }),
);
