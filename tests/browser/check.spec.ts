import { ENDLESS_SEARCH, codeLink, corpus, example, expect, test } from "./support.js";

test("the page opens on an example, and explains it", async ({ app }) => {
  const report = await app.visit();
  expect(report.verdict).toBe("fails");
  await expect(app.result.getByRole("heading", { name: "Lost update" })).toBeVisible();
  await expect(app.result.locator(".headline")).toContainText("alice.balance");
  await expect(app.result.locator(".columns .chip.read").first()).toContainText("100");
  await expect(app.result.locator(".wire.end")).toHaveCount(1);
  await expect(app.result.locator(".ending")).toContainText("AssertionError");
  await expect(app.result.locator(".failure .frames")).toContainText("<module>");
  await expect(app.result.getByRole("status")).toContainText(report.findings[0]!.summary);
});

const CLASSICS = {
  counter_unlocked: "fails",
  bank_withdraw: "fails",
  bank_transfer: "deadlock",
  philosophers_3: "deadlock",
  counter_three_each: "varies",
  counter_locked: "safe",
  bank_transfer_ordered: "safe",
};

for (const [name, verdict] of Object.entries(CLASSICS)) {
  test(`${name} is ${verdict}`, async ({ warm: app }) => {
    const report = await app.open(corpus(`classic/${name}`));
    expect(report.verdict).toBe(verdict);
    await expect(app.verdict).toHaveText(verdict);
    await expect(app.result.locator(".headline")).toContainText(
      report.findings[0]?.summary ?? /Every schedule was covered/,
    );
  });
}

test("what a proof assumes is beside the verdict", async ({ warm: app }) => {
  await app.open("import random, threading\nthreading.Thread(target=random.random).start()\n");
  await expect(app.verdict).toHaveText("safe");
  await expect(app.result.locator(".assumes")).toContainText("Other random values");
});

test("a script with no thread says so first, and shows how to drive it", async ({ warm: app }) => {
  await app.open(corpus("trust/class_without_threads"));
  await expect(app.result.getByRole("heading", { name: "Nothing concurrent ran" })).toBeVisible();
  await expect(app.result.locator(".printed")).toContainText("Registry()");
});

test("Ctrl-Enter checks, and a result that no longer fits says so", async ({ app, page }) => {
  await app.visit();
  await app.button("Settings").click();
  await page.getByLabel("Check as I type").uncheck();
  await page.keyboard.press("Escape");
  await app.type(example("locked"));
  await expect(app.verdict).toHaveText("out of date");
  await page.keyboard.press("ControlOrMeta+Enter");
  expect((await app.report()).verdict).toBe("safe");
  await expect(app.result.locator(".guards")).toContainText("lock");
});

test("typing checks again, even during a search", async ({ app, page }) => {
  await page.goto(app.url + codeLink(ENDLESS_SEARCH));
  await expect(page.locator(".clock")).toContainText(/[1-9][\d,]* runs/);
  await app.type(example("deadlock"));
  expect((await app.report()).verdict).toBe("deadlock");
});

test("a syntax error is marked on its line", async ({ app, page }) => {
  const report = await app.open("x = 1\ny = = 2\nz = 3\n");
  expect(report.error?.line).toBe(2);
  await expect(page.locator(".error-line")).toContainText("y = = 2");
  await expect(app.result).toContainText(report.error!.message);
});

for (const delay of [0, 500]) {
  test(`a search shows its progress, stops, and goes on, if Stop takes ${delay} ms to arrive`, async ({
    app,
    page,
  }) => {
    // By the engine's own clock. A report that the page makes for a slow engine counts its start-up too.
    const seconds: number[] = [];
    await page.exposeFunction("searchedFor", (spent: number) => seconds.push(spent));
    await page.addInitScript((delay) => {
      // Helpers are ended with each search, and it is the leader that must last.
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
      const hear = ({ data }: MessageEvent<string>) => {
        if (data.startsWith('{"report"')) Reflect.get(window, "searchedFor")(JSON.parse(data).report.search.seconds);
      };
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message: unknown, ...rest: []) {
        this.addEventListener("message", hear);
        if (message === "stop") setTimeout(() => post.call(this, message), delay);
        else post.call(this, message, ...rest);
      };
    }, delay);
    let lost = 0;
    page.on("worker", (worker) => worker.on("close", () => (lost += Number(worker.url().endsWith("worker.js")))));
    await page.goto(app.url + codeLink(ENDLESS_SEARCH));
    await expect(page.locator(".clock")).toContainText(/[1-9][\d,]* runs/);
    await expect(page.locator(".clock")).toContainText(/[1-9][\d,]* states/);
    await app.button("Stop").click();
    const report = await app.report();
    expect(report).toMatchObject({ verdict: "inconclusive", search: { exhaustive: false, stopped: "you stopped it" } });
    expect(report.search.executions).toBeGreaterThan(0);
    await app.button("Keep searching").click();
    await expect(app.verdict).toHaveText("searching");
    await expect(page.locator(".clock")).toContainText(/[1-9][\d,]* states/);
    await app.button("Stop").click();
    expect((await app.report()).search.executions).toBeGreaterThanOrEqual(report.search.executions);
    await expect.poll(() => seconds).toHaveLength(2);
    expect(seconds[1]).toBeGreaterThan(seconds[0]!);
    expect(lost).toBe(0);
  });
}

test("a script that is too large leads with its guards, and one click proves a smaller one", async ({ app, page }) => {
  await app.open(ENDLESS_SEARCH.replace('"abcd"', '"ab"'));
  await expect(app.result.getByRole("heading", { name: "Guarded, but not proved" })).toBeVisible();
  await expect(app.result.locator(".headline")).toContainText("order is only used while holding lock");
  await app.button("Try the smaller script").click();
  expect((await app.report()).verdict).toBe("safe");
  await expect(app.editor).toContainText("range(2)");
  await expect(page.getByText("A proof of it is no proof of the full size")).toBeVisible();
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("range(20)");
});

test("Keep searching is not offered where more time cannot help", async ({ app }) => {
  expect((await app.open(corpus("library/asyncio_equal_sleeps"))).verdict).toBe("inconclusive");
  await expect(app.button("Keep searching")).toHaveCount(0);
});

test("a proof by states says how many, and a livelock is told as a cycle", async ({ app }) => {
  await app.open(corpus("size/ticket_office"));
  await expect(app.result.locator(".headline")).toContainText(/all \d+ states/);
  await app.open(corpus("size/philosophers_livelock"));
  await expect(app.result.getByRole("heading", { name: "Livelock" })).toBeVisible();
  await expect(app.result).toContainText("and round again from step 1");
});

test("a browser without JSPI is told which ones work", async ({ app, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(WebAssembly, "Suspending"));
  await page.goto(app.url);
  await expect(app.result).toContainText(/Chrome and Edge 137, Firefox 153 and Safari 27/);
  await expect(app.editor).toContainText("class Account");
});
