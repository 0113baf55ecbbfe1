// Markup and script in every name stay text on every tab of every view.

import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../scripts/shell.mjs";
import { expect, test } from "./support.js";

// Without spaces, quotes, commas or brackets, so that it can stand after a name in any format.
const MARK = "<img/src=x/onerror=document.title=1><x-planted>";
const NAMES =
  /(?<![a-zA-Z])(orders|trips|riders|pings|clicks|payments|trades|traces|vehicle|country|warehouse|amount|pinot-server|block-builder|hist|hot|cold|urls)(?![a-zA-Z])/g;

const CASES = {
  Plan: [
    ["plan/not-reloaded.sql", "plan/not-reloaded.explain.json", "plan/not-reloaded.run.json"],
    ["plan/slow-join.sql", "plan/slow-join.json"],
    ["plan/queries.log"],
  ],
  Routing: [["ideal", "external", "config", "metadata", "dry-run"].map((name) => `routing/rebalance/${name}.json`)],
  Balance: [["balance/nearly-full.csv"]],
  Ingestion: [
    ["consuming", "ideal", "debug"].map((name) => `ingestion/outage-${name}.json`),
    ["ingestion/group-twice.txt"],
  ],
};

function planted(sample) {
  const text = readFileSync(path.join(root, "www/samples", sample), "utf8").replace(NAMES, `$1${MARK}`);
  return { name: `<img src=x><x-planted>${path.basename(sample)}`, mimeType: "text/plain", buffer: Buffer.from(text) };
}

for (const [view, cases] of Object.entries(CASES)) {
  test(`${view}: planted markup stays text on every tab`, async ({ app, page }) => {
    const tabs = app.element.locator(".page-tabs button");
    const expectInert = () => expect(page.locator("img, x-planted, [onerror]")).toHaveCount(0);
    for (const samples of cases) {
      await app.pick(...samples.map(planted));
      await expect(app.element.locator(".section").filter({ hasText: "<img/src=x" }).first()).toBeAttached();
      for (const tab of (await tabs.count()) > 0 ? await tabs.allTextContents() : [""]) {
        if (tab) await tabs.getByText(tab, { exact: true }).click();
        await app.settled();
        await expectInert();
        // Tooltips, the tables behind pictures and details are written only when they are asked for.
        for (const picture of await app.element.locator(".picture:visible").all()) {
          await picture.hover();
          await expectInert();
        }
        for (const toggle of await app.element.getByRole("button", { name: /^Table behind/ }).all())
          await toggle.click();
        if (await app.operators.last().isVisible()) await app.operators.last().click();
        await expectInert();
      }
      for (const dialog of ["Share", "History"]) {
        await app.click(dialog);
        await app.element.locator("dialog[open] :is(.preview, .saved)").first().waitFor();
        await expectInert();
        await page.keyboard.press("Escape");
      }
      await app.element.getByRole("button", { name: "start a new case" }).click();
      await app.settled("empty");
    }
    await expect(page).toHaveTitle("segscope");
  });
}
