//! Geometry: blocks laid out as shapes, for the page and for exported SVG alike.
//!
//! Shapes carry no colours or fonts, only classes: a role from `www/styles/scene.css` and a paint from `theme.css`.

mod axis;
mod chart;
pub mod colour;
mod elision;
pub mod extent;
mod heatmap;
mod lanes;
pub mod scene;
pub(super) mod tabulate;
mod ticks;
mod tidy;
mod tree;

pub use chart::chart;
pub use colour::heatmap_pixels;
pub use heatmap::{HeatmapLayout, heatmap, heatmap_tip};
pub use lanes::lanes;
pub use scene::{Plot, Scene, Shape};
pub use tidy::{CARD_WIDTH, Card, TreeLayout};
pub use tree::{tree, tree_hit, tree_window};
