use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::{Severity, View};

pub const RULE: Rule = Rule {
    id: "druid-no-time-filter",
    view: View::Plan,
    rank: 66,
    fires: "A Druid query reads a table over all of time and has no condition on `__time`, so every segment is read.",
    silent: "The query reads no segments (lookup, inline, external, or only a subquery), asks for metadata, is a scan \
             that stops at its limit, or belongs to an INSERT or REPLACE. It is `info` when only a part of the query \
             was pasted, or when the table is a join's input and so may be small.",
};

pub(super) const LABEL: &str = "A time filter (choose the span)";
pub(super) const CONDITION: &str = "\"__time\" >= CURRENT_TIMESTAMP - INTERVAL '1' DAY";

pub(super) fn check(place: &Place) -> Found {
    let (read, query) = (place.read, place.read.query);
    if !read.period?.is_all_time() || !place.pays_for_its_time() {
        return None;
    }
    let is_certain = !query.is_fragment && read.join.is_none();
    let severity = if is_certain { Severity::Warning } else { Severity::Info };
    let scope = if query.is_fragment { "the part that was pasted" } else { "the query" };
    let finding = RULE
        .finding(severity, format!("No time filter: every segment of {} is read", read.table_names()))
        .evidence(format!("`intervals` covers all of time, and {scope} has no condition on `__time`."))
        .fix("Add a condition on `__time` to the WHERE clause that reads the table, or narrow `intervals` in a native query.")
        .snippet(LABEL, CONDITION);
    Some((finding, query.intervals.into_iter().collect()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    #[test]
    fn fires_on_eternity_and_its_handwritten_forms() {
        for intervals in [ALL, r#""intervals":["1000/3000"]"#] {
            assert_eq!(ids(&query("timeseries", r#""t""#, &[intervals])), ["warning druid-no-time-filter"]);
        }
    }

    #[test]
    fn only_the_nearest_query_chooses_segments() {
        let inner = query("groupBy", r#""t""#, &[DAY]);
        assert_eq!(ids(&query("timeseries", &subquery(&inner), &[ALL])), [""; 0]);
    }

    #[test]
    fn silent_where_all_of_time_costs_nothing_or_is_meant() {
        let attributes = r#"{"statementType":"REPLACE"}"#;
        for text in [
            query("scan", r#"{"type":"lookup","lookup":"l"}"#, &[ALL]),
            query("timeBoundary", r#""t""#, &[ALL]),
            query("scan", r#""t""#, &[ALL, r#""limit":10"#]),
            query("scan", r#""t""#, &[r#""intervals":"2024-06-01/P1D""#]),
            format!("[{},{attributes}]", query("scan", r#""t""#, &[ALL])),
        ] {
            assert_eq!(ids(&text), [""; 0], "{text}");
        }
    }
}
