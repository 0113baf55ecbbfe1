//! Plans, statistics and logs of queries.

#[cfg(feature = "diagnostics")]
pub mod catalog;
#[cfg(feature = "diagnostics")]
pub mod druid;
#[cfg(feature = "diagnostics")]
pub mod query_log;
#[cfg(feature = "diagnostics")]
pub mod request_log;
pub mod response;
#[cfg(feature = "diagnostics")]
pub mod trace;

#[cfg(feature = "diagnostics")]
const REPEATED_LOG: &str = "The same log was given more than once; it counts once.";
