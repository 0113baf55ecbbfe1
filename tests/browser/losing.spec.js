// The ways in which a paste or a draft could be lost, or a deleted case return.

import { writeFileSync } from "node:fs";
import { expectSaved, planFile, planText, stored } from "./stored.js";
import { expect, fixtureText, openApp, Scope, test } from "./support.js";

const ROUTING = ["ideal", "external"].map((name) => `captures/pinot-routing/server-stopped/${name}.json`);
/** Longer than a change of view waits before it is saved. */
const SAVE_TIME_MS = 700;

const button = (app, name) => app.element.getByRole("button", { name, exact: true });
const optionsOf = (app) => app.element.evaluate((element) => element.options);

async function give(app, ...names) {
  for (const name of names) await app.pick(planFile(name));
}

async function inHistory(app, name) {
  await button(app, "History").click();
  await app.element.getByRole("dialog").getByRole("button", { name }).first().click();
  await app.page.keyboard.press("Escape");
}

async function pasteOnPage({ page }, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.mouse.click(5, 300);
  await page.keyboard.press("ControlOrMeta+v");
}

async function linkOf(app) {
  await app.click("Share");
  return app.element.locator(".share-link pre").textContent();
}

test.describe("the browser's history", () => {
  test("Back, reload and Forward show each step and write nothing", async ({ app, page }) => {
    await give(app, "a", "b", "c");
    await expectSaved(page, "a b c");
    const before = await stored(page);
    for (const [move, names] of [
      ["goBack", "ab"],
      ["goBack", "a"],
      ["reload", "a"],
      ["goForward", "ab"],
      ["goForward", "abc"],
      ["reload", "abc"],
      ["goBack", "ab"],
    ]) {
      await page[move]();
      await expect(app.chips).toHaveText([...names]);
    }
    await app.click("Routing");
    await page.waitForTimeout(SAVE_TIME_MS);
    expect(await stored(page)).toEqual(before);
  });

  test("a paste at an earlier step, or at the start, is another case", async ({ app, page }) => {
    await give(app, "a", "b");
    await page.goBack();
    await expect(app.chips).toHaveText(["a"]);
    await give(app, "c");
    await page.evaluate(() => history.go(-2));
    await app.settled("empty");
    await give(app, "d");
    await expectSaved(page, "a b", "a c", "d");
  });

  test("a paste is saved though Back follows at once", async ({ app, page }) => {
    await give(app, "a");
    await page.evaluate(() => {
      const { pushState } = history;
      history.pushState = (...args) => {
        pushState.apply(history, args);
        history.back();
      };
    });
    await give(app, "b");
    await expect(app.chips).toHaveText(["a"]);
    await expectSaved(page, "a b");
  });

  test("a link keeps its tab and slider through a reload, and Back still works", async ({ app, context }) => {
    await give(app, "a");
    const page = await context.newPage();
    await page.goto(await linkOf(app));
    const opened = new Scope(page);
    await opened.click("Ingestion");
    await opened.click("Explain");
    const slider = opened.element.getByRole("slider").first();
    const before = await optionsOf(opened);
    await slider.press("End");
    await opened.settled();
    const [options, value] = [await optionsOf(opened), await slider.inputValue()];
    expect(options).not.toEqual(before);
    await page.reload();
    await expect(slider).toHaveValue(value);
    expect(await optionsOf(opened)).toEqual(options);
    await page.evaluate(() => history.go(-2));
    await expect(opened.operators.first()).toContainText("BROKER_REDUCE");
  });
});

test.describe("a deleted case", () => {
  for (const control of [/^Delete .* a, b$/, "Delete all"]) {
    test(`stays deleted in both tabs, after ${control}`, async ({ app, page, context, site }) => {
      await give(app, "a", "b");
      const other = await openApp(await context.newPage(), site);
      await inHistory(other, /^(?!Delete).* a, b$/);
      await expect(other.chips).toHaveText(["a", "b"]);
      await inHistory(app, control);
      for (const tab of [app, other]) {
        await expect(tab.notices).toHaveText("This case was deleted from History. A reload will lose a and b.");
        await tab.click("Routing");
      }
      await page.evaluate(() => history.go(-2));
      await expect(app.chips).toHaveText(["a"]);
      await other.click("Remove b");
      await other.click("Undo");
      await page.waitForTimeout(SAVE_TIME_MS);
      expect(await stored(page)).toEqual({ cases: [], texts: {} });

      await give(other, "c");
      await expectSaved(page, "c");
      await other.page.reload();
      await expect(other.chips).toHaveText(["c"]);
      await expect(other.element.getByRole("alert")).toContainText("2 of the 3 pastes");
    });
  }

  test("is not saved again by a reload of its link", async ({ app, browser }) => {
    await give(app, "a");
    const page = await browser.newPage();
    await page.goto(await linkOf(app));
    await expectSaved(page, "a");
    const opened = new Scope(page);
    await inHistory(opened, "Delete all");
    await expectSaved(page);
    await page.reload();
    await expect(opened.chips).toHaveText(["a"]);
    await opened.click("Routing");
    await give(opened, "b");
    await expectSaved(page, "b");
    await page.close();
  });

  test("removing a case's only paste removes the case, and Undo brings both back", async ({ app, page }) => {
    await give(app, "a");
    await button(app, "Remove a").click();
    await app.settled("empty");
    await expect.poll(() => stored(page)).toEqual({ cases: [], texts: {} });
    await app.click("Undo");
    await expectSaved(page, "a");
  });
});

