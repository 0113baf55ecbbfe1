//! Figures, tables and findings as files. In every one of them, pasted text stays text.

mod csv;
mod figure;
mod html;
mod markdown;
mod style;
mod svg;
pub mod text;

pub use csv::csv;
pub use html::html;
pub use markdown::markdown;
pub use svg::{svg, svg_in_section};
