// What the page says of a script is true, and what it offers can help.

import { type Playground, example, expect, test } from "./support.js";

const FAULT = { tag: "@fault" };

/** `setup` defines `first` and `second`, which run in a thread each. */
const inThreads = (setup: string, after = ""): string => `import threading, time
lock = threading.Lock()
${setup}
threads = [threading.Thread(target=first), threading.Thread(target=second)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
${after}
`;
const counter = (body: string, after = ""): string =>
  inThreads(`total = 0\ndef first():\n    global total\n    ${body}\nsecond = first`, after);

async function references(app: Playground, line: string, word: string): Promise<string> {
  const panel = app.page.locator(".references");
  if ((await panel.getAttribute("open")) === null) await app.page.getByText("Who uses this name?").click();
  await app.page.locator(".cm-line", { hasText: line }).first().click();
  await app.page.keyboard.press("Home");
  for (let left = line.indexOf(word) + 1; left > 0; left--) await app.page.keyboard.press("ArrowRight");
  await expect(panel).toContainText("Readers and writers");
  return panel.innerText();
}

test("a thread that has ended or failed says so, and a variable has one value", FAULT, async ({ app, page }) => {
  await app.open(example("bank"));
  await app.button("Step through this run").click();
  await page.getByRole("slider").press("End");
  await expect(app.result.locator(".runners .state")).toHaveText([/raised AssertionError/, "has ended", "has ended"]);
  await expect(app.result.locator(".variables")).toContainText(/150|70/);
  await expect(app.result.locator(".variables")).not.toContainText("100");
});

test("a cross-reference has the thread and the lock of a function's last expression", FAULT, async ({ app }) => {
  await app.open(counter("with lock:\n        total += 1\n        return total"));
  const text = await references(app, "return total", "total");
  expect(text).toMatch(/line 8\s+first\s+reads\s+Thread-1.*\s+holding lock/);
  expect(text).not.toContain("no lock here");
});

test("a cross-reference is found in a long run, on global, and on an argument", FAULT, async ({ app }) => {
  await app.open(counter("for _ in range(30_000):\n        with lock:\n            total += 1"));
  expect(await references(app, "global total", "total")).toMatch(/writes\s+Thread-1.*\s+holding lock/);
  await app.open(inThreads("seen = []\ndef add(items):\n    items.append(1)\nfirst = second = lambda: add(seen)"));
  expect(await references(app, "items.append(1)", "items")).toContain("Thread-1");
});

test("after an edit the result is stale, and its marks move with their lines", FAULT, async ({ app, page }) => {
  await app.prefer({ as_you_type: false });
  await app.visit();
  await app.result.locator(".step.marked").first().click();
  const line = await page.locator(".chosen-line").innerText();
  await app.editor.press("ControlOrMeta+Home");
  await page.keyboard.type("\n\n");
  await expect(app.verdict).toHaveText("out of date");
  await expect(page.locator(".chosen-line")).toHaveText(line);
});

test("outcomes that differ late show their difference", FAULT, async ({ warm: app }) => {
  await app.open(counter("total += 1", "for n in range(60):\n    print('line', n)\nprint('total', total)"));
  await expect(app.result.locator(".outcomes")).toContainText(/total 2.*total 1/s);
});

for (const [name, source] of Object.entries({
  "read, sleep, write and print": counter("seen = total\n    time.sleep(0.1)\n    total = seen + 1\n    print(total)"),
  "a helper with and without the lock": inThreads(
    `total = 0\ndef add():\n    global total\n    total += 1\ndef first():\n    with lock:\n        add()\ndef second():\n    add()`,
    "assert total == 2",
  ),
  "an unlocked getter": inThreads(
    `a, b = 1, 0\ndef first():\n    global a, b\n    with lock:\n        a -= 1\n        b += 1\ndef second():\n    assert a + b == 1`,
  ),
  "a check and then an act": counter("if total == 0:\n        with lock:\n            total += 1", "assert total == 1"),
})) {
  test(`the advice for ${name} is a lock, and makes it right`, FAULT, async ({ warm: app }) => {
    expect((await app.open(source)).verdict).not.toBe("timing");
    await expect(app.button("Apply")).toBeVisible();
    const advice = await app.result.locator(".advice").innerText();
    expect(advice).toMatch(/lock/i);
    expect(advice).not.toContain("Event");
    await app.button("Apply").click();
    expect((await app.report()).verdict).toBe("safe");
  });
}

test("a lost update that nothing sees is warned of, and a lock changes the picture", FAULT, async ({ warm: app }) => {
  await app.open(counter("total += 1"));
  await expect(app.result.locator(".guards .unguarded")).toContainText("loses an update");
  for (const turns of [10, 100_000]) {
    const source = counter(`for _ in range(${turns}):\n        with lock:\n            total += 1`, "print(total)");
    expect((await app.open(source)).verdict).toBe("safe");
    await expect(app.result.locator(".guards")).toContainText("holding lock");
  }
});

test("nothing is offered that cannot help", FAULT, async ({ warm: app }) => {
  await app.open("n = 0\nwhile True:\n    n += 1\n");
  await expect(app.button("Keep searching")).toHaveCount(0);
  await app.open(counter("for _ in range(6_000):\n        total += 1", "print(total)"));
  await expect(app.result.locator(".outcomes")).toBeVisible();
  await expect(app.button(/Open a run|Step through this run/)).toHaveCount(0);
});
