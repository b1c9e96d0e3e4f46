import { corpus, example, expect, test } from "./support.js";

test("the five views tell one story", async ({ app }) => {
  const { findings } = await app.visit();
  const steps = app.result.locator(".step");
  for (const view of ["Lines", "Chapters"]) {
    await app.button(view).click();
    await expect(app.button(view)).toHaveAttribute("aria-pressed", "true");
    await expect(steps).toHaveCount(findings[0]!.steps.length);
  }
  await expect(app.result.locator(".sequence")).toContainText("→");
  await app.button("Columns").click();
  await expect(app.result.locator(".columns thead .runner")).toHaveText(["Thread-1 (deposit)", "Thread-2 (withdraw)"]);
  await app.button("Diff").click();
  await expect(app.result.locator(".parting")).toHaveCount(1);
  await expect(app.result.locator(".diff .bad")).toContainText("AssertionError");
  await app.button("Schedule").click();
  await expect(app.result.locator(".raw")).toContainText(findings[0]!.schedule);
});

test("the three levels show nothing, the story and every step", async ({ app }) => {
  const { findings } = await app.visit();
  await app.button("Sentence").click();
  await expect(app.result.locator(".step")).toHaveCount(0);
  await expect(app.result.locator(".headline")).toContainText(findings[0]!.summary);
  await app.button("Everything").click();
  await expect(app.result.locator(".step").nth(findings[0]!.steps.length)).toBeAttached();
});

test("columns give way to lines on a phone, and nothing overflows", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await app.visit();
  await expect(app.button("Lines")).toHaveAttribute("aria-pressed", "true");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("story and editor are linked both ways", async ({ app, page }) => {
  await app.visit();
  expect(await page.locator(".flag").count()).toBeGreaterThanOrEqual(2);
  await app.result.locator(".step", { hasText: "seen + amount" }).click();
  await expect(page.locator(".editor .chosen.write")).toHaveText("self.balance");
  await expect(page.locator(".chosen-line")).toContainText("seen + amount");
  await expect(app.result.locator(".chosen-step")).toContainText(/Account\.deposit\(.*amount=50\)/);

  await page.locator(".cm-line", { hasText: "seen - amount" }).click();
  await expect(app.result.locator(".step[aria-pressed=true]")).toContainText("seen - amount");
});

test("arrow keys move through the story", async ({ app, page }) => {
  await app.visit();
  await app.result.locator("[data-step='1']").click();
  await page.keyboard.press("ArrowDown");
  await expect(app.result.locator("[data-step='2']")).toBeFocused();
  await expect(app.result.locator("[data-step='2']")).toHaveAttribute("aria-pressed", "true");
});

test("a deadlock is drawn, with each thread's backtrace", async ({ warm: app }) => {
  await app.open(corpus("classic/philosophers_3"));
  await expect(app.result.locator(".graph .resource")).toHaveCount(3);
  await expect(app.result.locator(".graph .edge")).toHaveCount(6);
  await expect(app.result.locator(".graph")).toContainText("forks[2]");
  await app.result.locator(".waits summary").first().click();
  await expect(app.result.locator(".waits .frames").first()).toContainText("#0");
});

test("every outcome is in the table, and opens a run that gives it", async ({ app }) => {
  await app.open(example("outcomes"));
  expect((await app.result.locator(".outcomes pre").allTextContents()).sort()).toEqual(["2", "3", "4", "5", "6"]);
  const row = app.result.locator(".outcomes tr").filter({ has: app.page.locator("pre", { hasText: "2" }) });
  await row.getByRole("button").click();
  await app.page.getByRole("slider").press("End");
  await expect(app.result.locator(".printed pre")).toHaveText("2");
});

test("a finding has its advice and its word on the GIL", async ({ warm: app }) => {
  await app.open(corpus("classic/counter_unlocked"));
  await expect(app.result.locator(".advice")).toContainText("threading.Lock");
  await expect(app.result.locator(".gil")).toContainText("With the GIL, 3.10+: hidden");
});

test("a backtrace shows arguments, and the exception's cause", async ({ warm: app }) => {
  await app.open(`import threading
def look(table, key):
    try:
        return table[key]
    except KeyError as error:
        raise ValueError("no such runner") from error
threading.Thread(target=look, args=({}, "bolt")).start()
`);
  await expect(app.result.locator(".failure .call").first()).toHaveText("look(table={}, key='bolt')");
  await expect(app.result.locator(".related")).toContainText("Caused by KeyError");
  await expect(app.result.locator(".related u")).toHaveText("table[key]");
});

test("cross-references show the one access that holds no lock, and follow edits", async ({ app, page }) => {
  await app.open(corpus("classic/bank_withdraw"));
  await page.getByText("Who uses this name?").click();
  const panel = page.getByRole("group", { name: "Cross-references" });
  await page.locator(".cm-line", { hasText: "self.balance -= amount" }).click();
  await page.keyboard.press("Home");
  for (let column = 0; column < "self.b".length; column++) await page.keyboard.press("ArrowRight");
  await expect(panel.locator("li", { hasText: "no lock here" })).toContainText("line 15");
  await expect(panel.locator("li", { hasText: "holding" }).first()).toContainText("line 17");

  await app.type("def a(): pass\ndef b(): a()\na");
  await page.keyboard.type("()");
  await page.keyboard.press("Home");
  await expect(panel.locator("li code")).toHaveText(["b", "<module>"]);
});

test("a schedule written by hand runs, or says where it stalls", async ({ app, page }) => {
  const source = example("bank")
    .replace(/seen = self\.balance$/gm, "$&  # photofinish: read")
    .replace(/amount$/gm, "$&  # photofinish: write");
  await app.open(source);
  await page.getByText("Run a schedule of your own").click();
  const run = async (schedule: string) => {
    await page.getByLabel("Schedule to run").fill(schedule);
    await page.keyboard.press("Enter");
    return app.report();
  };
  await run("Thread-1:read, Thread-2:read, Thread-1:write, Thread-2:write");
  await expect(app.result.locator(".ending")).toContainText("alice.balance is 70");
  await run("Thread-1:read, Thread-1:write, Thread-2:read, Thread-2:write");
  await expect(app.result).toContainText("That schedule shows no bug");
  await run("Thread-1:write, Thread-1:read");
  await expect(app.result).toContainText(/Thread-1.*read/);
  await expect(app.verdict).not.toHaveText("fails");
});
