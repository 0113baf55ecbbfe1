import coreGlue from "built:core-glue";
import fullGlue from "built:full-glue";
import { compiled, type ModuleName } from "./assets";
import type { Exports } from "./wasm";

export const GLUE = { core: coreGlue, full: fullGlue };

const instances = new Map<ModuleName, Promise<Exports>>();

/** A module's one instance on the page's thread, which draws every element. Each element has its own worker. */
export function instantiated(name: ModuleName): Promise<Exports> {
  let instance = instances.get(name);
  if (!instance) {
    instance = compiled(name).then(async (module) => {
      const exports = GLUE[name]();
      await exports({ module_or_path: module });
      return exports;
    });
    instances.set(name, instance);
    instance.catch(() => instances.delete(name));
  }
  return instance;
}
