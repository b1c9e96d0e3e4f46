import { AxeBuilder } from "@axe-core/playwright";
import { DRIVER, TALLY } from "./carrying.js";
import { codeLink, example, expect, test } from "./support.js";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing on any view, in the ${colorScheme} theme`, async ({ app, page }) => {
    test.setTimeout(300_000);
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const audit = async (view: string) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
      expect.soft(found, view).toEqual([]);
    };

    await app.visit();
    await app.result.locator("[data-step='2']").click();
    await page.getByText("Who uses this name?").click();
    for (const view of ["Columns", "Lines", "Chapters", "Diff", "Schedule"]) {
      await app.button(view).click();
      await audit(view);
    }
    for (const menu of ["Lessons", "Open", "Share", "Settings"]) {
      await app.button(menu).click();
      await audit(menu);
      await page.keyboard.press("Escape");
    }
    await app.button("Step through this run").click();
    await page.getByRole("slider").press("End");
    await expect(app.result).toContainText("The run is over");
    await audit("a run's end");

    for (const source of [example("deadlock"), example("outcomes"), example("locked"), "x = = 1"]) {
      await audit((await app.open(source)).verdict);
    }
    await app.openWith(DRIVER, { files: TALLY });
    await app.result.locator(".step.marked").first().click();
    await app.button("Files (2)").click();
    await app.button("New file").click();
    await page.getByText("Input and output").click();
    await audit("files and input");
    await app.button("Lessons").click();
    await page.getByRole("button", { name: "The lost update" }).click();
    await expect(app.button("Hint")).toBeVisible();
    await app.button("Show a hint").click();
    await app.button("Hand in").click();
    await audit("a lesson");
    await app.button("Lessons").click();
    await app.button("Edit a copy of these lessons").click();
    await app.button("Give it out").click();
    await audit("writing a course");
    await app.button("Close").click();
    await app.type("print(1)");
    await app.button("Open").click();
    await page.getByRole("button", { name: "Delete the draft" }).click();
    await audit("a deleted draft");
    await page.goto(`${app.url}?embed${codeLink(example("bank"))}`);
    await expect(app.button("Show how it happens")).toBeVisible();
    await audit("an embed");
  });
}
