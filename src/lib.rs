//! Paste what an Apache Pinot or Druid cluster told you and see what it means.
//!
//! A [`Case`] collects pastes. It answers with a [`Report`] (plain data, the same as `segscope --json`) or with a
//! [`figure::Screen`] (what the page and the terminal draw).

pub mod case;
pub mod error;
pub mod figure;
pub mod finding;
pub mod format;
pub mod guide;
pub mod options;
pub mod paste;
pub mod report;
pub mod share;
pub mod time;
pub mod view;

#[cfg(any(feature = "plan", feature = "routing"))]
pub mod pinot;

#[cfg(feature = "balance")]
pub mod balance;
#[cfg(feature = "ingestion")]
pub mod ingestion;
#[cfg(feature = "plan")]
pub mod plan;
#[cfg(feature = "routing")]
pub mod routing;

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
pub mod cli;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub mod web;

pub use case::Case;
pub use error::Error;
pub use finding::{Finding, Severity};
pub use options::Options;
pub use report::Report;
pub use view::View;
