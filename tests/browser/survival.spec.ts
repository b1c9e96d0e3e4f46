import { readdirSync } from "node:fs";
import { codeLink, example, expect, test } from "./support.js";

const ONE_LONG_OPERATION = "print(pow(7, 7**99_999, 11**99_999))\n";

test("Stop ends an operation that never returns, and the next check works", async ({ app, page }) => {
  await page.goto(app.url + codeLink(ONE_LONG_OPERATION));
  await expect(page.locator(".clock")).toContainText("0 runs");
  await app.button("Stop").click();
  expect((await app.report()).verdict).toBe("inconclusive");
  expect((await app.open(example("bank"))).verdict).toBe("fails");
});

test("the time limit ends an operation that never returns", async ({ app }) => {
  const report = await app.open(ONE_LONG_OPERATION);
  expect(report.verdict).toBe("inconclusive");
  expect(report.search.stopped).toContain("time limit");
});

test("running out of memory names the limit, and the next check works", async ({ app }) => {
  const report = await app.open("hoard = []\nwhile True:\n    hoard.append(bytearray(100_000_000))\n");
  expect(report.error).toMatchObject({ message: expect.stringContaining("1 GiB"), internal: false });
  expect((await app.open(example("bank"))).verdict).toBe("fails");
});

test("recursion goes as deep as in CPython, on every run", async ({ app }) => {
  const deep = "def down(n):\n    return n and 1 + down(n - 1)\n";
  expect((await app.open(`${deep}assert down(950) == 950\n`)).verdict).toBe("safe");
  const report = await app.open(`${deep}down(1000)\n`);
  expect(report.findings[0]?.summary).toContain("RecursionError");
});

test("a crash is called Photofinish's fault, and the script is intact", async ({ app, page }) => {
  // A request that the engine cannot read makes it panic for real.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: unknown, ...rest: []) {
      post.call(this, String(message).includes("crash me") ? "not a request" : message, ...rest);
    };
  });
  const report = await app.open("print('crash me')");
  expect(report.error?.internal).toBe(true);
  await expect(app.result).toContainText("Photofinish went wrong");
  await expect(app.editor).toHaveText("print('crash me')");
  expect((await app.open(example("bank"))).verdict).toBe("fails");
});

test("an engine that did not download is tried again", async ({ app, page }) => {
  await page.route("**/engine.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
  expect((await app.open(example("bank"))).error?.message).toContain("could not be loaded");
  await app.button("Check").click();
  expect((await app.report()).verdict).toBe("fails");
});

test("text that looks like markup is inert in every view", async ({ app }) => {
  const markup = "<img class=live src=x onerror=alert(1)></svg><b class=live>";
  await app.open(`import threading
text = "${markup}"
box = {text: ""}
def work():
    box[text] += text  # ${markup}
    print(text)
threads = [threading.Thread(target=work, name=text) for _ in range(2)]
for t in threads: t.start()
for t in threads: t.join()
assert box[text] == text * 2, text
`);
  for (const view of ["Columns", "Lines", "Chapters", "Diff", "Schedule", "Step through this run"]) {
    await app.button(view).click();
    await expect(app.result).toContainText("<img class=live");
    await expect(app.page.locator(".live")).toHaveCount(0);
  }
});

test("the page's policy refuses inline scripts", async ({ page, site }) => {
  await page.goto(site.url);
  const ran = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return "ran" in window;
  });
  expect(ran).toBe(false);
});

test("the site holds one version, and its notices", async ({ request, site }) => {
  expect(readdirSync("dist/assets")).toHaveLength(1);
  const notices = await (await request.get(`${site.url}notices.txt`)).text();
  for (const part of ["PYTHON SOFTWARE FOUNDATION", "GNU LESSER", "malachite-nz", "Open Font License", "@codemirror"]) {
    expect(notices).toContain(part);
  }
});
