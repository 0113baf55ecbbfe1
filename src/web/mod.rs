//! The wasm modules' exports. `www/loader/wasm.ts` describes them from the other side.

mod engine;
#[cfg(feature = "full")]
mod exports;
mod parcel;
mod ui;
mod wire;
