// `npm run check`: rustfmt, native clippy and the Rust tests. It needs no wasm tools and no browser.

import { fileURLToPath } from "node:url";
import { run, say } from "./shell.mjs";
import { installLinters } from "./tools.mjs";

export function check() {
  installLinters();
  say("Rust formatting and lint");
  run("cargo", ["fmt", "--check"]);
  run("cargo", ["fmt", "--check", "--manifest-path", "scripts/bindgen/Cargo.toml"]);
  clippy(["--all-targets"]);
  say("Rust tests");
  run("cargo", ["test", "--locked"]);
}

/** @param {string[]} flags */
export function clippy(flags) {
  run("cargo", ["clippy", "--locked", ...flags, "--", "-D", "warnings"]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) check();
