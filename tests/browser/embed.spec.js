// <seg-scope> as a guest on another origin's page, by the recipes of docs/embedding.md.

import { recipe, test } from "./guest.js";
import { expect, fixtureText, Scope } from "./support.js";

const FIGURE = '<seg-scope src="plan.json"></seg-scope>';
const nth = (page, index) => new Scope(page, page.locator("seg-scope").nth(index));
const background = (scope) =>
  scope.element.locator(".scope").evaluate((frame) => getComputedStyle(frame).backgroundColor);
const [LIGHT, DARK] = ["rgb(246, 247, 249)", "rgb(15, 18, 24)"];

test("from a URL", async ({ page, host, site }) => {
  await host(recipe("From a URL", site));
  const [plan, routing] = [nth(page, 0), nth(page, 1)];
  await plan.settled();
  await expect(plan.operators.first()).toContainText("BROKER_REDUCE");
  await expect(plan.box).toBeHidden();
  await routing.element.scrollIntoViewIfNeeded();
  await routing.settled();
  await expect(routing.verdict).toContainText("4 of 12");
  expect((await routing.element.boundingBox()).height).toBe(480);
});

test("inline data", async ({ page, host, site }) => {
  await host(recipe("Inline data", site));
  await expect(nth(page, 0).operators.last()).toContainText("AGGREGATE_NO_SCAN");
});

test("from a script, with events", async ({ page, host, site }) => {
  await host(recipe("From a script", site));
  const log = page.locator("#log");
  await expect(log).toHaveText("drawn");
  await nth(page, 0).operators.filter({ hasText: "DOC_ID_SET" }).first().click();
  await expect(log).toHaveText("DOC_ID_SET");
  await page.evaluate(() => Object.assign(document.getElementById("figure"), { data: "not a plan" }) && undefined);
  await expect(log).toContainText("line 1, column 1");
  await nth(page, 0).settled("error");
});

test("without a picture", async ({ page, host, site }) => {
  await host(recipe("Without a picture", site));
  await expect(page.locator("#log")).toHaveText("3 plans");
  const error = await page.evaluate(() =>
    segscope.analyze("nonsense").catch(({ name, line, hint }) => ({ name, line, hint })),
  );
  expect(error).toEqual({ name: "SegscopeError", line: 1, hint: expect.stringContaining("curl") });
  await expect.poll(() => page.workers().length).toBe(0);
});

