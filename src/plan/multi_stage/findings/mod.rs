//! What an expert would say of a multi-stage plan before it is run.

mod join_not_colocated;
mod redundant_exchange;
mod segment_advice;

use crate::Finding;
use crate::finding::Rule;
use crate::plan::Query;

pub use join_not_colocated::advise_on_shuffle;

pub const RULES: [Rule; 2] = [redundant_exchange::RULE, join_not_colocated::RULE];

pub fn check(query: &Query, found: &mut Vec<Finding>) {
    let Some(explain) = query.explain() else { return };
    found.extend(redundant_exchange::check(explain));
    // A run tells what the shuffle costs.
    found.extend(join_not_colocated::check(explain).filter(|_| query.run.is_none()));
    segment_advice::check(query, explain, found);
}
