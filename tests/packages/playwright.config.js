import { defineConfig } from "@playwright/test";
import base from "../../playwright.config.js";

export default defineConfig(base, {
  testDir: ".",
  outputDir: "../../test-results/packages",
  // An install from git compiles everything.
  timeout: 40 * 60_000,
  workers: 1,
  use: { actionTimeout: 20_000 },
});
