// npm's `prepare` step builds the package for those who install it from git, and not for those who work on it.

import { existsSync } from "node:fs";
import { expect } from "../browser/support.js";
import { expectNodeExampleToRun, GIT_URL, test } from "./support.js";

test("npm ci and npm install in a checkout build nothing", ({ project }) => {
  project.run("git", ["clone", "--quiet", GIT_URL, "."]);
  for (const command of ["ci", "install"]) project.run("npm", [command, "--no-audit", "--no-fund"]);
  expect(["node_modules", "dist"].filter((name) => existsSync(project.path(name)))).toEqual(["node_modules"]);
});

test("npm install from a git URL builds it", ({ project }) => {
  project.npmInstall(`git+${GIT_URL}`);
  expectNodeExampleToRun(project);
});
