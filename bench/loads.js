// Measures how soon the built site shows a result, and what it has fetched by then.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { DIST, serve } from "../web/tools/serve.js";

const PROFILES = 3;
/** The page has put the whole library in its cache by then. */
const SETTLING_MS = 2000;

/** @param {number[]} values */
export const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** @param {string[]} paths */
function gzipped(paths) {
  const files = new Set(paths.map((path) => (path.endsWith("/") ? `${path}index.html` : path)));
  files.delete("/favicon.ico");
  return [...files].reduce((sum, path) => sum + gzipSync(readFileSync(join(DIST, path))).length, 0);
}

/**
 * From navigation to the first report, in a browser that has never seen the site, and then again.
 * @param {string} fragment
 */
async function visitTwice(fragment) {
  const [site, profile] = [await serve(), mkdtempSync(join(tmpdir(), "photofinish-"))];
  const browser = await chromium.launchPersistentContext(profile, { executablePath: process.env.CHROMIUM });
  const visit = async () => {
    const page = await browser.newPage();
    await page.addInitScript(() =>
      addEventListener("photofinish:report", () => performance.mark("report"), { once: true }),
    );
    await page.goto(site.url + fragment);
    const marked = await page.waitForFunction(() => {
      const [mark] = performance.getEntriesByName("report");
      return mark && { since: mark.startTime, at: performance.timeOrigin + mark.startTime };
    });
    const { since = NaN, at = NaN } = (await marked.jsonValue()) ?? {};
    await page.waitForTimeout(SETTLING_MS);
    await page.close();
    return {
      seconds: since / 1000,
      bytes: gzipped(site.requests.filter((_, index) => (site.times[index] ?? at) < at)),
    };
  };
  const [cold, cached] = [await visit(), await visit()];
  await browser.close();
  site.close();
  rmSync(profile, { recursive: true });
  return { cold: cold.seconds, cached: cached.seconds, bytes: cold.bytes, all_bytes: gzipped(site.requests) };
}

/** @param {string} fragment */
export async function load(fragment) {
  /** @type {Record<string, number>[]} */
  const visits = [];
  while (visits.length < PROFILES) visits.push(await visitTwice(fragment));
  const names = Object.keys(visits[0] ?? {});
  return Object.fromEntries(names.map((name) => [name, median(visits.map((it) => it[name] ?? NaN))]));
}
