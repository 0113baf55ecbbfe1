// Telling one case from the next.

import { expect, fixtureText, test } from "./support.js";

const PLAN = fixtureText("captures/pinot-plans/sse/no-scan.json");
const STATE = JSON.stringify({ OFFLINE: { t_0: { Server_a_8098: "ONLINE" } } });

test("pastes are numbered on after a refusal and a reload, and history says what they hold", async ({ app, page }) => {
  await app.paste(PLAN);
  await app.paste("no cluster said this", "error");
  await app.click("Dismiss");
  const verdict = await app.verdict.innerText();
  await app.click("Balance");
  await page.waitForTimeout(700);
  await app.click("History");
  await expect(app.element.locator(".saved-case")).toContainText(verdict);
  await expect(app.element.locator(".saved-case")).toContainText("single-stage plan");
  await page.reload();
  await app.settled();
  await app.paste(STATE);
  await expect(app.element.locator(".chip-name")).toHaveText(["Paste 1", "Paste 2"]);
  // The heatmap has moved the page to the full module.
  await expect(app.box).toBeFocused();

  await app.element.getByRole("button", { name: "New case", exact: true }).click();
  await app.settled("empty");
  await app.paste(STATE);
  await expect(app.element.locator(".chip-name")).toHaveText(["Paste 1"]);
});

test("going back twice without waiting loses no step", async ({ app, page }) => {
  const chips = app.element.locator(".chip");
  await app.paste(STATE);
  await app.paste(PLAN);
  await expect(chips).toHaveCount(2);
  await page.evaluate(() => {
    addEventListener("popstate", () => history.back(), { once: true });
    history.back();
  });
  await app.settled("empty");
  await page.goForward();
  await expect(chips).toHaveCount(1);
  await page.goForward();
  await expect(chips).toHaveCount(2);
});

test("dismissing an old refusal keeps the paste that is being read", async ({ app, page }) => {
  await app.paste(PLAN);
  await app.paste("no cluster said this", "error");
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.method !== "screen") return post.call(this, message);
      Worker.prototype.postMessage = post;
      window.resume = () => post.call(this, message);
    };
  });
  await app.paste(STATE, "working");
  await page.waitForFunction(() => window.resume);
  await app.element.getByRole("button", { name: "Dismiss" }).click();
  await page.evaluate(() => window.resume());
  await app.settled();
  await app.click("Plan");
  await expect(app.chips).toHaveCount(2);
});
