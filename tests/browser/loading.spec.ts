import { example, expect, replaceText, test } from "./support.js";

const RACE = example("bank").replace("100", "200");
const SHELVED = /shelf\/\d+\.bin$/;

test("the opening example and a lesson show with no engine, and an edit needs one", async ({ app, page }) => {
  await page.route("**/engine.wasm", (route) => route.abort());
  expect((await app.visit()).verdict).toBe("fails");
  await expect(app.result).toContainText("alice.balance");

  await app.button("Lessons").click();
  await page.getByRole("button", { name: /^1 / }).click();
  expect((await app.report()).verdict).toBe("fails");
  await expect(app.result.getByRole("button", { name: /Thread-1/ }).first()).toBeVisible();

  await replaceText(app.editor, RACE);
  expect((await app.report()).error?.message).toContain("could not be loaded");
});

test("a module of the library is fetched when it is first imported", async ({ app, site }) => {
  const fetched = () => site.requests.filter((path) => SHELVED.test(path)).length;
  await app.page.route("**/shelf.bin", (route) => route.abort());
  const before = fetched();
  expect((await app.open(`import queue, time\n${RACE}`)).verdict).toBe("fails");
  expect(fetched()).toBe(before);
  expect((await app.open("def late():\n    import fractions\nlate()\n")).verdict).toBe("safe");
  expect(fetched()).toBeGreaterThan(before);
});

test("a module that did not download is an error, and is tried again", async ({ app, page }) => {
  await page.route(/shelf/, (route) => route.fulfill({ status: 503 }));
  expect((await app.open("import json\n")).error?.message).toContain("could not be loaded");
  await page.unroute(/shelf/);
  await app.button("Check").click();
  expect((await app.report()).verdict).toBe("safe");
});
