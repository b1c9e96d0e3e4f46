import { Playground, example, expect, test } from "./support.js";

test("a run is travelled both ways, with its threads, variables and locals", async ({ app, page }) => {
  await app.visit();
  await app.button("Step through this run").click();
  const balance = app.result.locator(".variables tr", { hasText: "alice.balance" });
  await page.getByRole("slider").press("End");
  await expect(app.result.locator(".latest")).toContainText("The run is over: lost update");
  await expect(balance).toContainText(/150|70/);

  const paused = app.result.locator(".runners > li", { hasText: "seen = 100" });
  while ((await paused.count()) < 2) {
    await expect(app.button("Back")).toHaveAttribute("aria-disabled", "false");
    await page.keyboard.press("ArrowLeft");
    await expect(app.result.locator(".play")).toHaveAttribute("aria-busy", "false");
  }
  await expect(balance).toContainText("100");
  await expect(page.locator(".cm-line", { hasText: "seen + amount" })).toContainText("Thread-1");
});

test("blocked threads say why, and a move can be undone", async ({ app, page }) => {
  await app.open(example("deadlock"));
  await app.button("Step through this run").click();
  await page.getByRole("slider").press("End");
  const first = app.result.locator(".runners > li").nth(1);
  await expect(first).toContainText(/waits for printer.*holds scanner/);
  await expect(first.getByRole("button", { name: "Move" })).toHaveAttribute("aria-disabled", "true");

  await page.getByRole("slider").press("Home");
  const clock = app.result.locator(".transport .clock");
  await expect(clock).toContainText("step 0 of");
  const before = (await clock.textContent()) ?? "";
  await app.button("A whole line").click();
  await page.keyboard.press("1");
  await expect(clock).not.toContainText("step 0 of");
  await app.button("Undo").click();
  await expect(clock).toHaveText(before);
});

test("a run steered by hand is shared at its step", async ({ app, page, browser }) => {
  await app.visit();
  await app.button("Be the scheduler").click();
  await app.button("Move MainThread").click();
  await page.keyboard.press("1");
  await expect(app.result.locator(".latest")).toContainText("Thread-1");
  const latest = (await app.result.locator(".latest").textContent()) ?? "";

  const visitor = await Playground.on(await browser.newPage(), await app.shareLink());
  await visitor.visit();
  await expect(visitor.result.locator(".transport")).toContainText("step 2 of 2");
  await expect(visitor.result.locator(".latest")).toHaveText(latest);
  await visitor.page.close();
});
