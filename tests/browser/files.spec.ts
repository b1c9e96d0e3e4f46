import { randomBytes } from "node:crypto";
import { DRIVER, type Files, TALLY, drop, onDisk, wheel, zip } from "./carrying.js";
import { Playground, expect, replaceText, test } from "./support.js";

const printed = async (app: Playground): Promise<string | undefined> => (await app.report()).outcomes[0]?.output;

test("a wheel is dropped and driven, its race is told in its own file, and the link replays it", async ({
  app,
  page,
  browser,
}) => {
  await app.visit();
  await drop(app.result, wheel("tally", TALLY));
  await expect(app.notice).toContainText("The script can import tally.");
  await app.report();
  await app.type(DRIVER);
  const { verdict, findings } = await app.report();
  expect(verdict).toBe("fails");

  const write = app.result.locator(".step.marked", { hasText: "before + amount" }).last();
  await expect(write).toContainText("tally/counting.py");
  await write.click();
  await expect(app.tab("tally/counting.py")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator(".chosen-line")).toContainText("self.total = before + amount");
  await expect(page.locator(".flags .flag")).toHaveCount(2);
  await expect(app.result.locator(".chosen-step")).toContainText("line 7 of tally/counting.py");
  await expect(app.result).not.toContainText(/\d{7}/);

  const link = await app.shareLink();
  expect(link).toContain("#v2=");
  const visitor = await Playground.on(await browser.newPage(), link);
  const replayed = await visitor.visit();
  expect(replayed.search.executions).toBe(1);
  expect(replayed.findings[0]?.schedule).toBe(findings[0]!.schedule);
  await expect(visitor.page.locator(".chosen-line")).toContainText("self.total = before + amount");

  await visitor.result.locator(".ending .line button").click();
  await expect(visitor.page.locator(".chosen-line")).toContainText("assert votes.total == 2");
  await expect(visitor.editor).toBeVisible();
  await visitor.page.close();
});

test("stepping by hand follows a thread into a module", async ({ warm: app }) => {
  await app.openWith(DRIVER, { files: TALLY });
  await app.button("Step through this run").click();
  const inModule = app.result.locator(".runners li.last", { hasText: "before + amount" });
  for (let step = 1; (await inModule.count()) === 0; step++) {
    await app.button("Forward").click();
    await expect(app.result.locator(".play[aria-busy=false]")).toContainText(`step ${step} of`);
  }
  await expect(inModule.locator(".in-file")).toContainText("tally/counting.py");
  await expect(app.page.locator(".cm-line:has(.label.ready)", { hasText: "before + amount" })).toBeVisible();
});

test("cross-references reach from the script into a module, and back", async ({ app, page }) => {
  await app.openWith(DRIVER, { files: TALLY });
  await page.getByText("Who uses this name?").click();
  await app.editor.press("ControlOrMeta+End");
  for (let left = "l == 2\n".length; left > 0; left--) await page.keyboard.press("ArrowLeft");
  const references = page.getByRole("group", { name: "Cross-references" });
  await references.getByRole("button", { name: "line 7 of tally/counting.py" }).click();
  await expect(page.locator(".chosen-line")).toContainText("before + amount");
  await page.locator(".cm-line .chosen").click();
  await references.getByRole("button", { name: "line 10", exact: true }).click();
  await expect(page.locator(".chosen-line")).toContainText("assert votes");
});