test("fenced blocks come alive, also after client-side navigation", async ({ page, host, site }) => {
  const [script, block] = recipe("Fenced code blocks", site).split(/(?<=<\/script>)/);
  await host(`${script}<main>${block}</main>`);
  await expect(nth(page, 0).operators).toHaveCount(3);
  await expect(page.locator("main > pre")).toBeHidden();
  await page
    .locator("main")
    .evaluate(
      (main, html) => void Object.assign(main, { innerHTML: html }),
      block.replace("COMBINE_SELECT", "COMBINE_DISTINCT"),
    );
  await expect(nth(page, 0).operators.nth(1)).toContainText("COMBINE_DISTINCT");
  await expect(page.locator("seg-scope")).toHaveCount(1);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("works under the documented Content-Security-Policy", async ({ page, host, site }) => {
  const violations = [];
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && violations.push(message.text()));
  await host(recipe("From a URL", site), { "Content-Security-Policy": recipe("Content-Security-Policy", site).trim() });
  for (const scope of [nth(page, 0), nth(page, 1)]) {
    await scope.element.scrollIntoViewIfNeeded();
    await scope.settled();
  }
  await expect(nth(page, 0).element.locator(".node-card").first()).toBeVisible();
  expect(violations).toEqual([]);
});

test("says so when the policy blocks its worker, or its source is missing", async ({ page, host }) => {
  await host(`${FIGURE}<seg-scope src="absent.json"></seg-scope>`, { "Content-Security-Policy": "worker-src 'none'" });
  await expect(nth(page, 0).element.getByRole("alert")).toContainText("worker-src blob:");
  await expect(nth(page, 1).element.getByRole("alert")).toContainText("404");
});

test("does not keep the report of a source that it no longer has", async ({ page, host }) => {
  await host(FIGURE);
  const scope = nth(page, 0);
  await scope.settled();
  await scope.element.evaluate((element) => element.setAttribute("src", "absent.json"));
  await expect(scope.element.getByRole("alert")).toContainText("404");
  await expect(scope.element).toHaveAttribute("state", "error");
  await expect(scope.operators).toHaveCount(0);
});

test("shares a flex row, and reports on the data that it was just given", async ({ page, host }) => {
  await host(`<div style="display: flex; width: 900px">${FIGURE}${FIGURE}</div>`);
  const scope = nth(page, 0);
  await scope.settled();
  expect((await scope.element.boundingBox()).width).toBe(450);
  const tone = await scope.element.evaluate(async (element) => {
    element.data = { exceptions: [], numServersQueried: 3, numServersResponded: 2 };
    return (await element.report()).verdict.tone;
  });
  expect(tone).toBe("error");
});

test("names the module that a server answers for with a page", async ({ page, host }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await host(FIGURE);
  await expect(nth(page, 0).element).toContainText("segscope-core.wasm is missing");
});

test("keeps the keys that it uses from the host's shortcuts", async ({ page, host }) => {
  await host(`${FIGURE}<script>keys = []; addEventListener("keydown", (event) => keys.push(event.key))</script>`);
  await nth(page, 0).operators.first().click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("/");
  await nth(page, 0).element.getByLabel("Search operators").press("n");
  expect(await page.evaluate(() => keys)).toEqual(["/"]);
});

test("attributes apply while it runs", async ({ page, host }) => {
  await host(FIGURE);
  const scope = nth(page, 0);
  await scope.settled();
  const set = (name, value) => scope.element.evaluate((element, pair) => element.setAttribute(...pair), [name, value]);
  await set("verbose", "");
  await expect(scope.operators.filter({ hasText: "FILTER_" })).toHaveCount(3);
  await set("theme", "dark");
  expect(await background(scope)).toBe(DARK);
  await set("src", "ideal.json");
  await expect(scope.element.locator(".chip-name")).toHaveText("ideal.json");
  expect((await scope.element.evaluate((element) => element.report())).routing[0].segments).toBe(12);
});

test("follows the host's theme switch", async ({ page, host }) => {
  await host(`<style>.night { color: #ddd; background: #111 }</style>${FIGURE}`);
  expect(await background(nth(page, 0))).toBe(LIGHT);
  await page.evaluate(() => document.documentElement.classList.add("night"));
  await expect.poll(() => background(nth(page, 0))).toBe(DARK);
});

test("no style leaks either way", async ({ page, host }) => {
  const hostile =
    "* { color: #300 !important; font: italic 40px serif !important; letter-spacing: 9px; text-align: right } html { font-size: 4px }";
  await host(`<style>${hostile}</style><p class="section verdict">Host text</p>${FIGURE}`);
  await nth(page, 0).settled();
  await expect(nth(page, 0).verdict).toHaveCSS("font-style", "normal");
  await expect(nth(page, 0).verdict).toHaveCSS("color", "rgb(26, 33, 48)");
  await expect(nth(page, 0).verdict).toHaveCSS("text-align", "start");
  await expect(page.getByText("Host text")).toHaveCSS("padding", "0px");
});

test("leaves the host its URL, storage, pastes and wheel", async ({ page, host }) => {
  await host(`<textarea id="own"></textarea>${FIGURE}<div style="height: 3000px"></div>`);
  const [scope, address] = [nth(page, 0), page.url()];
  await scope.settled();
  await page.evaluate((text) => navigator.clipboard.writeText(text), "meant for the host");
  await page.locator("#own").focus();
  await page.keyboard.press("ControlOrMeta+v");
  await expect(page.locator("#own")).toHaveValue("meant for the host");
  await scope.paste(fixtureText("captures/pinot-plans/sse/no-scan.json"));
  await expect(scope.element.locator(".chip")).toHaveCount(2);

  await scope.element.locator(".diagram").hover();
  const before = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(before);
  expect(page.url()).toBe(address);
  const traces = async () => [
    history.state,
    localStorage.length,
    sessionStorage.length,
    document.cookie,
    await indexedDB.databases(),
  ];
  expect(await page.evaluate(traces)).toEqual([null, 0, 0, "", []]);
});

test("a plain plan loads the core module only, also once the page is idle", async ({ page, host, site }) => {
  const modules = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && modules.push(request.url()));
  await host(FIGURE);
  await nth(page, 0).settled();
  await expect(nth(page, 0).operators.first()).toContainText("BROKER_REDUCE");
  // Idle callbacks run in order and requests are reported in order, so an early fetch would come before this one.
  await page.evaluate(() => new Promise(requestIdleCallback).then(() => fetch("last.wasm")).then(() => {}));
  await expect.poll(() => modules).toEqual([`${site}segscope-core.wasm`, `${page.url()}last.wasm`]);
});

