use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::plan::druid::Period;
use crate::{Severity, View, time};

pub const RULE: Rule = Rule {
    id: "druid-time-filter-not-in-intervals",
    view: View::Plan,
    rank: 62,
    fires: "A Druid query has a condition on `__time` in its filter, or in an enclosing query, but the `intervals` that \
            choose its segments are wider. Druid skips segments by `intervals`, and tests the filter inside them.",
    silent: "`intervals` is already as narrow as the filter, or the query reads no segments. No range is proposed \
             where the condition does not bound the time: inside a function, or OR-ed with another column.",
};

pub(super) fn check(place: &Place) -> Found {
    behind_limit(place).or_else(|| in_filter(place))
}

/// Moving the condition inside would pick other rows, so no range is proposed.
fn behind_limit(place: &Place) -> Found {
    let (read, outer) = (place.read, place.outer.filter(|_| place.read.join.is_none())?);
    let (limit, wanted) = (read.query.limit.filter(|_| read.kind == "scan")?, outer.wanted_period());
    if !read.period?.is_all_time() || wanted.is_all_time() || wanted.is_empty() || !place.pays_for_its_time() {
        return None;
    }
    let (most, row_limit) = super::unbounded_subquery::row_limit(outer.query);
    let fate = if limit > most { "and fails past" } else { "which must stay within" };
    let finding = RULE
        .finding(Severity::Warning, "The time filter is outside the LIMIT, so it skips no segment")
        .evidence(format!(
            "The outer query keeps only {}, but {} is read over all of time. Up to {} go to the Broker, {fate} {row_limit}.",
            wanted.describe(),
            read.table_names(),
            crate::format::plural(limit, "row")
        ))
        .fix("Put the condition on `__time` inside the subquery. The LIMIT then picks among those rows, which gives the same result only if it is ordered by `__time` towards the open end of the range.");
    Some((finding, read.query.intervals.iter().chain(&outer.time_filters).copied().collect()))
}

fn in_filter(Place { plan, read, .. }: &Place) -> Found {
    let (period, wanted) = (read.period?, read.wanted_period());
    // An inclusive bound differs from an exclusive one by a millisecond, which skips no segment.
    let is_narrower = wanted.start > period.start.saturating_add(1) || wanted.end < period.end.saturating_sub(1);
    let is_bounded = is_narrower && !wanted.is_empty() && !wanted.is_all_time();
    if !read.reads_segments() || !(is_bounded || (period.is_all_time() && !read.time_filters.is_empty())) {
        return None;
    }
    let (tables, covered) = (read.table_names(), period.describe());
    let severity =
        if period.is_all_time() || period.outside() != Period::ETERNITY { Severity::Warning } else { Severity::Info };
    let finding = RULE.finding(severity, "The time filter did not reach `intervals`, so it skips no segment");
    let finding = if is_bounded {
        let (holder, fix) = if read.time_filters.is_empty() {
            (
                "An enclosing query",
                "Repeat the condition on `__time` inside the subquery, so that it reaches its `intervals`.",
            )
        } else {
            (
                "The filter",
                "Make the condition on `__time` an AND term of its own, and check with EXPLAIN that it reaches `intervals`. \
                 If it is one already, the planner merged it with its neighbours: rewrite those (`NOT IN` for `!=`, say), \
                 or put the time condition alone in a subquery. In a native query, set `intervals`.",
            )
        };
        finding
            .evidence(format!("{holder} keeps only {}, but {tables} is read over {covered}.", wanted.describe()))
            .fix(fix)
            .snippet("In SQL", condition(wanted))
            .snippet("In a native query", format!("\"intervals\": [\"{}\"]", wanted.iso()))
    } else if read
        .time_filters
        .iter()
        .any(|at| plan.operators[*at].fact("expression").is_some_and(|text| text.contains("j0.")))
    {
        finding
            .evidence(format!("The filter compares `__time` with a value from a subquery, which is not known when segments are chosen. Druid reads {tables} over {covered}."))
            .fix("Run the subquery first and write its result as a constant, or add a constant bound that is sure to hold.")
    } else {
        finding
            .evidence(format!(
                "The filter mentions `__time`, but inside a function, negated, or OR-ed with another column, so it gives \
                 no range. Druid reads {tables} over {covered}."
            ))
            .fix("Add an AND term that compares the bare `__time` column with constants, so that it reaches `intervals`.")
    };
    Some((finding, read.query.intervals.iter().chain(&read.time_filters).copied().collect()))
}

fn condition(period: Period) -> String {
    let sides = [(">=", period.start, Period::ETERNITY.start), ("<", period.end, Period::ETERNITY.end)];
    let bounded = sides.iter().filter(|(_, edge, open)| edge != open);
    let terms = bounded.map(|(sign, edge, _)| format!("\"__time\" {sign} TIME_PARSE('{}')", time::iso(*edge)));
    terms.collect::<Vec<_>>().join(" AND ")
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    const ID: &str = "warning druid-time-filter-not-in-intervals";
    const JUNE_FIRST: &str =
        r#"{"type":"range","column":"__time","lower":1717200000000,"upper":1717286400000,"upperOpen":true}"#;
    const OTHER: &str = r#"{"type":"equals","column":"a","matchValue":1}"#;

    fn filtered(intervals: &str, filter: &str) -> String {
        query("timeseries", r#""t""#, &[intervals, &format!(r#""filter":{filter}"#)])
    }

    #[test]
    fn proposes_the_filters_own_range() {
        let found = findings(&filtered(ALL, &format!(r#"{{"type":"and","fields":[{OTHER},{JUNE_FIRST}]}}"#)));
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].snippets[1].text, r#""intervals": ["2024-06-01T00:00:00.000Z/2024-06-02T00:00:00.000Z"]"#);
    }

    #[test]
    fn proposes_no_range_that_would_change_the_result() {
        for filter in [
            format!(r#"{{"type":"or","fields":[{OTHER},{JUNE_FIRST}]}}"#),
            format!(r#"{{"type":"not","field":{JUNE_FIRST}}}"#),
            r#"{"type":"expression","expression":"timestamp_extract(\"__time\",'HOUR') == 3"}"#.to_owned(),
        ] {
            assert_eq!(ids(&filtered(ALL, &filter)), [ID]);
            assert_eq!(findings(&filtered(ALL, &filter))[0].snippets, []);
        }
    }

    #[test]
    fn an_outer_interval_does_not_reach_a_subquery() {
        let inner = query("scan", r#""t""#, &[ALL]);
        assert_eq!(ids(&query("timeseries", &subquery(&inner), &[DAY])), [ID]);
    }

    #[test]
    fn silent_when_intervals_are_as_narrow() {
        assert_eq!(ids(&filtered(DAY, JUNE_FIRST)), [""; 0]);
    }
}
