use super::advice::{code, measured};
use super::remedies::{Rewritten, then_rewriting};
use super::scans::is_named_like_key;
use crate::diagnosis::{Conclusion, Fidelity, Rule};
use crate::plan::{Engine, Query, sql};
use crate::release::Release;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "top-groups-may-be-trimmed",
    view: View::Plan,
    rank: 21,
    fires: "Several servers answered a `GROUP BY` that is ordered by a sum, count or average, on a release before 1.4, \
            which does not say when a server kept only its own top groups. The keys have over 5,000 values or, without \
            column metadata, are named like keys.",
    silent: "The response has `groupsTrimmed`, the query sets `minServerGroupTrimSize`, or the order is by the keys or \
            by a minimum or maximum, which trimming leaves right.",
};

const OPTION: &str = "minServerGroupTrimSize";
/// A server keeps this many groups, or five times the limit.
const KEPT_GROUPS: u64 = 5_000;

/// The little that the core module tests before it hands over.
pub fn is_unflagged_top(query: &Query) -> bool {
    query.run.as_ref().is_some_and(|run| run.statistics.get("groupsTrimmed").is_none())
        && query.count("numServersQueried") > Some(1)
        && query.count("numDocsScanned") > Some(KEPT_GROUPS)
        && query.plan().is_some_and(|plan| plan.head.first().is_some_and(|reduce| first_sort_key(reduce).is_some()))
}

/// If it is an aggregate.
fn first_sort_key(reduce: &crate::plan::single_stage::Operator) -> Option<&str> {
    reduce.list("sort").first().copied().filter(|key| key.contains('('))
}

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(plan) = query.plan().filter(|_| is_unflagged_top(query) && query.engine() == Engine::SingleStage) else {
        return;
    };
    let mut rows = plan.rows();
    let Some(row) = rows.find(|row| !row.list("groupKeys").is_empty()) else { return };
    let order = first_sort_key(&plan.head[0]).unwrap_or_default();
    let is_by_key = row
        .list("groupKeys")
        .iter()
        .any(|key| order.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')));
    let is_by_extreme = [("max(", " DESC"), ("min(", " ASC")]
        .iter()
        .any(|(start, end)| order.starts_with(start) && order.contains(end));
    let limit = plan.head[0].setting("limit").and_then(|limit| limit.parse::<u64>().ok()).unwrap_or(10);
    let is_page_full = measured(query, "numRowsResultSet").is_none_or(|rows| rows >= limit);
    if is_by_key
        || is_by_extreme
        || !is_page_full
        || query.option(OPTION).is_some()
        || query.flag("numGroupsLimitReached")
    {
        return;
    }
    let (keys, kept) = (row.list("groupKeys"), KEPT_GROUPS.max(limit.saturating_mul(5)));
    let cardinality = |key: &str| query.catalog()?.cardinality(key);
    let Some(key) =
        keys.iter().find(|key| cardinality(key).map_or(is_named_like_key(key), |values| values > kept as f64))
    else {
        return;
    };
    let values = cardinality(key).map_or("may have many more values".to_owned(), |values| {
        format!("has {} in one segment alone", format::plural(values as u64, "value"))
    });
    let finding = RULE
        .finding(Severity::Warning, "The top groups may be wrong: each server keeps only its own best")
        .evidence(format!(
            "A server sends its top {} groups, and {} {values}. A group that ranks low on one server loses that server's share \
             of its total. This release does not report the trimming.",
            format::count(kept),
            code(key)
        ))
        .fix(format!("If an approximate top-N will do, nothing. Otherwise set `{OPTION}` to -1, at a cost in the broker's memory."));
    let rewritten = Rewritten::of(query, None, |statement| {
        // `SET` came with 0.11, and `OPTION` is read by every release.
        let edit = match query.is_on_or_after(Release(0, 11)) || sql::has_word(query.sql.as_deref()?, "option") {
            true => (0..0, format!("SET {OPTION}=-1;\n")),
            false => (statement.end(), format!(" OPTION({OPTION}=-1)")),
        };
        Some((vec![edit], Fidelity::Corrected("no group is trimmed")))
    });
    found.push(then_rewriting(finding.into(), rewritten));
}
