use super::advice::{MANY_DOCS, controller_call, docs_read, highlight, severity_by_time};
use super::remedies::{Rewritten, changing, then_rewriting};
use super::scans::{is_named_like_key, is_raw};
use super::star_tree_on_some;
use super::time_pruning::is_named_like_time;
use crate::diagnosis::{Conclusion, Fidelity, Rule};
use crate::paste::json::Json;
use crate::pinot::change::Change;
use crate::plan::rewrite::function_name;
use crate::plan::single_stage::{Method, Operator};
use crate::plan::{Query, sql};
use crate::{View, format};

pub const RULE: Rule = Rule {
    id: "star-tree-candidate",
    view: View::Plan,
    rank: 78,
    fires: "`AGGREGATE` or `GROUP_BY` reads a million raw rows or more (for a workload, a tenth of that), and a star-tree could hold the answer. \
            `DISTINCTCOUNT` and `PERCENTILE` are rewritten to the bitmap and the sketch that one can hold.",
    silent: "The table is an upsert table; the query handles nulls or turns star-trees off; a function has no star-tree form, or names a precision; a filter is a \
            pattern, text, JSON, null or expression test, or an OR across columns; a dimension is raw or has many \
            values a row; or the tree would keep over a tenth of the rows. Without column metadata, that is assumed \
            of a time, and of a column that is named like a key.",
};

const FUNCTIONS: [&str; 10] = [
    "count",
    "sum",
    "min",
    "max",
    "avg",
    "minmaxrange",
    "distinctcounthll",
    "distinctcountbitmap",
    "percentileest",
    "percentiletdigest",
];

/// The share of a segment's rows up to which a star-tree is worth its disk.
const MOST_RECORDS_PER_ROW: f64 = 0.1;

/// A star-tree with more dimensions is seldom smaller than the data.
const MOST_DIMENSIONS: usize = 12;

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(plan) = query.plan().filter(|_| !star_tree_on_some::is_used(query)) else { return };
    let rows = || plan.rows();
    let Some(row) = rows().find(|row| !row.list("aggregations").is_empty() && !row.name().ends_with("_FILTERED"))
    else {
        return;
    };
    let fewest = if query.setting.is_frequent { MANY_DOCS / 10 } else { MANY_DOCS };
    let Some(docs) = docs_read(query).filter(|docs| *docs >= fewest) else { return };
    let has_many_groups =
        ["numGroupsLimitReached", "numGroupsWarningLimitReached"].into_iter().any(|key| query.flag(key));
    let is_turned_off = query.option("useStarTree").is_some_and(|value| value.eq_ignore_ascii_case("false"));
    if has_many_groups || query.handles_nulls() || is_turned_off || query.configs.iter().any(|config| config.is_upsert)
    {
        return;
    }
    // A function that a tree can hold takes BYTES for a stored bitmap or sketch.
    let is_misread = |call: &&str| storable(&function_of(call)).is_some() && type_of(query, call) == Some("BYTES");
    if query.sql.as_deref().is_some_and(names_precision) || row.list("aggregations").iter().any(is_misread) {
        return;
    }
    let pairs: Option<Vec<String>> = row.list("aggregations").into_iter().map(function_column_pair).collect();
    let Some((mut pairs, dimensions)) = pairs.zip(dimensions(row, &rows().collect::<Vec<_>>())) else { return };
    let is_unknown = |column| query.catalog().is_none_or(|catalog| catalog.cardinality(column).is_none());
    let mut ranges = rows().filter_map(Operator::predicate).filter(|predicate| predicate.kind == "RANGE");
    if ranges.any(|range| is_named_like_time(range.subject) && is_unknown(range.subject)) {
        return;
    }
    let Some(is_measured) = pays(query, &dimensions) else { return };
    let mut seen = foldhash::HashSet::default();
    pairs.retain(|pair| seen.insert(pair.clone()));
    let is_renamed = row.list("aggregations").iter().any(|call| storable(&function_of(call)).is_some());
    let has_one = query.configs.iter().any(|config| !config.star_trees.is_empty());
    let mut finding = RULE
        .finding(
            severity_by_time(query),
            format!("{} are aggregated one by one; a star-tree could hold the totals", format::plural(docs, "raw row")),
        )
        .evidence(format!(
            "`{}` reads every matching row. {}",
            row.name(),
            if has_one {
                "The configured star-tree is not used: it lacks a dimension or function, or was not built."
            } else {
                "No plan uses a star-tree."
            },
        ));
    let is_configured = is_configured(query, &dimensions, &pairs);
    if is_configured && !is_renamed {
        let is_dynamic = query.config().map(|config| config.builds_star_trees_on_reload);
        return found.push(highlight(star_tree_on_some::build(finding, query, is_dynamic), &[], &[row.name()]));
    }
    finding.fix = match (is_configured, is_measured) {
        (true, _) => "The table's star-tree can answer this.",
        (false, true) => "If this query runs often, add a star-tree and reload.",
        (false, false) => {
            "If this query runs often and its dimensions have few values, add a star-tree and reload. Paste the column \
             metadata to see whether it pays."
        }
    }
    .to_owned();
    if is_renamed {
        finding.fix += " It holds `DISTINCTCOUNTBITMAP` and `PERCENTILETDIGEST`, so the query must use those.";
    }
    let rewritten =
        Rewritten::of(query, None, |statement| Some((statement.rename_calls(storable), fidelity(query, row))));
    if !is_measured && !is_configured {
        finding = finding.snippet("Column metadata", controller_call(query, "GET", "tables", "/metadata?columns=%2A"));
    }
    let tree = Change::StarTree { dimensions: dimensions.into_iter().map(str::to_owned).collect(), pairs };
    let conclusion = changing(finding, query, Vec::from_iter((!is_configured).then_some(tree)));
    found.push(highlight(then_rewriting(conclusion, rewritten.filter(|_| is_renamed)), &[], &[row.name()]));
}

