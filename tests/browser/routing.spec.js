import { expect, fixtureText, test } from "./support.js";

const capture = (name) => `captures/pinot-routing/${name}.json`;
const healthy = ["ideal", "external"].map((name) => capture(`healthy-balanced/${name}`));
const row = (app, section, text) => app.section(section).getByRole("row").filter({ hasText: text });

test("two pasted states pair up, and can be swapped", async ({ app }) => {
  await app.paste(fixtureText(capture("server-stopped/ideal")));
  await expect(app.verdict).toContainText("if the ideal state holds");
  await app.paste(fixtureText(capture("server-stopped/external")));
  await expect(app.verdict).toContainText("4 of 12 segments are unavailable");
  await app.click("Swap them");
  await expect(app.verdict).toContainText("All 8 segments are served");
});

test("a cell of the matrix leads to segments that say why", async ({ app, page }) => {
  await app.pick(...["ideal", "external", "table-config"].map((name) => capture(`strict-one-bad-replica/${name}`)));
  await app.section("Who holds what").locator(".picture").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(row(app, "Segments", "excluded from the whole group")).toHaveCount(3);
  await row(app, "Segments", "is in ERROR").click();
  await expect(app.element.getByText("is degraded: pinot-server-1_7051 is in ERROR")).toBeVisible();
});

test("a long list of segments is windowed and searchable", async ({ app }) => {
  const segments = Array.from({ length: 20_000 }, (_, at) => [`t_${at}`, { Server_a: "ONLINE", Server_b: "ONLINE" }]);
  const buffer = Buffer.from(JSON.stringify({ OFFLINE: Object.fromEntries(segments) }));
  await app.pick({ name: "ideal.json", mimeType: "application/json", buffer });
  await app.click("Segments");
  await expect(row(app, "Segments", "t_0")).toBeVisible();
  expect(await row(app, "Segments", "t_").count()).toBeLessThan(200);
  await app.section("Segments").getByRole("searchbox").fill("t_19999");
  await expect(row(app, "Segments", "t_")).toHaveCount(1);
});

test("clicking servers down shows what is lost and where the load goes", async ({ app }) => {
  await app.pick(...healthy);
  await expect(app.verdict).toContainText("Any one server can be stopped");
  const server = (name) => row(app, "May I stop this server?", name);
  await server("server-0").getByText("server-0").click();
  await expect(app.verdict).toContainText("Safe: nothing is lost");
  await expect(server("server-3")).toContainText("not safe: 6 segments lost");
  await expect(app.section("Mean load")).toContainText("6 (was 3)");
  await app.click("Crash");
  await server("server-3").getByText("server-3").click();
  await expect(server("server-3")).toContainText("crashed");
  await expect(app.verdict).toContainText("Not safe: 6 segments would be unavailable");
  await app.click("Bring back 2 servers");
  await expect(app.verdict).toContainText("All 12 segments are served");
});

test("a batch of the restart plan is safe as a what-if", async ({ app }) => {
  await app.pick(...healthy);
  await app.click("Restart plan");
  await expect(app.section("Rolling restart")).toContainText("4 servers in 2 batches");
  await row(app, "Rolling restart", "server-0").click();
  await expect(app.verdict).toContainText("leaves 12 segments with one replica");
});

test("a large state is read while it arrives, and again whole if it turns out to be cut", async ({ app }) => {
  const server = (at) => `Server_${"pinot".repeat(14)}-${at}_8098`;
  const map = (at) => ({ [server(0)]: at % 1000 ? "ONLINE" : "ERROR", [server(1)]: at % 2000 ? "ONLINE" : "ERROR" });
  const segments = Array.from({ length: 200_000 }, (_, at) => [`t_${at}`, map(at)]);
  const state = Buffer.from(JSON.stringify({ OFFLINE: Object.fromEntries(segments) }));
  const give = (name, buffer) => app.pick({ name, mimeType: "application/json", buffer });
  await give("external.json", state);
  await expect(app.verdict).toContainText("100 of 200,000 segments are unavailable");
  expect(await app.element.evaluate((element) => element.memory())).toBeLessThan(state.length);

  await app.element.getByRole("button", { name: "New case", exact: true }).click();
  await app.settled("empty");
  await give("external-cut.json", state.subarray(0, state.indexOf('"t_100000"') + 20));
  await expect(app.verdict).toContainText("50 of 100,000 segments are unavailable in the part that was pasted");
});
