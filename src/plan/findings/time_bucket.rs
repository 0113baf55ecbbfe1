use super::advice::{code, highlight};
use super::columns::Advice;
use super::remedies::{Rewritten, then_rewriting};
use super::scans::Scan;
use super::{derived, expression_filter};
use crate::diagnosis::{Conclusion, Fidelity, Rule};
use crate::plan::Query;
use crate::plan::rewrite::time::Bucketing;
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "time-bucket-per-row",
    view: View::Plan,
    rank: 66,
    fires: "`DATETRUNC`, `ToDateTime`, `ToEpochDays` or their like is computed for every row, in a filter or (as \
            `info`) in a group key. A filter is rewritten as a range of the bare column; a key gets a derived column.",
    silent: "The plan already reads `$column$DAY`. It never proposes a timestamp index, which turns the keys of other \
            queries from numbers into text.",
};

pub fn check(query: &Query, scan: &Scan) -> Advice {
    let Some(bucketing) = Bucketing::of(scan.subject()) else { return Advice::Pass };
    let finding = finding(&bucketing, scan.severity(query)).evidence(scan.evidence(query));
    // Text would be compared letter by letter.
    let field = query.catalog().and_then(|catalog| catalog.field(bucketing.column));
    let is_number = field.is_none_or(|field| matches!(&*field.data_type, "TIMESTAMP" | "LONG" | "INT"));
    let range = Rewritten::of(query, Some(scan.predicate.text), |statement| {
        is_number.then(|| (bucketing.edits(statement, scan.subject()), Fidelity::Exact))
    });
    let fix =
        "Filter on a range of the bare column. That needs no change to the table, and lets Pinot skip whole segments.";
    Advice::Give(match range {
        Some(_) => then_rewriting(finding.fix(fix).into(), range),
        None => expression_filter::by_derived_column(finding, query, scan),
    })
}

pub fn check_group_keys(query: &Query, found: &mut Vec<Conclusion>) {
    let rows = query.rows();
    let mut keys = rows.filter(|row| row.name().contains("GROUP")).flat_map(|row| row.list("groupKeys"));
    let advised = keys.find_map(|key| {
        let evidence = format!("The group key {} is evaluated for every matching row.", code(key));
        derived::advise(&finding(&Bucketing::of(key)?, Severity::Info).evidence(evidence), query, key, None)
    });
    let advised = advised.filter(|_| found.iter().all(|earlier| earlier.id != RULE.id));
    found.extend(advised.map(|conclusion| highlight(conclusion, &[], &["TRANSFORM"])));
}

fn finding(bucketing: &Bucketing, severity: Severity) -> Finding {
    RULE.finding(severity, format!("The time bucket of {} is computed row by row", code(bucketing.column)))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn fires_in_a_filter_and_in_a_group_key() {
        assert_eq!(ids(&[&explain(&[(9, &expression("datetrunc('day',ts) = '1'"))], "")]), [RULE.id]);
        let grouped = explain(&[(9, "GROUP_BY(groupKeys:datetrunc('HOUR',ts), aggregations:count(*))")], "");
        assert!(text(RULE, &[&grouped]).contains(r#""columnName": "ts_datetrunc_HOUR""#));
    }

    #[test]
    fn silent_when_stored() {
        assert_eq!(severity(RULE, &[&explain(&[(9, "GROUP_BY(groupKeys:$ts$DAY, aggregations:count(*))")], "")]), None);
    }
}
