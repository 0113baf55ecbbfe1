// Finds the browsers that the tests and benchmarks drive.

import { existsSync } from "node:fs";
import path from "node:path";

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The path of Chromium or Chrome; the variable CHROMIUM overrides the search. */
export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  const installed = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ];
  return process.env.CHROMIUM ?? find(names, installed);
}

/** The path of Firefox; the variable FIREFOX overrides the search. */
export function findFirefox() {
  return process.env.FIREFOX ?? find(["firefox-esr", "firefox"], ["/Applications/Firefox.app/Contents/MacOS/firefox"]);
}

/** The one command that installs Chromium on this system. */
export function chromiumInstallCommand() {
  if (process.platform === "darwin") return "brew install --cask google-chrome";
  if (process.platform === "win32") return "winget install Google.Chrome";
  return existsSync("/usr/bin/dnf") ? "sudo dnf install chromium" : "sudo apt-get install chromium";
}

/**
 * @param {string[]} names
 * @param {string[]} installed
 */
function find(names, installed) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return [...names.flatMap((name) => folders.map((folder) => path.join(folder, name))), ...installed].find(existsSync);
}
