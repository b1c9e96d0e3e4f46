import type { Locator, Page } from "@playwright/test";
import { parseLesson, readLessons } from "../../web/tools/lessons.js";
import { type Playground, expect, test } from "./support.js";

const lessons = readLessons();
const goal = (page: Page, name: string): Locator => page.locator(".goals li", { hasText: name });

async function start(app: Playground, title: string): Promise<void> {
  await app.button("Lessons").click();
  await app.page.getByRole("button", { name: title }).click();
}

/** Follows the hints to the end of the run. */
async function followHints(app: Playground, press: (button: Locator) => Promise<void>): Promise<void> {
  const latest = app.result.locator(".latest");
  for (let step = 0; ; step++) {
    await expect(app.result.locator(".transport")).toContainText(`step ${step} of`);
    await expect(app.result.locator(".play")).toHaveAttribute("aria-busy", "false");
    if ((await latest.textContent())?.includes("The run is over")) return;
    await press(app.button("Hint"));
    await expect(latest).toContainText("Hint: move");
    const name = /move (.*) by/.exec((await latest.textContent()) ?? "")?.[1] ?? "";
    const names = await app.result.locator(".runners strong").allTextContents();
    await app.page.keyboard.press(String(names.indexOf(name)));
  }
}

for (const lesson of lessons) {
  test(`${lesson.name} can be broken by hand, and its answer is a fix`, async ({ warm: app }) => {
    const { page } = app;
    await start(app, lesson.title);
    expect((await app.report()).findings).not.toEqual([]);
    await followHints(app, (button) => button.click());
    await expect(goal(page, "Break it")).toContainText("Done");
    await expect(goal(page, "Fix it")).toContainText("To do");
    await app.type(lesson.answer);
    expect((await app.report()).verdict).toBe("safe");
    await expect(goal(page, "Fix it")).toContainText("Done");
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
  await app.visit();
  await press(app.button("Lessons"));
  await press(page.getByRole("button", { name: "The lost update" }));
  await followHints(app, press);
  await expect(goal(page, "Break it")).toContainText("Done");
  await expect(app.result.getByRole("heading", { name: "Lost update" })).toBeAttached();

  await reach(app.editor);
  await keyboard.press("ControlOrMeta+Home");
  for (let line = 1; line < 8; line++) await keyboard.press("ArrowDown");
  await keyboard.press("End");
  await keyboard.type("\nwith lock:");
  await keyboard.press("ArrowDown");
  await keyboard.press("Tab");
  await expect(goal(page, "Fix it")).toContainText("Done");
  await press(app.button("Next lesson"));
  await expect(page.getByRole("heading", { name: "Why the GIL hides it" })).toBeVisible();

  await page.reload();
  await app.button("Lessons").click();
  await expect(page.getByRole("button", { name: "The lost update" })).toContainText("done ✓");
});

test("deleting the assert or a thread is no fix", async ({ app, page }) => {
  const [lesson] = lessons;
  await app.visit();
  await start(app, lesson!.title);
  await app.report();
  for (const [cheat, line] of [
    [lesson!.broken.replace("assert", "# assert"), "assert visitors == 2"],
    [lesson!.broken.replace("assert", "if False:\n    assert"), "assert visitors == 2"],
    [lesson!.broken.replace("south.start()", "north.join(); enter()").replace("south.join()", ""), "south.start()"],
  ] as const) {
    await app.type(cheat);
    expect((await app.report()).verdict).toBe("safe");
    await expect(page.locator(".goals")).toContainText(`a fix must keep ${line}`);
    await expect(goal(page, "Fix it")).toContainText("To do");
  }
});

test("a lesson's faults are named, and its HTML stays text", () => {
  const blocks = "```python broken\nassert False\n```\n\n```python answer\npass\n```\n";
  expect(() => parseLesson("1-a.md", blocks)).toThrow("1-a.md: it must start with a heading");
  expect(() => parseLesson("1-a.md", "# A\n")).toThrow("python broken");
  expect(parseLesson("1-a.md", `# A\n\n<script>x</script>\n\n${blocks}`).html).not.toContain("<script");
});
