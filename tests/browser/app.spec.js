// The main job in the built app: paste, read, mend, add up.

import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { dist, expect, fixtureText, openApp, test } from "./support.js";

const SSE = "captures/pinot-plans/sse";
const STOPPED_SERVER = ["ideal", "external"].map((name) => `captures/pinot-routing/server-stopped/${name}.json`);
const FULL_MODULE = "**/segscope-full.wasm";
const rowsOf = (name) => JSON.parse(fixtureText(name)).resultTable.rows;
const operatorNames = (name) =>
  rowsOf(name)
    .map(([text]) => text.split("(")[0])
    .filter((name) => name !== "PLAN_START");
const file = (name, contents) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });
const drawnNames = (app) => app.element.locator(".outline-row:not(.is-marker) .outline-name");
const selected = (app) => app.element.getByRole("treeitem", { selected: true });

/** A response whose one plan is an AND over `count` scans. */
function widePlan(count) {
  const rows = [
    ["BROKER_REDUCE(limit:10)", 1, 0],
    ["COMBINE_SELECT", 2, 1],
    ["PLAN_START(numSegmentsForThisPlan:1)", -1, -1],
    ["SELECT(selectList:a)", 3, 2],
    ["FILTER_AND", 4, 3],
  ];
  for (let at = 0; at < count; at++)
    rows.push([`FILTER_FULL_SCAN(operator:EQ,predicate:column${at} = '1')`, 5 + at, 4]);
  return JSON.stringify({
    resultTable: { dataSchema: { columnNames: ["Operator", "Operator_Id", "Parent_Id"] }, rows },
  });
}

test("a pasted response is drawn, operator by operator, with the small module alone", async ({ page, site }) => {
  await page.route(FULL_MODULE, (route) => route.abort());
  const app = await openApp(page, site);
  await app.paste(fixtureText(`${SSE}/scan-under-or.json`));
  await expect(drawnNames(app)).toHaveText(operatorNames(`${SSE}/scan-under-or.json`));
  await expect(app.element.locator(".diagram .node-part")).toHaveCount(
    operatorNames(`${SSE}/scan-under-or.json`).length,
  );
  await expect(app.verdict).not.toBeEmpty();
  await expect(app.box).toHaveValue("");
  await expect(app.element.getByRole("alert")).toHaveCount(0);
});

test("the full module is compiled after the first screen, so a hand-over needs no network", async ({ page, site }) => {
  await page.addInitScript(() => {
    const { fetch } = window;
    const { compileStreaming } = WebAssembly;
    window.events = [];
    document.addEventListener("DOMContentLoaded", () => {
      const scope = document.querySelector("seg-scope");
      window.fetch = (url) => {
        const isDrawn = scope.getAttribute("state") === "empty" && scope.shadowRoot.querySelector(".sample");
        if (`${url}`.includes("full")) window.events.push(isDrawn ? "fetched after the screen" : "fetched too early");
        return fetch(url);
      };
    });
    WebAssembly.compileStreaming = async (response) => {
      const module = await compileStreaming(response);
      if (response.url.includes("full")) window.events.push("compiled");
      return module;
    };
  });
  const app = await openApp(page, site);
  const events = () => page.evaluate(() => window.events);
  await expect.poll(events).toEqual(["fetched after the screen", "compiled"]);
  await page.route(FULL_MODULE, (route) => route.abort());
  await app.pick(...STOPPED_SERVER);
  await expect(app.verdict).toContainText("4 of 12");
  expect(await events()).toEqual(["fetched after the screen", "compiled"]);
});

test("if the early fetch of the full module fails, a hand-over fetches it again", async ({ page, site }) => {
  await page.route(FULL_MODULE, (route) => route.abort(), { times: 1 });
  const [app] = await Promise.all([openApp(page, site), page.waitForEvent("requestfailed")]);
  await expect(app.element.getByRole("alert")).toHaveCount(0);
  await app.pick(...STOPPED_SERVER);
  await expect(app.verdict).toContainText("4 of 12");
});

test("what shows a plan weighs at most 400 KB gzipped", () => {
  const weight = (name) => gzipSync(readFileSync(path.join(dist, name)), { level: 9 }).length;
  test.skip(weight("segscope-core.wasm") > 1e6, "an unoptimised build");
  expect(weight("index.html") + weight("segscope.js") + weight("segscope-core.wasm")).toBeLessThanOrEqual(400_000);
});

