//! Geometry: blocks laid out as shapes, for the page and for exported SVG alike.

pub mod extent;
