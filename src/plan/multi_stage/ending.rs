//! Whether a multi-stage plan is cut off.

use super::{Explain, calcite_text, workers};
use crate::paste::ending::{Ending, is_unclosed};
use crate::paste::tree::{split_drawing, split_remark};

/// The ends of the names of operators that have one input.
const WITH_INPUT: [&str; 10] =
    ["Exchange", "Project", "Filter", "Aggregate", "Sort", "Window", "PROJECT", "FILTER", "SORT", workers::RECEIVE];

pub fn last_row(line: &str, above: &str) -> Ending {
    let (indent, row) = split_drawing(line);
    let (row, remark) = split_remark(row.trim_matches(['"', '|', ' ']));
    let is_whole = if remark.is_some() || line.ends_with(['"', '`']) || (row.is_empty() && line.contains("---")) {
        true
    } else if above.contains("]@") && (indent > 0 || row.starts_with('[')) {
        [" null", "Omitted)", "LITERAL"].iter().any(|end| row.ends_with(end))
    } else if !calcite_text::names_root(row) && (indent == 0 || calcite_text::name(split_drawing(above).1).is_none()) {
        true
    } else if above.contains(calcite_text::ESTIMATE) || row.contains("]): ") {
        return if row.contains(", id = ") { Ending::Open } else { Ending::Cut(0) };
    } else if row.contains('(') {
        row.ends_with("])") && !is_unclosed(row)
    } else {
        row.ends_with("Empty") || (!above.contains('(') && (row.ends_with("TableScan") || row.ends_with("Values")))
    };
    if is_whole { Ending::Whole } else { Ending::Cut(0) }
}

impl Explain {
    /// Whether the last operator, or a join above it, lacks an input.
    pub(crate) fn has_gap(&self) -> bool {
        let last = self.operators.len() - 1;
        let is_lopsided = |at: usize| self.operators[at].is_join() && self.outline.children(at).count() < 2;
        WITH_INPUT.iter().any(|end| self.operators[last].name.ends_with(end))
            || std::iter::successors(Some(last), |at| self.outline.parent(*at)).any(is_lopsided)
    }
}
