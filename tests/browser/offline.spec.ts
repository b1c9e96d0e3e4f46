import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { DIST, serve } from "../../web/tools/serve.js";
import { Playground, expect, test } from "./support.js";

test.use({ serviceWorkers: "allow" });

test("the page picks up a new version, and then works offline", async ({ page }, info) => {
  const folder = info.outputPath("site");
  cpSync(DIST, folder, { recursive: true });
  const site = await serve({ folder });
  const app = await Playground.on(page, site.url);
  const cached = () => page.evaluate(async () => (await caches.keys()).map((name) => name.split("assets/")[1]).sort());
  await app.visit();
  const [old] = readdirSync(`${folder}/assets`) as [string];
  await expect.poll(cached).toEqual([`${old} engine`, `${old} shell`]);

  renameSync(`${folder}/assets/${old}`, `${folder}/assets/next`);
  for (const file of ["index.html", "offline.js", "assets/next/page.js"].map((name) => `${folder}/${name}`)) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(old, "next"));
  }
  await page.reload();
  expect((await app.report()).verdict).toBe("fails");
  await expect.poll(cached).toEqual(["next engine", "next shell"]);
  const hasShelf = () => page.evaluate(async () => Boolean(await caches.match("assets/next/shelf.bin")));
  await expect.poll(hasShelf).toBe(true);

  site.close();
  await page.reload();
  expect((await app.report()).verdict).toBe("fails");
  expect((await app.open("import asyncio, decimal\n")).verdict).toBe("safe");
});
