//! The options that hold the page's state. Unlike flags, they may name things that are gone.

use crate::Options;

pub const TAB: &str = "routing.tab";
pub const TABLE: &str = "routing.table";
/// Lists the sides whose ideal state and external view change places.
pub const SWAP: &str = "routing.swap";
pub const DOWN: &str = "routing.down";
pub const CRASHED: &str = "routing.crashed";
/// What the matrix's rows are, and what the load is measured in.
pub const ROWS: &str = "routing.rows";
pub const MEASURE: &str = "routing.measure";

pub const SERVER: &str = "routing.server";
pub const SEGMENT: &str = "routing.segment";
/// A row and a server of the matrix.
pub const CELL: &str = "routing.cell";
/// Keeps the segments with one verdict.
pub const SHOW: &str = "routing.show";
/// Set on a case whose names are aliases, so that nothing can be told from their hashes.
pub const ANONYMISED: &str = "anonymised";
/// With it, lines of `table number`: the number chooses a fixed replica as the hash of the table's real name did.
pub const FIXED_REPLICAS: &str = "anonymised.replicas";

/// The action that clears whatever narrows the list of segments.
pub fn no_selection() -> Options {
    [SERVER, SEGMENT, CELL, SHOW].iter().fold(Options::new(), |options, key| options.with(key, ""))
}
