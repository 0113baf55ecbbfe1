// dist/segscope.js: one classic script that defines the element and the global `segscope`.

import { setLocator } from "./assets";
import { define } from "./browser";

export { analyze } from "./browser";
export { SegscopeError } from "./input";

// Only known while the script first runs.
const base = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;
setLocator((name) => new URL(name, base));
define();
