//! From analysis to pictures, as plain data.
//!
//! Each view describes its [`Page`] in a small vocabulary of [`Block`]s. The web page, the terminal and the exports all
//! draw that one description, so a view knows none of them.

mod blocks;
pub mod draw;
mod page;

#[cfg(feature = "views")]
pub(crate) mod advice;
#[cfg(feature = "balance")]
pub mod balance;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "plan")]
pub(crate) mod fix;
#[cfg(feature = "ingestion")]
pub mod ingestion;
#[cfg(feature = "views")]
pub(crate) mod logs;
#[cfg(feature = "plan")]
pub mod plan;
#[cfg(feature = "routing")]
pub mod routing;

pub use blocks::*;
pub(crate) use page::{OpenView, Opened, asking};
pub use page::{Page, Screen, Section, Width};
