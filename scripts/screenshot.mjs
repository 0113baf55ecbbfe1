// Photographs the built app, light, dark and 400 pixels wide:
//   node scripts/screenshot.mjs OUT_PREFIX [--set KEY=VALUE]... [--only light|dark|narrow] [--height PIXELS] FILE...

import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { CHROMIUM_FLAGS, findChromium } from "./browser.mjs";
import { serve } from "./serve.mjs";
import { root } from "./shell.mjs";

const LOOKS = /** @type {const} */ ([
  ["light", 1280, "light"],
  ["dark", 1280, "dark"],
  ["narrow", 400, "light"],
]);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { set: { type: "string", multiple: true }, only: { type: "string" }, height: { type: "string" } },
});
const [prefix, ...files] = positionals;
const options = Object.fromEntries((values.set ?? []).map((pair) => pair.split(/=(.*)/s, 2)));

const server = await serve(path.join(root, "dist"));
const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
const page = await browser.newPage();
page.on("pageerror", (error) => console.error(error));
const settled = () => page.locator("seg-scope:not([state=working]) textarea").waitFor({ timeout: 120_000 });

await page.goto(server.url);
await settled();
if (files.length > 0) await page.locator("input[type=file]").setInputFiles(files);
await settled();
if (values.set)
  await page.locator("seg-scope").evaluate((scope, options) => void Object.assign(scope, { options }), options);
await settled();
for (const [name, width, colorScheme] of LOOKS.filter(([name]) => (values.only ?? name).includes(name))) {
  await page.setViewportSize({ width, height: Number(values.height ?? 800) });
  await page.emulateMedia({ colorScheme });
  await page.waitForTimeout(300);
  await page.screenshot({ path: `${prefix}-${name}.png`, fullPage: !values.height });
  console.log(`${prefix}-${name}.png`);
}
await browser.close();
server.close();