test("a module is made, edited, renamed and removed, and an error in it is marked there", async ({ app, page }) => {
  expect((await app.open("import prices\nprint(prices.TEA)\n")).verdict).toBe("error");
  await app.button("Add files").click();
  await app.button("New file").click();
  await page.keyboard.type("prices.py\n");
  await app.report();
  await replaceText(app.file("prices.py"), "TEA = = 3");
  await app.report();
  await expect(page.locator(".error-line")).toContainText("TEA = = 3");
  await app.tab("script.py").click();
  await expect(page.locator(".error-line")).toHaveCount(0);
  await app.button("line 1 of prices.py").click();
  await replaceText(app.file("prices.py"), "TEA = 3");
  expect(await printed(app)).toBe("3");

  await app.tab("script.py").click();
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("import prices");

  await app.button("Rename prices.py").click();
  const name = page.getByLabel("New name for prices.py");
  for (const [bad, why] of [
    ["../prices.py", "cannot be a file's name"],
    ["script.py", "kept for the script"],
  ] as const) {
    await name.fill(bad);
    await name.press("Enter");
    await expect(page.locator(".file-list .fault")).toContainText(why);
  }
  await name.fill("prices/__init__.py");
  await name.press("Enter");
  expect(await printed(app)).toBe("3");

  await app.button("Remove prices").click();
  expect((await app.report()).verdict).toBe("error");
  await app.button("Undo").click();
  expect(await printed(app)).toBe("3");
});

test("a package of many files has few tabs, and its files are found by name", async ({ app, page }) => {
  const parts = Array.from({ length: 600 }, (_, index) => [`big/part${index}.py`, `NUMBER = ${index}\n`]);
  await app.open("from big import part417\nprint(part417.NUMBER)\n");
  await drop(app.result, wheel("big", { "big/__init__.py": "", ...Object.fromEntries(parts) }));
  expect(await printed(app)).toBe("417");
  await expect(page.locator(".file-tabs button")).toHaveCount(1);
  await app.button("Files (602)").click();
  await page.getByLabel("Find a file").fill("T417");
  await app.button("part417.py").click();
  await expect(app.file("big/part417.py")).toHaveText("NUMBER = 417");
  await expect(page.locator(".file-tabs button")).toHaveCount(2);

  await drop(app.result, wheel("big", { "big/__init__.py": "", "big/part417.py": "NUMBER = 'new'\n" }, "2.0"));
  expect(await printed(app)).toBe("new");
  await expect(app.button("Files (3)")).toBeVisible();
});

