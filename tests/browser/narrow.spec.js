// What must stay in sight at the width of a phone.

import { expect, fixtureText, test } from "./support.js";

test.use({ viewport: { width: 400, height: 900 } });

const isCut = (element) => element.scrollWidth > element.clientWidth;

test("an overlay's rows show their predicate, both badges and their depth", async ({ app }) => {
  await app.pick("captures/pinot-plans/sse/most-rows-wins.verbose.json");
  await app.click("Overlay", "switch");
  const row = app.operators.filter({ hasText: "FILTER_INVERTED_INDEX" });
  await expect(row.locator(".badge:visible")).toHaveText(["index", "12 segments"]);
  for (const part of [row, row.locator(".outline-name"), row.locator(".outline-subject")]) {
    expect(await part.evaluate(isCut)).toBe(false);
  }
  // The first nine rows are one chain from the root.
  const lefts = await app.operators
    .locator(".outline-name")
    .evaluateAll((names) => names.map((name) => name.offsetLeft));
  for (let depth = 1; depth < 9; depth++) expect(lefts[depth]).toBeGreaterThan(lefts[depth - 1]);
  expect(await app.section("Segments by plan").locator(".table-scroller").evaluate(isCut)).toBe(false);
});

test("bars keep their length beside long labels, and the link to share takes one line", async ({ app }) => {
  await app.pick("captures/pinot-plans/runs/join-big-side-hashed.json");
  expect((await app.section("Time by stage").locator(".bar-track").first().boundingBox()).width).toBeGreaterThan(300);
  await app.click("Share");
  expect((await app.element.locator(".share-link pre").boundingBox()).height).toBeLessThan(36);
});

test("no button covers a paste that was refused", async ({ app }) => {
  await app.paste(fixtureText("captures/ingestion/kafka/members-not-offsets.txt"), "error");
  const [box, button] = [await app.box.boundingBox(), await app.element.getByText("Analyse").boundingBox()];
  expect(button.y).toBeGreaterThanOrEqual(box.y + box.height);
});
