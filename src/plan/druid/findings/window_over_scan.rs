use super::unbounded_subquery::row_limit;
use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::{Severity, View};

pub const RULE: Rule = Rule {
    id: "druid-window-over-scan",
    view: View::Plan,
    rank: 63,
    fires: "A Druid window function runs over a scan, so every row that passes the filter goes to the Broker.",
    silent: "The window is over groups, the scan is limited, or the statement is an INSERT or REPLACE.",
};

pub(super) fn check(Place { plan, read, outer }: &Place) -> Found {
    let window = outer.filter(|outer| outer.kind == "windowOperator" && read.kind == "scan" && read.reaches_table)?;
    let (most, limit) = row_limit(window.query);
    if plan.is_ingestion || read.query.limit.is_some_and(|limit| limit <= most) {
        return None;
    }
    let period = read.period.map(|period| format!(" over {}", period.describe())).unwrap_or_default();
    let finding = RULE
        .finding(Severity::Warning, format!("A window function brings every row of {} to the Broker", read.table_names()))
        .evidence(format!("The window's input is a scan{period}. The Broker sorts it in memory, and fails the query past {limit}."))
        .fix("Group before the window where the question allows it, or narrow the time and the filter. Raise `maxSubqueryRows` only if the Broker has the heap.");
    Some((finding, vec![window.at, read.at]))
}
