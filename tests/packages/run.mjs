// `npm run test:packages -- [--no-build] [PART]...`: the installs, docs generators and released API of docs/packages.md.

import { parseArgs } from "node:util";
import { build } from "../../scripts/build.mjs";
import { run } from "../../scripts/shell.mjs";

const WITHOUT_DIST = ["api", "api-checker", "flags", "report", "types"];
const GROUPS = { released: [...WITHOUT_DIST, "element", "saved"] };

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-build": { type: "boolean" } } });
const parts = positionals.flatMap((name) => GROUPS[name] ?? name);
const needsDist = parts.length === 0 || parts.some((part) => !WITHOUT_DIST.includes(part));
if (needsDist && !values["no-build"]) await build();
const files = parts.map((part) => `${part}.spec.js`);
run("playwright", ["test", "--config", "tests/packages/playwright.config.js", ...files]);
