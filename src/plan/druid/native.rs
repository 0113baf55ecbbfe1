//! A native query as operators: its intervals, its filter, then its datasource.

use super::flat::Value;
use super::{DruidPlan, Period, Query, Role, filter};
use crate::format;

/// Stand in Calcite's text for the rows that follow.
const PLACEHOLDERS: [&str; 5] = ["__join__", "__subquery__", "__union__", "__unnest__", "__correlate_unnest__"];

/// Adds `query`, with all that is nested in it, at `depth`.
pub fn add(plan: &mut DruidPlan, query: Value, depth: u32) {
    let mut pending: Vec<_> = add_query(plan, query, depth).map(|source| (source, depth + 1)).into_iter().collect();
    while let Some((source, depth)) = pending.pop() {
        let inputs = match source.get("query").filter(|_| source.text(&["type"]) == "query") {
            Some(query) => add_query(plan, query, depth).into_iter().collect(),
            None => add_source(plan, source, depth),
        };
        pending.extend(inputs.into_iter().rev().map(|input| (input, depth + 1)));
    }
}

/// Adds a query with its intervals and filter, and gives its datasource.
fn add_query<'a>(plan: &mut DruidPlan, query: Value<'a>, depth: u32) -> Option<Value<'a>> {
    let (at, kind) = (plan.operators.len(), query.text(&["queryType"]));
    let name = if kind.is_empty() { "query" } else { &kind };
    let derived = query.list("virtualColumns").into_iter().filter(|column| column.get("expression").is_some());
    let derived: filter::Derived = derived
        .map(|column| (column.text(&["name"]).into_owned(), column.text(&["expression"]).into_owned()))
        .collect();
    plan.push(depth, name, outputs(query, &derived), Role::Other).facts =
        query.facts(&["queryType", "dataSource", "intervals", "filter"]);

    let intervals = query.get("intervals").map(|intervals| {
        add_intervals(plan, if intervals.json().is_object() { intervals } else { query }, depth + 1);
        at + 1
    });
    let filter_period = query.get("filter").and_then(|filter| filter::add(plan, filter, depth + 1, &derived));

    let limit_spec = query.get("limitSpec").and_then(|spec| spec.get("limit"));
    let limit = query.get("limit").or(query.get("threshold")).or(limit_spec).and_then(|limit| limit.json().as_i64());
    plan.operators[at].role = Role::Query(Query {
        intervals,
        has_filter: query.get("filter").is_some(),
        filter_period,
        // Older releases write "no limit" as the largest int or long.
        limit: limit.filter(|limit| (1..i32::MAX.into()).contains(limit)),
        grows_with_data: kind == "scan" || (kind == "groupBy" && !query.list("dimensions").is_empty()),
        is_ordered: !query.list("orderBy").is_empty() || query.text(&["order"]).ends_with("ending"),
        max_subquery_rows: query.get("context").and_then(|context| context.get("maxSubqueryRows")?.json().as_i64()),
        is_fragment: kind.is_empty() || query.get("dataSource").is_none(),
    });
    query.get("dataSource")
}

/// What a query returns: `a0 by channel`, or a scan's columns.
fn outputs(query: Value, derived: &filter::Derived) -> String {
    let names = |key, fields: &[&str]| {
        let names: Vec<_> = query.list(key).iter().map(|item| filter::shown(&item.name(fields), derived)).collect();
        format::list(&names, 6)
    };
    let values = names("aggregations", &["type"]) + &names("columns", &[]);
    let keys = names("dimensions", &["dimension"]) + &names("dimension", &["dimension"]);
    if keys.is_empty() { values } else { format!("{values} by {keys}").trim_start().to_owned() }
}

fn add_intervals(plan: &mut DruidPlan, holder: Value, depth: u32) {
    let texts: Vec<_> = holder.list("intervals").iter().map(|interval| interval.json().to_text()).collect();
    let hull = texts.iter().try_fold(Period::NEVER, |hull, text| Some(hull.hull(Period::parse(text)?)));
    // A spec that names segments has no `intervals` of its own.
    let hull = hull.filter(|_| holder.get("intervals").is_some());
    let operator = plan.push(depth, "intervals", format::list(&texts, 3), Role::Intervals(hull));
    operator.facts = vec![("intervals".to_owned(), texts.join(", "))];
    if let Some((coverage, _)) = operator.coverage() {
        operator.subject = coverage;
    }
}

/// Adds a datasource other than a subquery, and gives its inputs.
fn add_source<'a>(plan: &mut DruidPlan, source: Value<'a>, depth: u32) -> Vec<Value<'a>> {
    const INPUTS: [&str; 4] = ["left", "right", "base", "dataSources"];
    let kind = if source.json().is_object() { source.text(&["type"]) } else { "table".into() };
    let name = source.name(&["name", "lookup"]).into_owned();
    let inner = |key, fields| source.get(key).map(|value| value.name(fields).into_owned()).unwrap_or_default();
    let (subject, role) = match &*kind {
        "table" if PLACEHOLDERS.contains(&name.as_str()) => return Vec::new(),
        "table" => (name, Role::Table),
        "join" => (format!("{} on {}", source.text(&["joinType"]), source.text(&["condition"])), Role::Join),
        "inline" => (format::plural(source.list("rows").len(), "row"), Role::Other),
        "unnest" => (inner("virtualColumn", &["expression"]), Role::Other),
        "external" => (inner("inputSource", &["type"]), Role::Other),
        _ => (name, Role::Other),
    };
    let filters = ["filter", "leftFilter", "unnestFilter"];
    plan.push(depth, if kind.is_empty() { "dataSource" } else { &kind }, subject, role).facts =
        source.facts(&[&INPUTS[..], &filters, &["type"]].concat());
    for filter in filters.iter().filter_map(|key| source.get(key)) {
        filter::add(plan, filter, depth + 1, &Default::default());
    }
    INPUTS.iter().flat_map(|key| source.list(key)).collect()
}
