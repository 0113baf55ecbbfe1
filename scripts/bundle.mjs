// Trunk's post-build hook: turns the two wasm modules, their glue and www/ into the files of dist/.

import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import esbuild from "esbuild";
import { fail, root } from "./shell.mjs";

/** The most that may be loaded to show a plan, gzipped. */
const PLAN_BUDGET_BYTES = 350_000;

const staging = process.env.TRUNK_STAGING_DIR ?? fail("Run this through `npm run build`.");
const isRelease = process.env.TRUNK_PROFILE === "release";
const staged = (/** @type {string} */ name) => path.join(staging, name);

/** @type {Record<string, string>} */
const generated = {
  // Each glue is one self-contained function, so that its text can also start a worker.
  "built:core-glue": takeGlue("core"),
  "built:full-glue": takeGlue("full"),
  "built:styles": asModule(await bundle("www/styles/index.css")),
  "built:worker": asModule(await bundle("www/loader/worker.ts", { format: "iife" })),
};

const script = await bundle("www/loader/script.ts", { format: "iife", globalName: "segscope" }, generated);
writeFileSync(staged("segscope.js"), script);
writeFileSync(staged("segscope.html"), offlineFile(script));
printSizes();

/** @param {string} name */
function takeGlue(name) {
  const file = staged(`segscope-${name}.js`);
  const glue = readFileSync(file, "utf8");
  rmSync(file);
  renameSync(staged(`segscope-${name}_bg.wasm`), staged(`segscope-${name}.wasm`));
  return `export default function () {\n${glue}\nreturn wasm_bindgen;\n}`;
}

/** @param {string} text */
function asModule(text) {
  return `export default ${JSON.stringify(text)};`;
}

/**
 * @param {string} entry
 * @param {esbuild.BuildOptions} [options]
 * @param {Record<string, string>} [modules] the source of each `built:` import
 */
async function bundle(entry, options = {}, modules = {}) {
  /** @type {esbuild.Plugin} */
  const built = {
    name: "built",
    setup(build) {
      build.onResolve({ filter: /^built:/ }, (module) => ({ path: module.path, namespace: "built" }));
      build.onLoad({ filter: /./, namespace: "built" }, (module) => ({ contents: modules[module.path] }));
    },
  };
  const result = await esbuild.build({
    entryPoints: [path.join(root, entry)],
    bundle: true,
    minify: isRelease,
    target: "es2023",
    plugins: [built],
    ...options,
    write: false,
  });
  return result.outputFiles[0].text;
}

/**
 * The app with its script, modules and samples inside. www/loader/assets.ts reads them back.
 * @param {string} script
 */
function offlineFile(script) {
  const samples = readdirSync(staged("samples"), { recursive: true, encoding: "utf8" })
    .map((name) => `samples/${name.replaceAll(path.sep, "/")}`)
    .filter((name) => statSync(staged(name)).isFile());
  const assets = ["segscope-core.wasm", "segscope-full.wasm", ...samples.sort()].map((name) => {
    const packed = gzipSync(readFileSync(staged(name)), { level: isRelease ? 9 : 1 }).toString("base64");
    return `<script type="application/gzip" data-segscope-asset="${name}">${packed}</script>\n`;
  });
  const inline = `${assets.join("")}<script>${script.replaceAll("<!--", "\\x3c!--")}</script>`;
  return readFileSync(staged("index.html"), "utf8").replace('<script src="segscope.js"></script>', () => inline);
}

function printSizes() {
  if (!isRelease) return;
  const gzipped = (/** @type {string} */ name) => gzipSync(readFileSync(staged(name)), { level: 9 }).length;
  const kilobytes = (/** @type {number} */ bytes) => `${(bytes / 1000).toFixed(1)} KB`;
  const forPlan = ["index.html", "segscope.js", "segscope-core.wasm"];
  for (const name of [...forPlan, "segscope-full.wasm", "segscope.html"]) {
    console.error(`${name.padEnd(22)}${kilobytes(gzipped(name)).padStart(10)} gzipped`);
  }
  const total = forPlan.reduce((sum, name) => sum + gzipped(name), 0);
  console.error(`${"To show a plan".padEnd(22)}${kilobytes(total).padStart(10)} of ${kilobytes(PLAN_BUDGET_BYTES)}`);
}
