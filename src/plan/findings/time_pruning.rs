use super::advice::{FEW_SEGMENTS, code};
use super::remedies::changing;
use crate::diagnosis::{Conclusion, Rule};
use crate::pinot::change::Change;
use crate::plan::Query;
use crate::plan::sql;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "no-time-pruning",
    view: View::Plan,
    rank: 74,
    fires: "The query has a time filter, the broker pruned nothing, and the servers pruned at least half of the \
            segments. A warning from 500 segments.",
    silent: "The filtered column is not the table's time column, the table has the time pruner, the servers \
            pruned by limit, or a counter is absent.",
};

const MANY_SEGMENTS: u64 = 500;

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(figures) = query.segment_counts().filter(|figures| figures.count("numSegmentsPrunedByBroker") == Some(0))
    else {
        return;
    };
    let Some((queried, pruned)) = figures.count("numSegmentsQueried").zip(figures.count("numSegmentsPrunedByServer"))
    else {
        return;
    };
    let pruned = pruned.saturating_sub(figures.count("numSegmentsPrunedByLimit").unwrap_or(0));
    let has_pruner = query.config().is_some_and(|config| config.pruners.iter().any(|pruner| pruner == "time"));
    if pruned < FEW_SEGMENTS || pruned < queried / 2 || has_pruner {
        return;
    }
    let Some(column) = time_column(query).map(code) else { return };
    let condition = if query.configs.is_empty() {
        format!("If {column} is the table's `timeColumnName`, add")
    } else {
        "Add".to_owned()
    };
    let finding = RULE
        .finding(
            if pruned >= MANY_SEGMENTS { Severity::Warning } else { Severity::Info },
            "The broker sends segments that it could skip by time",
        )
        .evidence(format!(
            "The query filters on {column}. The broker pruned none of {}, and the servers then pruned {}.",
            format::plural(queried, "segment"),
            format::count(pruned)
        ))
        .fix(format!("{condition} `time` to `routing.segmentPrunerTypes`. No reload is needed."));
    found.push(changing(finding, query, vec![Change::TimePruner]));
}

/// The configured time column if a range tests it; without a config, a column so tested that is named like a time.
fn time_column(query: &Query) -> Option<&str> {
    let rows = query.rows();
    let planned = rows.filter_map(|row| row.predicate()).filter(|predicate| predicate.kind == "RANGE");
    let written = [">", ">=", "<", "<=", "between"]
        .map(|test| sql::columns_tested(query.sql.as_deref().unwrap_or_default(), test));
    let is_time = |column: &&str| match query.config() {
        Some(config) => config.time_column.as_ref().is_some_and(|time| time.eq_ignore_ascii_case(column)),
        None => is_named_like_time(column),
    };
    planned.map(|predicate| predicate.subject).chain(written.into_iter().flatten()).find(is_time)
}

pub fn is_named_like_time(column: &str) -> bool {
    let name = column.to_ascii_lowercase();
    let has_part = name.split('_').any(|part| ["ts", "ms", "at", "day", "dt"].contains(&part));
    !name.contains('(') && (has_part || ["time", "date", "epoch"].iter().any(|word| name.contains(word)))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn needs_a_time_filter_that_only_servers_prune_by() {
        let sql = "SELECT a FROM t WHERE event_ts > 1700000000000";
        let pruned = |more: &str| run(&format!(r#""numSegmentsQueried":900,"numSegmentsPrunedByServer":880{more}"#));
        let by_value = pruned(r#","numSegmentsPrunedByBroker":0"#);
        assert_eq!(severity(RULE, &[sql, &by_value]), Some(Warning));
        assert_eq!(severity(RULE, &["SELECT a FROM t WHERE fare > 9", &by_value]), None);
        assert_eq!(severity(RULE, &[sql, &by_value, &config(r#""segmentsConfig":{"timeColumnName":"day"}"#)]), None);
        assert_eq!(
            severity(RULE, &[sql, &pruned(r#","numSegmentsPrunedByBroker":0,"numSegmentsPrunedByLimit":880"#)]),
            None
        );
        assert_eq!(severity(RULE, &[sql, &pruned("")]), None);
    }
}
