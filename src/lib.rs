//! Paste what an Apache Pinot or Druid cluster told you and see what it means.
//!
//! A [`Case`] collects pastes. It answers with a [`FullReport`] (plain data, the same as `segscope --json`) or with a
//! [`figure::Screen`] (what the page and the terminal draw).
//!
//! # Reading a plan
//!
//! ```
//! use segscope::{Case, Options};
//!
//! let mut case = Case::new();
//! case.add("explain.txt", "\
//! BROKER_REDUCE(limit:10)
//! └── COMBINE_AGGREGATE
//!     └── PLAN_START(numSegmentsForThisPlan:12)
//!         └── AGGREGATE_NO_SCAN")?;
//!
//! let report = case.report(&Options::new())?;
//! let variant = &report.plans[0].variants[0];
//! assert_eq!(variant.segments, Some(12));
//! assert_eq!(variant.operators[0].name, "AGGREGATE_NO_SCAN");
//! # Ok::<(), segscope::Error>(())
//! ```
//!
//! # Asking what if
//!
//! [`Options`] are the command line's flags in camel case. Asking again does not read the pastes again.
//!
//! ```
//! use segscope::{Case, Options, Severity};
//!
//! let mut case = Case::new();
//! case.add("ideal.json", r#"{"OFFLINE": {
//!     "orders_0": {"Server_a_8098": "ONLINE", "Server_b_8098": "ONLINE"},
//!     "orders_1": {"Server_b_8098": "ONLINE"}
//! }}"#)?;
//!
//! let without = |server| case.report(&Options::new().with("down", server));
//! assert_eq!(without("Server_a_8098")?.routing[0].unavailable_segments, 0);
//!
//! let report = without("Server_b_8098")?;
//! assert_eq!(report.routing[0].unavailable, ["orders_1"]);
//! assert_eq!(report.findings[0].severity, Severity::Error);
//! # Ok::<(), segscope::Error>(())
//! ```
//!
//! # Features
//!
//! `views` (every view), `export` (SVG, CSV, Markdown, HTML) and `cli` are on by default. Without them, choose among
//! `plan`, `diagnostics`, `routing`, `balance` and `ingestion`; a [`Report`] has the fields of those that are on.
//! `archives` (tar, tar.gz, zip) comes with `views` and with `cli`.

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

mod compat;
mod correlate;
mod diagnosis;
mod formats;
#[cfg(test)]
mod generated;
mod hashing;
mod names;
mod note;
#[allow(dead_code, reason = "each view asks its own questions")]
mod release;
mod secrets;
mod verdict;

#[cfg(feature = "views")]
mod advice;
#[cfg(any(feature = "plan", feature = "routing"))]
mod call;
#[cfg(feature = "diagnostics")]
mod catalogue;
#[cfg(feature = "diagnostics")]
mod fix;
#[cfg(feature = "views")]
mod logs;
#[cfg(any(feature = "plan", feature = "routing"))]
pub mod pinot;
#[cfg(feature = "routing")]
mod repair;
#[cfg(feature = "plan")]
mod sql;
#[cfg(any(feature = "diagnostics", feature = "ingestion"))]
mod trace;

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
#[doc(hidden)]
pub use compat::keys;
pub use diagnosis::{Finding, Severity};
pub use error::Error;
pub use options::Options;
pub use report::{FullReport, Report};
pub use verdict::{Tone, Verdict};
pub use view::View;
