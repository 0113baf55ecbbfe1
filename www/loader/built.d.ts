// Modules that scripts/bundle.mjs generates.

declare module "built:core-glue" {
  const glue: () => import("./wasm").Exports;
  export default glue;
}

declare module "built:full-glue" {
  const glue: () => import("./wasm").Exports;
  export default glue;
}

declare module "built:asset-urls" {
  const urls: Record<string, () => URL>;
  export default urls;
}

declare module "built:styles" {
  const css: string;
  export default css;
}

declare module "built:worker" {
  const source: string;
  export default source;
}
