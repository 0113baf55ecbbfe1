//! A plan as a table of operator, id and parent id, however the table was drawn.

use std::ops::ControlFlow;

use super::{Found, assemble, is_known_operator, is_operator};
use crate::format;
use crate::note::Note;
use crate::paste::json::Json;
use crate::paste::{Document, ReadError, table};
use crate::plan::Response;
use crate::plan::single_stage::Row;

pub const COLUMNS: [&str; 3] = ["Operator", "Operator_Id", "Parent_Id"];

pub(super) fn read(document: &Document, found: &mut Found) -> Result<(), ReadError> {
    let mut tables: Vec<(usize, Vec<Row>)> = Vec::new();
    let mut columns = None;
    let (mut has_broker_row, mut skipped) = (false, 0_usize);
    table::rows(document, &mut |written| {
        let place = |name: &str| written.cells.iter().position(|cell| table::is_titled(cell, name));
        if let [Some(text), Some(id), Some(parent)] = COLUMNS.map(place) {
            columns = Some(([text, id, parent], written.cells.len()));
        } else if let Some(row) = from_cells(written, columns).or_else(|| from_line(written.raw)) {
            // A second broker row starts the next response.
            if tables.is_empty() || (row.is_broker_row() && has_broker_row) {
                tables.push((written.offset, Vec::new()));
            }
            has_broker_row |= row.is_broker_row();
            tables.last_mut().into_iter().for_each(|(_, rows)| rows.push(row.clone()));
        } else if let Some((operator, ids)) = cells_of(written, columns) {
            let has_ids = ids.iter().all(|id| parse_id(id).is_some());
            skipped += usize::from(is_known_operator(operator) && !ids.contains(&"") || (has_ids && columns.is_some()));
        }
        ControlFlow::Continue(())
    })?;
    if tables.is_empty() && columns.is_some() && found.responses.is_empty() {
        return Err(ReadError::new(0, "this plan's table has no row with an operator and its two ids")
            .with_hint("Copy the whole result of EXPLAIN PLAN FOR, or the console's Json view."));
    }
    if skipped > 0 && !tables.is_empty() {
        found.notes.push(Note::unread(format!(
            "Skipped {} of the plan that could not be read.",
            format::plural(skipped, "row")
        )));
    }
    for (offset, rows) in tables {
        if rows.iter().any(|row| is_known_operator(&row.text)) {
            let mut response = Response::new(document);
            response.plan = Some(assemble(None, rows, offset, &mut found.notes)?);
            found.responses.push((offset, response));
        }
    }
    Ok(())
}

/// `columns` holds the places of the three columns in the header, and the header's width.
fn cells_of<'a>(written: &'a table::Row, columns: Option<([usize; 3], usize)>) -> Option<(&'a str, [&'a str; 2])> {
    let ([text, id, parent], _) =
        columns.or(Some(([0, 1, 2], 3))).filter(|(_, width)| *width == written.cells.len())?;
    Some((written.cells[text].trim(), [id, parent].map(|at| &*written.cells[at])))
}

fn from_cells(written: &table::Row, columns: Option<([usize; 3], usize)>) -> Option<Row> {
    let (text, [id, parent]) = cells_of(written, columns).filter(|(text, _)| is_operator(text))?;
    Some(Row { text: text.to_owned(), id: parse_id(id)?, parent: parse_id(parent)? })
}

/// Data frames and spreadsheets write `3` as `3.0` or `3E+00`, and web pages have a minus sign of their own.
fn parse_id(cell: &str) -> Option<i32> {
    let spelled = || Json { text: &cell.trim().replace('−', "-"), offset: 0 }.as_whole();
    cell.parse().ok().or_else(spelled)
}

/// An operator may hold the table's own separator, so the two ids are taken from the right.
pub fn from_line(line: &str) -> Option<Row> {
    let is_separator = |letter: char| letter.is_whitespace() || "|│┃,;".contains(letter);
    let (rest, parent) =
        line.trim_end_matches(|last| is_separator(last) || ")]".contains(last)).rsplit_once(is_separator)?;
    let (rest, id) = rest.trim_end_matches(is_separator).rsplit_once(is_separator)?;
    let (id, parent) = (parse_id(id)?, parse_id(parent)?);
    let (lead, text) = rest.split_at(rest.find(char::is_alphabetic)?);
    let text = text.trim_end_matches(is_separator);
    // Python and CSV quote the text.
    let text = match lead.chars().next_back() {
        Some('\'') => text.strip_suffix('\'')?.replace("\\'", "'"),
        Some('"') => text.strip_suffix('"')?.replace("\"\"", "\""),
        _ => text.to_owned(),
    };
    is_operator(&text).then_some(Row { text, id, parent })
}
