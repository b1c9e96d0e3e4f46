// Playwright drives only its own patched Firefox, so the system's is sent to a page that reports back.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { DIST, serve } from "../../web/tools/serve.js";
import { codeLink, example, expect, test } from "./support.js";

const EXPECTED = { bank: "fails", deadlock: "deadlock", outcomes: "varies", locked: "safe" };

const PREFERENCES = {
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "app.normandy.enabled": false,
};

const harness = (links: string[]): string => `<!doctype html>
<iframe width="1200" height="700"></iframe>
<script type="module">
  const frame = document.querySelector("iframe");
  for (const [index, link] of ${JSON.stringify(links)}.entries()) {
    frame.src = "index.html?" + index + link;
    const text = () => frame.contentDocument.querySelector(".bar:not(.busy) .verdict")?.textContent;
    await new Promise((loaded) => (frame.onload = loaded));
    while (!text()) await new Promise((later) => setTimeout(later, 50));
    await fetch("verdict/" + text());
  }
</script>`;

test("Firefox gives each example its verdict", async () => {
  const [folder, profile] = [test.info().outputPath("site"), test.info().outputPath("profile")];
  cpSync(DIST, folder, { recursive: true });
  writeFileSync(`${folder}/smoke.html`, harness(Object.keys(EXPECTED).map((name) => codeLink(example(name)))));
  mkdirSync(profile);
  const preferences = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(`${profile}/user.js`, preferences.join(""));

  const site = await serve({ folder });
  const options = ["--headless", "--no-remote", "--profile", profile, `${site.url}smoke.html`];
  const firefox = spawn(process.env.FIREFOX ?? "firefox", options, { stdio: "ignore" });
  const ended = once(firefox, "exit");
  try {
    const verdicts = () => site.requests.filter((path) => path.startsWith("/verdict/")).map((path) => path.slice(9));
    await expect.poll(verdicts, { timeout: 110_000 }).toEqual(Object.values(EXPECTED));
  } finally {
    firefox.kill();
    site.close();
    await ended;
  }
});
