import { type Locator, expect, test } from "./support.js";
import { followHints, goal, lesson, lessons, start } from "./teaching.js";

const first = lesson("lost-update");

for (const { name, title, goals, answer } of lessons) {
  test(`each goal of ${name} can be met`, async ({ warm: app }) => {
    await start(app, title);
    await app.report();
    if (goals.includes("break")) {
      await followHints(app);
      await expect(goal(app, "Break it")).toContainText("Done");
    }
    const last = goal(app, goals.includes("prove") ? "Fix it" : "Make it fail");
    await expect(last).toContainText("To do");
    await app.type(answer);
    await expect(last).toContainText("Done");
  });
}

test("a lesson is played by keyboard alone, and its progress is kept", async ({ app, page }) => {
  const { keyboard } = page;
  const reach = async (target: Locator) => {
    await expect(target).toBeVisible();
    for (let presses = 0; !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
      expect(presses, "presses of Tab").toBeLessThan(100);
      if (await app.editor.evaluate((element) => element.matches(":focus"))) await keyboard.press("Escape");
      await keyboard.press("Tab");
    }
  };
  const press = async (button: Locator) => {
    await reach(button);
    await keyboard.press("Enter");
  };
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.prefer({ size: "projector" });
  await app.visit();
  await press(app.button("Lessons"));
  await press(page.getByRole("button", { name: "The lost update" }));
  await followHints(app, press);
  await expect(goal(app, "Break it")).toContainText("Done");
  await expect(app.result.getByRole("heading", { name: "Lost update" })).toBeAttached();

  await reach(app.editor);
  await keyboard.press("ControlOrMeta+Home");
  for (let line = 1; line < 8; line++) await keyboard.press("ArrowDown");
  await keyboard.press("End");
  await keyboard.type("\nwith lock:");
  await keyboard.press("ArrowDown");
  await keyboard.press("Tab");
  await expect(goal(app, "Fix it")).toContainText("Done");
  await press(app.button("Next lesson"));
  await expect(page.getByRole("heading", { name: "Why the GIL hides it" })).toBeVisible();

  await page.reload();
  await app.button("Lessons").click();
  await expect(page.getByRole("button", { name: "The lost update" })).toContainText("done ✓");
});

test("a goal is judged by what the script does", { tag: "@fault" }, async ({ app, page }) => {
  await app.visit(`#lesson=${first.name}`);
  for (const [cheat, remark] of [
    [first.script.replace("assert", "# assert"), "can be lost"],
    [first.answer.replace("assert", "if False:\n    assert"), "no assertion"],
    [first.script.replace("south.start()\nnorth.join()", "north.join()\nsouth.start()"), "no longer overlap"],
  ] as const) {
    await app.type(cheat);
    await expect(page.locator(".goals")).toContainText(remark);
    await expect(goal(app, "Fix it")).toContainText("To do");
  }
  await start(app, "Lock order");
  await app.type(lesson("lock-order").answer.replaceAll("scanner:\n        with printer", "scanner, printer"));
  await expect(goal(app, "Fix it")).toContainText("Done");
});

test("an edited script can be broken, and a shown answer meets its goal", { tag: "@fault" }, async ({ app }) => {
  await app.visit(`#lesson=${first.name}`);
  await app.type(`${first.script}# mine\n`);
  await app.report();
  await app.button("Be the scheduler").click();
  await followHints(app);
  await expect(goal(app, "Break it")).toContainText("Done");
  await app.button("Show an answer").click();
  await expect(goal(app, "Fix it")).toContainText("Done");
  await app.button("Undo").click();
  await expect(app.editor).toContainText("# mine");
});

test("a hint follows a reader who found another way, and then goes", { tag: "@fault" }, async ({ app, page }) => {
  const latest = app.result.locator(".latest");
  await app.visit(`#lesson=${first.name}`);
  // Neither thread has read anything yet, whichever of them begins.
  for (const thread of ["MainThread", "MainThread", "MainThread", "Thread-2"]) {
    await page.getByRole("button", { name: `Move ${thread}` }).click();
    await expect(app.result.locator(".play")).toHaveAttribute("aria-busy", "false");
  }
  await app.button("Hint").click();
  await expect(latest).toContainText("Hint: move");
  await app.button("Back").click();
  await expect(latest).not.toContainText("Hint");
});

test("a lesson stays over a reload, reopens fixed, and has its own Undo", { tag: "@fault" }, async ({ app, page }) => {
  await app.visit();
  await start(app, first.title);
  await page.reload();
  await expect(page.getByRole("heading", { name: `1. ${first.title}` })).toBeVisible();
  await app.type(first.answer);
  await expect(goal(app, "Fix it")).toContainText("Done");

  await start(app, "Lock order");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("scanner");
  await start(app, first.title);
  await expect(app.editor).toContainText("with lock:");
  await expect(app.verdict).toHaveText("safe");
});

test("each move says what it did, in the reader's own code", { tag: "@fault" }, async ({ app, page }) => {
  for (const name of ["queues", "sleeping", "asyncio"]) {
    await app.visit(`#lesson=${name}`);
    const seen: string[] = [];
    await followHints(app, async (hint) => {
      seen.push(await app.result.locator(".play").innerText());
      await hint.click();
    });
    seen.push(await app.result.locator(".play").innerText());
    expect(seen.join("\n")).not.toMatch(/moved on|base_events|_run_once|Handle|<runtime>/);
    if (name === "sleeping") expect(seen.join("\n")).toMatch(/held up.*busy machine/);
  }
  await page.setViewportSize({ width: 1280, height: 500 });
  const prose = page.getByRole("group", { name: "Lesson" });
  expect(await prose.evaluate((it) => it.scrollHeight > it.clientHeight)).toBe(true);
  await expect(prose).toHaveCSS("background-attachment", /local.*scroll/);
});

test("the editor follows the thread that moves", { tag: "@fault" }, async ({ app, page }) => {
  await app.open(first.script.replace("north =", `${"\n".repeat(80)}north =`));
  await app.button("Be the scheduler").click();
  await app.button("Move MainThread").click();
  await expect(page.locator(".cm-line", { hasText: "◂ MainThread" })).toBeInViewport();
  await page.keyboard.press("1");
  await expect(page.locator(".cm-line", { hasText: "◂ Thread-1" })).toBeInViewport();
});