/// `None` if a star-tree cannot have these dimensions or would not pay; else whether their cardinalities show it.
fn pays(query: &Query, dimensions: &[&str]) -> Option<bool> {
    let catalog = query.catalog();
    let (mut records, mut is_measured) = (1.0, true);
    for &column in dimensions {
        let field = catalog.and_then(|catalog| catalog.field(column));
        if column.starts_with('$') || is_raw(query, column) || field.is_some_and(|field| field.is_multi_valued) {
            return None;
        }
        let is_time = query.config().is_some_and(|config| config.time_column.as_deref() == Some(column))
            || field.is_some_and(|field| field.data_type == "TIMESTAMP");
        match catalog.and_then(|catalog| catalog.cardinality(column)) {
            Some(values) => records *= values,
            None if is_time || is_named_like_key(column) => return None,
            None => is_measured = false,
        }
    }
    let rows = catalog.and_then(|catalog| catalog.rows_per_segment());
    rows.is_none_or(|rows| records <= rows * MOST_RECORDS_PER_ROW).then_some(is_measured)
}

fn is_configured(query: &Query, dimensions: &[&str], pairs: &[String]) -> bool {
    let has = |tree: Json, key, wanted: &str| {
        tree.get(key).is_some_and(|list| list.items().any(|item| item.to_text().eq_ignore_ascii_case(wanted)))
    };
    let covers = |tree| {
        dimensions.iter().all(|column| has(tree, "dimensionsSplitOrder", column))
            && pairs.iter().all(|pair| has(tree, "functionColumnPairs", pair))
    };
    let trees = query.catalog().and_then(|own| own.settings(&["tableIndexConfig", "starTreeIndexConfigs"]).next());
    trees.is_some_and(|trees| trees.items().any(covers))
}

fn function_of(aggregation: &str) -> String {
    aggregation.split('(').next().unwrap_or_default().to_ascii_lowercase()
}

fn type_of<'a>(query: &'a Query, aggregation: &str) -> Option<&'a str> {
    Some(&query.catalog()?.field(aggregation.split(['(', ')', ',']).nth(1)?)?.data_type)
}

/// The function that a star-tree can hold in place of one that it cannot.
fn storable(function: &str) -> Option<String> {
    match function.strip_prefix("percentile") {
        Some(rank) if rank.bytes().all(|digit| digit.is_ascii_digit()) => Some(format!("PERCENTILETDIGEST{rank}")),
        _ => (function == "distinctcount").then(|| "DISTINCTCOUNTBITMAP".to_owned()),
    }
}

fn fidelity(query: &Query, aggregate: &Operator) -> Fidelity {
    let of_one = |aggregation: &str| match (storable(&function_of(aggregation)), type_of(query, aggregation)) {
        (None, _) => Fidelity::Exact,
        (Some(name), _) if name.starts_with("PERCENTILE") => Fidelity::Approximate("a t-digest is a sketch"),
        (_, Some("INT")) => Fidelity::Exact,
        _ => Fidelity::Approximate("unless the column is an INT, values whose hashes collide count once"),
    };
    aggregate.list("aggregations").into_iter().map(of_one).max().unwrap_or(Fidelity::Exact)
}

/// Whether a sketch is given a precision. A plan does not print it, and a tree's sketch has the default one.
fn names_precision(statement: &str) -> bool {
    let words: Vec<&str> = sql::tokens(statement).collect();
    words.iter().enumerate().any(|(at, word)| {
        let usual_arguments = match function_name(word.trim_matches('"')).as_str() {
            "percentiletdigest" => 2,
            name if name == "distinctcounthll" || name.starts_with("percentiletdigest") => 1,
            _ => return false,
        };
        let arguments = words[at + 1..].iter().take(16).take_while(|word| **word != ")");
        arguments.filter(|word| **word == ",").count() >= usual_arguments
    })
}

