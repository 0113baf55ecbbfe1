use super::advice::code;
use super::columns::Advice;
use super::derived;
use super::scans::Scan;
use crate::diagnosis::{Conclusion, Rule};
use crate::pinot::change::IndexKind;
use crate::plan::Query;
use crate::plan::single_stage::Method;
use crate::{Finding, View};

pub const RULE: Rule = Rule {
    id: "function-in-filter",
    view: View::Plan,
    rank: 68,
    fires: "A filter tests a function of a column (`FILTER_EXPRESSION`), which hides the column from indexes and \
            pruners. Only `info` behind an index lookup.",
    silent: "It compares two columns. It never proposes an index on the column inside the function.",
};

pub fn check(query: &Query, scan: &Scan) -> Advice {
    if scan.operator.method() != Method::Expression {
        return Advice::Pass;
    }
    // Pinot rewrites `a > b` as `minus(a,b) > 0`, or as a comparison that must be true.
    let compares = ["minus", "equals", "not_equals", "greater_than", "less_than"];
    let is_comparison = scan.function().is_some_and(|function| compares.iter().any(|name| function.starts_with(name)));
    if is_comparison && scan.columns().nth(1).is_some() {
        return Advice::Withhold;
    }
    let finding = RULE
        .finding(
            scan.severity(query),
            format!("{} is computed row by row, so no index can serve it", code(scan.subject())),
        )
        .evidence(scan.evidence(query))
        .fix(scan.caveat(query));
    Advice::Give(by_derived_column(finding, query, scan))
}

pub fn by_derived_column(finding: Finding, query: &Query, scan: &Scan) -> Conclusion {
    let index = if scan.predicate.kind == "RANGE" { IndexKind::Range } else { IndexKind::Inverted };
    derived::advise(&finding, query, scan.subject(), Some((scan.predicate.text, index))).unwrap_or_else(|| {
        let fix = format!(
            "{}Compare the bare column {} if you can, moving the function to the literal's side. Otherwise derive a column in \
             `ingestionConfig.transformConfigs`, add it to the schema, index it, reload and filter on that.",
            finding.fix,
            code(scan.column()),
        );
        finding.fix(fix).into()
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn indexes_a_derived_column_and_not_the_inner_one() {
        let said = text(RULE, &[&explain(&[(9, &expression("upper(a) = 'X'"))], "")]);
        assert!(said.contains(r#""invertedIndexColumns": ["a_upper"]"#), "{said}");
    }

    #[test]
    fn a_new_column_is_one_that_ingestion_can_compute() {
        let plan = explain(&[(9, &expression("trim('BOTH',' ',a) = 'x'"))], "");
        assert!(text(RULE, &[&plan]).contains(r#""transformFunction": "trim(a)""#));
        let schema = r#"{"schemaName": "t", "dimensionFieldSpecs": [{"name": "a", "dataType": "JSON"}]}"#;
        assert!(!text(RULE, &[&plan, schema]).contains("transformFunction"));
    }

    #[test]
    fn silent_for_two_columns_and_minor_behind_an_index() {
        assert!(ids(&[&explain(&[(9, &expression("minus(a,b) > '0'"))], "")]).is_empty());
        let filter = format!("FILTER_AND\n {OTHER_INDEX}\n {}", expression("upper(a) = 'X'"));
        assert_eq!(severity(RULE, &[&explain(&[(9, &filter)], "")]), Some(Info));
    }
}
