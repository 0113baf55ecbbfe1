// A Rust program written against the release still compiles.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { root } from "../../scripts/shell.mjs";
import { releasedFolder } from "./released/commit.js";
import { compare } from "./released/rust-api.js";
import { rustdoc } from "./released/rustdoc.js";

const cargo = (cwd, ...args) => execFileSync("cargo", args, { cwd, encoding: "utf8" });

function crateIn(folder, feature) {
  return rustdoc(folder, "segscope", ["--locked", "--no-default-features", "--features", feature]);
}

/** Kept for each toolchain, since the format and the standard library's paths change with it. */
function releasedCrate(feature) {
  const file = path.join(releasedFolder(), `api-${feature}-${cargo(root, "--version").split(" ")[1]}.json`);
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(crateIn(releasedFolder(), feature)));
  return JSON.parse(readFileSync(file, "utf8"));
}

/** Each feature as `name`, and each that it turns on, at any remove, as `name → other`. */
function featuresIn(folder) {
  const { features } = JSON.parse(cargo(folder, "metadata", "--no-deps", "--format-version=1")).packages[0];
  const implied = (name) => features[name].filter((it) => it in features).flatMap((it) => [it, ...implied(it)]);
  return Object.keys(features).flatMap((name) => [name, ...implied(name).map((other) => `${name} → ${other}`)]);
}

for (const feature of ["default", "plan", "routing"]) {
  test(`the released Rust API stands with the feature ${feature}`, () => {
    const { breaks, added, unchecked } = compare(
      releasedCrate(feature),
      crateIn(root, feature),
      releasedCrate("default"),
    );
    if (added.length > 0) console.log(`New and public with the feature ${feature}:\n  ${added.join("\n  ")}`);
    if (unchecked.length > 0) console.log(`Not checked, as the type is #[doc(hidden)]:\n  ${unchecked.join("\n  ")}`);
    expect(breaks).toEqual([]);
  });
}

test("the released features remain, and turn on what they did", () => {
  const current = featuresIn(root);
  expect(featuresIn(releasedFolder()).filter((feature) => !current.includes(feature))).toEqual([]);
});

for (const feature of ["diagnostics", "balance", "ingestion", "export", "cli"]) {
  test(`the feature ${feature} builds by itself`, () => {
    expect(() => cargo(root, "check", "--locked", "--no-default-features", "--features", feature)).not.toThrow();
  });
}
