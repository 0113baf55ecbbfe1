import { expect, test } from "./support.js";

const LOG = "captures/pinot-plans/runs/queries.log";

const table = (app, name) => app.element.getByRole("table", { name, exact: true });

test("dragging over the latency chart keeps only that time", async ({ app, page }) => {
  await app.pick(LOG);
  await expect(app.verdict).toHaveText(/^\W*40 queries: median 36 ms, slowest 2.41 s; 5 failed or wrong/);
  await expect(app.section("Since when?").locator(".picture")).toHaveCount(2);
  const chart = app.section("Since when?").locator(".picture").first();
  await chart.scrollIntoViewIfNeeded();
  const box = await chart.boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 2, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
  await expect(app.verdict).toContainText("1 of 40 queries");
  await app.element.getByRole("button", { name: /^Clear time/ }).click();
  await expect(app.verdict).not.toContainText("of 40");
});

test("tables, shapes and servers narrow the log, and a query opens its statistics", async ({ app }) => {
  await app.pick(LOG);
  await table(app, "Queries by table").getByText("riders, trips").click();
  await expect(app.verdict).toContainText("12 of 40 queries");
  await app.click("Clear table: riders, trips");
  await table(app, "Servers").getByText("pinot-server-2_O").click();
  await expect(app.verdict).toContainText("23 of 40 queries");
  await table(app, "Queries by shape").getByText("GROUP BY rider_id").click();
  await expect(app.verdict).toContainText("2 of 40 queries");
  await table(app, "Queries").getByText("2.41 s").click();
  await expect(app.section("Request 611233697000000064")).toContainText("2,040,000");
  await expect(table(app, "Servers of this query")).toContainText("2.38 s");
});

test("queue time tells the cluster from the query", async ({ app }) => {
  const line = (id) =>
    `Processed requestId=${id},table=t_OFFLINE,schedulerWaitMs=${id}00,totalExecMs=9,totalTimeMs=${id}09`;
  await app.paste([2, 4, 6].map(line).join("\n"));
  await expect(app.findings.first()).toContainText("3 of 3 queries waited longer");
  await expect(app.section("The query or the cluster?")).toContainText("The cluster: waiting is 98%");
  await expect(app.section("The query or the cluster?").locator(".picture svg").first()).toBeVisible();
});

test("a trace shows each server's phases and operators", async ({ app }) => {
  await app.pick("captures/pinot-plans/runs/trace.json");
  await expect(app.section("Trace by server").locator(".bar")).toHaveCount(3);
  await expect(table(app, "Traced operators")).toContainText("GroupByCombineOperator");
});

test("a Druid plan is a tree with its time filter marked", async ({ app }) => {
  await app.pick("pastes/druid-explain-fragment-eternity.txt");
  await expect(app.verdict).toContainText("The time filter did not reach");
  await expect(app.operators).toHaveCount(7);
  await expect(app.operators.filter({ hasText: "on __time" })).toContainText("2024-06-01 to 2024-06-02");
});
