//! Pinot formats that more than one view reads.

pub mod table_config;
#[cfg(feature = "routing")]
pub mod table_debug;
