// dist/browser.js: the npm package in a browser. Importing it defines the element; on a server it does nothing.

import urls from "built:asset-urls";
import { setLocator } from "../loader/assets";
import { define } from "../loader/browser";

export { analyze } from "../loader/browser";
export { SegscopeError } from "../loader/input";

setLocator((name) => urls[name]());
if (typeof customElements !== "undefined") define();
