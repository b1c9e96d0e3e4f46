import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { type Locator, type Playground, expect } from "./support.js";

export interface Exercise {
  name: string;
  title: string;
  goals: string[];
  script: string;
  harness: string;
  answer: string;
}

export const exercisesIn = (path: string): Exercise[] =>
  parse(readFileSync(path, "utf8")).exercises as unknown as Exercise[];
export const lessons = exercisesIn("web/lessons.toml");
export const lesson = (name: string): Exercise => lessons.find((it) => it.name === name)!;
export const goal = (app: Playground, name: string): Locator => app.page.locator(".goals li", { hasText: name });

export async function start(app: Playground, title: string): Promise<void> {
  await app.button("Lessons").click();
  await app.page.getByRole("button", { name: title }).click();
}

/** Follows the hints to the end of the run. */
export async function followHints(app: Playground, press = (button: Locator) => button.click()): Promise<void> {
  const latest = app.result.locator(".latest");
  for (let step = 0; ; step++) {
    await expect(app.result.locator(".transport")).toContainText(`step ${step} of`);
    await expect(app.result.locator(".play")).toHaveAttribute("aria-busy", "false");
    if ((await latest.textContent())?.includes("The run is over")) return;
    await press(app.button("Hint"));
    await expect(latest).toContainText("Hint: move");
    const name = /move (.*) by/.exec((await latest.textContent()) ?? "")?.[1] ?? "";
    const names = await app.result.locator(".runners strong").allTextContents();
    await app.page.keyboard.press(String(names.indexOf(name)));
  }
}
