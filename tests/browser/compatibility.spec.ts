// What earlier releases gave out still opens. See tests/compatibility.

import { readFileSync } from "node:fs";
import { escaped, expect, test } from "./support.js";

const read = (name: string): string => readFileSync(`tests/compatibility/v1/${name}`, "utf8");

const stored = JSON.parse(read("page.json")) as {
  links: Record<"code" | "story" | "steered", string>;
  steered: string;
  local: Record<string, string>;
  session: Record<string, string>;
};

test("stored links open their script, view and step", async ({ app }) => {
  expect((await app.visit(stored.links.code)).outcomes[0]?.output).toBe("héllo <b> & 100% 🧵");

  expect(await app.visit(stored.links.story)).toMatchObject({ verdict: "fails", search: { executions: 1 } });
  await expect(app.button("Lines")).toHaveAttribute("aria-pressed", "true");
  await expect(app.result.locator("[data-step='2']")).toHaveAttribute("aria-pressed", "true");

  await app.visit(stored.links.steered);
  await expect(app.result.locator(".transport")).toContainText("step 2 of 2");
  await expect(app.result.locator(".latest")).toHaveText(stored.steered);
  await expect(app.notice).toBeEmpty();
});

test("stored drafts, settings and progress are all there", async ({ app, page }) => {
  await page.goto(`${app.url}notices.txt`);
  await page.evaluate(({ local, session }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
  }, stored);
  await page.goto(app.url);
  await expect(app.editor).toHaveText("print('second draft, née')");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(page.locator("html")).toHaveAttribute("data-size", "large");
  await expect(app.notice).toBeEmpty();

  await app.button("Settings").click();
  await expect(page.getByLabel("Check as I type")).not.toBeChecked();
  await page.keyboard.press("Escape");
  await app.button("Lessons").click();
  await expect(page.getByRole("button", { name: "The lost update" })).toContainText("done ✓");
  await page.keyboard.press("Escape");
  await app.button("Open").click();
  await page.getByRole("button", { name: /^print\('first draft'\)/ }).click();
  await expect(app.editor).toHaveText("print('first draft')");
});

test("an embed shows a stored report of each verdict", async ({ page, site }) => {
  const verdicts = ["error", "fails", "deadlock", "hang", "varies", "timing", "safe", "inconclusive"];
  const race = (verdict: string) =>
    `<photofinish-race report="${escaped(read(`reports/${verdict}.json`))}">` +
    `<pre>${escaped(read(`reports/${verdict}.py`))}</pre></photofinish-race>`;
  const body = `<meta charset="utf-8"><script src="${site.url}embed.js"></script>${verdicts.map(race).join("")}`;
  await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  site.requests.length = 0;
  await page.goto(new URL("/docs/host.html", site.url).href);
  for (const [index, verdict] of verdicts.entries()) {
    const embed = page.locator("photofinish-race").nth(index);
    await embed.scrollIntoViewIfNeeded();
    await expect(embed.locator("iframe").contentFrame().locator(".verdict")).toHaveText(verdict);
  }
  expect(site.requests.filter((path) => path.endsWith("engine.wasm"))).toEqual([]);
});
