//! A native filter as operators, and the times at which it can hold.

use super::flat::Value;
use super::{DruidPlan, Period, Role};
use crate::format;

const TIME: &str = "__time";

/// The times at which a filter can be true, and those at which it can be false. `not` swaps the two.
type Outcomes = (Period, Period);
const ANY_TIME: Outcomes = (Period::ETERNITY, Period::ETERNITY);

/// The expressions of a query's virtual columns, by their names.
pub type Derived = foldhash::HashMap<String, String>;

/// A column's name, or the expression that it stands for.
pub fn shown(column: &str, derived: &Derived) -> String {
    derived.get(column).map_or_else(|| column.to_owned(), |expression| format::clip(expression, 200))
}

/// Adds `filter` and its children. Where it mentions `__time`, gives the period outside which it never holds.
pub fn add(plan: &mut DruidPlan, filter: Value, depth: u32, derived: &Derived) -> Option<Period> {
    let first = plan.operators.len();
    let (mut pending, mut leaves, mut mentions_time) = (vec![(filter, depth)], Vec::new(), false);
    while let Some((filter, depth)) = pending.pop() {
        let (kind, column) = (filter.text(&["type"]), filter.text(&["dimension", "column"]));
        let is_bare = column == TIME && filter.get("extractionFn").is_none();
        let period = is_bare.then(|| period(&kind, filter)).flatten();
        let is_on_time = kind != "null"
            && (column == TIME
                || derived.get(&*column).is_some_and(|expression| expression.contains(TIME))
                || filter.text(&["expression"]).contains(TIME));
        mentions_time |= is_on_time;
        let subject = match period {
            Some(period) => format!("{TIME}: {}", period.describe()),
            None => describe(&kind, &shown(&column, derived), filter),
        };
        let name = if kind.is_empty() { "filter" } else { &kind };
        let operator = plan.push(depth, name, subject, Role::Filter { is_on_time });
        operator.facts = filter.facts(&["type", "field", "fields"]);
        operator
            .facts
            .extend(derived.get(&*column).map(|expression| ("expression".to_owned(), format::clip(expression, 2000))));
        // A list of times has gaps, in which the filter is false.
        let has_gaps = filter.list("values").len() + filter.list("intervals").len() > 1;
        leaves.push(period.map_or(ANY_TIME, |period| (period, if has_gaps { ANY_TIME.1 } else { period.outside() })));
        let children = [filter.list("field"), filter.list("fields")].concat();
        pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
    }

    // Backwards, so that each operator finds its children's outcomes on top of the stack.
    let mut done: Vec<(u32, Outcomes)> = Vec::new();
    for (operator, leaf) in plan.operators[first..].iter().zip(leaves).rev() {
        let mut combined: Option<Outcomes> = None;
        while let Some((_, (yes, no))) = done.pop_if(|(depth, _)| *depth > operator.depth) {
            combined = Some(match (operator.name.as_str(), combined) {
                ("not", None) => (no, yes),
                ("and" | "or" | "istrue", None) => (yes, no),
                ("and", Some(so_far)) => (so_far.0.intersect(yes), so_far.1.hull(no)),
                ("or", Some(so_far)) => (so_far.0.hull(yes), so_far.1.intersect(no)),
                _ => ANY_TIME,
            });
        }
        done.push((operator.depth, combined.unwrap_or(leaf)));
    }
    done.pop().filter(|_| mentions_time).map(|(_, (yes, _))| yes)
}

/// The times that a filter on the bare `__time` column accepts.
fn period(kind: &str, filter: Value) -> Option<Period> {
    let millis = |value: Value| value.json().as_i64();
    let point = |value: Value| millis(value).map(|start| Period { start, end: start.saturating_add(1) });
    let cover = |key, read: &dyn Fn(Value) -> Option<Period>| {
        filter.list(key).into_iter().try_fold(Period::NEVER, |hull, item| Some(hull.hull(read(item)?)))
    };
    let period = match kind {
        "bound" | "range" => {
            let edge = |key, is_later: bool, open| match filter.get(key) {
                Some(value) => millis(value).map(|edge| edge.saturating_add(is_later.into())),
                None => Some(open),
            };
            Period {
                start: edge("lower", filter.is("lowerStrict") || filter.is("lowerOpen"), Period::ETERNITY.start)?,
                end: edge("upper", !filter.is("upperStrict") && !filter.is("upperOpen"), Period::ETERNITY.end)?,
            }
        }
        "selector" => point(filter.get("value")?)?,
        "equals" => point(filter.get("matchValue")?)?,
        "in" => cover("values", &point)?,
        "interval" => cover("intervals", &|item| Period::parse(&item.json().to_text()))?,
        _ => return None,
    };
    Some(period.intersect(Period::ETERNITY))
}

/// A leaf filter much as SQL would write it.
fn describe(kind: &str, column: &str, filter: Value) -> String {
    let column = if filter.get("extractionFn").is_some() { format!("f({column})") } else { column.to_owned() };
    match kind {
        "selector" | "equals" | "null" => match filter.get("value").or(filter.get("matchValue")) {
            Some(value) => format!("{column} = {}", format::clip(value.json().text, 200)),
            None => format!("{column} IS NULL"),
        },
        "bound" | "range" => {
            let side = |key, strict: [&str; 2], sign| {
                let equal = if strict.iter().any(|flag| filter.is(flag)) { "" } else { "=" };
                Some(format!("{column} {sign}{equal} {}", filter.get(key)?.json().text))
            };
            let sides =
                [side("lower", ["lowerStrict", "lowerOpen"], '>'), side("upper", ["upperStrict", "upperOpen"], '<')];
            sides.into_iter().flatten().collect::<Vec<_>>().join(" AND ")
        }
        "in" | "inType" => {
            let values = [filter.list("values"), filter.list("sortedValues")].concat();
            let values: Vec<&str> = values.iter().map(|value| value.json().text).collect();
            format!("{column} IN {}", format::list(&values, 5))
        }
        _ => format!("{column} {}", filter.text(&["pattern", "expression"])).trim().to_owned(),
    }
}
