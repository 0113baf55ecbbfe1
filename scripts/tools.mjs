// Installs what a build needs inside the project (.tools and node_modules), and reuses what is already there.

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { attempt, fail, outputOf, root, run, say, toolsFolder } from "./shell.mjs";

const TRUNK_VERSION = "0.21.14";
const WASM_TARGET = "wasm32-unknown-unknown";

export function installTools() {
  if (!outputOf("cargo", ["--version"])) fail("Rust is missing. Install it with rustup: https://rustup.rs");
  installPackages();
  if (!outputOf("rustup", ["target", "list", "--installed"]).includes(WASM_TARGET)) {
    say("Adding Rust's WebAssembly target");
    run("rustup", ["target", "add", WASM_TARGET]);
  }
  installTrunk();
  installWasmBindgen();
  // Trunk builds offline.
  run("cargo", ["fetch", "--locked", "--quiet"]);
}

export function installLinters() {
  if (outputOf("cargo", ["fmt", "--version"]) && outputOf("cargo", ["clippy", "--version"])) return;
  say("Adding rustfmt and clippy");
  run("rustup", ["component", "add", "rustfmt", "clippy"]);
}

/** @param {string} file */
function readJson(file) {
  const full = path.join(root, file);
  return existsSync(full) ? JSON.parse(readFileSync(full, "utf8")) : {};
}

function installPackages() {
  const pinned = Object.entries(readJson("package.json").devDependencies);
  if (pinned.every(([name, version]) => readJson(`node_modules/${name}/package.json`).version === version)) return;
  say("Installing npm packages, wasm-opt among them");
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

function installTrunk() {
  if (outputOf("trunk", ["--version"]).includes(TRUNK_VERSION)) return;
  if (outputOf("micromamba", ["--version"])) {
    say(`Installing Trunk ${TRUNK_VERSION} from conda-forge into .tools`);
    const prefix = path.join(toolsFolder, "conda");
    if (attempt("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", `trunk=${TRUNK_VERSION}`])) return;
  }
  cargoInstall(`trunk@${TRUNK_VERSION}`, ["--no-default-features"]);
}

function installWasmBindgen() {
  // The command must be of the same version as the crate.
  const lock = readFileSync(path.join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  if (outputOf("wasm-bindgen", ["--version"]).trim().endsWith(` ${version}`)) return;
  cargoInstall(`wasm-bindgen-cli@${version}`, ["--bin", "wasm-bindgen"]);
}

/**
 * @param {string} crate
 * @param {string[]} flags
 */
function cargoInstall(crate, flags) {
  say(`Building ${crate} into .tools (once; a few minutes)`);
  // Unoptimised, a tool builds three times faster and is still quick enough.
  const args = ["install", crate, "--debug", "--force", "--root", toolsFolder, ...flags];
  if (attempt("cargo", [...args, "--locked"])) return;
  say(`The lock file of ${crate} names a crate that is not on offer; trying without it`);
  run("cargo", args);
}
