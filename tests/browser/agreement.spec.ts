import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { type Report, corpus, expect, test } from "./support.js";

const EXECUTIONS = 200;
const EVERY = Number(process.env.SAMPLE_EVERY ?? 8);

/** The page would end these at its own time limit. */
const TOO_LONG = /global_counter_loop|long_loop/;

const sample = ["classic", "field", "language", "story"]
  .flatMap((folder) => readdirSync(`tests/corpus/${folder}`).map((file) => `${folder}/${file}`))
  .filter((file) => file.endsWith(".py") && !TOO_LONG.test(file))
  .sort()
  .filter((_, index) => index % EVERY === 0);

const timeless = (report: Report) => ({ ...report, search: { ...report.search, seconds: 0 } });

test("the page and the command give the same report", async ({ app, page }) => {
  test.setTimeout(sample.length * 30_000);
  // The page has no setting for a number of runs, so put one in its requests.
  await page.addInitScript((executions) => {
    // With such a setting it would have no helpers.
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: unknown, ...rest: []) {
      const request = String(message).startsWith('{"check"') && JSON.parse(String(message));
      if (request) Object.assign(request.check.options, { executions, seconds: 120 });
      post.call(this, request ? JSON.stringify(request) : message, ...rest);
    };
  }, EXECUTIONS);
  expect(sample.length).toBeGreaterThan(5);
  for (const file of sample) {
    const options = ["--json", "--executions", `${EXECUTIONS}`, "--seconds", "120"];
    const { stdout } = spawnSync("bin/photofinish", ["check", `tests/corpus/${file}`, ...options], {
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    const shown = await app.open(corpus(file.replace(/\.py$/, "")));
    expect.soft(timeless(shown), file).toEqual(timeless(JSON.parse(stdout)));
  }
});
