// What outlives the screen: share links, the offline file, exports, history, and back and forward.

import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { stored } from "./stored.js";
import { dist, expect, fixtureText, Scope, test } from "./support.js";

const PLAN = "captures/pinot-plans/sse/tie-scan-inverted-sorted.verbose.json";
const ROUTING = ["ideal", "external"].map((name) => `captures/pinot-routing/server-stopped/${name}.json`);
const SECRET = "a-customers-secret";
const dialog = (app) => app.element.getByRole("dialog");
const button = (app, name) => app.element.getByRole("button", { name, exact: true }).first();
const filters = (app) => app.operators.filter({ hasText: "FILTER_" });

function runWithRows() {
  const response = JSON.parse(fixtureText("captures/pinot-plans/runs/group-limit.json"));
  response.resultTable.rows[0][0] = SECRET;
  return JSON.stringify(response);
}

async function linkOf(app) {
  await app.click("Share");
  return dialog(app).locator(".share-link pre").textContent();
}

/** The text of every paste in the browser's history. */
async function storedTexts(page) {
  return Object.values((await stored(page)).texts);
}

test("a share link opens the same pastes and view", async ({ app, context }) => {
  await app.pick(PLAN);
  await app.element.evaluate((element) => void Object.assign(element, { options: { verbose: true } }));
  await expect(filters(app)).toHaveCount(3);
  const link = await linkOf(app);
  const other = new Scope(await context.newPage());
  await other.page.goto(link);
  await expect(filters(other)).toHaveCount(3);

  await other.page.goto(link.slice(0, -40));
  await expect(other.element.getByRole("alert")).toContainText("link");
});

test("links and history leave out a query's result rows", async ({ app, page }) => {
  await app.paste(runWithRows());
  await expect.poll(() => storedTexts(page)).toEqual([expect.stringContaining("numGroupsLimitReached")]);
  expect((await storedTexts(page))[0]).not.toContain(SECRET);
  await linkOf(app);
  await expect(dialog(app).locator(".preview")).toContainText("numDocsScanned");
  await expect(dialog(app).locator(".preview")).not.toContainText(SECRET);
});

test("an anonymised link has aliases, and the same choice of plan", async ({ app, context }) => {
  await app.pick(PLAN);
  const chosen = (await filters(app).first().textContent()).match(/FILTER_[A-Z_]+(SCAN|INDEX)/)[0];
  await linkOf(app);
  const preview = dialog(app).locator(".preview");
  await expect(preview).toContainText("orders");
  await dialog(app).getByText("Anonymise names and literals").click();
  await expect(preview).toContainText(" = 'v1'");
  await expect(preview).not.toContainText("orders");
  const other = new Scope(await context.newPage());
  await other.page.goto(await dialog(app).locator(".share-link pre").textContent());
  await expect(filters(other)).toHaveCount(1);
  await expect(filters(other)).toContainText(chosen);
  await expect(filters(other)).toContainText("'v1'");
});

