// What the quick ways of drawing must not lose: sections that come in steps, blocks that are kept, joined boxes.

import { expect, test } from "./support.js";

const RUN = "../../www/samples/plan/slow-join.json";

test("when it says ready, every section and picture is drawn", async ({ app }) => {
  const drawnWhenReady = app.element.evaluate(
    (scope) =>
      new Promise((resolve) => {
        const count = (selector) => scope.shadowRoot.querySelectorAll(selector).length;
        const counts = () => [".section", ".node-card", ".picture svg > *", "tbody tr"].map(count);
        scope.addEventListener("ready", async () => {
          const atOnce = counts();
          await new Promise((resolve) => setTimeout(resolve, 500));
          resolve({ atOnce, later: counts() });
        });
      }),
  );
  await app.pick(RUN);
  const { atOnce, later } = await drawnWhenReady;
  expect(Math.min(...atOnce)).toBeGreaterThan(3);
  expect(atOnce).toEqual(later);
});

test("pictures follow their width, also after another screen", async ({ app, page }) => {
  await app.pick(RUN);
  await app.section("Operator times").getByRole("row").nth(2).click();
  await app.settled();
  await page.setViewportSize({ width: 500, height: 900 });
  const overflow = () => app.element.locator(".picture").evaluate((box) => box.scrollWidth - box.clientWidth);
  await expect.poll(overflow).toBe(0);
});

test("an operator's facts reach its panel and the search", async ({ app }) => {
  const rows = ["BROKER_REDUCE(limit:10)", "SELECT(selectList:a)", "FILTER_RANGE_INDEX(indexLookUp:range_index)"];
  const text = rows.map((row, depth) => "  ".repeat(depth) + row).join("\n");
  await app.paste(`${text.slice(0, -1)},operator:RANGE,predicate:é > '1')`);
  await app.element.getByRole("searchbox", { name: "Search operators" }).fill("indexLookUp");
  const panel = app.element.getByRole("group", { name: "Selected operator" });
  await expect(panel).toContainText("Looks up the matching rows in the column's range index");
  await expect(panel).toContainText("é (RANGE)");
});

test("rows far down a table follow a what-if that leaves its first rows as they were", async ({ app }) => {
  const server = (at) => [`Server_s${String(at).padStart(3, "0")}_1`, "ONLINE"];
  const segments = Array.from({ length: 100 }, (_, at) => [`t_${at}`, Object.fromEntries([at, at + 100].map(server))]);
  const buffer = Buffer.from(JSON.stringify({ OFFLINE: Object.fromEntries(segments) }));
  await app.pick({ name: "ideal.json", mimeType: "application/json", buffer });
  const servers = app.section("May I stop this server?");
  await servers.locator(".table-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  const last = servers.getByRole("row").filter({ hasText: "s199" });
  await expect(last).not.toContainText("not safe");
  await app.element.evaluate((scope) => Object.assign(scope, { options: { "routing.down": "Server_s099_1" } }));
  await expect(last).toContainText("not safe: 1 segment lost");
});

test("boxes that are drawn as one path keep their tips", async ({ app, page }) => {
  const options = { view: "ingestion", "ingestion.tab": "explain", "ingestion.model": "schedule" };
  await app.element.evaluate((scope, options) => Object.assign(scope, { options }), { ...options, backlog: "9000:10" });
  const gantt = app.section("Sequential").first();
  const run = gantt.locator("path.fill").first();
  await run.scrollIntoViewIfNeeded();
  const { x, y, height } = await run.boundingBox();
  await page.mouse.move(x + 0.5, y + height / 2);
  await expect(gantt.locator(".tip")).toContainText("300 s of records, from 0 s");
});

test("a click whose answer is a new section brings it into view", async ({ app }) => {
  await app.pick("captures/pinot-plans/runs/queries.log");
  await app.element.getByRole("table", { name: "Queries", exact: true }).getByText("2.41 s").click();
  await expect(app.section("Request 611233697000000064").getByRole("heading").first()).toBeInViewport();
});

test("a long outline has a row for all that is in view, wherever it is scrolled to", async ({ app }) => {
  const rows = Array.from({ length: 350 }, (_, at) => `  FILTER_FULL_SCAN(operator:EQ,predicate:c${at} = '1')`);
  await app.paste(["BROKER_REDUCE(limit:10)", " FILTER_AND", ...rows].join("\n"));
  const outline = app.element.getByRole("tree");
  for (const top of [0, 25, 26 * 104 + 25, 26 * 109 + 25, 1e6]) {
    await outline.evaluate((outline, top) => outline.scrollTo(0, top), top);
    const isCovered = () =>
      outline.evaluate((outline) => {
        const drawn = [...outline.querySelectorAll("[role=treeitem]")].map((row) => row.offsetTop);
        const bottom = Math.min(outline.scrollTop + 520, outline.scrollHeight);
        return drawn.length < 100 && drawn[0] <= outline.scrollTop && drawn.at(-1) + 26 >= bottom;
      });
    await expect.poll(isCovered).toBe(true);
  }
});
