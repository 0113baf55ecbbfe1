// `npm run test:packages -- [--no-build] [PART]...`: the installs and docs generators of docs/packages.md.

import { parseArgs } from "node:util";
import { build } from "../../scripts/build.mjs";
import { run } from "../../scripts/shell.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-build": { type: "boolean" } } });
if (!values["no-build"]) build(false);
const parts = positionals.map((part) => `${part}.spec.js`);
run("playwright", ["test", "--config", "tests/packages/playwright.config.js", ...parts]);
