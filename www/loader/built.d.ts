// Modules that scripts/bundle.mjs generates.

declare module "built:page-glue" {
  const glue: () => import("./wasm").PageExports;
  export default glue;
}

declare module "built:engine-glue" {
  const glue: () => import("./wasm").EngineExports;
  export default glue;
}

declare module "built:styles" {
  const css: string;
  export default css;
}

declare module "built:worker" {
  const source: string;
  export default source;
}
