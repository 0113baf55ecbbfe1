// npm's `prepare` step: builds dist/ for `npm pack`, and when another project installs this one from git or a folder.

import { realpathSync } from "node:fs";
import { build } from "./build.mjs";
import { root } from "./shell.mjs";

const { npm_command: command = "", npm_config_local_prefix: project = "." } = process.env;
// npm runs this after installing the checkout's own dependencies too, which should not take minutes.
const isOwnInstall = realpathSync(project) === realpathSync(root) && !["pack", "publish"].includes(command);
if (!isOwnInstall) await build();
