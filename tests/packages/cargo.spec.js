// The crate, installed from git and from what `cargo package` writes. Unoptimised, to share the tests' build.

import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../scripts/shell.mjs";
import { codeIn, expectOutage, GIT_URL, OUTAGE, TARGET, test } from "./support.js";

function expectToInstall(project, ...source) {
  project.run("cargo", ["install", "--locked", "--debug", "--root", project.folder, ...source]);
  expectOutage(project.run(project.path("bin/segscope"), OUTAGE));
}

test("cargo install --git", ({ project }) => expectToInstall(project, "--git", GIT_URL));

test("the packaged crate builds as the command line and as the example's library", ({ project }) => {
  project.run("cargo", ["package", "--locked", "--no-verify", "--allow-dirty"], root);
  const name = `segscope-${/^version = "(.+)"/m.exec(readFileSync(path.join(root, "Cargo.toml"), "utf8"))[1]}`;
  project.run("tar", ["-xzf", path.join(TARGET, "package", `${name}.crate`)]);
  expectToInstall(project, "--path", name);

  const example = project.path("findings");
  project.run("cargo", ["new", "--vcs", "none", example]);
  project.write({ "findings/src/main.rs": codeIn("packages.md", "Rust", "rust") });
  project.run("cargo", ["add", "--path", project.path(name), "--no-default-features", "--features", "views"], example);
  expectOutage(project.run("cargo", ["run", "--quiet", "--", ...OUTAGE], example));
});
