use super::advice::{FEW_SEGMENTS, code, finding_on, highlight, looked_up_column};
use super::equality_scan;
use super::remedies::changing;
use crate::diagnosis::{Conclusion, Rule};
use crate::pinot::change::{Change, IndexKind};
use crate::pinot::table_config::Index;
use crate::plan::Query;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "bloom-filter-candidate",
    view: View::Plan,
    rank: 91,
    fires: "For an `=` or short `IN` filter, at least 8 segments and half of those planned are opened only to \
            miss in the dictionary. Always `info`: empty plans are cheap.",
    silent: "The filter is a range, a negation or an `IN` of over 10 values; few segments miss; the column has a \
            bloom filter or a more important finding.",
};

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(plan) =
        query.plan().filter(|plan| plan.variants.iter().any(|variant| !variant.is_empty() && !variant.is_pruned()))
    else {
        return;
    };
    let Some(column) = looked_up_column(query).filter(|_| !super::is_planning_slow(found)) else { return };
    let counted =
        query.explained.as_ref().and_then(|explained| explained.statistics.count("explainPlanNumEmptyFilterSegments"));
    let hidden = query.hidden_segments().unwrap_or(0);
    let empty = counted.filter(|_| hidden > 0).or(plan.segments_where(&|variant| variant.is_empty())).unwrap_or(0);
    let planned = plan.planned_segments().unwrap_or(0).saturating_add(hidden);
    if empty < FEW_SEGMENTS
        || empty < planned / 2
        || !super::scans::can_have_bloom(query, column)
        || query.config().is_some_and(|config| config.has_index(Index::Bloom, column))
    {
        return;
    }
    let mut fix = format!(
        "Add {} to `bloomFilterColumns` and reload, so that servers prune them. The gain is small unless segments are many or their dictionaries are on slow disks.",
        code(column)
    );
    // One finding for a column: a scan that costs little gives way to this one.
    if let Some(at) = finding_on(found, column) {
        if found[at].id != equality_scan::RULE.id || found[at].severity != Severity::Info {
            return;
        }
        found.remove(at);
        fix += " The segments that do hold the value are scanned; `invertedIndexColumns` would spare that.";
    }
    let opened = match query.has_lower_bounds {
        true => format!("At least {}", format::plural(empty, "segment")),
        false => format!("{} of {}", format::count(empty), format::plural(planned, "segment")),
    };
    let title = format!("{opened} are opened only to find no such {}", code(column));
    let finding = RULE
        .finding(Severity::Info, title)
        .evidence(
            "Their filter is `FILTER_EMPTY`: the value lies within their min and max, but is not in their dictionary.",
        )
        .fix(fix);
    let changes = vec![Change::Index(IndexKind::Bloom, column.to_owned())];
    found.push(highlight(changing(finding, query, changes), &[column], &["FILTER_EMPTY"]));
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn needs_many_misses_of_a_short_lookup() {
        let with = |misses, filter: &str| severity(RULE, &[&explain(&[(misses, EMPTY), (1, filter)], "")]);
        assert_eq!(with(23, INVERTED), Some(Info));
        assert_eq!(with(3, INVERTED), None);
        assert_eq!(with(23, &INVERTED.replace("EQ,predicate:a =", "NOT_EQ,predicate:a !=")), None);
        assert_eq!(with(23, &INVERTED.replace("EQ,predicate:a =", "RANGE,predicate:a >")), None);
        let long_list = format!("IN,predicate:a IN ({}'1')", "'2',".repeat(10));
        assert_eq!(with(23, &INVERTED.replace("EQ,predicate:a = '1'", &long_list)), None);
    }

    #[test]
    fn silent_if_the_column_has_one() {
        assert_eq!(
            severity(RULE, &[&explain(&[(23, EMPTY), (1, INVERTED)], ""), &indexes(r#""bloomFilterColumns":["a"]"#)]),
            None
        );
    }
}
