import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  testIgnore: [
    ...(process.env.SOAK ? [] : ["**/soak.spec.ts"]),
    ...(process.env.PACKAGE_ENV ? [] : ["**/packages.spec.ts"]),
  ],
  // A search uses a whole core, and its time limit would suffer from sharing one.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 800 },
    serviceWorkers: "block",
    actionTimeout: 30_000,
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
