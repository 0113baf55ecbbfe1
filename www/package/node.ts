// dist/node.js: the npm package in Node, with no worker and no DOM.

import glue from "built:full-glue";
import { readFile } from "node:fs/promises";
import { type Call, feed } from "../loader/feeding";
import { SegscopeError, toSources } from "../loader/input";
import { flatten, mayAnonymise, toOptions } from "../loader/options";
import type { Problem } from "../loader/wasm";
import type * as api from "./segscope";

export { SegscopeError };

let compiled: Promise<WebAssembly.Module> | undefined;

export const analyze: typeof api.analyze = async (input, options) => {
  const pastes = toSources(input);
  compiled ??= readFile(new URL("./segscope-full.wasm", import.meta.url)).then((bytes) => WebAssembly.compile(bytes));
  // Wasm memory never shrinks, so each call gets an instance that can be collected whole.
  const exports = glue();
  await exports({ module_or_path: await compiled });
  const engine = new exports.Engine();
  const call: Call = async (method, args) => Reflect.apply(engine[method], engine, args);
  try {
    if (mayAnonymise(toOptions(options))) engine.keepPastes();
    for (const paste of pastes) await feed(call, paste);
    return engine.report(flatten(toOptions(options)));
  } catch (error) {
    // The engine throws plain objects on purpose; a real Error is a trap.
    throw error instanceof Error ? error : new SegscopeError(error as Problem);
  }
};
