//! Geometry, exported files, terminal text and share links.
#![cfg(all(feature = "cli", feature = "views"))]

#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/mod.rs"]
mod support;

mod files;
mod gallery;
mod geometry;
mod inert;
mod links;
mod result_rows;
