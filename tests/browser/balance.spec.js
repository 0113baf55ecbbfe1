import { expect, fixtureText, test } from "./support.js";

const PILED = "captures/druid/piled-datasource.json";
const NEARLY_FULL = "captures/druid/two-tiers-nearly-full.json";
const TRADE = "trades_2025-02-13T00:00:00.000Z_2025-02-14T00:00:00.000Z_2025-02-14T01:22:10.019Z_2";

test("a pasted list of segments is told which query names servers, and the next paste adds them", async ({ app }) => {
  await app.paste(fixtureText("pastes/druid-sys-segments-array.txt"));
  await expect(app.verdict).toContainText("placement cannot be drawn");
  await expect(app.section("What to paste")).toContainText("FROM sys.server_segments");
  await app.paste(fixtureText("captures/druid/far-apart.json"));
  await expect(app.section("Servers by time").locator("canvas")).toBeVisible();
});

test("the heatmap shows values, zooms, and leads from a cell to a segment's placement", async ({ app, page }) => {
  await app.pick(PILED);
  await expect(app.findings.first()).toContainText("checkout is piled on 2 of 8 servers");
  const heatmap = app.section("Servers by time");
  await app.click("Segments");
  await heatmap.locator("canvas").scrollIntoViewIfNeeded();
  const box = await heatmap.locator("canvas").boundingBox();
  const y = box.y + box.height / 16;
  await page.mouse.move(box.x + box.width * 0.5, y);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.53, y, { steps: 3 });
  await page.mouse.up();
  await expect(heatmap).toContainText(/Each column is (an hour|3 hours)/);

  await page.mouse.move(box.x + box.width * 0.4, y);
  await expect(app.element.locator(".tip")).toContainText(/hist-1:8083.*segments: \d+/s);
  const count = Number((await app.element.locator(".tip").innerText()).match(/segments: (\d+)/)[1]);
  await page.mouse.click(box.x + box.width * 0.4, y);
  const rows = app.section("Selected segments").locator("tbody tr");
  await expect(rows).toHaveCount(count);
  await rows.first().click();
  await expect(app.section("Cost on every server").locator("tr", { hasText: "hist-1:8083" })).toContainText("holds it");
});

test("a typed segment gets Druid's costs and each strategy's choice", async ({ app }) => {
  await app.pick(NEARLY_FULL);
  await app.click("Placement");
  const segment = app.element.getByRole("textbox", { name: "Segment", exact: true });
  await segment.fill(TRADE);
  await segment.press("Enter");
  await expect(app.section("Cost on every server").locator("tr", { hasText: "hot-2:8283" })).toContainText("9,683");
  await expect(app.section("Where it would go")).toContainText("hot-2:8283 (cost 9,683) moves to hot-5:8283");
  await expect(app.section("Where it would go")).toContainText("A new replica goes to hot-3:8283");
  await segment.fill("nonsense");
  await segment.press("Enter");
  await expect(app.section("Where it would go")).toContainText("is not a segment id");
});

test("a simulation settles, takes a remedy, and exports its moves", async ({ app }) => {
  await app.pick(PILED);
  await app.click("Simulation");
  await expect(app.section("Outcome")).toContainText(/Settles after \d+ runs/);
  await app.section("Try a remedy").getByRole("button", { name: "2", exact: true }).first().click();
  await expect(app.section("Before and after")).toContainText("added-2");
  const saved = await app.saved(app.element.getByRole("button", { name: "Moves as JSON" }));
  const moves = JSON.parse(saved);
  expect(moves.some((move) => move.to === "added-1")).toBe(true);
  await expect(app.section("Outcome").locator(".stat", { hasText: "Moves" })).toContainText(
    moves.length.toLocaleString("en"),
  );
});