test("a case too large for a link becomes a file that opens offline", async ({ app, context }, info) => {
  await app.paste(fixtureText(PLAN).replace(/ = '/, ` = '${randomBytes(120_000).toString("hex")}`));
  await app.click("Share");
  await expect(dialog(app)).toContainText("too large for a link");
  writeFileSync(info.outputPath("case.html"), await app.saved(button(app, "Save as a self-contained HTML file")));
  const opened = new Scope(await context.newPage());
  await opened.page.goto(pathToFileURL(info.outputPath("case.html")).href);
  await expect(opened.operators.first()).toContainText("BROKER_REDUCE");
});

test("a view without a paste can be shared", async ({ app, context }) => {
  await app.click("What to paste for Routing");
  await app.click("Share");
  const link = await dialog(app).locator(".share-link pre").innerText();
  await expect(dialog(app)).not.toContainText("What the recipient gets");
  const opened = new Scope(await context.newPage());
  await opened.page.goto(link);
  await expect(opened.verdict).toHaveText(await app.verdict.innerText());
});

test("segscope.html works from file:// and requests nothing", async ({ page }) => {
  const requested = [];
  page.on("request", (request) => request.url().startsWith("blob:") || requested.push(request.url()));
  const address = pathToFileURL(path.join(dist, "segscope.html")).href;
  await page.goto(address);
  const app = new Scope(page);
  await app.element.locator(".sample").first().click();
  await expect(app.operators.first()).toContainText("BROKER_REDUCE");
  await app.pick(...ROUTING);
  await expect(app.verdict).toContainText("4 of 12");
  expect(requested).toEqual([address]);
});

test("figures save as SVG and PNG, tables as CSV, findings as Markdown", async ({ app, page }) => {
  await app.pick(PLAN);
  const tree = app.element.locator(".figure", { has: page.getByRole("tree") });
  const saved = (format) => app.saved(tree.getByRole("button", { name: `Save as ${format}` }));
  expect(`${await saved("SVG")}`).toMatch(/^<svg.*DOC_ID_SET/s);
  expect((await saved("PNG")).subarray(1, 4).toString()).toBe("PNG");
  expect(`${await saved("CSV")}`).toContain("DOC_ID_SET");
  await app.click("Share");
  await app.click("Copy findings as Markdown");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("segments");
  expect(`${await app.saved(button(app, "Save a static report"))}`).toContain("BROKER_REDUCE");
});

test("back and forward step through pastes and views, and a reload keeps the case", async ({ app, page }) => {
  const chips = app.element.locator(".chip");
  await app.pick(PLAN);
  await app.pick(...ROUTING);
  await app.element.getByRole("group", { name: "Views" }).getByRole("button", { name: "Plan" }).click();
  await expect(app.operators.first()).toBeVisible();
  await page.goBack();
  await expect(app.verdict).toContainText("4 of 12");
  await page.goBack();
  await expect(chips).toHaveCount(1);
  await page.goBack();
  await app.settled("empty");
  await page.goForward();
  await expect(chips).toHaveCount(1);
  await page.goForward();
  await expect(chips).toHaveCount(3);
  await expect.poll(() => storedTexts(page)).toHaveLength(3);
  await page.reload();
  await expect(app.verdict).toContainText("4 of 12");
});

test("history lists, reopens and deletes cases, and can be switched off", async ({ app, page, site }) => {
  await app.pick(PLAN);
  await expect.poll(() => storedTexts(page)).toHaveLength(1);
  await page.goto(`${site}?again`);
  await button(app, "History").click();
  await dialog(app).locator(".saved-case").click();
  await expect(app.operators.first()).toContainText("BROKER_REDUCE");

  await app.click("History");
  await app.click("Keep history", "switch");
  await dialog(app)
    .getByRole("button", { name: /^Delete .*json/ })
    .click();
  await expect(dialog(app)).toContainText("Nothing is saved");
  await app.click("Close");
  await app.pick(...ROUTING);
  await page.waitForTimeout(700);
  expect(await storedTexts(page)).toEqual([]);
});

for (const [fault, name, owner, method] of [
  ["is full", "QuotaExceededError", "IDBObjectStore", "put"],
  ["blocks storage", "SecurityError", "IDBFactory", "open"],
]) {
  test(`when the browser ${fault}, the app works and says why history is empty`, async ({ page, site }) => {
    const sabotage = ([name, owner, method]) => {
      window[owner].prototype[method] = () => {
        throw new DOMException("refused", name);
      };
    };
    await page.addInitScript(sabotage, [name, owner, method]);
    await page.goto(site);
    const app = new Scope(page);
    await app.pick(PLAN);
    await expect(app.notices).toContainText(fault);
    await app.click("History");
    await expect(dialog(app)).toContainText(fault);
  });
}

test("a large file that changes before it is copied gets a warning", async ({ app, page }, info) => {
  const file = info.outputPath("large.json");
  writeFileSync(file, `{"OFFLINE":{"t_0":{"Server_a_8098":"ONLINE"}}${" ".repeat(17 << 20)}}`);
  await page.evaluate(() => {
    document.querySelector("seg-scope").addEventListener("ready", () => {
      Blob.prototype.stream = () => new ReadableStream({ pull: (stream) => stream.error(new TypeError("changed")) });
    });
  });
  await app.element.locator("input[type=file]").setInputFiles(file);
  await app.settled();
  await expect(app.notices).toContainText("No copy of large.json could be kept");
});
