//! The advice as plain data.

use serde::Serialize;

use super::{Proposal, Ranking};
use crate::Options;
use crate::diagnosis::Rewrite;
use crate::plan::Model;
use crate::plan::predicted::Predictor;

/// One change for a workload. Shares are of the whole log, from 0 to 1.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AdviceReport {
    /// What the options `fix.with` and `fix.without` list.
    pub id: String,
    pub table: String,
    pub columns: Vec<String>,
    /// `inverted`, `range`, `bloom`, `json`, `star-tree`, `sorted`, `column`, `pruner`, `rewrite` and so on.
    pub kind: String,
    pub title: String,
    /// The examined shapes that it helps, the costliest first.
    pub shapes: Vec<String>,
    pub time_share: f64,
    pub entries_share: Option<f64>,
    /// The share of the time that it would remove, beyond the other chosen changes.
    pub estimated_gain: Option<f64>,
    /// In each replica.
    pub estimated_bytes: Option<u64>,
    pub is_chosen: bool,
    /// Why it is not chosen.
    pub reason: Option<String>,
    pub evidence: String,
    pub remarks: Vec<String>,
    /// One statement of each shape that must change.
    pub rewrites: Vec<RewriteReport>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RewriteReport {
    pub before: String,
    pub after: String,
    /// It starts with `exact`, `exact if` or `approximate`.
    pub fidelity: String,
}

impl RewriteReport {
    fn of(rewrite: &Rewrite) -> RewriteReport {
        RewriteReport {
            before: rewrite.statement.to_string(),
            after: rewrite.text(),
            fidelity: rewrite.fidelity.label(),
        }
    }
}

impl Ranking {
    pub fn report(&self) -> Vec<AdviceReport> {
        let total = self.workload.total;
        let report = |item: &super::Ranked| {
            let own = &item.proposal;
            AdviceReport {
                id: item.id.clone(),
                table: own.table.clone(),
                columns: own.columns.clone(),
                kind: own.kind().to_owned(),
                title: own.title.clone(),
                shapes: self.shapes(item).into_iter().map(|(shape, _)| shape.to_owned()).collect(),
                time_share: item.reach.millis / total.millis,
                entries_share: (own.is_estimated() && total.entries > 0.0).then(|| item.reach.entries / total.entries),
                estimated_gain: own.is_estimated().then(|| rounded(item.gain.millis / total.millis)),
                estimated_bytes: own.bytes.map(|bytes| bytes as u64),
                is_chosen: item.reason.is_none(),
                reason: item.reason.clone(),
                evidence: self.evidence(item),
                remarks: own.remarks.clone(),
                rewrites: self.rewrites(item).into_iter().map(RewriteReport::of).collect(),
            }
        };
        self.items.iter().map(report).collect()
    }

    /// Each distinct statement of the log that a chosen change rewrites, for replaying the workload.
    pub fn all_rewrites(&self, model: &Model, options: &Options) -> Vec<RewriteReport> {
        const MOST: usize = 20_000;
        let (log, predictor) = (&self.workload.log, Predictor::new(model, 0..usize::MAX, options));
        let samples =
            self.chosen().flat_map(|item| item.proposal.rewrites()).map(|(sample, _)| &self.workload.samples[sample]);
        let samples: foldhash::HashMap<u32, _> = samples.map(|sample| (sample.shape, sample)).collect();
        let mut seen = foldhash::HashSet::default();
        let logged = log
            .list
            .iter()
            .filter_map(|query| Some((query, *samples.get(&query.shape?)?)))
            .filter(|(query, _)| seen.insert(query.statement));
        let rewritten = logged.take(MOST).filter_map(|(logged, sample)| {
            let query = predictor.query(logged, &sample.figures, None).ok()?;
            let proposals = query.conclusions().iter().flat_map(|found| Proposal::all(found, &sample.table, 0, false));
            let chosen = proposals.filter(|own| self.chosen().any(|item| item.proposal.covers(own)));
            let rewrites = chosen.flat_map(|own| own.helps).filter_map(|help| help.rewrite);
            rewrites.reduce(|mut all, more| {
                all.join(&more);
                all
            })
        });
        rewritten.map(|rewrite| RewriteReport::of(&rewrite)).collect()
    }
}

/// The last digits of an estimate differ between machines, and mean nothing.
pub(super) fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}
