//! What a query's plan and statistics mean. One cause gives one finding: a check sees what the earlier ones found,
//! and yields to a more specific one.

pub(crate) mod advice;
pub(crate) mod approximated;
mod columns;
pub(super) mod cut_off;
mod derived;
mod empty_segments;
mod equality_scan;
mod expression_filter;
mod failed;
mod geo_scan;
mod groups_dropped;
mod groups_trimmed;
mod heavy_filter;
mod hidden_plans;
pub(crate) mod incomplete;
mod index_on_some;
mod invalid_segments;
mod json_scan;
pub(crate) mod late_server;
pub(super) mod loss_unknown;
mod many_columns;
mod nothing_matches;
mod null_vector;
mod partition_pruning;
mod pattern_scan;
mod queue_timeout;
mod range_scan;
mod raw_aggregation;
mod remedies;
mod scan_under_or;
pub(crate) mod scans;
mod segment_sizes;
mod slow_reduce;
mod small_segments;
mod sorted_on_some;
mod star_tree_on_some;
#[cfg(test)]
mod testing;
mod time_bucket;
pub(crate) mod time_pruning;
pub(crate) mod timed_out;
mod top_groups;
mod top_rows;
mod truncated;
mod vector_scan;

use super::single_stage::Method;
use super::{DIAGNOSTICS, IS_CORE, Query};
use crate::Severity;
use crate::diagnosis::{self, Conclusion, Rule, Subject};
use crate::hashing::OrderedMap;
use crate::options::key;

/// The option that names the query on screen.
pub const QUERY: &str = key::PLAN_QUERY;
/// The option that lists the evidence to highlight: operators' names, or what their predicates test.
pub const HIGHLIGHT: &str = key::PLAN_HIGHLIGHT;
/// The finding that rests on statistics alone, and gives way to one that names the scan.
pub(super) const HEAVY_FILTER: &str = heavy_filter::RULE.id;

type Check = fn(&Query, &mut Vec<Conclusion>);

/// In the order they run.
const CHECKS: &[Check] = &[
    super::trace::planning::conclude,
    incomplete::check,
    timed_out::check,
    queue_timeout::check,
    groups_dropped::check,
    groups_trimmed::check,
    beyond_core(top_groups::check),
    approximated::check,
    invalid_segments::check,
    star_tree_on_some::check,
    columns::check,
    beyond_core(time_bucket::check_group_keys),
    beyond_core(vector_scan::check),
    // The next two take its finding back if they can name the leaf or the column.
    heavy_filter::check,
    super::multi_stage::findings::conclude,
    super::stages::findings::conclude,
    late_server::check,
    slow_reduce::check,
    time_pruning::check,
    top_rows::check,
    many_columns::check,
    small_segments::check,
    beyond_core(raw_aggregation::check),
    empty_segments::check,
    partition_pruning::check,
    segment_sizes::check,
    super::druid::findings::conclude,
    // These speak only of what the rules above left unexplained.
    failed::check,
    truncated::check,
    null_vector::check,
    nothing_matches::check,
    hidden_plans::check,
];

/// Leaves a check out of the core module. [`is_beyond_core`] must hold wherever it finds something.
const fn beyond_core(check: Check) -> Check {
    if IS_CORE { |_, _| {} } else { check }
}

/// Whether a rule that the core module lacks may have something to say.
pub(super) fn is_beyond_core(query: &Query) -> bool {
    let reads_much = advice::docs_read(query) >= Some(advice::MANY_DOCS);
    let mut rows = query.rows();
    top_groups::is_unflagged_top(query)
        || rows.any(|row| match row.method() {
            Method::Expression => true,
            Method::Scan => row.predicate().is_none_or(|predicate| predicate.kind == "REGEXP_LIKE"),
            _ => {
                row.list("groupKeys").iter().any(|key| key.contains('('))
                    || (reads_much && !row.list("aggregations").is_empty())
            }
        })
}

pub fn rules() -> Vec<Rule> {
    let lists: &[&[Rule]] = &[
        &[
            incomplete::RULE,
            timed_out::RULE,
            queue_timeout::RULE,
            failed::RULE,
            groups_dropped::RULE,
            truncated::RULE,
            invalid_segments::RULE,
            groups_trimmed::RULE,
            top_groups::RULE,
            approximated::RULE,
            null_vector::RULE,
            nothing_matches::RULE,
            hidden_plans::RULE,
            index_on_some::RULE,
            star_tree_on_some::RULE,
            sorted_on_some::RULE,
            scan_under_or::RULE,
            equality_scan::RULE,
            range_scan::RULE,
            pattern_scan::RULE,
            json_scan::RULE,
            time_bucket::RULE,
            geo_scan::RULE,
            expression_filter::RULE,
            vector_scan::RULE,
            heavy_filter::RULE,
            slow_reduce::RULE,
            time_pruning::RULE,
            top_rows::RULE,
            many_columns::RULE,
            small_segments::RULE,
            raw_aggregation::RULE,
            empty_segments::RULE,
            partition_pruning::RULE,
            segment_sizes::RULE,
            cut_off::RULE,
            loss_unknown::RULE,
        ],
        &super::multi_stage::findings::RULES,
    ];
    let diagnostics: &[&[Rule]] = &[
        &super::stages::findings::RULES,
        &[super::trace::planning::RULE, late_server::RULE, super::pairing::RULE],
        &super::compare::RULES,
        &super::druid::findings::RULES,
        &super::druid::findings::MORE_RULES,
        &super::log::findings::RULES,
        &[super::log::findings::unread::RULE],
    ];
    [lists, if DIAGNOSTICS { diagnostics } else { &[] }].concat().concat()
}

/// Whether a trace shows that the time goes into planning, which no index shortens.
fn is_planning_slow(found: &[Conclusion]) -> bool {
    found.iter().any(|earlier| earlier.id == super::trace::planning::RULE.id && earlier.severity == Severity::Warning)
}

/// Whether a finding names a join's or a window's row limit.
fn has_row_limit(found: &[Conclusion]) -> bool {
    found.iter().any(|earlier| super::stages::findings::ROW_LIMITS.contains(&earlier.id.as_str()))
}

/// Most important first.
pub(super) fn diagnose(query: &Query) -> Vec<Conclusion> {
    let mut found = Vec::new();
    CHECKS.iter().for_each(|check| check(query, &mut found));
    diagnosis::sort(&mut found);
    let table = query.table_name().map(Subject::Table);
    found.into_iter().map(|conclusion| conclusion.about(table.clone())).collect()
}

/// The findings of all queries, each leading to its own query. One that repeats word for word, for the same table
/// and as severe, is listed once.
pub(super) fn collect(queries: &[Query]) -> Vec<Conclusion> {
    let current = || queries.iter().filter(|query| !query.is_superseded || queries.len() == 1);
    let are_several = current().nth(1).is_some();
    let mut distinct: OrderedMap<_, Conclusion> = OrderedMap::default();
    for query in current() {
        for own in query.conclusions() {
            let key = (&own.title, &own.evidence, own.severity.key(), query.table.as_deref());
            let listed = distinct.entry(key).or_insert_with(|| {
                let mut listed = own.clone();
                listed.focus.set(QUERY, query.number.to_string());
                // An empty value clears the highlight of the finding before.
                listed.focus.set(HIGHLIGHT, own.focus.get(HIGHLIGHT).unwrap_or_default().to_owned());
                if are_several {
                    listed.evidence = format!("In `{}`: {}", query.label, own.evidence);
                }
                listed
            });
            listed.subjects.push(Subject::Query(query.number));
        }
    }
    distinct.into_values().collect()
}
