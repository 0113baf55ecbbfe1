//! The wasm modules' exports. `www/loader/wasm.ts` describes them from the other side.

mod engine;
#[cfg(feature = "export")]
mod exports;
#[cfg(feature = "page")]
mod ui;
mod wire;