test("a paste lands from anywhere on the page, and text put in the box is read at once", async ({ app, page }) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), fixtureText("pastes/sse-ascii-table.txt"));
  await page.mouse.click(5, 300);
  await page.keyboard.press("ControlOrMeta+v");
  await app.settled();
  await expect(app.element.getByText("SELECT isbn, title, shelf FROM libraryStock").first()).toBeVisible();
  await app.box.fill(fixtureText(`${SSE}/no-scan.json`));
  await expect(app.element.locator(".chip")).toHaveCount(2);
});

test("garbage gives line, column and a hint, and stays in the box to be mended", async ({ app, page }) => {
  await app.paste("hello there\nthis is not a plan", "error");
  const alert = app.element.getByRole("alert");
  await expect(alert).toContainText(/line \d+, column \d+/);
  await expect(alert).toContainText("EXPLAIN PLAN FOR");
  await expect(app.box).toHaveValue("hello there\nthis is not a plan");

  await app.box.selectText();
  await page.keyboard.type("AGGREGATE_NO_SCAN,3,2");
  await page.keyboard.press("ControlOrMeta+Enter");
  await app.settled();
  await expect(alert).toHaveCount(0);
  await expect(drawnNames(app)).toHaveText(["AGGREGATE_NO_SCAN"]);
});

test("a bad paste leaves the case as it was", async ({ app }) => {
  await app.pick(`${SSE}/no-scan.json`);
  await app.paste("%%% nonsense %%%", "error");
  await expect(drawnNames(app)).toHaveText(operatorNames(`${SSE}/no-scan.json`));
  await app.click("Dismiss");
  await expect(app.element.locator(".chip")).toHaveCount(1);
});

test("files add up whatever their encoding, and each can be removed", async ({ app }) => {
  const utf16 = Buffer.from(`\ufeff${fixtureText(`${SSE}/no-scan.json`)}`, "utf16le");
  await app.pick(file("a.json.gz", gzipSync(fixtureText(`${SSE}/limit-zero.json`))), file("b.txt", utf16));
  await expect(app.element.locator(".chip-name")).toHaveText(["a.json.gz", "b.txt"]);
  await app.click("Remove a.json.gz");
  await expect(drawnNames(app)).toHaveText(operatorNames(`${SSE}/no-scan.json`));
  await app.element.getByRole("button", { name: "Remove b.txt" }).click();
  await app.settled("empty");
});

test("a file can be dropped anywhere", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.json"));
      return transfer;
    },
    fixtureText(`${SSE}/no-scan.json`),
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await app.settled();
  await expect(app.element.locator(".chip-name")).toHaveText("dropped.json");
});

test("a large paste never reaches the textarea", async ({ app }) => {
  await app.box.evaluate((box) => box.addEventListener("input", () => box.setAttribute("data-typed", "")));
  await app.paste(fixtureText(`${SSE}/no-scan.json`) + " ".repeat(5_000_000));
  await expect(app.box).not.toHaveAttribute("data-typed");
  await expect(drawnNames(app)).toHaveText(operatorNames(`${SSE}/no-scan.json`));
});

test("every sample opens", async ({ app }) => {
  const samples = app.element.locator(".sample");
  const count = await samples.count();
  expect(count).toBeGreaterThanOrEqual(8);
  for (let index = 0; index < count; index++) {
    await samples.nth(index).click();
    await app.settled();
    await expect(app.element.getByRole("alert")).toHaveCount(0);
    await expect(app.element.locator(".section").first()).toBeVisible();
    await app.element.getByRole("button", { name: "start a new case" }).click();
    await app.settled("empty");
  }
});

test("outline and diagram share a selection, by keyboard, pointer and search", async ({ app, page }) => {
  await app.pick(`${SSE}/scan-under-or.json`);
  const names = operatorNames(`${SSE}/scan-under-or.json`);
  const detail = app.element.getByRole("group", { name: "Selected operator" });
  await app.element.getByRole("tree").focus();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowDown");
  await expect(selected(app)).toContainText(names[1]);
  await expect(detail).toContainText(names[1]);

  await page.keyboard.press("ArrowLeft");
  await expect(selected(app)).toHaveAttribute("aria-expanded", "false");
  await expect(app.operators).toHaveCount(2);
  await expect(app.element.locator(".node-fold")).toHaveCount(1);

  await app.element.getByRole("searchbox", { name: "Search operators" }).fill("doc_id");
  await expect(selected(app)).toContainText("DOC_ID_SET");
  await expect(drawnNames(app)).toHaveCount(names.length);

  await app.element.locator(".diagram .node-thin", { hasText: "PROJECT" }).click({ force: true });
  await expect(selected(app)).toContainText("PROJECT");
});

