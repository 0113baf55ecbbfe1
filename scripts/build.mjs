// `npm run build`: the small, tuned build into dist/. With --dev, an unoptimised one for the browser tests.

import { cpSync, mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { root, runAlongside, say, toolsFolder } from "./shell.mjs";
import { installPackages, installRust, WASM_TARGET } from "./tools.mjs";

/** @typedef {"release" | "first" | "quick" | "dev"} Kind */

// `-ocimfs 100` keeps wasm-opt from folding large functions into their only caller: browsers compile and optimise a
// function at a time. `--low-memory-unused` holds because the lowest kilobyte is the far end of Rust's stack. Similar
// functions are left apart, since gzip does better on them.
const MODULES = {
  core: {
    features: "web,plan",
    profile: "small",
    tuning:
      "-Oz -Oz -ocimfs 100 --skip-pass=merge-similar-functions --reorder-functions-by-name --low-memory-unused --zero-filled-memory --strip-producers",
  },
  full: { features: "full", profile: "fast", tuning: "-Os -ocimfs 100" },
};

const REMARKS = {
  release: " (a few minutes the first time)",
  first: " (about two minutes)",
  quick: ", optimised",
  dev: ", unoptimised",
};

const target = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const bindgen = path.join(toolsFolder, "bindgen");

/**
 * A quick build has only the full module, which stands in for the core too. A first build is that, not optimised.
 * @param {Kind} kind
 */
export async function build(kind = "release") {
  installRust();
  say(`Building dist/${REMARKS[kind]}`);
  const isQuick = kind === "first" || kind === "quick";
  const staging = path.join(target, "dist");
  const staged = (/** @type {string} */ name) => path.join(staging, `segscope-${name}`);
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { recursive: true });
  const manifest = ["--manifest-path", "scripts/bindgen/Cargo.toml", "--target-dir", bindgen];
  // These are needed last, and take the cores that the compiler leaves idle.
  const hasTools = Promise.all([
    runAlongside("cargo", ["build", "--quiet", "--locked", "--examples", ...manifest], { whenIdle: true }),
    installPackages(),
  ]);

  const modules = Object.entries(MODULES).filter(([name]) => !isQuick || name === "full");
  const made = modules.map(async ([name, { features, tuning, ...own }]) => {
    const profile = kind === "release" ? own.profile : isQuick ? "quick" : kind;
    const flags = ["--target", WASM_TARGET, "--profile", profile, "--no-default-features", "--features", features];
    if (kind === "quick") flags.push("--config", "profile.quick.package.segscope.opt-level=1");
    await runAlongside("cargo", ["build", "--locked", "--bin", `segscope-${name}`, ...flags]);
    await hasTools;
    const compiled = path.join(target, WASM_TARGET, profile.replace("dev", "debug"), `segscope-${name}.wasm`);
    await runAlongside(path.join(bindgen, "debug/examples/segscope-bindgen"), [compiled, staging]);
    const wasm = staged(`${name}_bg.wasm`);
    if (kind === "release") await runAlongside("wasm-opt", [wasm, "--output", wasm, ...tuning.split(" ")]);
  });
  await Promise.all(made);
  if (isQuick) for (const end of [".js", "_bg.wasm"]) cpSync(staged(`full${end}`), staged(`core${end}`));

  cpSync(path.join(root, "www/index.html"), path.join(staging, "index.html"));
  cpSync(path.join(root, "www/samples"), path.join(staging, "samples"), { recursive: true });
  await runAlongside("node", ["scripts/bundle.mjs", staging, kind]);
  rmSync(path.join(root, "dist"), { recursive: true, force: true });
  cpSync(staging, path.join(root, "dist"), { recursive: true });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await build(process.argv.includes("--dev") ? "dev" : "release");
