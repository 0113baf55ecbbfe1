//! What a query's plan and statistics mean. One cause gives one finding: a check sees what the earlier ones found,
//! and yields to a more specific one.

use foldhash::HashSet;

use super::Query;
use crate::Finding;
use crate::finding::Rule;

/// The option that names the query on screen.
pub const QUERY: &str = "plan.query";
/// The option that lists the evidence to highlight: operators' names, or what their predicates test.
pub const HIGHLIGHT: &str = "plan.highlight";

type Check = fn(&Query, &mut Vec<Finding>);

/// In the order they run.
const CHECKS: &[Check] = &[
    super::multi_stage::findings::check,
    #[cfg(feature = "logs")]
    super::stages::findings::check,
    #[cfg(feature = "logs")]
    super::trace::planning::check,
    #[cfg(feature = "logs")]
    super::druid::findings::check,
];

pub fn rules() -> Vec<Rule> {
    let lists: &[&[Rule]] = &[
        &super::multi_stage::findings::RULES,
        #[cfg(feature = "logs")]
        &super::stages::findings::RULES,
        #[cfg(feature = "logs")]
        &[super::trace::planning::RULE],
        #[cfg(feature = "logs")]
        &super::druid::findings::RULES,
        #[cfg(feature = "logs")]
        &super::log::findings::RULES,
    ];
    lists.concat()
}

/// Most important first.
pub(super) fn diagnose(query: &Query) -> Vec<Finding> {
    let mut found = Vec::new();
    CHECKS.iter().for_each(|check| check(query, &mut found));
    found.sort_by_key(|finding| (finding.severity, finding.rank));
    found
}

/// Adds the findings of all queries, each leading to its own query. One that repeats word for word is listed once.
pub(super) fn collect(queries: &[Query], findings: &mut Vec<Finding>) {
    let current = || queries.iter().filter(|query| !query.is_superseded);
    let are_several = current().nth(1).is_some();
    let mut seen = HashSet::default();
    for query in current() {
        for finding in query.findings().iter().filter(|finding| seen.insert((&finding.title, &finding.evidence))) {
            let highlight = finding.focus.get(HIGHLIGHT).unwrap_or_default();
            let mut finding = finding.clone().focus(QUERY, query.number).focus(HIGHLIGHT, highlight);
            if are_several {
                finding.evidence = format!("In `{}`: {}", query.label, finding.evidence);
            }
            findings.push(finding);
        }
    }
}
