import { expect, fixtureText, test } from "./support.js";

const captured = (name) => `captures/pinot-live/00-log/${name}`;
const TABLE = ["config.json", "schema.json", "table-metadata.json"].map(captured);
const table = (app, name) => app.element.getByRole("table", { name, exact: true });

test("a tick changes the picture, the fix and the rewrites", async ({ app }) => {
  await app.pick(captured("broker.log"), ...TABLE);
  const [picture, fix] = [app.section("Where the time goes").locator(".picture"), app.section("The fix for orders")];
  await expect(fix).toContainText("jsonIndexColumns");
  const before = await picture.innerHTML();
  await table(app, "Advice")
    .getByRole("row", { name: /JSON index/ })
    .getByText("yes")
    .click();
  await expect(fix).not.toContainText("jsonIndexColumns");
  await expect(app.section("JSON index on attrs")).toContainText("You left it out");
  expect(await picture.innerHTML()).not.toBe(before);

  const save = app.element.getByRole("button", { name: "Save each logged statement with its rewrite" });
  const rewrites = JSON.parse(await app.saved(save)).map(({ after }) => after);
  expect(rewrites.filter((sql) => sql.includes("email_lower"))).toHaveLength(11);
  expect(rewrites.join()).not.toContain("JSON_MATCH");
});

test("two logs are compared on request", async ({ app }) => {
  await app.pick(...TABLE, captured("broker.log"), captured("after.broker.log"));
  await app.element.getByText("Compare the last log with the earlier").click();
  await expect(app.verdict).toContainText("Of 22 shapes: none slower");
  await expect(table(app, "Estimates").getByRole("row", { name: /JSON index/ })).toContainText("came true");
});

test("a name with markup stays text in the picture and the list", async ({ app }) => {
  const log = fixtureText(captured("broker.log")).replaceAll("customerId", '"<img src=x>"');
  await app.pick({ name: "broker.log", mimeType: "text/plain", buffer: Buffer.from(log) });
  await expect(app.section("Where the time goes")).toContainText("<img src=x>");
  await expect(app.element.locator("img")).toHaveCount(0);
});
