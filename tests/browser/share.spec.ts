import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { DRIVER, TALLY, onDisk } from "./carrying.js";
import { Playground, example, expect, packedLink, test } from "./support.js";

test("a link opens the same run, view and step in a fresh profile", async ({ app, browser }) => {
  const { findings } = await app.visit();
  await app.button("Lines").click();
  await app.result.locator("[data-step='2']").click();
  const link = await app.shareLink();
  expect(link.length).toBeLessThan(1000);

  const visitor = await Playground.on(await browser.newPage(), link);
  const replayed = await visitor.visit();
  expect(replayed.search.executions).toBe(1);
  expect(replayed.findings[0]?.schedule).toBe(findings[0]!.schedule);
  await expect(visitor.button("Lines")).toHaveAttribute("aria-pressed", "true");
  await expect(visitor.result.locator("[data-step='2']")).toHaveAttribute("aria-pressed", "true");
  await visitor.page.close();
});

test("the command prints the link that the page shares", async ({ app }) => {
  await app.visit();
  const printed = execFileSync("bin/photofinish", ["link", "web/examples/bank.py", "--base", app.url]);
  expect(printed.toString().trim()).toBe(await app.shareLink());
});

test("the command's link to a script with a module opens in its tab", async ({ app }) => {
  const [script] = onDisk({ "votes.py": DRIVER, ...TALLY });
  const link = execFileSync("bin/photofinish", ["link", script!, "--base", app.url]).toString().trim();
  const report = await app.visit(link.slice(link.indexOf("#")));
  expect(report).toMatchObject({ verdict: "fails", search: { executions: 1 } });
  await expect(app.tab("tally/counting.py")).toBeVisible();
});

test("a link of the first version still replays its run", async ({ app }) => {
  const report = await app.visit(`#${readFileSync("tests/browser/links/v1.txt", "utf8").trim()}`);
  expect(report).toMatchObject({ verdict: "fails", search: { executions: 1 } });
  await expect(app.notice).toBeEmpty();
});

test("a schedule that no longer fits is searched again", async ({ app }) => {
  const { findings } = await app.visit();
  const report = await app.visit(packedLink({ source: example("locked"), schedule: findings[0]!.schedule }));
  expect(report.verdict).toBe("safe");
  await expect(app.notice).toContainText("no longer fits");
});

test("a link that is cut short, too large or too new says so", async ({ app, page }) => {
  await page.goto(app.url + packedLink({ source: example("locked") }).slice(0, -20));
  await expect(app.notice).toContainText("cut short");
  await page.goto(app.url + packedLink({ source: " ".repeat(50_000_000) }));
  await expect(app.notice).toContainText("more than 2 MB");
  await page.goto(`${app.url}#v9=abc`);
  await expect(app.notice).toContainText("later version");
});

test("a secret is warned of before it is shared", async ({ app, page }) => {
  await app.open('api_key = "correct-horse-battery"\n');
  await app.button("Share").click();
  await expect(page.getByText("seems to hold a secret")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveCount(0);
  await app.button("Share it anyway").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1=/);
});

test("the result is copied as Markdown, text, JSON and SVG", async ({ app, page }) => {
  const report = await app.visit();
  await app.button("Share").click();
  const copied = (format: string) => app.copied(format);
  expect(await copied("Markdown")).toMatch(/^\*\*Lost update.*```python.*#v1=/s);
  expect(await copied("Text")).toMatch(/^Lost update/);
  expect(JSON.parse(await copied("JSON"))).toEqual(report);
  const svg = await copied("SVG");
  const root = await page.evaluate(
    (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelector("parsererror") === null,
    svg.replace(/<style>.*?<\/style>/s, ""),
  );
  expect(root).toBe(true);
  expect(svg).toContain("alice.balance");
});

test("Download gives the command's export of the run that is showing", async ({ app, page }) => {
  await app.visit();
  await app.button("Share").click();
  for (const [label, name, flags] of [
    ["Download", "repro.py", []],
    ["Download for pytest", "test_repro.py", ["--pytest"]],
  ] as const) {
    const [download] = await Promise.all([page.waitForEvent("download"), app.button(label).click()]);
    const words = ["export", "web/examples/bank.py", ...flags];
    expect(download.suggestedFilename()).toBe(name);
    expect(readFileSync(await download.path(), "utf8")).toBe(execFileSync("bin/photofinish", words).toString());
  }
});
