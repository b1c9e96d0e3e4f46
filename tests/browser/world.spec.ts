import { Playground, example, expect, test } from "./support.js";

const two = (work: string, before = "", after = ""): string => `import threading
${before}
def work(name):
${work.replace(/^/gm, "    ")}
threads = [threading.Thread(target=work, args=(name,)) for name in "ab"]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
${after}
`;

test("input, arguments and replies reach the script, a draft and a link", async ({ app, page, browser }) => {
  await app.open(`import sys, requests
print(input(), sys.argv[1:], requests.get("https://example.org/users/1").json()["name"])
`);
  await page.getByText("Input and output").click();
  await page.getByLabel(/^Input/).fill("hello\n");
  await page.getByLabel(/^Arguments/).pressSequentially("-n 'two words");
  await expect(page.locator(".inputs .fault")).toContainText("unfinished");
  await page.keyboard.type("'");
  await page.getByLabel(/^Replies/).fill('[{"url": ');
  await expect(page.locator(".inputs .fault")).toContainText("The replies cannot be read");
  await page.getByLabel(/^Replies/).fill('[{"url": "*/users/*", "json": {"name": "Ada"}}]');
  const output = "hello ['-n', 'two words'] Ada";
  await expect(app.result.locator(".outcomes")).toContainText(output);

  await page.reload();
  expect((await app.report()).outcomes[0]?.output).toBe(output);
  await expect(page.locator(".inputs summary")).toContainText("1 line of input, 2 arguments, replies");
  const visitor = await Playground.on(await browser.newPage(), await app.shareLink());
  expect((await visitor.visit()).outcomes[0]?.output).toBe(output);
  await expect(visitor.page.getByLabel(/^Arguments/)).toHaveValue("-n 'two words'");
  await visitor.page.close();
});

test("the order of lines counts only when it is asked to", async ({ app, page }) => {
  expect((await app.open(two("print(name)"))).verdict).toBe("safe");
  await page.getByText("Input and output").click();
  await page.getByLabel(/^Ordered/).check();
  expect((await app.report()).verdict).toBe("varies");
  await expect(app.result.locator(".outcomes")).toContainText("Output, in order");
});

test("output that only depends on a synchronised order does not look like a bug", async ({ app, page }) => {
  await app.open(two("print(name, jobs.get())", "import queue\njobs = queue.Queue()\njobs.put(1)\njobs.put(2)"));
  await expect(app.result.getByRole("heading", { name: "No race found" })).toBeVisible();
  await expect(app.verdict).toHaveClass(/orderly/);
  await expect(app.result.locator(".outcomes")).toBeInViewport();
  await expect(page.locator(".flag")).toHaveCount(0);
  await app.button("Any order will do").click();
  expect((await app.report()).verdict).toBe("safe");
  await expect(page.locator(".inputs summary")).toContainText("output ignored");
});

test("a harmless difference is a note on the first screen", async ({ warm: app }) => {
  const source = `import threading
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(2) as pool:
    for job in range(2):
        pool.submit(lambda job: print(threading.current_thread().name, job), job)
`;
  expect((await app.open(source)).verdict).toBe("safe");
  await expect(app.result.getByText(/names differ/)).toBeInViewport();
  await expect(app.result.locator(".outcomes")).toContainText("One run printed");
});

test("an unguarded read and write is on the first screen, with or without a finding", async ({ warm: app }) => {
  const unseen = two("global hits\nhits += 1", "hits = 0");
  expect((await app.open(unseen)).verdict).toBe("safe");
  await expect(app.result.locator(".unguarded", { hasText: "hits" })).toBeInViewport();
  expect((await app.open(`${unseen}\n${example("deadlock")}`)).verdict).toBe("deadlock");
  await expect(app.result.locator(".unguarded", { hasText: "hits" })).toBeInViewport();
});

test("a race on a file names it, and shows what it holds", async ({ warm: app }) => {
  const work = "path.write_text(path.read_text() + name)";
  const source = two(work, "from pathlib import Path\npath = Path('log.txt')", "assert len(path.read_text()) == 3");
  expect((await app.openWith(source, { files: { "log.txt": ">" } })).verdict).toBe("fails");
  await expect(app.result.locator(".how")).toContainText("log.txt");
  await expect(app.result.locator(".left h4")).toContainText("log.txt");
  await expect(app.result.locator(".left pre")).toHaveText(/^>?[ab]{1,2}$/);
  const left = await app.result.locator(".left pre").innerText();
  await app.button("Step through this run").click();
  await expect(app.result.locator(".runners")).toBeVisible();
  await expect(app.result.locator(".left")).toHaveCount(0);
  await app.page.getByRole("slider").press("End");
  await expect(app.result.locator(".left", { hasText: "Now in log.txt" }).locator("pre")).toHaveText(left);

  await app.open("open('out.txt', 'w').close()\nwith open('out.txt', 'a') as out:\n    out.write('kept')\n");
  await expect(app.result.locator(".outcomes")).toContainText(/Files left behind.*out.txt.*kept/s);
});
