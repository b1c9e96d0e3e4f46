// Slow, so `./do test soak` runs these and `./do test` does not.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import type { Browser } from "@playwright/test";
import { ENDLESS_SEARCH, codeLink, example, expect, test } from "./support.js";

const CHECKS = 300;

const scripts = (folder: string): string[] =>
  readdirSync(`tests/corpus/${folder}`)
    .filter((file) => file.endsWith(".py"))
    .map((file) => `tests/corpus/${folder}/${file}`);

/** Resident memory of the processes that hold pages and their workers. */
async function megabytes(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join(",")], { encoding: "utf8" })
    .trim()
    .split(/\s+/);
  return Math.round(sizes.reduce((sum, size) => sum + Number(size), 0) / 1024);
}

test("300 checks in one tab, with stops between, keep their verdicts and their memory", async ({ app, browser }) => {
  test.setTimeout(30 * 60_000);
  const verdicts = new Map<string, string>();
  const memory: number[] = [];
  let checks = 0;
  const check = async (file: string) => {
    if (++checks % 10 === 0) {
      await app.page.goto(app.url + codeLink(checks % 20 ? ENDLESS_SEARCH : "pow(7, 7**99_999, 11**99_999)"));
      await app.button("Stop").click();
      expect((await app.report()).verdict).toBe("inconclusive");
    }
    const report = await app.open(readFileSync(file, "utf8"));
    if (checks % 10 === 9) memory.push(await megabytes(browser));
    return report;
  };

  for (const file of ["classic", "field", "language", "story"].flatMap(scripts)) {
    const { verdict, search } = await check(file);
    // What the time limit may cut short could fairly differ next time.
    if (search.seconds < 2) verdicts.set(file, verdict);
  }
  expect(verdicts.size).toBeGreaterThan(50);
  do {
    for (const [file, verdict] of verdicts) expect.soft((await check(file)).verdict, file).toBe(verdict);
  } while (checks < CHECKS);

  console.log(`${checks} checks; MB after every tenth: ${memory.join(" ")}`);
  const half = memory.length >> 1;
  expect(Math.max(...memory.slice(half))).toBeLessThan(1.5 * Math.max(...memory.slice(0, half)));
});

test("misbehaving and badly pasted scripts get their verdicts", async ({ app, page }) => {
  test.setTimeout(30 * 60_000);
  await app.visit();
  for (const file of ["edge", "pasted"].flatMap(scripts)) {
    const expected = /# expect: (.*)/.exec(readFileSync(file, "latin1").replaceAll("\0", ""))?.[1]?.match(/[a-z]+/g);
    await page.reload();
    await app.report();
    await app.button("Open").click();
    await page.getByLabel("A .py file").setInputFiles(file);
    const refusal = app.notice.getByText(/not opened|too large/);
    await expect.poll(async () => (await refusal.count()) + (await page.evaluate(() => window.reports.length))).toBe(1);
    const report = (await refusal.count()) ? undefined : await app.report();
    expect.soft(expected, file).toContain(report?.verdict ?? "error");
    expect.soft(report?.error?.internal, `${file}: ${report?.error?.message}`).not.toBe(true);
    expect((await app.open(example("bank"))).verdict).toBe("fails");
  }
});
