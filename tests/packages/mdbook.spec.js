// A real mdBook build, by the recipe of docs/docs-generators.md.

import { existsSync } from "node:fs";
import path from "node:path";
import { serve } from "../../scripts/serve.mjs";
import { outputOf, toolsFolder } from "../../scripts/shell.mjs";
import { expect, Scope, test } from "../browser/support.js";
import { expectBothPagesToBeLive, expectReadableWithoutScripts, expectToFollowTheme, pagesIn, recipe } from "./site.js";
import { Project } from "./support.js";

const VERSION = "0.5.2";

let project;
let server;

test.beforeAll(async () => {
  project = new Project();
  installMdBook();
  project.write({
    "book.toml": '[book]\ntitle = "Runbook"\n',
    "src/SUMMARY.md": "- [Counting rows](index.md)\n- [Distinct values](more/distinct.md)\n",
    ...pagesIn("src"),
  });
  project.run("sh", ["-ec", recipe("mdBook", "sh")]);
  server = await serve(project.path("book"));
});

test.afterAll(() => {
  server?.close();
  project.remove();
});

test("a fenced block becomes a live figure", ({ page }) => expectBothPagesToBeLive(page, server.url));

test("it is readable without JavaScript", ({ browser }) => expectReadableWithoutScripts(browser, server.url));

test("it follows the theme switch", ({ page }) =>
  expectToFollowTheme(page, server.url, async () => {
    await page.getByRole("button", { name: "Change theme" }).click();
    await page.getByRole("menuitem", { name: "Navy" }).click();
  }));

test("the arrow keys move in the plan and do not turn the page", async ({ page }) => {
  await page.goto(server.url);
  const { operators } = new Scope(page);
  await operators.first().click();
  await page.keyboard.press("ArrowRight");
  await expect(operators.nth(1)).toHaveAttribute("aria-selected", "true");
  await page.waitForTimeout(500);
  expect(page.url()).toBe(server.url);
});

function installMdBook() {
  const prefix = path.join(toolsFolder, `mdbook-${VERSION}`);
  project.usePrograms(path.join(prefix, "bin"));
  if (existsSync(path.join(prefix, "bin/mdbook"))) return;
  if (outputOf("micromamba", ["--version"])) {
    project.run("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", `mdbook=${VERSION}`]);
  } else {
    project.run("cargo", ["install", `mdbook@${VERSION}`, "--debug", "--root", prefix]);
  }
}