test("a tab whose History is stale neither destroys nor revives a case", async ({ app, page, context, site }) => {
  await give(app, "a");
  await expectSaved(page, "a");
  const deaf = await context.newPage();
  await deaf.addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
  const other = await openApp(deaf, site);
  await expect(other.element.locator(".saved-case")).toHaveCount(1);
  await give(app, "b");
  await expectSaved(page, "a b");
  await inHistory(other, /^(?!Delete).* a$/);
  await expect(other.chips).toHaveText(["a", "b"]);

  await Promise.all([give(app, "c"), give(other, "d")]);
  await expectSaved(page, "a b c", "a b d");

  await inHistory(app, "Delete all");
  await expectSaved(page);
  await inHistory(other, /^(?!Delete).* a, b, d$/);
  await expect(other.element.getByRole("alert")).toContainText("deleted in another tab");
  await expectSaved(page);
});

test("a file that changes on disk stays what it was when it was chosen", async ({ app, context }, info) => {
  const file = info.outputPath("plan.json");
  await give(app, "other");
  for (const mark of ["first", "second_and_longer"]) {
    writeFileSync(file, planText(mark));
    await app.element.locator("input[type=file]").setInputFiles(file);
    await app.settled();
  }
  writeFileSync(file, "gone");
  await app.click("Remove other");
  await expect(app.chips).toHaveText(["plan.json", "plan.json"]);
  const opened = new Scope(await context.newPage());
  await opened.page.goto(await linkOf(app));
  await opened.settled();
  const report = await opened.element.evaluate(async (element) => JSON.stringify(await element.report()));
  expect(report).toMatch(/selectList:first.*selectList:second_and_longer/);
});

test("a large file is copied once it is on screen", async ({ app, page }, info) => {
  const file = info.outputPath("large.json");
  await give(app, "other");
  writeFileSync(file, planText("large") + " ".repeat(17 << 20));
  await app.element.locator("input[type=file]").setInputFiles(file);
  await app.settled();
  await page.waitForTimeout(2000);
  writeFileSync(file, "gone");
  await app.click("Remove other");
  await expect(app.chips).toHaveText(["large.json"]);
});

test.describe("the draft", () => {
  test.beforeEach(async ({ app, page }) => {
    await app.paste("not a plan", "error");
    await page.keyboard.press("End");
    await page.keyboard.type("!");
  });

  test("survives pastes, files, the full module and a reload", async ({ app, page }) => {
    await button(app, "Analyse").click();
    await expect(app.element.getByRole("alert").locator(".excerpt")).toContainText("not a plan!");
    await pasteOnPage(app, planText("a"));
    await expect(app.chips).toHaveCount(1);
    await app.pick(...ROUTING);
    await expect(app.verdict).toContainText("4 of 12");
    await pasteOnPage(app, "nor is this");
    expect(`${await app.saved(button(app, "Save the paste as a file"))}`).toBe("nor is this");
    await expect(app.box).toHaveValue("not a plan!");

    await app.box.press("ControlOrMeta+z");
    await expect(app.box).toHaveValue("not a plan");
    await app.box.press("ControlOrMeta+Shift+z");
    await page.reload();
    await expect(app.box).toHaveValue("not a plan!");
  });

  test("takes a paste at the caret without reading it, and undoes it", async ({ app, page }) => {
    await page.evaluate(() => navigator.clipboard.writeText("yet "));
    await app.box.evaluate((box) => box.setSelectionRange(4, 4));
    await page.keyboard.press("ControlOrMeta+v");
    await page.keyboard.type("x");
    await expect(app.box).toHaveValue("not yet xa plan!");
    await expect(app.element.locator(".excerpt")).not.toContainText("yet");
    for (const text of ["not yet a plan!", "not a plan!"]) {
      await page.keyboard.press("ControlOrMeta+z");
      await expect(app.box).toHaveValue(text);
    }
  });

  test("comes back with undo after a paste over all of it", async ({ app }) => {
    await app.paste(planText("a"));
    await expect(app.box).toHaveValue("");
    await app.box.press("ControlOrMeta+z");
    await expect(app.box).toHaveValue("not a plan!");
  });

  test("is not stored while history is off", async ({ app, page }) => {
    const storage = () => page.evaluate(() => JSON.stringify(sessionStorage));
    expect(await storage()).toContain("not a plan!");
    await button(app, "History").click();
    await app.element.getByRole("switch", { name: "Keep history" }).click();
    await expect.poll(storage).not.toContain("not a plan");
  });
});

