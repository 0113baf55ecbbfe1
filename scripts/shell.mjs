// Running commands from the project's root, with its own tools first on PATH.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const toolsFolder = path.join(root, ".tools");

const ownBins = [".tools/bin", "node_modules/.bin"].map((folder) => path.join(root, folder));
const env = { ...process.env, PATH: [...ownBins, process.env.PATH].join(path.delimiter) };
// npm's commands are .cmd files on Windows, which only a shell can start.
const options = { cwd: root, env, shell: process.platform === "win32" };

/** @param {string} message */
export function say(message) {
  console.error(`\n▸ ${message}`);
}

/**
 * Runs a command with its output shown. Standard output goes to `output`, a file descriptor.
 * @param {string} command
 * @param {string[]} args
 * @returns {boolean} whether it succeeded
 */
export function attempt(command, args, output = 1) {
  return spawnSync(command, args, { ...options, stdio: ["ignore", output, 2] }).status === 0;
}

/**
 * Runs a command, and stops the script if it fails.
 * @param {string} command
 * @param {string[]} args
 */
export function run(command, args, output = 1) {
  if (!attempt(command, args, output)) fail(`This failed: ${command} ${args.join(" ")}`);
}

/**
 * As `run`, without waiting. All its output goes to standard error.
 * @param {string} command
 * @param {string[]} args
 */
export async function runAlongside(command, args, { whenIdle = false } = {}) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", 2, 2] });
  if (whenIdle && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [status] = await once(child, "close");
  if (status !== 0) fail(`This failed: ${command} ${args.join(" ")}`);
}

/**
 * What a command prints, or "" if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function outputOf(command, args) {
  const result = spawnSync(command, args, { ...options, encoding: "utf8" });
  return result.status === 0 ? result.stdout : "";
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
