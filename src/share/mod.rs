//! A case in the fragment of a URL, which a browser never sends to a server.
//!
//! ```
//! use segscope::{Options, share};
//!
//! let pastes = vec![("plan.txt".to_owned(), b"BROKER_REDUCE(limit:10)".to_vec())];
//! let fragment = share::encode(&pastes, &Options::new().with("verbose", true))?;
//! let (opened, options) = share::decode(&format!("https://example.org/#{fragment}"))?;
//! assert!(opened == pastes && options.flag("verbose"));
//! # Ok::<(), segscope::Error>(())
//! ```

#[cfg(feature = "views")]
mod anonymise;
mod link;
mod outgoing;
mod rows;
#[cfg(feature = "views")]
mod tables;

#[cfg(feature = "views")]
pub use anonymise::anonymise;
#[cfg(feature = "views")]
pub(crate) use anonymise::{Anonymised, Part};
#[cfg(all(feature = "full", target_arch = "wasm32"))]
pub(crate) use link::fragment;
pub use link::{MAX_LINK_LENGTH, Paste, decode, encode, is_link};
pub(crate) use outgoing::Outgoing;
pub use rows::without_result_rows;
