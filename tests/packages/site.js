// What the docs generators' tests share: the pages of a site, and what a reader should find there.

import { expect, Scope } from "../browser/support.js";
import { codeIn } from "./support.js";

export const recipe = (heading, language) => codeIn("docs-generators.md", heading, language);

const FIRST = recipe("Docs generators", "markdown");
const SECOND = FIRST.replace("Counting rows", "Distinct values").replace("COMBINE_AGGREGATE", "COMBINE_DISTINCT");

/** The second page is nested, so that it reaches the script by another relative path. */
export const pagesIn = (folder) => ({
  [`${folder}/index.md`]: `${FIRST}\n[Read on](more/distinct.md)\n`,
  [`${folder}/more/distinct.md`]: SECOND,
});

const blockOf = (page) => page.locator("pre", { hasText: "PLAN_START(numSegmentsForThisPlan:12)" });

/** The page has one figure, whose plan has this combine operator, in place of its code block. */
export async function expectLiveFigure(page, combine) {
  const { operators } = new Scope(page);
  await expect(operators.nth(1)).toContainText(combine);
  await expect(page.locator("seg-scope")).toHaveCount(1);
  await expect(blockOf(page)).toBeHidden();
  await operators.last().click();
  await expect(operators.last()).toHaveAttribute("aria-selected", "true");
}

export async function expectBothPagesToBeLive(page, url) {
  await page.goto(url);
  await expectLiveFigure(page, "COMBINE_AGGREGATE");
  await page.getByRole("link", { name: "Read on" }).click();
  await expectLiveFigure(page, "COMBINE_DISTINCT");
}

export async function expectReadableWithoutScripts(browser, url) {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(url);
  await expect(blockOf(page)).toBeVisible();
  await expect(page.locator("seg-scope")).toHaveCount(0);
  await page.close();
}

export async function expectToFollowTheme(page, url, switchToDark) {
  await page.goto(url);
  const frame = page.locator("seg-scope[state=ready] .scope");
  await expect(frame).toHaveCSS("color-scheme", "light");
  await switchToDark();
  await expect(frame).toHaveCSS("color-scheme", "dark");
}
