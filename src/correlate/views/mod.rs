//! Findings that need more than one view's evidence, one rule to a file.

pub(crate) mod druid_reads;
pub(crate) mod known_cause;
mod lost_to_outage;
mod presence;
mod slow_server_load;
mod stale_result;

use std::rc::Rc;

use crate::diagnosis::{Conclusion, Rule};
use crate::release::Releases;
use crate::routing::analysis::Analysis;
use crate::{Error, Options, ingestion, plan, routing};

const CORRELATIONS: [Correlation; 3] =
    [lost_to_outage::CORRELATION, slow_server_load::CORRELATION, stale_result::CORRELATION];

struct Correlation {
    rule: Rule,
    /// The ids of the findings that one of its own takes the place of, where it is about all their subjects.
    supersedes: &'static [&'static str],
    check: fn(&Evidence, &[Conclusion]) -> Vec<Conclusion>,
}

/// What the domains made of the pastes.
pub(crate) struct Evidence<'a> {
    queries: &'a [plan::Query],
    log: &'a plan::log::Queries,
    /// As pasted, without any what-if.
    routing: Rc<Analysis>,
    ingestion: Rc<ingestion::Overview>,
    releases: Releases,
}

impl<'a> Evidence<'a> {
    /// `None` without a query, which every rule starts from.
    pub fn new(
        plan: &'a plan::Model,
        routing: &routing::Model,
        ingestion: &ingestion::Model,
        options: &Options,
    ) -> Result<Option<Evidence<'a>>, Error> {
        if plan.is_empty() || routing.is_empty() && ingestion.is_empty(routing) {
            return Ok(None);
        }
        Ok(Some(Evidence {
            queries: plan.queries(options),
            log: plan.log.queries(),
            routing: routing.analyse(options)?.0,
            ingestion: ingestion.overview(routing, options)?,
            releases: Releases::of_pinot(options),
        }))
    }
}

pub(super) fn rules() -> Vec<Rule> {
    CORRELATIONS.iter().map(|correlation| correlation.rule).chain([druid_reads::RULE]).collect()
}

pub(crate) fn across_views(evidence: &Evidence, found: &mut Vec<Conclusion>) {
    for Correlation { supersedes, check, .. } in CORRELATIONS {
        let mut joined = check(evidence, found);
        found.retain(|earlier| {
            let covers = |later: &&mut Conclusion| {
                supersedes.contains(&earlier.id.as_str())
                    && earlier.subjects.iter().all(|subject| later.is_about(subject))
            };
            let mut is_kept = true;
            for later in joined.iter_mut().filter(covers) {
                // Joining findings never makes a gate easier to pass.
                later.severity = later.severity.min(earlier.severity);
                later.also_in.push(earlier.view);
                is_kept = false;
            }
            is_kept
        });
        found.append(&mut joined);
    }
}

/// Those of `found` that one of these rules raised.
fn raised_by<'a>(found: &'a [Conclusion], ids: &'a [&str]) -> impl Iterator<Item = &'a Conclusion> {
    found.iter().filter(|conclusion| ids.contains(&conclusion.id.as_str()))
}
