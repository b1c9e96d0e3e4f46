import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Playground, expect, packedLink, replaceText, test, visitHost } from "./support.js";
import { exercisesIn, followHints, goal } from "./teaching.js";

const STORED = "tests/compatibility/course-v1.toml";
const counter = exercisesIn(STORED)[0]!;
const harness = counter.harness.replace("int(input())", "2");
const FIXED = `import threading\n\nlock = threading.Lock()\n\n\n${counter.script}`.replace(
  "self.value += 1",
  "with lock:\n            self.value += 1",
);

async function write(app: Playground): Promise<void> {
  const { page } = app;
  await app.visit();
  await app.button("Lessons").click();
  await app.button("Write an exercise").click();
  await page.getByLabel("Exercise title").fill("A counter");
  await page.getByLabel("Text in Markdown").fill("Make it **safe**.");
  await page.getByLabel("Starting script").fill(counter.script);
  await page.getByLabel("Harness").fill(harness);
  await app.button("Add a hint").click();
  await page.getByLabel("Hint 1").fill("Use a `Lock`.");
}

test("an exercise is written, solved from its link in a fresh profile, and marked", async ({ app, page, browser }) => {
  await write(app);
  await app.button("Try it").click();
  await expect(app.file("solution.py")).toContainText("class Counter");
  await app.button("Back to writing").click();
  await app.button("Give it out").click();
  const link = await page.getByLabel("Link for students").inputValue();
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Save as a file").click()]);

  const student = await Playground.on(await browser.newPage(), link);
  expect((await student.visit()).verdict).toBe("fails");
  await student.button("Show a hint").click();
  await expect(student.page.locator(".lesson code")).toHaveText("Lock");
  await followHints(student);
  await student.tab("script.py (harness)").click();
  await expect(student.editor).toHaveAttribute("aria-readonly", "true");
  await student.tab("solution.py").click();
  await replaceText(student.file("solution.py"), FIXED);
  await expect(goal(student, "Fix it")).toContainText("Done");
  await student.page.reload();
  await expect(student.file("solution.py")).toContainText("with lock");
  await expect(goal(student, "Break it")).toContainText("Done");
  await student.button("Hand in").click();
  const handIn = await student.page.getByLabel("Link to hand in").inputValue();
  await student.page.close();

  const row = execFileSync("bin/photofinish", ["check", handIn, "--course", await download.path()]).toString();
  expect(row).toMatch(/safe +2 of 2 goals/);
  await page.goto(handIn);
  await expect(app.file("solution.py")).toContainText("with lock");
});

test("a course that is being written survives a reload, and is an embed", async ({ app, page }) => {
  await write(app);
  await app.button("Add an exercise").click();
  await app.button("Give it out").click();
  await expect(page.getByText("Exercise 2 has no title.")).toBeVisible();
  await page.reload();
  await app.button("Lessons").click();
  await app.button("Edit A counter").click();
  await app.button("Remove").dblclick();
  await app.button("Undo the removal").click();
  await expect(page.getByLabel("Harness")).toHaveValue(harness);
  await app.button("2.").click();
  await app.button("Remove").click();
  await app.button("Give it out").click();

  await visitHost(page, await page.getByLabel("HTML to embed").inputValue());
  const frame = page.locator("iframe").contentFrame();
  await replaceText(frame.getByRole("textbox", { name: "File solution.py" }), FIXED);
  await expect(frame.locator(".goals li", { hasText: "Fix it" })).toContainText("Done");
});

test("a course file opens, and a damaged one says where", async ({ app, page }) => {
  const open = async (text: string) => {
    await app.button("Lessons").click();
    await page
      .getByLabel("Open a course file")
      .setInputFiles({ name: "a.toml", mimeType: "", buffer: Buffer.from(text) });
  };
  await app.visit();
  await open(readFileSync(STORED, "utf8").replace("goals", "goal"));
  await expect(app.notice).toContainText("on line 6");
  await open(readFileSync(STORED, "utf8"));
  expect((await app.report()).verdict).toBe("fails");
  await app.button("Lessons").click();
  await expect(page.getByRole("heading", { name: "Week 3" })).toBeVisible();
});

test("a teacher's text can run nothing and fetch nothing", async ({ app, page }) => {
  const text = `<script>alert(1)</script><img src=x onerror=alert(1)>\n
[run](javascript:alert(1)) ![seen](https://example.org/a.png) <pre><b>\n\n*read*`;
  const exercises = [{ title: "<i>T</i>", goals: ["prove"], text, script: "pass" }];
  await app.visit(packedLink({ source: "", course: { format: 1, exercises } }, 3));
  const lesson = page.locator(".lesson");
  await expect(lesson).toContainText("<script>alert(1)</script>");
  await expect(lesson.locator("em")).toHaveText("read");
  await expect(lesson.locator("script, img, i, b, [href^=javascript]")).toHaveCount(0);
});
