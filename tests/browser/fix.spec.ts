import { ENDLESS_SEARCH, type Playground, corpus, example, expect, test } from "./support.js";

const text = (app: Playground) => app.editor.evaluate((editor: HTMLElement) => editor.innerText);

test("a fix is shown as a diff, and Apply gives its proof", async ({ app, page }) => {
  await app.visit();
  await expect(app.result.locator(".patch ins").first()).toHaveText("+        self._lock = threading.Lock()");
  await expect(app.result.locator(".advice")).toContainText("Proved. Every schedule was covered");
  await expect(app.result.locator(".advice")).not.toContainText("one shared threading.Lock");
  await app.button("Apply").click();
  expect((await app.report()).verdict).toBe("safe");
  await expect(app.verdict).toHaveText("safe");
  await expect(app.editor).toContainText("with self._lock:");
  await expect(app.result.locator(".advice")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+Enter");
  expect((await app.report()).verdict).toBe("safe");
});

for (const way of ["the keyboard", "the notice"]) {
  test(`one undo by ${way} takes a fix back`, async ({ app, page }) => {
    await app.visit();
    const before = await text(app);
    await app.button("Apply").click();
    await app.report();
    await (way === "the notice" ? app.button("Undo").click() : page.keyboard.press("ControlOrMeta+z"));
    expect((await app.report()).verdict).toBe("fails");
    expect(await text(app)).toBe(before);
    await expect(app.button("Undo")).toHaveCount(0);
    await expect(app.button("Apply")).toBeVisible();
  });
}

test("a fix is not offered for text that has changed since", async ({ app, page }) => {
  await app.visit();
  await app.button("Settings").click();
  await page.getByLabel("Check as I type").uncheck();
  await page.keyboard.press("Escape");
  await expect(app.button("Apply")).toBeVisible();
  await app.editor.press("#");
  await expect(app.button("Apply")).toHaveCount(0);
});

test("a fix that is applied while the check goes on stays applied", async ({ app, page }) => {
  await app.visit();
  await app.type(corpus("field/global_counter_loop"));
  await expect(app.result.locator(".patch")).toContainText("hits_lock", { timeout: 30_000 });
  await app.button("Apply").click();
  await expect(app.verdict).toHaveText("safe");
  await expect(page.locator(".bar.busy")).toHaveCount(0);
});

test("the explanation does not wait for the fix, and Stop stops that", async ({ warm: app }) => {
  const racy = `${ENDLESS_SEARCH.replace("with lock:", "if True:")}assert len(order) == 80\n`;
  expect((await app.open(racy)).verdict).toBe("fails");
  await expect(app.result.locator(".advice")).toContainText("one shared threading.Lock");
  await app.button("Stop looking").click();
  await expect(app.result.locator(".advice")).toContainText("The search for a fix was stopped.");
  await expect(app.button("Apply")).toHaveCount(0);
});

test("where no patch is known, the advice stays and says so", async ({ warm: app }) => {
  await app.open(corpus("cause/cross_loop_queue"));
  await expect(app.result.locator(".advice")).toContainText(/call_soon_threadsafe.*No patch is known/);
});

test("a patch is text, whatever the script holds", async ({ warm: app }) => {
  await app.open(example("bank").replace("= balance\n", '= balance  # <img src="x">\n'));
  await expect(app.result.locator(".patch")).toContainText('<img src="x">');
  await expect(app.result.locator("img")).toHaveCount(0);
});

test("outcomes that differ late show their difference", async ({ warm: app }) => {
  await app.open(`for n in range(100, 160): print(0, n)\n${corpus("classic/counter_three_each")}`);
  const shown = await app.result.locator(".outcomes td:first-child").allInnerTexts();
  expect(shown[0]).toContain("After 60 lines that every outcome has");
  expect(new Set(shown).size).toBe(shown.length);
});

test("a run that is too long to step through is not offered", async ({ warm: app }) => {
  await app.open(corpus("classic/counter_unlocked").replace("range(2):", "range(6000):").replace("== 4", "== 12000"));
  await expect(app.button("Be the scheduler")).toBeVisible();
  await expect(app.button("Step through this run")).toHaveCount(0);
});
