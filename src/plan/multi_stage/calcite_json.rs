//! `EXPLAIN PLAN AS JSON`: a flat list of operators, inputs first. Each is rewritten as the text form prints it.

use foldhash::HashMap;

use super::Operator;
use crate::paste::ReadError;
use crate::paste::json::Json;
use crate::plan::outline::fingerprint;

/// Expressions nested deeper than this are shown as `…`.
const DEEPEST_EXPRESSION: u32 = 24;

pub fn read(text: &str) -> Result<Vec<Operator>, ReadError> {
    let document = Json::parse(text)?;
    let list = document.get("rels").unwrap_or(document);
    let rels: Vec<Json> = list.items().filter(|rel| rel.is_object()).collect();
    if rels.is_empty() {
        return Err(list.mismatch("rels", "a list of operators"));
    }
    let key = |id: Json| fingerprint(id.text.trim_matches('"'));
    let ids = rels.iter().enumerate().filter_map(|(at, rel)| Some((key(rel.get("id")?), at)));
    let positions: HashMap<u64, usize> = ids.collect();
    let mut operators: Vec<Operator> = Vec::new();
    let mut placed = vec![None; rels.len()];
    let mut pending = vec![(rels.len() - 1, 0)];
    while let Some((at, depth)) = pending.pop() {
        // An input that several operators name is listed in full once, which also ends any cycle.
        if let Some(first) = placed[at] {
            let Operator { name, .. } = &operators[first];
            let (name, text) = (name.clone(), name.clone());
            operators.push(Operator { name, text, depth, shared_with: Some(first), ..Operator::default() });
            continue;
        }
        placed[at] = Some(operators.len());
        operators.push(operator(rels[at], depth));
        let inputs: Vec<usize> = match rels[at].get("inputs") {
            Some(inputs) => inputs.items().filter_map(|id| positions.get(&key(id)).copied()).collect(),
            None => at.checked_sub(1).into_iter().collect(),
        };
        pending.extend(inputs.into_iter().rev().map(|input| (input, depth + 1)));
    }
    Ok(operators)
}

fn operator(rel: Json, depth: u32) -> Operator {
    let class = rel.get("relOp").or(rel.get("type")).map_or("Unknown".into(), Json::to_text);
    let name = class.rsplit('.').next().unwrap_or_default().to_owned();
    let mut attributes = Vec::new();
    for (key, value) in rel.entries() {
        match &*key {
            "id" | "relOp" | "type" | "inputs" | "fields" => {}
            "exprs" => {
                let aliases = rel.get("fields").into_iter().flat_map(Json::items).map(|alias| alias.to_text().into());
                attributes.extend(aliases.zip(value.items().map(|item| expression(item, 0))));
            }
            "aggs" => {
                attributes
                    .extend(value.items().enumerate().map(|(at, call)| (format!("agg#{at}"), expression(call, 0))));
            }
            "group" => attributes.push((key.into(), format!("{{{}}}", items(Some(value), 0)))),
            _ => attributes.push((key.into(), expression(value, 0))),
        }
    }
    let pairs: Vec<String> = attributes.iter().map(|(key, value)| format!("{key}=[{value}]")).collect();
    let text = if pairs.is_empty() { name.clone() } else { format!("{name}({})", pairs.join(", ")) };
    Operator { name, text, depth, attributes, ..Operator::default() }
}

fn expression(value: Json, depth: u32) -> String {
    let word = |key| value.get(key).map(Json::to_text);
    if depth > DEEPEST_EXPRESSION {
        "…".to_owned()
    } else if value.is_array() {
        format!("[{}]", items(Some(value), depth))
    } else if !value.is_object() {
        value.to_text().into()
    } else if let Some(name) = value.get("op").or(value.get("agg")).and_then(|function| function.get("name")) {
        format!("{}({})", name.to_text(), items(value.get("operands"), depth))
    } else if let Some(input) = word("input") {
        format!("${input}")
    } else if let Some(literal) = value.get("literal") {
        match (literal.as_str(), literal.get("rangeSet")) {
            (Some(text), _) => format!("'{text}'"),
            (_, Some(ranges)) => format!("Sarg[{}]", items(Some(ranges), depth)),
            _ => literal.text.to_owned(),
        }
    } else if let (Some(field), Some(direction)) = (word("field"), word("direction")) {
        format!("{field}{}", if direction == "DESCENDING" { " DESC" } else { "" })
    } else if let Some(how) = word("type").filter(|how| how.ends_with("_DISTRIBUTED") || how == "SINGLETON") {
        let keys = value.get("keys").map(|keys| expression(keys, depth + 1));
        how.trim_end_matches("_DISTRIBUTED").to_ascii_lowercase() + &keys.unwrap_or_default()
    } else {
        let pairs = value.entries().map(|(key, value)| format!("{key}: {}", expression(value, depth + 1)));
        format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
    }
}

fn items(list: Option<Json>, depth: u32) -> String {
    list.into_iter().flat_map(Json::items).map(|item| expression(item, depth + 1)).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_named_twice_is_expanded_once() {
        let text = r#"{"rels":[{"id":"0","relOp":"A","inputs":["1"]},{"id":"1","relOp":"x.B","inputs":["0","0"]}]}"#;
        let operators = read(text).unwrap();
        let rows: Vec<_> = operators.iter().map(|row| (row.name.as_str(), row.depth, row.shared_with)).collect();
        assert_eq!(rows, [("B", 0, None), ("A", 1, None), ("B", 2, Some(0)), ("A", 1, Some(1))]);
    }
}
