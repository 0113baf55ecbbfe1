// Real MkDocs builds, with its own theme and with Material, by the recipes of docs/docs-generators.md.

import { existsSync } from "node:fs";
import path from "node:path";
import { serve } from "../../scripts/serve.mjs";
import { toolsFolder } from "../../scripts/shell.mjs";
import { expect, test } from "../browser/support.js";
import {
  expectBothPagesToBeLive,
  expectLiveFigure,
  expectReadableWithoutScripts,
  expectToFollowTheme,
  pagesIn,
  recipe,
} from "./site.js";
import { Project } from "./support.js";

const PACKAGES = ["mkdocs==1.6.1", "mkdocs-material==9.8.3"];

// Both themes are kept from loading fonts and scripts from other hosts.
const OWN_THEME = `
theme: { name: mkdocs, custom_dir: overrides, highlightjs: false, color_mode: light, user_color_mode_toggle: true }
`;
// Its theme switch fails unless the highlighter's two style sheets are on the page.
const OVERRIDE = `{% extends "base.html" %}
{% block extrahead %}<link id="hljs-light"><link id="hljs-dark">{% endblock %}`;
const MATERIAL = `
theme:
  name: material
  font: false
  features: [navigation.instant, content.code.copy]
  palette:
    - { scheme: default, toggle: { icon: material/brightness-7, name: Switch to dark mode } }
    - { scheme: slate, toggle: { icon: material/brightness-4, name: Switch to light mode } }
`;

test.describe("MkDocs", () => {
  testSite(OWN_THEME, async (page) => {
    await page.getByRole("button", { name: "Toggle theme" }).click();
    await page.getByRole("button", { name: "Dark" }).click();
  });
});

test.describe("Material", () => {
  const site = testSite(MATERIAL + recipe("Material for MkDocs", "yaml"), (page) =>
    page.getByTitle("Switch to dark mode").click(),
  );

  test("it survives instant navigation, and frees the page that was left", async ({ page }) => {
    let loads = 0;
    page.on("load", () => loads++);
    await expectBothPagesToBeLive(page, site.url);
    await page.goBack();
    await expectLiveFigure(page, "COMBINE_AGGREGATE");
    expect(loads).toBe(1);
    // The theme's search has a worker too.
    await expect.poll(() => page.workers().filter((worker) => worker.url().startsWith("blob:")).length).toBe(1);
  });
});

/** Builds a site with these settings and declares the tests that every theme must pass. */
function testSite(settings, switchToDark) {
  const site = {};
  let project;

  test.beforeAll(async () => {
    project = new Project();
    installMkDocs(project);
    Object.assign(site, await serve(project.path("site")));
    // Instant navigation follows only the links that are in the site map.
    const config = `site_name: Runbook\nsite_url: ${site.url}\n${settings}${recipe("MkDocs", "yaml")}`;
    project.write({ "mkdocs.yml": config, "overrides/main.html": OVERRIDE, ...pagesIn("docs") });
    project.run("sh", ["-ec", recipe("MkDocs", "sh")]);
  });

  test.afterAll(() => {
    site.close?.();
    project.remove();
  });

  test("a fenced block becomes a live figure", ({ page }) => expectBothPagesToBeLive(page, site.url));
  test("it is readable without JavaScript", ({ browser }) => expectReadableWithoutScripts(browser, site.url));
  test("it follows the theme switch", ({ page }) => expectToFollowTheme(page, site.url, () => switchToDark(page)));
  return site;
}

function installMkDocs(project) {
  const environment = path.join(toolsFolder, "mkdocs");
  if (!existsSync(environment)) project.run("python3", ["-m", "venv", environment]);
  project.usePrograms(path.join(environment, "bin"));
  project.run("pip", ["install", "--quiet", ...PACKAGES]);
}
