import { Playground, example, expect, test } from "./support.js";

test("a draft survives a reload, and a link does not overwrite it", async ({ app, page }) => {
  await app.visit();
  await app.type("print('mine')");
  await app.report();
  await page.reload();
  await expect(app.editor).toHaveText("print('mine')");

  await app.report();
  await app.open("print('theirs')");
  await app.type("print('theirs, edited')");
  await app.report();
  await page.reload();
  await expect(app.editor).toHaveText("print('theirs, edited')");
  await app.button("Open").click();
  await page.getByRole("button", { name: /^print\('mine'\)/ }).click();
  await expect(app.editor).toHaveText("print('mine')");
});

test("two tabs keep their own drafts", async ({ app, page, context }) => {
  await app.visit();
  await app.type("first = 1");
  await app.report();
  const other = await Playground.on(await context.newPage(), app.url);
  await other.visit();
  await expect(other.editor).toHaveText("first = 1");
  await other.type("second = 2");
  await other.report();
  await Promise.all([page.reload(), other.page.reload()]);
  await expect(app.editor).toHaveText("first = 1");
  await expect(other.editor).toHaveText("second = 2");
});

test("damaged storage is reported, and left as it is", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    localStorage.setItem("photofinish.draft.v1.1", '{"source": "print(');
    localStorage.setItem("photofinish.settings.v1", "[7");
  });
  await page.reload();
  expect((await app.report()).verdict).toBe("fails");
  await expect(app.notice).toContainText("damaged");
  expect(await page.evaluate(() => localStorage.getItem("photofinish.draft.v1.1"))).toContain("print(");
});

test("full storage is reported, and checking goes on", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(`filler${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await app.type(example("locked"));
  expect((await app.report()).verdict).toBe("safe");
  await expect(app.notice).toContainText("not being saved");
});

test("forbidden storage is reported, and checking goes on", async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "caches"]) Object.defineProperty(window, name, { get });
  });
  await app.visit();
  await app.type(example("locked"));
  expect((await app.report()).verdict).toBe("safe");
  await expect(app.notice).toContainText("not being saved");
});

test("a file is opened in its own encoding, or dropped on the page", async ({ app, page }) => {
  await app.visit();
  await app.button("Open").click();
  const buffer = Buffer.from("\ufeffprint('née')\r\n", "utf16le");
  await page.getByLabel("A .py file").setInputFiles({ name: "a.py", mimeType: "text/x-python", buffer });
  expect((await app.report()).outcomes[0]?.output).toBe("née");

  const dataTransfer = await page.evaluateHandle(() => {
    const carried = new DataTransfer();
    carried.items.add(new File(["print('dropped')"], "b.py"));
    return carried;
  });
  await app.result.dispatchEvent("drop", { dataTransfer });
  await expect(app.editor).toHaveText("print('dropped')");
});

test("the theme and the text size are remembered", async ({ app, page }) => {
  await app.visit();
  await app.button("Settings").click();
  await page.getByLabel("Dark").check();
  await page.getByLabel("Projector").check();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(18, 22, 28)");
  await expect(page.locator("html")).toHaveCSS("font-size", "24px");
});
