// The last step of build.mjs: turns the two wasm modules, their glue and www/ into the files of dist/.

import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import esbuild from "esbuild";
import { fail, root } from "./shell.mjs";

/** The most that may be loaded to show a plan, gzipped. */
const PLAN_BUDGET_BYTES = 400_000;

const staging = process.argv[2] ?? fail("Run this through `npm run build`.");
const isRelease = process.argv[3] === "release";
const staged = (/** @type {string} */ name) => path.join(staging, name);

// Each glue is one self-contained function, so that its text can also start a worker.
const glue = { core: takeGlue("core"), full: takeGlue("full") };
const assets = ["segscope-core.wasm", "segscope-full.wasm", ...samples()];
const generated = {
  "built:core-glue": `export default ${glue.core}`,
  "built:full-glue": `export default ${glue.full}`,
  "built:styles": asModule(await bundle("www/styles/index.css")),
  "built:worker": asModule(await bundle("www/loader/worker.ts", { format: "iife" })),
};

const script = await bundle("www/loader/script.ts", { format: "iife", globalName: "segscope" }, generated);
writeFileSync(staged("segscope.js"), script);
writeFileSync(staged("segscope.html"), offlineFile(script));
cpSync(path.join(root, "www/example.html"), staged("example.html"));
await writePackage();
printSizes();

/** @param {string} name */
function takeGlue(name) {
  const file = staged(`segscope-${name}.js`);
  const glue = withShortHashes(readFileSync(file, "utf8"));
  rmSync(file);
  const wasm = staged(`segscope-${name}_bg.wasm`);
  writeFileSync(staged(`segscope-${name}.wasm`), withShortHashes(readFileSync(wasm, "latin1")), "latin1");
  rmSync(wasm);
  return `function () {\n${glue}\nreturn wasm_bindgen;\n}`;
}

/**
 * Each import's name ends in a hash, which gzip cannot shrink. Zeros in place of most of it move no offset in the wasm.
 * @param {string} text
 */
function withShortHashes(text) {
  const originals = new Map();
  return text.replace(/(__wbg_\w+?_)[0-9a-f]{13}([0-9a-f]{3})/g, (name, start, end) => {
    const short = start + end.padStart(16, "0");
    if ((originals.get(short) ?? name) !== name) fail(`Two imports would be ${short}: keep more of their hashes.`);
    originals.set(short, name);
    return short;
  });
}

function samples() {
  return readdirSync(staged("samples"), { recursive: true, encoding: "utf8" })
    .map((name) => `samples/${name.replaceAll(path.sep, "/")}`)
    .filter((name) => statSync(staged(name)).isFile())
    .sort();
}

/** What package.json exports. */
async function writePackage() {
  // Bundlers copy only the files that are named in full. The query stops Vite from putting small ones in the script.
  const urls = [...assets, "segscope.html"].map(
    (name) =>
      `"${name}": () => new URL("./${name}${name.startsWith("samples/") ? "?no-inline" : ""}", import.meta.url)`,
  );
  const forBundlers = {
    ...generated,
    "built:core-glue": await withOwnText(glue.core),
    "built:full-glue": await withOwnText(glue.full),
    "built:asset-urls": `export default {${urls.join()}};`,
  };
  // A server that renders a page has no class for the element to extend.
  const banner = { js: "const HTMLElement = globalThis.HTMLElement ?? Object;" };
  writeFileSync(staged("browser.js"), await bundle("www/package/browser.ts", { format: "esm", banner }, forBundlers));
  writeFileSync(staged("node.js"), await bundle("www/package/node.ts", { format: "esm", platform: "node" }, generated));
  for (const name of ["segscope.d.ts", "options.d.ts", "report.d.ts", "report.schema.json"]) {
    cpSync(path.join(root, "www/package", name), staged(name));
  }
}

/**
 * A glue module that carries its text. Another bundler may rewrite the function to call helpers that no worker has.
 * @param {string} source
 */
async function withOwnText(source) {
  const { code } = await esbuild.transform(`var glue = ${source}`, { minify: isRelease, target: "es2023" });
  return `export default Object.assign(${source}, { toString: () => ${JSON.stringify(`() => { ${code} return glue(); }`)} });`;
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
  const inlined = assets.map((name) => {
    const packed = gzipSync(readFileSync(staged(name)), { level: isRelease ? 9 : 1 }).toString("base64");
    return `<script type="application/gzip" data-segscope-asset="${name}">${packed}</script>\n`;
  });
  const inline = `${inlined.join("")}<script>${script.replaceAll("<!--", "\\x3c!--")}</script>`;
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
