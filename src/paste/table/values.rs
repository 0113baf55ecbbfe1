//! A result copied as SQL: `SELECT CAST("c1" AS VARCHAR) AS "name", ... FROM (VALUES ('a', 1), ...)`.

use std::borrow::Cow;

use super::Sink;
use super::delimited::quoted;

/// Where the first tuple starts, if `text` is such a statement.
pub fn first_row(text: &str) -> Option<usize> {
    let (select, rest) = text.split_once("VALUES")?;
    let is_result = select.contains("\"c1\"") && select.trim_end().ends_with('(');
    is_result.then(|| text.len() - rest.trim_start().len())
}

pub fn rows(sink: &mut Sink, start: usize) {
    let (select, mut rest) = sink.text.split_at(start);
    let names = select.match_indices(" AS \"").filter_map(|(at, mark)| quoted(&select[at + mark.len() - 1..], b'"'));
    sink.cells.extend(names.map(|(name, _)| name));
    sink.end_row(select);
    while !sink.is_done
        && let Some(after) = tuple(sink, rest)
    {
        sink.end_row(&rest[..rest.len() - after.len()]);
        rest = after.trim_start_matches([',', ' ', '\t', '\r', '\n']);
    }
}

/// Reads the cells of the tuple that `text` starts with, and gives what follows it.
fn tuple<'a>(sink: &mut Sink<'a, '_>, text: &'a str) -> Option<&'a str> {
    let mut rest = text.strip_prefix('(')?;
    loop {
        rest = rest.trim_start();
        rest = rest.strip_prefix("TIMESTAMP ").unwrap_or(rest);
        let (cell, length) = if rest.starts_with('\'') {
            quoted(rest, b'\'')?
        } else {
            let bare = &rest[..rest.find([',', ')'])?];
            (Cow::Borrowed(if bare == "NULL" { "" } else { bare.trim_end() }), bare.len())
        };
        sink.cells.push(cell);
        rest = rest[length..].trim_start();
        match rest.strip_prefix(',') {
            Some(next) => rest = next,
            None => return rest.strip_prefix(')'),
        }
    }
}