test("20 start as they are scrolled to, share one module, and free their workers", async ({ page, host }) => {
  const modules = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && modules.push(request.url()));
  await host(`${FIGURE}<div style="height: 1500px"></div>`.repeat(20));
  await nth(page, 0).settled();
  expect(page.workers()).toHaveLength(1);
  await nth(page, 19).settled("empty");
  for (let index = 1; index < 20; index++) {
    await nth(page, index).element.evaluate((element) => element.scrollIntoView());
    await nth(page, index).settled();
  }
  expect(modules).toHaveLength(1);
  await page.evaluate(() => [...document.querySelectorAll("seg-scope")].slice(1).map((element) => element.remove()));
  await expect.poll(() => page.workers().length).toBe(1);
  await nth(page, 0).operators.nth(1).click();
  await expect(nth(page, 0).operators.nth(1)).toHaveAttribute("aria-selected", "true");
});

test("adding and removing it does not grow the shared module's memory", async ({ page, host }) => {
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...args) =>
      Object.assign(window, { instance: await instantiate(...args) }).instance;
  });
  await host("<body>");
  const cycle = async (times) => {
    for (let time = 0; time < times; time++) {
      const element = Object.assign(document.createElement("seg-scope"), {
        data: `${"SELECT(selectList:a)\n".padEnd(40)}${"  FILTER_EMPTY\n".repeat(250)}`,
      });
      document.body.append(element);
      await new Promise((resolve) => element.addEventListener("ready", resolve));
      element.remove();
    }
    return window.instance.exports.memory.buffer.byteLength;
  };
  const warm = await page.evaluate(cycle, 4);
  expect(await page.evaluate(cycle, 16)).toBeLessThanOrEqual(warm + 4 * 65_536);
});

test("moving it keeps its case", async ({ page, host }) => {
  await host("<seg-scope></seg-scope><aside></aside>");
  const scope = nth(page, 0);
  await scope.paste(fixtureText("captures/pinot-plans/sse/no-scan.json"));
  await scope.element.evaluate((element) => document.querySelector("aside").append(element));
  await expect(scope.operators.last()).toContainText("AGGREGATE_NO_SCAN");
});

test("the example page has a live figure from each view", async ({ page, site }) => {
  await page.goto(`${site}example.html`);
  const views = [];
  for (let index = 0; index < 4; index++) {
    await nth(page, index).element.evaluate((element) => element.scrollIntoView());
    await nth(page, index).settled();
    views.push((await nth(page, index).element.evaluate((element) => element.report())).findings[0].view);
  }
  expect(views).toEqual(["plan", "routing", "balance", "ingestion"]);
});
