//! The rows that an EXPLAIN of a statement would have, given the table's config.

use super::select::{Select, Term, joined};
use crate::pinot::change::IndexKind;
use crate::pinot::table_config::Index;
use crate::plan::Query;
use crate::plan::findings::scans::{is_declared, is_raw};
use crate::plan::single_stage::{Operator, PlanSet, Variant};
use crate::release::Release;

/// How the names of aggregations start. One that is missed is still told by standing beside a known one or a group key.
const AGGREGATIONS: [&str; 9] = ["count", "sum", "min", "max", "avg", "distinct", "percentile", "mode", "filter"];

/// A comparison, as a plan prints it.
struct Test {
    kind: &'static str,
    subject: Term,
    text: String,
}

/// `query` has the run's figures and the table's config.
pub fn plan(select: &Select, query: &Query) -> PlanSet {
    let (combine, top) = result(select, query);
    let order = select.order.iter().map(|(by, descends)| format!("{by} {}", if *descends { "DESC" } else { "ASC" }));
    let order = Some(order.collect::<Vec<_>>().join(", ")).filter(|order| !order.is_empty());
    let limit = if let Some(Term::Literal(limit)) = &select.limit { limit } else { "10" };
    let reduce = format!("BROKER_REDUCE({}limit:{limit})", order.map(|by| format!("sort:[{by}],")).unwrap_or_default());
    let mut operators = vec![row(top, 0), row("DOC_ID_SET", 1)];
    match &select.filter {
        Some(filter) => add_filter(filter, 2, query, &mut operators),
        None => operators.push(row("FILTER_MATCH_ENTIRE_SEGMENT", 2)),
    }
    let (processed, matched) = (query.count("numSegmentsProcessed"), query.count("numSegmentsMatched"));
    // A lookup that misses in a segment's dictionary reads nothing there.
    let is_lookup = operators.len() == 3
        && operators[2].predicate().is_some_and(|test| {
            matches!(test.kind, "EQ" | "IN") && !test.subject.contains('(') && !is_raw(query, test.subject)
        });
    let missed =
        processed.zip(matched).filter(|_| is_lookup).map_or(0, |(all, matched)| all.saturating_sub(matched.max(1)));
    let variant = |segments, operators| Variant { segments, operators, ..Variant::default() };
    let mut variants = vec![variant(processed.map(|all| all - missed), operators)];
    variants.extend((missed > 0).then(|| variant(Some(missed), vec![row("FILTER_EMPTY", 0)])));
    PlanSet { head: vec![row(reduce, 0), row(format!("COMBINE_{combine}"), 1)], variants }
}

fn row(text: impl Into<String>, depth: u32) -> Operator {
    Operator { text: text.into(), depth, ..Operator::default() }
}

/// The kind of query, and the row that makes a segment's result.
fn result(select: &Select, query: &Query) -> (&'static str, String) {
    let mut calls = Vec::new();
    let results = select.items.iter().chain(&select.having).chain(select.order.iter().map(|(by, _)| by));
    results.for_each(|term| add_aggregations(term, &select.keys, &mut calls));
    let has_time_index = |key: &Term| match key {
        Term::Call(name, arguments) if let [_, Term::Column(column)] = &arguments[..] => {
            name == "datetrunc" && query.config().is_some_and(|config| config.has_index(Index::Timestamp, column))
        }
        _ => false,
    };
    let keys: Vec<Term> = select
        .keys
        .iter()
        .map(|key| if has_time_index(key) { Term::Column("$time".to_owned()) } else { key.clone() })
        .collect();
    let (keys, aggregations) = (joined(&keys, ", "), joined(&calls, ", "));
    match () {
        () if !keys.is_empty() => ("GROUP_BY", format!("GROUP_BY(groupKeys:{keys}, aggregations:{aggregations})")),
        () if calls.iter().any(is_aggregation) => ("AGGREGATE", format!("AGGREGATE(aggregations:{aggregations})")),
        () if select.order.is_empty() => ("SELECT", "SELECT".to_owned()),
        () => ("SELECT_ORDERBY", "SELECT_ORDERBY".to_owned()),
    }
}

fn is_aggregation(term: &Term) -> bool {
    matches!(term, Term::Call(name, _) if AGGREGATIONS.iter().any(|start| name.starts_with(start)) && !name.starts_with("minu"))
}

/// In a query that aggregates, whatever reads a column that is no key must be an aggregation.
fn add_aggregations(term: &Term, keys: &[Term], found: &mut Vec<Term>) {
    let reads = |term: &Term| matches!(term, Term::Column(_) | Term::Star) && !keys.contains(term);
    match term {
        _ if keys.contains(term) || found.contains(term) => {}
        Term::Call(name, arguments)
            if !(is_aggregation(term) || name.starts_with(char::is_alphabetic) && arguments.iter().any(reads)) =>
        {
            arguments.iter().for_each(|argument| add_aggregations(argument, keys, found));
        }
        Term::Call(..) | Term::Other => found.push(term.clone()),
        _ => {}
    }
}

