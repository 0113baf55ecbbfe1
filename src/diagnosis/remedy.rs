//! What a finding proposes, as data: changes to a table, and a statement to run in place of the user's.

use std::ops::Range;
use std::rc::Rc;

use crate::pinot::change::Change;

/// The label of a snippet that shows a change.
pub(crate) const FRAGMENT: &str = "Add to the table config, keeping what it has";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Remedy {
    /// Without its type. `None` if no paste names it.
    pub table: Option<String>,
    pub changes: Vec<Change>,
    /// A run shows that what the changes would spare is cheap.
    pub gains_little: bool,
    /// The advice on a workload has chosen it, and lists it with its evidence.
    pub is_ranked: bool,
    /// It works only once `changes` are made.
    pub rewrite: Option<Rewrite>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rewrite {
    pub statement: Rc<str>,
    /// Parts of the statement, in their order, each with what takes its place.
    pub edits: Vec<(Range<usize>, String)>,
    pub fidelity: Fidelity,
}

/// Whether a rewrite gives the same rows. Sorts the most faithful first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fidelity {
    Exact,
    /// Under this condition, which the pastes do not settle.
    ExactIf(&'static str),
    /// For this reason.
    Approximate(&'static str),
    /// The rows differ because the original's are wrong, in this way.
    Corrected(&'static str),
}

impl Rewrite {
    /// Takes over the edits of `other`, unless it is of another statement or they overlap.
    #[cfg(feature = "diagnostics")]
    pub fn join(&mut self, other: &Rewrite) -> bool {
        let overlaps = |edit: &(Range<usize>, String)| {
            other.edits.iter().any(|new| new != edit && edit.0.start < new.0.end && new.0.start < edit.0.end)
        };
        let is_apart = self.statement == other.statement && !self.edits.iter().any(overlaps);
        if is_apart {
            self.edits.extend(other.edits.iter().cloned());
            self.edits.sort_by_key(|(part, _)| (part.start, part.end));
            self.edits.dedup();
            self.fidelity = self.fidelity.max(other.fidelity);
        }
        is_apart
    }

    pub fn text(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (part, replacement) in &self.edits {
            text += &self.statement[copied..part.start];
            text += replacement;
            copied = part.end;
        }
        text + &self.statement[copied..]
    }
}

impl Fidelity {
    pub fn label(self) -> String {
        match self {
            Fidelity::Exact => "exact".to_owned(),
            Fidelity::ExactIf(condition) => format!("exact if {condition}"),
            Fidelity::Approximate(reason) => format!("approximate: {reason}"),
            Fidelity::Corrected(how) => format!("other rows: {how}"),
        }
    }
}