test("a case over 10 MB says what a reload will lose, and then that it is missing", async ({ app, page }) => {
  await give(app, "a");
  await app.pick({ ...planFile("large"), buffer: Buffer.from(planText("large") + " ".repeat(10_000_000)) });
  await expect(app.notices).toHaveText(/over 10 MB.* A reload will lose large\./);
  await give(app, "b");
  await expectSaved(page, "a b");
  await page.reload();
  await expect(app.chips).toHaveText(["a", "b"]);
  await expect(app.element.getByRole("alert")).toContainText("1 of the 3 pastes");
});

test("the rest of a step that lost a paste is not green", async ({ app, page }) => {
  await app.pick("captures/pinot-plans/runs/healthy-one-day.json");
  await expect(app.verdict).toHaveClass(/paint-good/);
  await give(app, "a");
  await app.click("Remove a");
  await expectSaved(page, "healthy-one-day.json");
  await page.reload();
  await expect(app.verdict).toHaveClass(/paint-good/);
  await page.goBack();
  await expect(app.element.getByRole("alert")).toContainText("1 of the 2 pastes");
  await expect(app.verdict).not.toHaveClass(/paint-good/);
});

test("a double click removes one paste or case, and Undo puts pastes back in their places", async ({ app, page }) => {
  await give(app, "a", "b", "c");
  await button(app, "Remove a").hover();
  await page.mouse.down();
  await page.mouse.up();
  await expect(app.chips).toHaveText(["b", "c"]);
  await button(app, "Remove b").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await app.click("Remove c");
  await expect(app.chips).toHaveText(["b"]);
  await app.click("Undo");
  await app.click("Undo");
  await expect(app.chips).toHaveText(["a", "b", "c"]);
  await expect(app.notices).toBeEmpty();

  await button(app, "New case").click();
  await app.settled("empty");
  await give(app, "d");
  await expectSaved(page, "a b c", "d");
  await app.click("History");
  await button(app, /^Delete .* d$/).dblclick({ delay: 150 });
  await page.waitForTimeout(SAVE_TIME_MS);
  await expectSaved(page, "a b c");
});

test("a case saved by the first release opens whole, and goes on as one case", async ({ page, site }) => {
  const texts = ROUTING.map(fixtureText);
  await page.goto(`${site}report.schema.json`);
  await page.evaluate(async (texts) => {
    const opening = indexedDB.open("segscope", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("settings");
      opening.result.createObjectStore("cases", { keyPath: "id" }).put({
        version: 1,
        id: "old",
        savedAt: 1_700_000_000_000,
        title: "An old case",
        pastes: ["ideal", "external"].map((name, index) => ({ name, data: new Blob([texts[index]]) })),
        options: { view: "routing", verbose: "true" },
      });
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    opening.result.close();
  }, texts);
  const app = await openApp(page, site);
  await inHistory(app, /An old case/);
  await expect(app.verdict).toContainText("4 of 12");
  expect(await optionsOf(app)).toEqual({ view: "routing", verbose: "true" });
  await page.waitForTimeout(SAVE_TIME_MS);
  expect((await stored(page)).cases).toMatchObject([{ version: 1, savedAt: 1_700_000_000_000 }]);

  await give(app, "a");
  await expectSaved(page, "ideal external a");
  await page.reload();
  await expect(app.chips).toHaveText(["ideal", "external", "a"]);
  await expect(app.verdict).toContainText("4 of 12");
});

test("under Safari's rules, a case is kept and its findings are copied", async ({ page, site }) => {
  await page.addInitScript(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, ...key) {
      JSON.stringify(value, (_, part) => {
        if (part instanceof Blob) throw new DOMException("a private window stores no Blob", "UnknownError");
        return part;
      });
      return put.call(this, value, ...key);
    };
    let click;
    addEventListener("click", (event) => (click = event), true);
    for (const name of ["write", "writeText"]) {
      const write = Clipboard.prototype[name];
      Clipboard.prototype[name] = async function (data) {
        if (!click?.eventPhase) throw new DOMException("not during a click", "NotAllowedError");
        return write.call(this, data);
      };
    }
  });
  const app = await openApp(page, site);
  await app.pick(...ROUTING);
  await expectSaved(page, "ideal.json external.json");
  await page.reload();
  await app.click("Share");
  await app.click("Copy findings as Markdown");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("4 of 12");
});
