//! Calcite's indented text: `Name(key=[value], ...)`, one operator a line.

use super::{Indents, Operator};
use crate::paste::tree::split_drawing;

pub const HEADING: &str = "Execution Plan";

/// The first of the figures that `INCLUDING ALL ATTRIBUTES` adds after each row.
pub const ESTIMATE: &str = "rowcount";

const ROOT_PREFIXES: [&str; 4] = ["Logical", "PinotLogical", "Physical", "LeafStage"];

/// A key can be any column alias. The bound keeps the search for one linear.
const LONGEST_KEY: usize = 200;

/// The plans in `text`. Lines that belong to none are passed over.
pub fn read(text: &str) -> Vec<Vec<Operator>> {
    let mut plans: Vec<Vec<(u32, String)>> = Vec::new();
    let mut indents = Indents::default();
    let mut column = None;
    let mut is_after_heading = false;
    for line in text.lines() {
        if let Some(at) = line.find(HEADING).filter(|at| ends_cell(&line[at + HEADING.len()..])) {
            (column, indents, is_after_heading) = (Column::before(&line[..at]), Indents::default(), true);
            continue;
        }
        let line = column.map_or(line, |column| column.cell(line));
        let (indent, row) = split_drawing(line);
        let row = row.trim_start_matches('"').trim_end();
        let open = plans.last_mut().filter(|_| !indents.0.is_empty());
        match (name(row), open) {
            (Some(_), Some(plan)) if indents.is_inside(indent) => plan.push((indents.depth(indent), row.to_owned())),
            (Some(name), _) if is_after_heading || is_root(name) => {
                indents = Indents::default();
                plans.push(vec![(indents.depth(indent), row.to_owned())]);
            }
            _ if row.is_empty() || row.trim_matches(['.', '…']).is_empty() => continue,
            // A literal holds a line break, or a terminal wrapped the row.
            (_, Some(plan)) if plan.last().is_some_and(|(_, row)| is_unfinished(row)) && !row.starts_with("```") => {
                plan.last_mut().into_iter().for_each(|(_, row)| row.push_str(line.trim_end()));
            }
            _ => (column, indents) = (None, Indents::default()),
        }
        is_after_heading = false;
    }
    // A lone bare name is a word in a sentence.
    plans.retain(|plan| plan.iter().any(|(_, row)| is_root(row)) && (plan.len() > 1 || plan[0].1.contains("=[")));
    plans.iter().map(|plan| plan.iter().map(|(depth, row)| operator(*depth, row)).collect()).collect()
}

fn ends_cell(rest: &str) -> bool {
    rest.trim_matches([' ', '\t', '|', '"', ':']).is_empty()
}

/// Where the `PLAN` cell starts, in a table that has the query beside it.
#[derive(Clone, Copy)]
struct Column {
    characters: usize,
    pipes: usize,
}

impl Column {
    fn before(lead: &str) -> Option<Column> {
        let lead = lead.trim_end_matches([' ', '"']).strip_suffix('|')?;
        Some(Column { characters: lead.chars().count(), pipes: lead.matches('|').count() })
    }

    /// Goes by position if the table is aligned, since the query may hold `||`.
    fn cell(self, line: &str) -> &str {
        let aligned = line.char_indices().nth(self.characters).filter(|(_, letter)| *letter == '|').map(|(at, _)| at);
        let Some(at) = aligned.or_else(|| line.match_indices('|').nth(self.pipes).map(|(at, _)| at)) else {
            return line;
        };
        line[at + 1..].trim_end().trim_end_matches('|')
    }
}

/// The operator that `row` starts with, if it is written as one.
pub fn name(row: &str) -> Option<&str> {
    let end = row.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(row.len());
    let (name, rest) = row.split_at(end);
    let is_operator = match rest.strip_prefix('(') {
        Some(body) => key(body).is_some() || is_root(name),
        None => ends_cell(rest) || is_remark(rest) || rest.starts_with(": rowcount"),
    };
    (is_operator && name.starts_with(|letter: char| letter.is_ascii_uppercase())).then_some(name)
}

pub fn names_root(text: &str) -> bool {
    ROOT_PREFIXES.iter().any(|prefix| text.match_indices(prefix).any(|(at, _)| is_root(&text[at..])))
}

fn is_root(name: &str) -> bool {
    let kind = ROOT_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
    kind.is_some_and(|kind| kind.starts_with(|letter: char| letter.is_ascii_uppercase()))
}