/// `sum(fare)` as `SUM__fare`, if a star-tree can hold it.
fn function_column_pair(aggregation: &str) -> Option<String> {
    let (_, arguments) = aggregation.strip_suffix(')')?.split_once('(')?;
    let column = arguments.split(',').next().filter(|column| !column.contains('('))?;
    let function = function_of(aggregation);
    let function = storable(&function).unwrap_or(function);
    let function = function.trim_end_matches(|digit: char| digit.is_ascii_digit());
    // The tree's sketch has the default precision.
    let has_precision =
        arguments.split(',').count() > 1 + usize::from(function.to_ascii_lowercase().starts_with("percentile"));
    let is_known = FUNCTIONS.iter().any(|known| known.eq_ignore_ascii_case(function));
    (is_known && !has_precision).then(|| format!("{}__{column}", function.to_ascii_uppercase()))
}

/// The filtered and grouped columns, if a star-tree can serve them.
fn dimensions<'a>(aggregate: &'a Operator, rows: &[&'a Operator]) -> Option<Vec<&'a str>> {
    let mut dimensions = Vec::new();
    // The depth of the OR that the row in hand is under, and the column that its branches test.
    let mut either: Option<(u32, Option<&str>)> = None;
    for row in rows {
        either =
            either.filter(|(depth, _)| *depth < row.depth).or((row.name() == "FILTER_OR").then_some((row.depth, None)));
        if row.name() == "FILTER_BITMAP" || row.method() == Method::Expression {
            return None;
        }
        let Some(predicate) = row.predicate() else { continue };
        let is_across =
            either.as_mut().is_some_and(|(_, column)| *column.get_or_insert(predicate.subject) != predicate.subject);
        if is_across || !["EQ", "NOT_EQ", "IN", "NOT_IN", "RANGE"].contains(&predicate.kind) {
            return None;
        }
        dimensions.push(predicate.subject);
    }
    dimensions.extend(aggregate.list("groupKeys"));
    let mut seen = foldhash::HashSet::default();
    dimensions.retain(|column| seen.insert(*column));
    let are_columns = dimensions.iter().all(|column| !column.contains('('));
    (are_columns && (1..=MOST_DIMENSIONS).contains(&dimensions.len())).then_some(dimensions)
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn proposes_the_tree_for_this_query() {
        let said = text(RULE, &[&grouped("sum(m), count(*)", INVERTED), &scanned(0, 5_000_000)]);
        assert!(
            said.contains(r#""dimensionsSplitOrder": ["a", "g"], "functionColumnPairs": ["SUM__m", "COUNT__*"]"#),
            "{said}"
        );
    }

    #[test]
    fn silent_where_no_star_tree_can_help() {
        let (many, plan) = (scanned(0, 5_000_000), grouped("sum(m)", INVERTED));
        assert_eq!(severity(RULE, &[&plan, &scanned(0, 5_000)]), None);
        assert_eq!(severity(RULE, &[&plan, &many, &config(r#""upsertConfig":{"mode":"FULL"}"#)]), None);
        assert_eq!(severity(RULE, &[&plan, &run(r#""numDocsScanned":5000000,"numGroupsLimitReached":true"#)]), None);
        assert_eq!(severity(RULE, &[&grouped("mode(m)", INVERTED), &many]), None);
        for filter in [
            format!("FILTER_OR\n  {INVERTED}\n  {OTHER_INDEX}"),
            expression("upper(a) = 'X'"),
            "FILTER_BITMAP".to_owned(),
            RANGE_SCAN.replace(":a >", ":ts >"),
        ] {
            assert_eq!(severity(RULE, &[&grouped("sum(m)", &filter), &many]), None);
        }
    }

    #[test]
    fn a_sketch_with_a_precision_gets_no_tree() {
        let (many, plan) = (scanned(0, 5_000_000), grouped("distinctCountHLL(m)", INVERTED));
        let sql = |call| format!("SELECT g, {call} FROM t WHERE a = 1 GROUP BY g");
        assert!(severity(RULE, &[&sql("DISTINCTCOUNTHLL(m)"), &plan, &many]).is_some());
        assert_eq!(severity(RULE, &[&sql("DISTINCT_COUNT_HLL(m, 12)"), &plan, &many]), None);
    }

    #[test]
    fn distinct_bytes_get_no_bitmap() {
        let (many, plan) = (scanned(0, 5_000_000), grouped("distinctCount(m)", INVERTED));
        let schema = r#"{"schemaName": "t", "dimensionFieldSpecs": [{"name": "m", "dataType": "BYTES"}]}"#;
        assert_eq!(severity(RULE, &[&plan, &many, schema]), None);
        assert!(severity(RULE, &[&plan, &many, &schema.replace("BYTES", "INT")]).is_some());
    }

    fn grouped(aggregations: &str, filter: &str) -> String {
        explain(&[(9, &format!("GROUP_BY(groupKeys:g, aggregations:{aggregations})\n {filter}"))], "")
    }
}
