//! What a change could do to the other queries of the log, and to the clients that read the results.

use super::Proposal;
use super::work::Effect;
use crate::diagnosis::Fidelity;
use crate::pinot::change::{Change, IndexKind};
use crate::plan::log::Queries;
use crate::plan::predicted::Predictor;
use crate::release::Release;

/// Why it is made only on request.
pub fn of(proposal: &Proposal, log: &Queries, predictor: &Predictor) -> Option<String> {
    let fidelity = proposal.rewrites().map(|(_, rewrite)| rewrite.fidelity).max();
    let reason = match (fidelity, proposal.changes.first()) {
        (Some(Fidelity::Approximate(reason)), _) => {
            return Some(format!("Its rewrite can give other results: {reason}."));
        }
        (_, Some(Change::Index(IndexKind::Ifst, _))) if !predictor.is_on_or_after(Release(1, 5)) => {
            "It needs Pinot 1.5. Name your release with `--release`."
        }
        (_, Some(Change::Index(IndexKind::Fst | IndexKind::Ifst, _))) if has_shape(log, &["regexp"]) => {
            "The log has `REGEXP_LIKE`, whose results it can change."
        }
        (_, Some(Change::Derived { expression, index: Some(_), .. })) if crate::plan::is_time_bucket(expression) => {
            "A new column is for good, and a range of the bare column, written by hand, should do as well."
        }
        (_, Some(Change::Derived { .. }))
            if ["union", "intersect", "except"].iter().any(|word| has_shape(log, &["select *", word])) =>
        {
            "The log combines a `SELECT *` with another result, and a new column would make their columns differ."
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

pub fn remarks(proposal: &Proposal, log: &Queries) -> impl Iterator<Item = String> + use<> {
    let is_derived = matches!(proposal.changes.first(), Some(Change::Derived { .. }));
    let renames = |help: &super::proposal::Help| {
        help.rewrite.is_some() && matches!(help.effect, Some(Effect::Tree(_) | Effect::StoredKey))
    };
    let remarks = [
        (
            is_derived && has_shape(log, &["select *", &proposal.table.to_ascii_lowercase()]),
            "The log has a `SELECT *` of this table.",
        ),
        (proposal.helps.iter().any(renames), "The rewrite changes the name of a result column that has no alias."),
    ];
    remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark.to_owned())
}

/// Whether a shape has all these parts, in any case.
fn has_shape(log: &Queries, parts: &[&str]) -> bool {
    log.lower_case_shapes().iter().any(|shape| parts.iter().all(|part| shape.contains(part)))
}
