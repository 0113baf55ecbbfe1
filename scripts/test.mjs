// `npm test`: lint, types, Rust tests and browser tests, the quickest first.

import { chromiumInstallCommand, findChromium } from "./browser.mjs";
import { build } from "./build.mjs";
import { check, clippy } from "./check.mjs";
import { fail, run, say } from "./shell.mjs";
import { installPackages, installRust } from "./tools.mjs";

if (!findChromium())
  fail(`The browser tests need Chromium or Chrome. Install it with:\n\n  ${chromiumInstallCommand()}`);
installRust();
await installPackages();

say("JavaScript formatting, lint and types");
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", []);

check();

say("Lint of the wasm modules");
// The passes share their dependencies' builds. Only the core module's finds code that it compiles and never uses.
for (const features of ["web,plan", "full"]) {
  clippy(["--target", "wasm32-unknown-unknown", "--no-default-features", "--features", features]);
}

await build();
say("Browser tests");
run("playwright", ["test"]);
