import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { serve } from "../../web/tools/serve.js";
import { DRIVER, TALLY } from "./carrying.js";
import { type Page, codeLink, escaped, example, expect, test, visitHost } from "./support.js";

const race = (name: string, attributes = ""): string =>
  `<photofinish-race ${attributes}><pre>${escaped(example(name)).replace(/^/gm, "    ")}</pre></photofinish-race>`;
const frame = (page: Page, index = 0) => page.locator("iframe").nth(index).contentFrame();

test("ten embeds on another origin share one download of the engine", async ({ page, site }) => {
  site.requests.length = 0;
  await visitHost(page, `<script src="${site.url}embed.js"></script>${race("bank", "readonly").repeat(10)}`);
  for (let index = 0; index < 10; index++) {
    await page.locator("iframe").nth(index).scrollIntoViewIfNeeded();
    await expect(frame(page, index).locator(".verdict")).toHaveText("fails");
  }
  expect(site.requests.filter((path) => path.endsWith("engine.wasm"))).toHaveLength(1);
  await expect(frame(page).getByRole("textbox")).toHaveAttribute("aria-readonly", "true");
});

test("as a module, an embed sizes itself, follows the host's theme and can be edited", async ({ page, site }) => {
  await page.route("**/host.html", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: `<script type="module" src="${site.url}embed.js"></script>${race("bank", "view=diff")}`,
    }),
  );
  await page.goto(new URL("/docs/host.html", site.url).href);
  await expect(frame(page).locator(".diff")).toBeVisible();
  const overflow = () =>
    frame(page)
      .locator("html")
      .evaluate((root) => Math.abs(root.getBoundingClientRect().height - innerHeight));
  await expect.poll(overflow).toBeLessThanOrEqual(1);

  await expect(frame(page).locator("html")).toHaveAttribute("data-theme", "light");
  await page.evaluate(() => (document.body.style.color = "oklch(0.9 0 0)"));
  await expect(frame(page).locator("html")).toHaveAttribute("data-theme", "dark");

  await frame(page).getByRole("textbox").fill("import random; random.random()");
  await expect(frame(page).locator(".verdict")).toHaveText("safe");
  await expect(frame(page).locator(".assumes")).toContainText("Other random values");
});

test("with a stored report, an embed downloads no engine", async ({ page, site }) => {
  const report = execFileSync("bin/photofinish", ["check", "web/examples/bank.py", "--json", "--expect", "fails"]);
  site.requests.length = 0;
  await visitHost(
    page,
    `<script src="${site.url}embed.js"></script>${race("bank", `report="${escaped(`${report}`)}"`)}`,
  );
  await expect(frame(page).getByRole("heading", { name: "Lost update" })).toBeVisible();
  expect(site.requests.filter((path) => path.endsWith("engine.wasm"))).toEqual([]);
});

test("a plain frame opens as the scheduler", async ({ page, site }) => {
  const address = `${site.url}?embed&view=play${codeLink(example("bank"))}`;
  await visitHost(page, `<iframe width="1000" height="700" src="${escaped(address)}"></iframe>`);
  await frame(page).getByRole("button", { name: "Move MainThread" }).click();
  await expect(frame(page).getByText("step 1 of 1")).toBeVisible();
});

test("an embed carries files in its children, and the rest of its world in an attribute", async ({ page, site }) => {
  const files = Object.entries(TALLY).map(([name, text]) => `<pre data-file="${name}">${escaped(text)}</pre>`);
  const world = { files: { "a.py": "A = 'from a'" }, arguments: ["née"], replies: [{ url: "*" }] };
  await visitHost(
    page,
    `<script src="${site.url}embed.js"></script>
    <photofinish-race world="${escaped(JSON.stringify(world))}">import a, sys; print(a.A, sys.argv[1])</photofinish-race>
    <photofinish-race readonly>${files.join("")}<pre>${escaped(DRIVER)}</pre></photofinish-race>`,
  );
  await frame(page).getByRole("button", { name: "Show more" }).click();
  await expect(frame(page).locator(".outcomes")).toContainText("from a née");
  await page.locator("iframe").nth(1).scrollIntoViewIfNeeded();
  await frame(page, 1).getByRole("button", { name: "Show how it happens" }).click();
  await frame(page, 1).locator(".step.marked").first().click();
  const module = frame(page, 1).getByRole("textbox", { name: "File tally/counting.py" });
  await expect(module).toHaveAttribute("aria-readonly", "true");
  await expect(frame(page, 1).getByRole("link", { name: "Photofinish" })).toHaveAttribute("href", /#v2=/);
});

test("an embed whose world cannot be read says why, and keeps its text", async ({ page, site }) => {
  const worlds = ["{", '{"arguments": "-v"}', '{"inputs": ""}'];
  const races = worlds.map((world) => `<photofinish-race world='${world}'>print(1)</photofinish-race>`);
  await visitHost(page, `<script src="${site.url}embed.js"></script>${races.join("")}`);
  await expect(page.getByText("cannot read this element's world")).toHaveText([
    /JSON/,
    /"arguments" must be a list of strings/,
    /no field "inputs"/,
  ]);
  await expect(page.getByText("print(1)").first()).toBeVisible();
});

test(
  "an embed opens as its script and one sentence, and grows on request",
  { tag: "@fault" },
  async ({ page, site }) => {
    await visitHost(page, `<script src="${site.url}embed.js"></script><div style="width: 700px">${race("bank")}</div>`);
    await expect(frame(page).getByRole("heading", { name: "Lost update" })).toBeVisible();
    const script = (await frame(page).locator(".editor").boundingBox())!.height;
    const extra = async () => (await page.locator("iframe").boundingBox())!.height - script;
    await expect.poll(extra).toBeGreaterThan(0);
    expect(await extra()).toBeLessThan(320);
    await frame(page).getByRole("button", { name: "Show how it happens" }).click();
    await expect(frame(page).locator(".story")).toBeVisible();
    await expect.poll(extra).toBeGreaterThan(600);
  },
);

test("an embed that loads leaves the keyboard with its host", { tag: "@fault" }, async ({ page, site }) => {
  await page.goto(`${site.url}notices.txt`);
  await page.setContent("<input>");
  await page.locator("input").click();
  await page.evaluate(
    (src) => {
      document.body.append(Object.assign(document.createElement("iframe"), { src, width: "1000", height: "700" }));
    },
    `${site.url}?embed&view=play${codeLink(example("bank"))}`,
  );
  await expect(frame(page).getByRole("button", { name: "Move MainThread" })).toBeVisible();
  await page.keyboard.type("1");
  await expect(page.locator("input")).toHaveValue("1");
});

test.describe(() => {
  test.use({ ignoreHTTPSErrors: true });
  test("an embed works on another site, over HTTPS", { tag: "@fault" }, async ({ page }, info) => {
    const [key, cert] = [info.outputPath("key.pem"), info.outputPath("cert.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const tls = { key: readFileSync(key, "utf8"), cert: readFileSync(cert, "utf8") };
    const site = await serve({ tls });
    page.once("close", site.close);
    const script = `<script src="${site.url.replace("127.0.0.1", "localhost")}embed.js"></script>`;
    await visitHost(page, script + race("deadlock"), tls);
    await expect(frame(page).locator(".verdict")).toHaveText("deadlock");
  });
});
