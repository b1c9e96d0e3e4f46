// Nothing that a reader wrote is lost, leaked or changed on its way to someone else.

import { createServer } from "node:http";
import { serve } from "../../web/tools/serve.js";
import { Playground, codeLink, example, expect, test, visitHost } from "./support.js";
import { followHints, lesson } from "./teaching.js";

const FAULT = { tag: "@fault" };
const SECRETS = `api_key = "correct-horse"\ntoken = "battery-staple"\nassert api_key != token\n${example("bank")}`;

test("a double click deletes one draft, and Undo brings it back", FAULT, async ({ app, page }) => {
  await app.visit();
  for (const name of ["first", "second", "third"]) {
    await app.type(`def ${name}():\n    pass\n`);
    await app.report();
  }
  const stored = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("draft")).length);
  await app.button("Open").click();
  const button = page.getByRole("button", { name: /the draft second$/ });
  await button.click();
  // Firefox's driver sends a double click as two single ones.
  await button.dispatchEvent("click", { detail: 2 });
  expect(await stored()).toBe(2);
  await app.button("Undo deleting the draft second").click();
  await page.getByRole("button", { name: /^second/ }).click();
  await expect(app.editor).toContainText("def second");
  expect(await stored()).toBe(3);
});

test("Markdown's link is masked as its text is, and behaves as the script did", FAULT, async ({ app }) => {
  const before = await app.open(SECRETS);
  await app.button("Share").click();
  await app.button("Share it anyway").click();
  const markdown = await app.copied("Markdown");
  expect(markdown).not.toMatch(/horse|staple/);
  await app.page.keyboard.press("Escape");
  const after = await app.visit(/#v1=[\w-]+/.exec(markdown)![0]);
  expect(after.findings[0]?.summary).toBe(before.findings[0]!.summary);
  await expect(app.editor).toContainText('token = "***2"');
  await expect(app.editor).not.toContainText("horse");
});

test("a steered run that needs a hold-up is shared and exported as it is", FAULT, async ({ app }) => {
  await app.open(lesson("sleeping").script);
  await app.button("Be the scheduler").click();
  await followHints(app);
  const ending = await app.result.locator(".latest").innerText();
  const visitor = await app.visitor();
  await expect(visitor.result.locator(".latest")).toHaveText(ending, { useInnerText: true });
});

test("an export while steering is of the reader's own run", FAULT, async ({ app, page }) => {
  await app.open(example("bank"));
  await app.button("Be the scheduler").click();
  await app.button("Move MainThread").click();
  await app.button("Share").click();
  await expect(page.getByText("Step to the end of this run")).toBeVisible();
  await expect(app.button("Markdown")).toHaveCount(0);
  await page.keyboard.press("Escape");
  const ready = app.result.locator(".runners .ready .top button");
  while (!(await app.result.locator(".latest").innerText()).includes("The run is over")) {
    await ready.first().click();
    await expect(app.result.locator(".play")).toHaveAttribute("aria-busy", "false");
  }
  await app.button("Share").click();
  expect(JSON.parse(await app.copied("JSON"))).toMatchObject({ findings: [], search: { executions: 1 } });
  await expect(app.button("Download")).toBeVisible();
});

test("a link keeps a schedule of the reader's own, the level and the outcomes", FAULT, async ({ app, page }) => {
  await app.open(example("bank"));
  await app.button("Sentence").click();
  await expect((await app.visitor()).button("Sentence")).toHaveAttribute("aria-pressed", "true");

  await page.getByText("Run a schedule of your own").click();
  await page.getByLabel("Schedule to run").fill("turns 1x1");
  await app.button("Run it").click();
  await expect(app.result).toContainText("That schedule shows no bug");
  const visitor = await app.visitor();
  await expect(visitor.result).toContainText("That schedule shows no bug");
  await expect(visitor.notice).toBeEmpty();

  await app.report();
  const { outcomes } = await app.open(example("outcomes"));
  const replayed = await (await app.visitor()).report();
  expect(outcomes.length).toBeGreaterThan(1);
  expect(replayed.outcomes.map((it) => it.output)).toEqual(outcomes.map((it) => it.output));
});

test("a link opens scrolled to its step", FAULT, async ({ app }) => {
  await app.open(example("bank").replace("alice =", "for turn in range(12):\n    seen = turn\nalice ="));
  await app.button("Schedule").click();
  await app.result.locator(".step").last().click();
  await expect((await app.visitor()).result.locator(".step[aria-pressed=true]")).toBeInViewport();
});

test("a damaged link gets a message, and no verdict", FAULT, async ({ app, page }) => {
  await app.visit();
  for (const fragment of [codeLink("print('a b')").slice(0, -4), "#v1", "#v1%3DeNqz"]) {
    await page.goto(app.url + fragment);
    await expect(app.notice).toContainText("damaged");
    await expect(app.verdict).toHaveText("not checked");
    await page.reload();
    await expect(app.notice).toContainText("damaged");
    await expect(app.verdict).toHaveText("not checked");
  }
  await visitHost(page, `<iframe src="${app.url}?embed#v1"></iframe>`);
  await expect(page.locator("iframe").contentFrame().locator(".verdict")).toHaveText("not checked");
});

test("each script has one draft that can be told apart, and Back undoes a visit", FAULT, async ({ app, page }) => {
  const append = async (line: string) => {
    await app.editor.press("ControlOrMeta+End");
    await page.keyboard.insertText(line);
    await app.report();
  };
  await app.visit();
  for (const line of ["one = 1", "two = 2"]) {
    await app.open(example("locked"));
    await append(line);
  }
  await page.goBack();
  await expect(app.editor).toContainText("one = 1");
  await app.report();
  await append("0");
  await page.goBack();
  await expect(app.editor).toContainText("alice");
  await app.button("Open").click();
  await expect(page.locator(".drafts .item")).toHaveText([/one = 10/, /two = 2/]);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });
  test("the offline copy opens while the server fails or hangs", FAULT, async ({ page }) => {
    const site = await serve();
    const app = await Playground.on(page, site.url);
    await app.visit();
    await page.evaluate(async () => void (await navigator.serviceWorker.ready));
    site.close();
    let hangs = false;
    const broken = createServer((_, response) => void (hangs || response.writeHead(503).end()));
    await new Promise<void>((listening) => broken.listen(Number(new URL(site.url).port), "127.0.0.1", listening));
    page.once("close", () => broken.close().closeAllConnections());
    for (hangs of [false, true]) {
      await page.reload();
      expect((await app.report()).verdict).toBe("fails");
    }
  });
});
