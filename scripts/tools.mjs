// Installs what a build needs, and reuses what is already there.

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fail, outputOf, root, run, runAlongside, say } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

export function installRust() {
  if (!outputOf("cargo", ["--version"])) fail("Rust is missing. Install it with rustup: https://rustup.rs");
  if (!outputOf("rustup", ["target", "list", "--installed"]).includes(WASM_TARGET)) {
    say("Adding Rust's WebAssembly target");
    run("rustup", ["target", "add", WASM_TARGET]);
  }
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

export async function installPackages() {
  const pinned = Object.entries(readJson("package.json").devDependencies);
  if (pinned.every(([name, version]) => readJson(`node_modules/${name}/package.json`).version === version)) return;
  say("Installing npm packages, wasm-opt among them");
  await runAlongside("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], { whenIdle: true });
}
