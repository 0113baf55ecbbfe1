// `npm test`: lint, types, Rust tests and browser tests.

import { chromiumInstallCommand, findChromium } from "./browser.mjs";
import { build } from "./build.mjs";
import { fail, run, say } from "./shell.mjs";
import { installLinters, installTools } from "./tools.mjs";

if (!findChromium())
  fail(`The browser tests need Chromium or Chrome. Install it with:\n\n  ${chromiumInstallCommand()}`);
installTools();
installLinters();

say("Formatting, lint and types");
run("cargo", ["fmt", "--check"]);
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", []);
const deny = ["--", "-D", "warnings"];
run("cargo", ["clippy", "--locked", "--all-targets", ...deny]);
for (const features of ["web,plan", "full"]) {
  const wasm = ["--target", "wasm32-unknown-unknown", "--no-default-features", "--features", features];
  run("cargo", ["clippy", "--locked", ...wasm, ...deny]);
}

say("Rust tests");
run("cargo", ["test", "--locked"]);

build();
say("Browser tests");
run("playwright", ["test"]);
