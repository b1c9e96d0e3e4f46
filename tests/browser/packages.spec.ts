// The example docs sites and the installed wheel's server. `./do test packages` makes both first.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { serve } from "../../web/tools/serve.js";
import { Playground, example, expect, replaceText, test } from "./support.js";

const race = (page: Page, index = 0) => page.locator("photofinish-race").nth(index);
const frame = (page: Page, index = 0) => race(page, index).locator("iframe").contentFrame();

async function expectPlainStory(page: Page): Promise<void> {
  await expect(race(page).locator("pre").first()).toBeVisible();
  await expect(race(page).locator("pre").first()).toContainText("import threading");
  await expect(race(page).getByText("Lost update:")).toBeVisible();
  await expect(race(page).locator("pre").nth(1)).toContainText("Thread-2");
  await expect(race(page, 1).getByText("Safe:")).toBeVisible();
}

const NESTED_PAGES = { sphinx: "locks/order.html", mkdocs: "locks/order/", mdbook: "locks/order.html" };

for (const [tool, nested] of Object.entries(NESTED_PAGES)) {
  test.describe(tool, () => {
    const folder = resolve(`packages/built/${tool}/html`);
    let docs: Awaited<ReturnType<typeof serve>>;
    test.beforeEach(async () => void (docs = await serve({ folder, under: "/project/docs/" })));
    test.afterEach(() => docs.close());

    test("shows each stored report, and fetches the engine only for an edit", async ({ app: { page } }) => {
      const engines = () => docs.requests.filter((path) => path.endsWith("engine.wasm"));
      await page.goto(docs.url + nested);
      await expect(frame(page).locator(".verdict")).toHaveText("deadlock");

      await page.goto(docs.url);
      await expect(frame(page).getByRole("heading", { name: "Lost update" })).toBeVisible();
      await expect(race(page).getByText("Lost update:")).toBeHidden();
      await race(page, 1).scrollIntoViewIfNeeded();
      await expect(frame(page, 1).locator(".verdict")).toHaveText("safe");
      await expect(frame(page, 1).getByRole("textbox")).toHaveAttribute("aria-readonly", "true");
      expect(engines()).toEqual([]);

      await replaceText(frame(page).getByRole("textbox"), "print(1)");
      await expect(frame(page).locator(".verdict")).toHaveText("safe");
      expect(engines()).toHaveLength(1);
    });

    test("reads as text when opened from the disk", async ({ page }) => {
      await page.goto(pathToFileURL(`${folder}/index.html`).href);
      await expectPlainStory(page);
    });

    test.describe("without JavaScript", () => {
      test.use({ javaScriptEnabled: false, viewport: { width: 400, height: 800 } });

      test("reads as text, and fits a phone", async ({ page }) => {
        await page.goto(docs.url);
        await expectPlainStory(page);
        const box = await race(page).locator("pre").nth(1).boundingBox();
        expect(box?.width).toBeLessThanOrEqual(400);
      });
    });
  });
}

test("the wheel's playground checks a script", async ({ app: { page } }) => {
  const server = spawn(`${process.env.PACKAGE_ENV}/bin/photofinish`, ["serve", "--port", "0"]);
  try {
    const [url] = /http:\S+/.exec(String(await once(server.stdout, "data"))) ?? [""];
    const report = await new Playground(page, url).open(example("bank"));
    expect(report.verdict).toBe("fails");
  } finally {
    server.kill();
  }
});
