// The `npm pack` tarball, installed outside the checkout.

import { cpSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { serve } from "../../scripts/serve.mjs";
import { root } from "../../scripts/shell.mjs";
import { expect, fixture, Scope, test } from "../browser/support.js";
import { codeIn, expectNodeExampleToRun, OUTAGE, Project } from "./support.js";

const TOOLS = ["vite@8.4.5", "webpack@5", "webpack-cli@6", "typescript@5.9", "@types/node@20"];
const PLAN = fixture("captures/pinot-plans/sse/tie-scan-inverted-sorted.verbose.json");
const pageWith = (script) =>
  `<!doctype html><meta charset="utf-8"><body><script type="module" src="${script}"></script>`;

let project;

test.beforeAll(() => {
  project = new Project();
  const packed = project.run("npm", ["pack", "--ignore-scripts", "--pack-destination", project.folder], root);
  project.npmInstall(`./${packed.trim()}`, ...TOOLS);
  project.write({
    "main.ts": codeIn("packages.md", "With a bundler", "ts"),
    "index.html": pageWith("./main.ts"),
    "public/plan.json": readFileSync(PLAN),
  });
});

test.afterAll(() => project.remove());

const tool = (...args) => project.run("npx", ["--no", "--", ...args]);
const node = (code, ...flags) => project.run("node", [...flags, "--input-type=module", "--eval", code]);

test("the Node example runs", () => expectNodeExampleToRun(project));

test("the schema and the script tag's files can be reached", () => {
  const found = node(`
    const require = (await import("node:module")).createRequire(process.cwd() + "/");
    console.log(require("segscope/report.schema.json").title, require.resolve("segscope/dist/segscope.js"));`);
  expect(found).toMatch(/^Report .*segscope\.js$/m);
});

test("server-side rendering may import it, whichever build is chosen", () => {
  for (const name of ["segscope", "segscope/dist/browser.js"]) {
    expect(node(`console.log(Object.keys(await import("${name}")).join())`)).toBe("SegscopeError,analyze\n");
  }
});

test("its types check, in a browser project and in a Node one", () => {
  const real = node(`
    import { openAsBlob } from "node:fs";
    import { analyze } from "segscope";
    const files = ${JSON.stringify([PLAN, ...OUTAGE])}.map(async (name) => ({ name, data: await openAsBlob(name) }));
    console.log(JSON.stringify(await analyze(await Promise.all(files), { requestId: 1 })));`);
  project.write({
    "script.ts": `
      import { analyze, type Report, SegscopeError } from "segscope";
      export const real: Report = ${real};
      export const line = await analyze("").catch((error) => error instanceof SegscopeError && error.line);
      // @ts-expect-error
      real.findings[0].severity = "fatal";
      // @ts-expect-error
      real.plans[0].hiddenSegments.toFixed();
      // @ts-expect-error
      analyze("", { verbose: "yes" });`,
  });
  const strict = ["tsc", "--strict", "--noEmit", "--target", "es2022"];
  const forBrowser = ["--module", "preserve", "--lib", "es2022,dom", "--typeRoots", "none"];
  expect(tool(...strict, ...forBrowser, "main.ts", "script.ts")).toBe("");
  expect(tool(...strict, "--module", "nodenext", "--lib", "es2022", "--types", "node", "script.ts")).toBe("");
});

test("Vite bundles it, also for older browsers and under a prefix", async ({ page }) => {
  tool("vite", "build", "--base", "./", "--outDir", "site/vite", "--target", "es2020");
  await expectBundleToWork(page, "vite");
});

test("webpack bundles it", async ({ page }) => {
  tool("tsc", "--module", "preserve", "--target", "es2022", "--noCheck", "--outDir", "src", "main.ts");
  tool("webpack", "--mode", "production", "--entry", "./src/main.js", "--output-path", "site/webpack");
  project.write({ "site/webpack/index.html": pageWith("main.js").replace('type="module"', "defer") });
  cpSync(PLAN, project.path("site/webpack/plan.json"));
  await expectBundleToWork(page, "webpack");
});

test("Vite's development server serves it", async ({ page }) => {
  const vite = await import(pathToFileURL(project.path("node_modules/vite/dist/node/index.js")).href);
  const server = await vite.createServer({ root: project.folder, server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  await expectExampleToWork(page, server.resolvedUrls.local[0]).finally(() => server.close());
});

async function expectBundleToWork(page, folder) {
  const server = await serve(project.path("site"));
  await expectExampleToWork(page, `${server.url}${folder}/`).finally(server.close);
}

async function expectExampleToWork(page, url) {
  await page.goto(url);
  const scope = new Scope(page);
  await expect(scope.operators.first()).toContainText("BROKER_REDUCE");
  await expect(page).toHaveTitle("3 plans");
  await scope.element.evaluate((element) => void Object.assign(element, { data: undefined }));
  await scope.element.getByRole("button", { name: "A slow multi-stage join" }).click();
  await expect(scope.findings.first()).toContainText("join");
}