test("the diagram pans, zooms and fits", async ({ app, page }) => {
  await app.pick(`${SSE}/no-scan.json`);
  const card = app.element.locator(".diagram .node-card").first();
  await card.scrollIntoViewIfNeeded();
  const start = await card.boundingBox();
  await page.mouse.move(start.x - 20, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 40, start.y + 40, { steps: 4 });
  await page.mouse.up();
  expect((await card.boundingBox()).x).toBeCloseTo(start.x + 60, -1);
  await app.click("Zoom in");
  expect((await card.boundingBox()).width).toBeCloseTo(start.width * 1.25, -1);
  await app.click("Fit");
  expect((await card.boundingBox()).x).toBeCloseTo(start.x, 0);
});

test("a 10,000-operator plan draws only what is in view, and its last operator can be reached", async ({
  app,
  page,
}) => {
  await app.pick(file("wide.json", widePlan(10_000)));
  await app.click("Unfold all");
  expect(await app.operators.count()).toBeLessThan(100);
  await app.element.getByRole("tree").focus();
  await page.keyboard.press("End");
  await expect(selected(app)).toContainText("column9999");
  await expect(app.element.locator(".diagram .node-subject", { hasText: "column9999" })).toBeVisible();
  await app.click("Fit");
  expect(await app.element.locator(".diagram svg g > *").count()).toBeLessThan(3000);
});

test("markup in a paste stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=document.title='owned'><b>bold</b>";
  await app.pick(
    file(`${markup}.json`, fixtureText(`${SSE}/scan-under-or.json`).replace(/predicate:\w+/g, `predicate:${markup}`)),
  );
  await expect(app.operators.filter({ hasText: markup }).first()).toBeVisible();
  await expect(app.element.locator("img, b")).toHaveCount(0);
  await expect(page).toHaveTitle("segscope");
});

test("nothing overflows the page at 400 pixels or at 4K", async ({ app, page }) => {
  await app.pick(`${SSE}/filtered-aggregates.verbose.json`);
  for (const width of [400, 3840]) {
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});

test.describe("when the worker", () => {
  /** Lets a test hold back or break the next paste that is sent to a worker. */
  test.beforeEach(({ page }) =>
    page.addInitScript(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message, transfer) {
        const fault = message.method === "add" && window.fault;
        if (!fault) return post.call(this, message, transfer);
        window.fault = undefined;
        if (fault === "dies") this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
      };
    }),
  );

  test("is cancelled, the case is kept and the paste can be tried again", async ({ app, page }) => {
    await app.pick(`${SSE}/no-scan.json`);
    await page.evaluate(() => Object.assign(window, { fault: "stalls" }) && undefined);
    await app.paste(fixtureText(`${SSE}/limit-zero.json`), "working");
    await expect(app.element.getByText("Analysing Paste")).toBeVisible();
    await app.click("Cancel");
    await expect(app.element.locator(".chip")).toHaveCount(1);
    await app.click("Try again");
    await expect(app.element.locator(".chip")).toHaveCount(2);
  });

  test("dies, the page says so and recovers with the input intact", async ({ app, page }) => {
    await page.evaluate(() => Object.assign(window, { fault: "dies" }) && undefined);
    await app.paste(fixtureText(`${SSE}/no-scan.json`), "error");
    await expect(app.element.getByRole("alert")).toContainText("worker stopped: out of memory");
    await app.click("Try again");
    await expect(drawnNames(app)).toHaveText(operatorNames(`${SSE}/no-scan.json`));
  });
});

test("an open finding stays open, and a dragged slider stays under the pointer, while the screen changes", async ({
  app,
  page,
}) => {
  await app.pick(`${SSE}/most-rows-wins.verbose.json`);
  await app.findings.nth(1).locator("summary").click();
  await app.findings.nth(1).getByRole("button", { name: "Show the evidence" }).click();
  await expect(app.element.locator(".outline-row.is-evidence").first()).toBeVisible();
  await expect(app.findings.nth(1)).toHaveAttribute("open");

  await app.click("Ingestion");
  await app.click("Explain");
  const slider = app.element.getByRole("slider").first();
  await slider.hover({ position: { x: 10, y: 15 } });
  const { x, y, width } = await slider.boundingBox();
  await page.mouse.down();
  for (const share of [0.3, 0.6, 1]) {
    await page.mouse.move(x + share * width, y + 15);
    await app.settled();
  }
  await page.mouse.up();
  await expect(slider).toHaveValue(await slider.getAttribute("max"));
});