const under = (folder: string, files: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

const LAYOUTS: Record<string, Files> = {
  "a package's folder": { ...TALLY, "tally/__pycache__/counting.pyc": "x", "tally/.git/config": "x" },
  "a project's folder": under("work", TALLY),
  "a project that is named after the package in its src": under("tally/src", TALLY),
};

for (const [kind, files] of Object.entries(LAYOUTS)) {
  test(`${kind} can be imported from`, async ({ warm: app }) => {
    await app.open(DRIVER);
    await drop(app.result, files);
    expect((await app.report()).findings[0]?.summary).toContain("total");
    await expect(app.page.locator(".file-tabs button")).toHaveText(["script.py", ...Object.keys(TALLY)]);
  });
}

test("a folder or a zip file is picked, and one of its modules becomes the script", async ({ app, page }) => {
  await app.open("pass");
  await app.button("Add files").click();
  await page.getByLabel("A folder").setInputFiles(onDisk(under("work", { "main.py": DRIVER })));
  await app.report();
  await page.getByLabel("Files or a wheel").setInputFiles(onDisk({ "main.zip": zip(under("tally-main", TALLY)) }));
  await app.report();
  await app.tab("main.py").click();
  await app.button("Use as script").click();
  expect((await app.report()).verdict).toBe("fails");
  await expect(app.editor).toContainText("votes = Tally()");
});

test("a lone .py is the script, unless the script lacks that module", async ({ warm: app }) => {
  await app.open("import greeting\nprint(greeting.TEXT)\n");
  await drop(app.result, { "greeting.py": Buffer.from("# coding: latin-1\r\nTEXT = 'née'\r\n", "latin1") });
  expect(await printed(app)).toBe("née");
  await drop(app.result, { "other.py": "from greeting import TEXT\nprint(TEXT * 2)\n" });
  expect(await printed(app)).toBe("néenée");
  await drop(app.page.locator(".strip"), { "extra.py": "" });
  expect(await printed(app)).toBe("néenée");
  await expect(app.tab("extra.py")).toBeVisible();
});

test("a file that is not text is kept as it is", async ({ warm: app }) => {
  await app.open("print(open('a.bin', 'rb').read().hex())");
  await drop(app.result, { "a.bin": Buffer.from([0, 255, 13, 10]) });
  expect(await printed(app)).toBe("00ff0d0a");
  await app.tab("a.bin").click();
  await expect(app.page.getByText("not UTF-8 text")).toBeVisible();
});

test("what cannot be taken says why, and changes nothing", async ({ app, page }) => {
  await app.openWith(DRIVER, { files: TALLY });
  const before = await app.shareLink();
  const whole = zip(TALLY);
  const many = Object.fromEntries(Array.from({ length: 4001 }, (_, index) => [`m/${index}.py`, ""]));
  const refusals: [Files, RegExp][] = [
    [{ "cut.whl": whole.subarray(0, whole.length / 2) }, /cut.whl is damaged/],
    [{ "text.zip": "not an archive", "fine.py": "" }, /text.zip is damaged/],
    [wheel("fast", { "fast/__init__.py": "", "fast/_core.so": "x" }), /native code \(fast\/_core.so\)/],
    [{ "quick/__init__.py": "", "quick/_core.so": "x" }, /native code \(quick\/_core.so\)/],
    [{ "out.zip": zip({ "../out.py": "" }) }, /outside the archive/],
    [{ "full.zip": zip({ "a.txt": " ".repeat(21_000_000) }) }, /more than 20 MB/],
    [{ "huge.csv": Buffer.alloc(22_000_000) }, /huge.csv is too large/],
    [{ "many.zip": zip(many) }, /more than 4,000 files/],
    [{ "a<b>.csv": "" }, /"a<b>.csv" cannot be a file's name/],
    [{ "tally-1.0.tar.gz": "x" }, /tar archive/],
  ];
  for (const [files, why] of refusals) {
    await drop(app.result, files);
    await expect(app.notice).toContainText(why);
    await app.button("Dismiss").click();
  }
  expect(await app.shareLink()).toBe(before);
  expect(await page.evaluate(() => window.reports)).toEqual([]);
});

test("a draft keeps its files, and deleting it frees them", async ({ app, page }) => {
  await app.open(DRIVER);
  await drop(app.result, wheel("tally", TALLY));
  await app.report();
  await page.reload();
  expect((await app.report()).verdict).toBe("fails");

  await app.open("print('alone')");
  await expect(app.button("Add files")).toBeVisible();
  expect(await app.shareLink()).toContain("#v1=");
  await app.button("Open").click();
  await page.getByRole("button", { name: /^from tally/ }).click();
  expect((await app.report()).verdict).toBe("fails");
  await app.button("Open").click();
  await app.button(/^Delete the draft/).click();
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);
});

test("files that fit neither storage nor a link say so, and the script is still saved", async ({ app, page }) => {
  await app.open("print('before')");
  await drop(app.result, { "noise.bin": randomBytes(2_500_000) });
  await expect(app.notice).toContainText(/Added noise.bin.*its files and input are not/);
  await expect(app.button("Undo")).toBeVisible();
  await app.report();
  await app.type("print('after')");
  await app.report();
  await app.button("Share").click();
  await expect(page.locator(".menu .warning")).toContainText("more than 2 MB");
  await page.reload();
  await expect(app.editor).toHaveText("print('after')");
  await expect(app.notice).toContainText("did not fit");
});

test("a secret in a file is warned of before it is shared", async ({ app, page }) => {
  await app.openWith("pass", { files: { "config.py": 'api_key = "correct-horse-battery"\n' } });
  await app.button("Share").click();
  await expect(page.getByText("config.py seems to hold a secret")).toBeVisible();
});