fn is_remark(rest: &str) -> bool {
    rest.starts_with([' ', '\t'])
        && ["<-", "←", "--", "//", "# "].iter().any(|mark| rest.trim_start().starts_with(mark))
}

/// Looks only at the row's end, so that joining many lines stays linear.
fn is_unfinished(row: &str) -> bool {
    let tail = &row[row.floor_char_boundary(row.len().saturating_sub(LONGEST_KEY))..];
    row.contains('(') && !tail.contains("])")
}

/// The key at the start of `text`, if `=[` follows it.
fn key(text: &str) -> Option<&str> {
    let end = text.bytes().take(LONGEST_KEY).position(|byte| b"=[]',".contains(&byte))?;
    (end > 0 && text[end..].starts_with("=[")).then(|| &text[..end])
}

/// Brackets and quotes need not balance (`Sarg[(1..5]]`), so a value ends where the next key or the row does.
fn operator(depth: u32, row: &str) -> Operator {
    let name = name(row).unwrap_or(row);
    let mut closings = row.match_indices("])").map(|(at, _)| at + 2);
    let end = match row[name.len()..].starts_with('(') {
        true => closings.find(|end| is_remark(&row[*end..])).or(row.rfind("])").map(|at| at + 2)).unwrap_or(row.len()),
        false => name.len(),
    };
    let mut attributes = Vec::new();
    let mut body = row[name.len()..end].trim_start_matches('(');
    while let Some(key) = key(body) {
        let value = &body[key.len() + 2..];
        let next = value.match_indices("], ").map(|(at, _)| at).find(|at| self::key(&value[at + 3..]).is_some());
        let last = value.strip_suffix("])").unwrap_or(value);
        attributes.push((key.to_owned(), next.map_or(last, |at| &value[..at]).to_owned()));
        body = next.map_or("", |at| &value[at + 3..]);
    }
    let estimates = row[end..].strip_prefix(": ").filter(|rest| rest.starts_with(ESTIMATE));
    let pairs = estimates.into_iter().flat_map(|rest| rest.split(", ")).filter_map(|pair| pair.split_once(" = "));
    attributes.extend(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let text = if estimates.is_some() { row } else { &row[..end] };
    Operator { name: name.to_owned(), text: text.to_owned(), depth, attributes, ..Operator::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<Vec<String>> {
        let row = |operator: &Operator| format!("{} {}", operator.depth, operator.text);
        read(text).iter().map(|plan| plan.iter().map(row).collect()).collect()
    }

    #[test]
    fn prose_names_no_root() {
        assert!(names_root("Execution Plan\\nLogicalTableScan(table=[[a]])"));
        assert!(!names_root("Execution Plan: Logically, the Physical layout is fine"));
    }

    #[test]
    fn values_need_not_balance() {
        let read =
            operator(0, "LogicalJoin(condition=[SEARCH($4, Sarg[(1..5]], 'a], b')], my alias=[inner])  <-- why?");
        let expected = [("condition", "SEARCH($4, Sarg[(1..5]], 'a], b')"), ("my alias", "inner")];
        assert_eq!(read.attributes, expected.map(|(key, value)| (key.to_owned(), value.to_owned())));
        assert!(read.text.ends_with("[inner])"));
    }

    #[test]
    fn reads_the_plan_beside_its_query() {
        let table = "+------------------|-----------------------------------|\n\
                     | SQL              | PLAN                              |\n\
                     |\"EXPLAIN PLAN FOR |\"Execution Plan                    | \n\
                     |select a || b     |LogicalProject(x=[||($0, $1)])     | \n\
                     |from t\"|  LogicalTableScan(table=[[t]])    |\n\
                     |                  |\"                                  |\n\
                     +------------------|-----------------------------------|";
        assert_eq!(rows(table), [["0 LogicalProject(x=[||($0, $1)])", "1 LogicalTableScan(table=[[t]])"]]);
    }

    #[test]
    fn joins_wrapped_rows_and_leaves_prose_out() {
        let text = "Before\nLogicalFilter(condition=[=($0,\n 1)])\n  LogicalValues\nThanks\n\nLogicalSort(fetch=[1])\nLogicalJoin";
        let expected =
            [vec!["0 LogicalFilter(condition=[=($0, 1)])", "1 LogicalValues"], vec!["0 LogicalSort(fetch=[1])"]];
        assert_eq!(rows(text), expected);
    }
}
