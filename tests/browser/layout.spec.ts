// What is on the screen, and where the keyboard is.

import { type Page, example, expect, test } from "./support.js";
import { start } from "./teaching.js";

const FAULT = { tag: "@fault" };
const WHOLE = { ratio: 0.99 };
const LONG_NAMES = example("deadlock")
  .replaceAll("printer", `the_${"very_".repeat(12)}first_lock`)
  .replaceAll("scanner", `the_${"very_".repeat(12)}other_lock`)
  .replace(/Thread\(target=(\w+)/g, 'Thread(name="background-worker-for-$1", target=$1');

const focused = (page: Page) => page.locator(":focus");

test("a projector shows the script, the threads and the variables together", FAULT, async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.prefer({ size: "projector" });
  await app.visit("#lesson=lost-update");
  for (const [step, thread] of [..."00011"].entries()) {
    await page.getByRole("button", { name: thread === "0" ? "Move MainThread" : "Move Thread-1" }).click();
    await expect(app.result.locator(".transport")).toContainText(`step ${step + 1} of`);
  }
  await expect(app.result.locator(".runners > li")).toHaveCount(3);
  await expect(page.locator(".cm-line", { hasText: "◂ Thread-1" })).toBeInViewport(WHOLE);
  for (const part of [".runners", ".variables", ".transport"]) await expect(page.locator(part)).toBeInViewport(WHOLE);
});

test("the first screen has the verdict, the sentence, the story and one next action", FAULT, async ({ app, page }) => {
  await app.visit();
  await expect(app.button("Apply")).toBeInViewport(WHOLE);
  for (const part of [".verdict", ".headline", ".story"]) await expect(page.locator(part)).toBeInViewport(WHOLE);
  await expect(page.locator("button.primary")).toHaveText(["Apply"]);
});

test("the focus stays where it was, or goes somewhere useful", FAULT, async ({ app, page }) => {
  await app.visit();
  await start(app, "The lost update");
  await expect(page.locator(".lesson :focus, .play:focus")).toHaveCount(1);
  await app.button("Move MainThread").press("Enter");
  await expect(app.result.locator(".transport")).toContainText("step 1 of");
  for (let moves = 0; moves < 2; moves++) await page.keyboard.press("Enter");
  await expect(app.result.locator(".runners > li")).toHaveCount(3);
  await expect(focused(page)).toContainText("Move MainThread");

  await page.keyboard.press("1");
  const card = app.result.locator(".runners > li").nth(1);
  await card.getByText("Stack").press("Enter");
  while (!(await card.innerText()).includes("has ended")) {
    await page.keyboard.press("1");
    await expect(app.result.locator(".play")).toHaveAttribute("aria-busy", "false");
  }
  await expect(page.locator(".play:focus, .play :focus")).toHaveCount(1);
});

test("a new result is read from its top, and chapters number their steps", FAULT, async ({ app, page }) => {
  await app.visit();
  await app.button("Chapters").click();
  await expect(app.result.locator(".chapter .order").first()).toHaveText("Step 1");
  await page.getByText("Run a schedule of your own").scrollIntoViewIfNeeded();
  await app.type(example("deadlock"));
  await expect(app.result.getByRole("heading", { name: "Lock cycle" })).toBeInViewport();
});

test("on a phone, names are whole and buttons are large", FAULT, async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open(LONG_NAMES);
  const cut = await page
    .locator(".story .thread")
    .evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth));
  expect(cut).toBe(false);
  const buttons = page.locator("button:visible:not(.link, .bare)");
  const heights = await buttons.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().height));
  expect(Math.min(...heights)).toBeGreaterThanOrEqual(40);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

test("long names stay inside the pictures, and apart", FAULT, async ({ app, page }) => {
  const overflow = (svg: SVGSVGElement) => {
    const frame = svg.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll("text")].map((it) => it.getBoundingClientRect());
    return Math.max(...boxes.flatMap((it) => [frame.left - it.left, it.right - frame.right]));
  };
  await app.open(LONG_NAMES);
  expect(await page.locator(".graph").evaluate(overflow)).toBeLessThanOrEqual(0);
  expect(new Set(await page.locator(".graph :is(.thread, .resource) text").allTextContents()).size).toBe(4);
  await app.button("Share").click();
  const svg = await app.copied("SVG");
  await page.goto("about:blank");
  await page.setContent(svg);
  expect(await page.locator("svg").evaluate(overflow)).toBeLessThanOrEqual(0);
});

test("the Share menu's rows fill it evenly", FAULT, async ({ app, page }) => {
  await app.visit();
  await app.button("Share").click();
  await expect(app.button("Download")).toBeVisible();
  const widths = await page
    .locator("#Share .actions")
    .evaluateAll((rows) => rows.map((row) => new Set([...row.children].map((it) => it.clientWidth)).size));
  expect(widths).toEqual([1, 1, 1]);
});

test("typing over coloured text keeps to the page's policy", FAULT, async ({ app, page }) => {
  await app.open("import random\n");
  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.type("pass");
  await expect(app.editor).toHaveText("pass");
});

test("the seed can be set, and goes with a link", FAULT, async ({ app, page }) => {
  const before = await app.open("import random\nprint(random.random())\n");
  await page.getByText("Seed: 0").click();
  await page.getByRole("textbox", { name: "Seed" }).fill("7");
  await app.button("Check with it").click();
  expect(before).toMatchObject({ seed: 0 });
  expect(await app.report()).toMatchObject({ seed: 7 });
  expect(await (await app.visitor()).report()).toMatchObject({ seed: 7 });
});
