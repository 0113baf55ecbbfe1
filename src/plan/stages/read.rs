//! The two layouts of `stageStats`: a tree since Pinot 1.2, and a map from stage number before.

use foldhash::HashMap;

use super::{Operator, Stages};
use crate::paste::ReadError;
use crate::paste::json::{Cursor, Json};

pub fn read(stats: Json) -> Option<Stages> {
    let mut cursor = stats.cursor();
    cursor.enter_object().ok()?;
    if cursor.next_key().ok()??.parse::<u32>().is_ok() {
        return Some(Stages { operators: flat(stats), is_flat: true, ..Stages::default() });
    }
    let operators = tree(stats.cursor()).ok()?;
    match operators.as_slice() {
        [only] if only.name.is_empty() => {
            Some(Stages { error: Some(only.field("error")?.into()), ..Stages::default() })
        }
        _ => Some(Stages { operators: without_repeats(operators), ..Stages::default() }),
    }
}

fn tree(mut cursor: Cursor) -> Result<Vec<Operator>, ReadError> {
    let mut operators = vec![Operator::default()];
    // Each open operator, and whether the cursor is in its list of children.
    let mut open = vec![(0, false)];
    cursor.enter_object()?;
    while let Some((at, is_in_children)) = open.last_mut() {
        if *is_in_children {
            *is_in_children = cursor.next_item()?;
            if *is_in_children && cursor.peek() == Some(b'{') {
                cursor.enter_object()?;
                operators.push(Operator { depth: open.len() as u32, ..Operator::default() });
                open.push((operators.len() - 1, false));
            } else if *is_in_children {
                cursor.value()?;
            }
            continue;
        }
        match cursor.next_key()? {
            None => drop(open.pop()),
            Some(key) if key == "children" && cursor.peek() == Some(b'[') => {
                cursor.enter_array()?;
                *is_in_children = true;
            }
            Some(key) if key == "type" => operators[*at].name = cursor.value()?.to_text().into(),
            Some(key) => operators[*at].fields.push((key.into(), cursor.value()?.to_text().into())),
        }
    }
    Ok(operators)
}

/// Under `useSpools` Pinot repeats a stage below each of its readers. Only the send of a repeat is kept.
fn without_repeats(operators: Vec<Operator>) -> Vec<Operator> {
    let mut kept: Vec<Operator> = Vec::with_capacity(operators.len());
    let mut firsts: HashMap<u64, usize> = HashMap::default();
    for mut operator in operators {
        if kept.last().is_some_and(|last| last.shared_with.is_some() && operator.depth > last.depth) {
            continue;
        }
        operator.stage = operator.number("stage").filter(|stage| *stage >= 0.0).map(|stage| stage as u32);
        if let Some(stage) = operator.stage.filter(|_| operator.is_send()) {
            let first = *firsts.entry(stage.into()).or_insert(kept.len());
            operator.shared_with = (first != kept.len()).then_some(first);
        }
        kept.push(operator);
    }
    kept
}

/// A stage's time is its wall time. Traced queries also list each worker's operators, in no order.
fn flat(stats: Json) -> Vec<Operator> {
    let mut operators = Vec::new();
    for (number, figures) in stats.entries().filter(|(_, figures)| figures.is_object()) {
        let entry = |name: &str, depth, figures: Json, time| {
            let fields = figures.entries().filter(|(key, _)| key != "operatorStats").map(|(key, value)| {
                let items: Vec<_> = value.items().map(Json::to_text).collect();
                (key.into(), if items.is_empty() { value.to_text().into() } else { items.join(", ") })
            });
            let fields = fields.filter(|(_, value): &(String, String)| value != "[]").collect();
            let read = Operator { name: name.into(), depth, fields, stage: number.parse().ok(), ..Operator::default() };
            Operator { rows: read.number("numRows"), time: read.number(time), ..read }
        };
        operators.push(entry("STAGE", 0, figures, "stageExecWallTimeMs"));
        for (id, figures) in figures.get("operatorStats").into_iter().flat_map(Json::entries) {
            operators.push(entry(id.split('_').next().unwrap_or(&id), 1, figures, "operatorExecutionTimeMs"));
        }
    }
    operators
}
