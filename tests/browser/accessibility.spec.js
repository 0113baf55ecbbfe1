// axe-core over every tab of every sample, light and dark.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support.js";

async function expectNoViolations(page, where) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator(".scope")).toHaveCSS("color-scheme", colorScheme);
    // Only colours differ in the dark.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const faults = violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
    );
    expect.soft(faults, `${where}, ${colorScheme}`).toEqual([]);
  }
}

test("the start screen, an error and the dialogs", async ({ app, page }) => {
  await expectNoViolations(page, "start");
  await app.paste("nonsense", "error");
  await expectNoViolations(page, "error");
  await app.pick("captures/pinot-plans/sse/no-scan.json");
  for (const name of ["Share", "History"]) {
    await app.click(name);
    await app.element.locator("dialog[open] :is(.preview, .saved)").waitFor();
    await expectNoViolations(page, name);
    await page.keyboard.press("Escape");
  }
});

for (const view of ["Plan", "Routing", "Balance", "Ingestion"]) {
  test(`${view}: no violation, and a table behind every picture`, async ({ app, page }) => {
    test.slow();
    const samples = app.element.locator(".guide", { has: page.getByText(view, { exact: true }) }).locator(".sample");
    const tabs = app.element.locator(".page-tabs button");
    const seen = new Set();
    for (const title of await samples.allTextContents()) {
      await samples.filter({ hasText: title }).click();
      await app.settled();
      for (const tab of (await tabs.count()) > 0 ? await tabs.allTextContents() : [""]) {
        if (tab) await tabs.getByText(tab, { exact: true }).click();
        await app.settled();
        const titles = `${tab} ${await app.element.locator(".section-title").allTextContents()}`;
        if (seen.size === seen.add(titles).size) continue;
        for (const figure of await app.element.locator(".figure:has(> .picture)").all()) {
          const toggle = figure.getByRole("button", { name: /^Table behind/ });
          if ((await toggle.getAttribute("aria-pressed")) === "false") await toggle.click();
          await expect(figure.locator("th").first()).toBeVisible();
        }
        await expectNoViolations(page, `${title}: ${tab}`);
      }
      await app.element.getByRole("button", { name: "start a new case" }).click();
      await app.settled("empty");
    }
    expect(seen.size).toBeGreaterThan(1);
  });
}
