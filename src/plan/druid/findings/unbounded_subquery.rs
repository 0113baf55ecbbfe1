use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::plan::druid::Query;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "druid-unbounded-subquery",
    view: View::Plan,
    rank: 64,
    fires: "A join's input is a scan or a grouping with no limit below `maxSubqueryRows`. The Broker runs it first, \
            holds all its rows in memory, and fails the query past that limit.",
    silent: "The subquery is limited, is a topN or a timeseries, reads only a lookup or inline rows, or belongs to an \
             INSERT or REPLACE, which the Broker does not run. It is `info` for a grouping over a bounded time.",
};

/// The default of `druid.server.http.maxSubqueryRows`.
const DEFAULT_MAX_ROWS: i64 = 100_000;

/// The most rows that the subqueries of `outer` may give, and that limit for a sentence.
pub(super) fn row_limit(outer: &Query) -> (i64, String) {
    let most = outer.max_subquery_rows.unwrap_or(DEFAULT_MAX_ROWS);
    let source = if outer.max_subquery_rows.is_some() { "as the context sets it" } else { "by default" };
    (most, format!("`maxSubqueryRows` ({} {source})", format::count(most)))
}

pub(super) fn check(Place { plan, read, .. }: &Place) -> Found {
    let ((join, outer), query) = (read.join?, read.query);
    let (most, row_limit) = row_limit(outer);
    if !query.grows_with_data
        || !read.reaches_table
        || query.limit.is_some_and(|limit| limit <= most)
        || plan.is_ingestion
    {
        return None;
    }
    let is_all_time = !read.tables.is_empty() && read.period.is_some_and(|period| period.is_all_time());
    let severity = if is_all_time || read.kind == "scan" { Severity::Warning } else { Severity::Info };
    let limit = query.limit.map_or("no limit".to_owned(), |limit| format!("a limit of {}", format::count(limit)));
    let remedy = match (read.at == join + 1, is_all_time) {
        (true, _) => {
            "Make the table itself the join's leftmost input, and move the subquery's conditions to the outer WHERE: Druid then reads it in place."
        }
        (false, true) => {
            "Filter the subquery on `__time` and group it to the keys that the join needs. If it is the larger table, make it the join's leftmost input; if it is small and static, use a lookup."
        }
        (false, false) => {
            "Group the subquery to the keys that the join needs. If it is the larger table, make it the join's leftmost input; if it is small and static, use a lookup."
        }
    };
    let finding = RULE
        .finding(severity, format!("A join takes an unbounded subquery on {}", read.table_names()))
        .evidence(format!(
            "The `{}` under the join has {limit}{}. The Broker holds all its rows in memory, and fails the query past {row_limit}.",
            read.kind,
            if is_all_time { " and no time filter" } else { "" },
        ))
        .fix(format!("{remedy} Raise `maxSubqueryRows` or set `maxSubqueryBytes` only if the Broker has the heap."));
    Some((finding, vec![join, read.at]))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    fn joined(right: &str) -> Vec<String> {
        let join = format!(r#"{{"type":"join","left":"facts","right":{},"joinType":"INNER"}}"#, subquery(right));
        ids(&query("timeseries", &join, &[DAY]))
    }

    #[test]
    fn fires_and_silences_the_missing_time_filter() {
        assert_eq!(joined(&query("scan", r#""users""#, &[ALL])), ["warning druid-unbounded-subquery"]);
        assert_eq!(
            joined(&query("groupBy", r#""users""#, &[DAY, r#""dimensions":["id"]"#])),
            ["info druid-unbounded-subquery"]
        );
    }

    #[test]
    fn silent_when_the_rows_are_bounded() {
        for right in [
            query("scan", r#""users""#, &[DAY, r#""limit":100"#]),
            query("groupBy", r#""users""#, &[DAY, r#""dimensions":["id"]"#, r#""limitSpec":{"limit":5}"#]),
            query("topN", r#""users""#, &[DAY, r#""threshold":10"#]),
            query("scan", r#"{"type":"lookup","lookup":"l"}"#, &[ALL]),
        ] {
            assert_eq!(joined(&right), [""; 0], "{right}");
        }
    }
}