fn add_filter(term: &Term, depth: u32, query: &Query, rows: &mut Vec<Operator>) {
    match term {
        Term::Call(name, operands) if ["and", "or", "not"].contains(&name.as_str()) => {
            // Pinot makes one test of a column's ranges under an AND, and of its values under an OR.
            let merged: &[&str] = if name == "and" { &["RANGE"] } else { &["EQ", "IN"] };
            let mut seen = foldhash::HashSet::default();
            let is_new = |operand: &&Term| {
                let test = Test::of(operand, query);
                !operand.is_constant() && (!merged.contains(&test.kind) || seen.insert(test.subject.to_string()))
            };
            let operands: Vec<&Term> = operands.iter().filter(is_new).collect();
            let is_shown = name == "not" || operands.len() > 1;
            rows.extend(is_shown.then(|| row(format!("FILTER_{}", name.to_ascii_uppercase()), depth)));
            operands.into_iter().for_each(|operand| add_filter(operand, depth + u32::from(is_shown), query, rows));
        }
        _ if term.is_constant() => {}
        _ => {
            let test = Test::of(term, query);
            rows.push(row(
                format!("FILTER_{}(operator:{},predicate:{})", test.method(query), test.kind, test.text),
                depth,
            ));
        }
    }
}

impl Test {
    fn of(term: &Term, query: &Query) -> Test {
        let whole = || Test { kind: "EQ", subject: term.clone(), text: format!("{term} = 'true'") };
        let Term::Call(name, arguments) = term else { return whole() };
        let (subject, name, values) = match &arguments[..] {
            [value, subject] if value.is_constant() && !name.starts_with(char::is_alphabetic) => {
                let mirrored = name.chars().map(|sign| match sign {
                    '<' => '>',
                    '>' => '<',
                    _ => sign,
                });
                (subject, mirrored.collect(), std::slice::from_ref(value))
            }
            [subject, values @ ..] if values.iter().all(Term::is_constant) => (subject, name.clone(), values),
            _ => return whole(),
        };
        let list = joined(values, ",");
        // From 1.5, a plan shows that `LIKE` ignores case.
        let case = if query.setting.release.is_some_and(|own| own.all_lack(Release(1, 5))) { "" } else { ",'i'" };
        let (kind, text) = match (name.as_str(), values) {
            ("=", _) => ("EQ", format!("{subject} = {list}")),
            ("!=", _) => ("NOT_EQ", format!("{subject} != {list}")),
            ("<" | "<=" | ">" | ">=", _) => ("RANGE", format!("{subject} {name} {list}")),
            ("between", [low, high]) => ("RANGE", format!("{subject} BETWEEN {low} AND {high}")),
            ("in", _) => ("IN", format!("{subject} IN ({list})")),
            ("not in", _) => ("NOT_IN", format!("{subject} NOT IN ({list})")),
            ("is", _) => ("IS_NULL", format!("{subject} IS NULL")),
            ("like", [Term::Literal(pattern)]) => {
                ("REGEXP_LIKE", format!("regexp_like({subject},'{}'{case})", regular_expression(pattern)))
            }
            ("regexplike", _) => ("REGEXP_LIKE", format!("regexp_like({subject},{list})")),
            ("textmatch", _) => ("TEXT_MATCH", format!("text_match({subject},{list})")),
            ("jsonmatch", _) => ("JSON_MATCH", format!("json_match({subject},{list})")),
            _ => return whole(),
        };
        Test { kind, subject: subject.clone(), text }
    }

    fn method(&self, query: &Query) -> &'static str {
        let Term::Column(column) = &self.subject else { return "EXPRESSION" };
        let has = |kind| is_declared(query, kind, column);
        let is_indexed = match self.kind {
            "IS_NULL" | "TEXT_MATCH" | "JSON_MATCH" => true,
            "REGEXP_LIKE" => has(IndexKind::Fst) || has(IndexKind::Ifst),
            _ if query.config().is_some_and(|config| config.has_index(Index::Sorted, column)) => true,
            "RANGE" => has(IndexKind::Range),
            _ => has(IndexKind::Inverted) && !is_raw(query, column),
        };
        if is_indexed { "INDEX" } else { "FULL_SCAN" }
    }
}

fn regular_expression(like: &str) -> String {
    let part = |letter: char| match letter {
        '%' => ".*".to_owned(),
        '_' => ".".to_owned(),
        _ if r"\.^$|?*+()[]{}".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    format!("^{}$", like.chars().map(part).collect::<String>())
}
