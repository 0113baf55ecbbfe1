use std::rc::Rc;

use super::advice::{FEW_SEGMENTS, code, finding_on, highlight, looked_up_column, measured};
use super::heavy_filter;
use super::remedies::changing;
use crate::diagnosis::{Conclusion, Rule};
use crate::pinot::change::Change;
use crate::pinot::table_config::TableConfig;
use crate::plan::Query;
use crate::plan::sql;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "partition-pruning-candidate",
    view: View::Plan,
    rank: 92,
    fires: "An `=` filter matched in at most a quarter of the queried segments. Always `info`, since the data \
            must first be partitioned.",
    silent: "The table already prunes by that column's partition, a `LIMIT` may have ended the query early, few \
            segments were queried, or the column has another finding.",
};

const STREAM_WARNING: &str = "A consuming segment is taken to hold its stream partition, so unless the topic is keyed by \
    this column with the same function and count, pruning makes the newest rows go missing from results.";

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some((matched, queried)) = measured(query, "numSegmentsMatched").zip(measured(query, "numSegmentsQueried"))
    else {
        return;
    };
    let Some(column) =
        looked_up_column(query).filter(|column| finding_on(found, column).is_none() && !super::is_planning_slow(found))
    else {
        return;
    };
    let is_partitioned = |config: &&Rc<TableConfig>| config.partition_columns.iter().any(|key| key == column);
    let partitioned = query.configs.iter().find(is_partitioned);
    let is_pruned = partitioned.is_some_and(|config| config.pruners.iter().any(|pruner| pruner == "partition"));
    let has_better_lead =
        found.iter().any(|earlier| earlier.id == heavy_filter::RULE.id || earlier.id == super::time_pruning::RULE.id);
    if queried < FEW_SEGMENTS
        || matched == 0
        || matched > queried / 4
        || is_pruned
        || has_better_lead
        || may_have_stopped_early(query)
    {
        return;
    }
    let is_offline = query.is_offline_only();
    let (fix, changes) = match partitioned {
        Some(config) if !config.is_realtime => (
            "The offline table is partitioned by it already: add `partition` to its `routing.segmentPrunerTypes`."
                .to_owned(),
            vec![Change::PartitionPruner],
        ),
        Some(_) => (
            format!("{STREAM_WARNING} Only once that is so, add `partition` to `routing.segmentPrunerTypes`."),
            Vec::new(),
        ),
        None => (
            format!(
                "If most queries look this column up, partition the data by it first. Then declare the same function and \
                 count in `segmentPartitionConfig`, and add `partition` to `routing.segmentPrunerTypes`. {}",
                if is_offline { "Only segments built from partitioned input are pruned." } else { STREAM_WARNING }
            ),
            Vec::new(),
        ),
    };
    let finding = RULE
        .finding(
            Severity::Info,
            format!(
                "The lookup of {} asks {} and matches in {}",
                code(column),
                format::plural(queried, "segment"),
                format::count(matched)
            ),
        )
        .evidence("With partition pruning the broker would send only the segments of the value's partition.")
        .fix(fix);
    found.push(highlight(changing(finding, query, changes), &[column], &[]));
}

/// A selection without a sort stops when it has its rows, so the segments after that say nothing.
fn may_have_stopped_early(query: &Query) -> bool {
    match (query.plan().and_then(|plan| plan.head.last()), query.sql.as_deref()) {
        (Some(combine), _) => {
            matches!(combine.name(), "COMBINE_SELECT" | "COMBINE_DISTINCT" | "COMBINE_SELECT_ORDERBY_MINMAX")
        }
        (None, Some(text)) => {
            !["group", "count", "sum", "avg", "min", "max"].iter().any(|word| sql::has_word(text, word))
        }
        (None, None) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn needs_a_lookup_that_ran_to_its_end() {
        let (sql, few) =
            ("SELECT SUM(m) FROM t WHERE a = 7", run(r#""numSegmentsQueried":400,"numSegmentsMatched":3"#));
        assert_eq!(severity(RULE, &[sql, &few]), Some(Info));
        assert_eq!(severity(RULE, &["SELECT m FROM t WHERE a = 7 LIMIT 5", &few]), None);
        let pruned = r#""routing":{"segmentPrunerTypes":["partition"]},"tableIndexConfig":{"segmentPartitionConfig":{"columnPartitionMap":{"a":{}}}}"#;
        assert_eq!(severity(RULE, &[sql, &few, &config(pruned)]), None);
    }
}
