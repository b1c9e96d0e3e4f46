// Retakes docs/screenshot.png from dist/. CHROMIUM is the browser's path.

import { chromium } from "@playwright/test";
import { serve } from "./serve.js";

const site = await serve();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1280, height: 1080 }, deviceScaleFactor: 1.5 });
await page.goto(site.url);
await page.locator(".bar:not(.busy) .verdict.fails").waitFor();
await page.getByRole("button", { name: "Apply" }).waitFor();
await page.screenshot({ path: "docs/screenshot.png" });
await browser.close();
site.close();
