//! Calcite's text, which Druid answers for system tables and when `useNativeQueryExplain` is off, and the
//! logical plan of its decoupled planner.

use super::flat::{self, Value};
use super::{DruidPlan, Role, native};
use crate::paste::ending::{Ending, is_unclosed};
use crate::paste::json::Cursor;

/// The operators of the decoupled planner, after `Druid`.
const LOGICAL: [&str; 11] =
    ["Aggregate", "Correlate", "Filter", "Join", "Project", "Sort", "TableScan", "Union", "Unnest", "Values", "Window"];

/// Adds the rows of `text` that are operators.
pub fn add(plan: &mut DruidPlan, text: &str) {
    // For each open row: its indent, its children's depth, and whether it is a join still without a left input.
    let mut open: Vec<(usize, u32, bool)> = Vec::new();
    for line in text.lines() {
        let Some((name, arguments)) = operator(line) else { continue };
        let indent = line.len() - line.trim_start().len();
        while open.pop_if(|(outer, ..)| *outer >= indent).is_some() {}
        let (depth, is_left) = open.last_mut().map_or((0, false), |(_, depth, left)| (*depth, std::mem::take(left)));
        let (before, json) = arguments.split_once("query=[").unwrap_or((arguments, ""));
        let slots = flat::index(&mut Cursor::new(json)).ok();
        let query = slots.as_deref().map(Value);
        match query {
            // Druid reads the table itself where a join's left input is a plain scan of it.
            Some(query) if is_left && is_plain_scan(query) => {
                let table = query.get("dataSource").map(|source| source.name(&["name"]).into_owned());
                plan.push(depth, "table", table.unwrap_or_default(), Role::Table);
            }
            Some(query) => native::add(plan, query, depth),
            None if let Some(table) = scanned_table(name, arguments) => {
                _ = plan.push(depth, name, table.to_owned(), Role::Table)
            }
            None => _ = plan.push(depth, name, arguments.replace(", druid=[logical]", ""), Role::Other),
        }
        let is_join = query.is_some() && name == "DruidJoinQueryRel";
        if is_join {
            plan.push(depth + 1, "join", before.trim_end_matches([',', ' ']).to_owned(), Role::Join).facts =
                Vec::from_iter(
                    before.starts_with("condition=[true]").then(|| ("condition".to_owned(), "true".to_owned())),
                );
        }
        open.push((indent, depth + 1 + u32::from(is_join), is_join));
    }
}

/// The name and the arguments of a row such as `DruidQueryRel(query=[…])`.
pub fn operator(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().split_once('(')?;
    let is_druids =
        name.starts_with("Bindable") || (name.starts_with("Druid") && name.ends_with("Rel")) || is_logical(name);
    (is_druids && name.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then(|| (name, rest.strip_suffix(')').unwrap_or(rest)))
}

pub fn is_logical(name: &str) -> bool {
    name.strip_prefix("Druid").is_some_and(|kind| LOGICAL.contains(&kind))
}

/// The table of a row such as `DruidTableScan(table=[[druid, clicks]])`.
pub fn scanned_table<'a>(name: &str, arguments: &'a str) -> Option<&'a str> {
    arguments.strip_prefix("table=[[").filter(|_| name == "DruidTableScan")?.split("]]").next()?.rsplit(", ").next()
}

pub fn last_row(line: &str, above: &str) -> Ending {
    let is_row = operator(line).is_some() || (operator(above).is_some() && line.starts_with(' '));
    if is_row && (!line.trim_end().ends_with("])") || is_unclosed(line)) { Ending::Cut(0) } else { Ending::Whole }
}

fn is_plain_scan(query: Value) -> bool {
    let is_eternal = query.get("intervals").is_some_and(|intervals| intervals.json().text.contains("-146136543"));
    let is_table = query.get("dataSource").is_some_and(|source| !source.name(&["name"]).starts_with("__"));
    let limit = query.get("limit").and_then(|limit| limit.json().as_i64());
    query.text(&["queryType"]) == "scan"
        && is_eternal
        && is_table
        && query.get("filter").is_none()
        && query.list("virtualColumns").is_empty()
        && limit.is_none_or(|limit| limit == i64::MAX)
}
