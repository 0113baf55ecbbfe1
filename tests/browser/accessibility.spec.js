// axe-core over every kind of screen, light and dark.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support.js";

const VIEWS = ["Plan", "Routing", "Balance", "Ingestion"];
const RUNS = "captures/pinot-plans/runs";

const clickRow = (name) => (app) => app.element.getByRole("table", { name, exact: true }).locator("td").first().click();

/** What no sample shows: the files, and the clicks that lead there. */
const OTHER_SCREENS = {
  "an overlay": [["captures/pinot-plans/sse/most-rows-wins.verbose.json"], (app) => app.click("Overlay", "switch")],
  "a multi-stage plan": [["captures/pinot-plans/mse/explain-servers-alternatives.json"]],
  "a Druid plan": [["pastes/druid-explain-fragment-eternity.txt"]],
  "a trace with errors": [["captures/pinot-plans/release-0.11/run-trace-two-servers-failed.json"]],
  "a logged query": [["pastes/broker-log-slow-reduce.txt"]],
  "a comparison": [
    ["before.explain", "before.run", "after.explain", "after.run"].map((part) => `${RUNS}/lookup-${part}.json`),
    (app) => app.click("Compare"),
  ],
  "a server taken down": [
    ["ideal", "external", "table-config"].map((part) => `captures/pinot-routing/strict-one-bad-replica/${part}.json`),
    clickRow("Servers"),
  ],
  "a heatmap's cell": [
    ["captures/druid/far-apart.json"],
    async (app) => {
      await app.element.locator(".picture").first().press("ArrowRight");
      await app.page.keyboard.press("Enter");
    },
  ],
  "disks without placement": [["pastes/druid-coordinator-log-doubled.txt"]],
  "logged retries": [["captures/ingestion/init-failed/server.log"]],
  "the scheduling model": [
    ["pastes/kafka-two-snapshots.txt"],
    async (app) => {
      await app.click("Explain");
      await app.click("Fair consumption");
    },
  ],
};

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

/** Opens whatever starts closed, and the table behind every picture. */
async function unfold(app) {
  await app.element.evaluate(({ shadowRoot }) => {
    for (const details of shadowRoot.querySelectorAll("details")) details.open = true;
    for (const title of shadowRoot.querySelectorAll(".disclosure[aria-pressed=false]")) title.click();
  });
  for (const figure of await app.element.locator(".figure:has(> .picture)").all()) {
    const toggle = figure.getByRole("button", { name: /^Table behind/ });
    if ((await toggle.getAttribute("aria-pressed")) === "false") await toggle.dispatchEvent("click");
    await expect(figure.locator("td").first()).toBeVisible();
  }
}

async function startAfresh(app) {
  await app.element.getByRole("button", { name: "start a new case" }).click();
  await app.settled("empty");
}

test("the start screen, an error, the dialogs and the empty views", async ({ app, page }) => {
  await expectNoViolations(page, "start");
  await app.paste("nonsense ".repeat(40), "error");
  await expectNoViolations(page, "error");
  await app.pick("captures/pinot-plans/sse/no-scan.json");
  for (const name of ["Share", "History"]) {
    await app.click(name);
    await app.element.locator("dialog[open] :is(.preview, .saved)").waitFor();
    await expectNoViolations(page, name);
    await page.keyboard.press("Escape");
  }
  for (const view of VIEWS.slice(1)) {
    await app.click(view);
    await expect(app.section("What to paste")).toBeVisible();
    await expectNoViolations(page, `empty ${view}`);
  }
});

for (const view of VIEWS) {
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
        // Tables' names aside, the same titles are the same screen.
        const titles = await app.element.locator(".section-title").allTextContents();
        const kind = `${tab} ${titles}`.replace(/(: )?\w+_(OFFLINE|REALTIME)/g, "");
        if (seen.size === seen.add(kind).size) continue;
        await unfold(app);
        await expectNoViolations(page, `${title}: ${tab}`);
      }
      await startAfresh(app);
    }
    expect(seen.size).toBeGreaterThan(1);
  });
}

test("the screens that no sample shows, at 400 pixels, where more has to scroll", async ({ app, page }) => {
  test.slow();
  await page.setViewportSize({ width: 400, height: 900 });
  for (const [name, [files, reach]] of Object.entries(OTHER_SCREENS)) {
    await app.pick(...files);
    await reach?.(app);
    await app.settled();
    await unfold(app);
    await expectNoViolations(page, name);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(400);
    await startAfresh(app);
  }
});
