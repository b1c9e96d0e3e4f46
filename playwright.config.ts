import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  testIgnore: [
    ...(process.env.SOAK ? [] : ["**/soak.spec.ts"]),
    ...(process.env.PACKAGE_ENV ? [] : ["**/packages.spec.ts"]),
  ],
  // A search uses a whole core, so more than one for each would eat into its time limit.
  workers: Math.min(availableParallelism(), 4),
  fullyParallel: !process.env.SOAK,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 800 },
    serviceWorkers: "block",
    actionTimeout: 30_000,
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: process.env.CHROMIUM } } },
    {
      name: "firefox",
      grep: /@fault/,
      // The system's own, over WebDriver BiDi. From 1.65, Playwright sends a command that Firefox 153 lacks.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX },
      },
    },
  ],
});
