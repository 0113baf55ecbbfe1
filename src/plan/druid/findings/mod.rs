//! What a Druid plan reveals.

mod cross_join;
mod expression_filter;
mod no_start_time;
mod no_time_filter;
mod time_filter_not_in_intervals;
mod unbounded_subquery;
mod window_over_scan;

use super::{DruidPlan, Read};
use crate::diagnosis::{Conclusion, Rule};
use crate::plan::Query;
use crate::plan::findings::HIGHLIGHT;
use crate::{Finding, format};

pub use crate::compat::plan::check_druid as check;

pub const RULES: [Rule; 3] = [time_filter_not_in_intervals::RULE, unbounded_subquery::RULE, no_time_filter::RULE];

/// The rules that came after `RULES` was released.
pub(crate) const MORE_RULES: [Rule; 4] =
    [cross_join::RULE, window_over_scan::RULE, no_start_time::RULE, expression_filter::RULE];

/// A native query within its plan.
struct Place<'a> {
    plan: &'a DruidPlan,
    read: &'a Read<'a>,
    /// The query that takes its rows.
    outer: Option<&'a Read<'a>>,
}

impl Place<'_> {
    /// Whether wider `intervals` make it read more.
    fn pays_for_its_time(&self) -> bool {
        let (read, query) = (self.read, self.read.query);
        let is_metadata = ["timeBoundary", "segmentMetadata", "dataSourceMetadata"].contains(&read.kind);
        let stops_early = read.kind == "scan" && query.limit.is_some() && !query.has_filter && !query.is_ordered;
        read.reads_segments() && !is_metadata && !stops_early && !self.plan.is_ingestion
    }
}

/// A finding with the operators that are its evidence.
type Found = Option<(Finding, Vec<usize>)>;

pub(crate) fn conclude(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(plan) = query.druid() else { return };
    found.extend(diagnose(plan).into_iter().map(Conclusion::from));
}

/// At most one finding for each native query, from the most specific rule; and each rule speaks once for the plan.
pub(crate) fn diagnose(plan: &DruidPlan) -> Vec<Finding> {
    const CHECKS: [fn(&Place) -> Found; 7] = [
        cross_join::check,
        time_filter_not_in_intervals::check,
        window_over_scan::check,
        unbounded_subquery::check,
        no_time_filter::check,
        no_start_time::check,
        expression_filter::check,
    ];
    let mut by_rule: [(Option<Finding>, Vec<usize>, usize); CHECKS.len()] = Default::default();
    let (reads, mut enclosing) = (plan.reads(), Vec::<&Read>::new());
    for read in &reads {
        while enclosing.pop_if(|outer| plan.operators[outer.at].depth >= plan.operators[read.at].depth).is_some() {}
        let place = Place { plan, read, outer: enclosing.last().copied() };
        enclosing.push(read);
        let mut results = CHECKS.iter().zip(&mut by_rule);
        if let Some(((finding, operators), (worst, evidence, count))) =
            results.find_map(|(check, tally)| Some((check(&place)?, tally)))
        {
            if worst.as_ref().is_none_or(|worst| finding.severity < worst.severity) {
                *worst = Some(finding);
            }
            evidence.extend(operators);
            *count += 1;
        }
    }
    let merge = |(finding, evidence, count): (Option<Finding>, Vec<usize>, usize)| {
        let mut finding = finding?;
        if count > 1 {
            finding.evidence +=
                &format!(" The same holds for {} of this plan.", format::plural(count - 1, "more query"));
        }
        let evidence: Vec<String> = evidence.iter().take(200).map(usize::to_string).collect();
        Some(finding.focus(HIGHLIGHT, evidence.join("\n")))
    };
    by_rule.into_iter().filter_map(merge).collect()
}

#[cfg(test)]
mod testing {
    use crate::Finding;
    use crate::paste::{Document, Kind};

    pub const ALL: &str = r#""intervals":"-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z""#;
    pub const DAY: &str = r#""intervals":["2024-06-01/2024-06-02"]"#;

    /// A native query; `rest` holds its other members.
    pub fn query(kind: &str, source: &str, rest: &[&str]) -> String {
        format!(r#"{{"queryType":"{kind}","dataSource":{source},{}}}"#, rest.join(","))
    }

    pub fn subquery(query: &str) -> String {
        format!(r#"{{"type":"query","query":{query}}}"#)
    }

    pub fn findings(text: &str) -> Vec<Finding> {
        super::diagnose(&crate::plan::druid::read(&Document::new(Kind::Json, text), &mut Vec::new()).unwrap().unwrap())
    }

    pub fn ids(text: &str) -> Vec<String> {
        findings(text).iter().map(|finding| format!("{} {}", finding.severity.key(), finding.id)).collect()
    }
}
