//! A plan as a table of operator, id and parent id, however the table was drawn.

use std::ops::ControlFlow;

use super::{Found, assemble, is_known_operator, is_operator};
use crate::paste::{Document, ReadError, table};
use crate::plan::Response;
use crate::plan::single_stage::Row;

const COLUMNS: [&str; 3] = ["Operator", "Operator_Id", "Parent_Id"];

pub fn read(document: &Document, found: &mut Found) -> Result<(), ReadError> {
    let mut tables: Vec<(usize, Vec<Row>)> = Vec::new();
    let mut columns = None;
    let mut has_broker_row = false;
    table::rows(document, &mut |written| {
        let place = |name: &str| written.cells.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
        if let [Some(text), Some(id), Some(parent)] = COLUMNS.map(place) {
            columns = Some(([text, id, parent], written.cells.len()));
        } else if let Some(row) = from_cells(written, columns).or_else(|| from_line(written.raw)) {
            // A second broker row starts the next response.
            if tables.is_empty() || (row.is_broker_row() && has_broker_row) {
                tables.push((written.offset, Vec::new()));
            }
            has_broker_row |= row.is_broker_row();
            tables.last_mut().into_iter().for_each(|(_, rows)| rows.push(row.clone()));
        }
        ControlFlow::Continue(())
    })?;
    for (offset, rows) in tables {
        if rows.iter().any(|row| is_known_operator(&row.text)) {
            let mut response = Response::new(document);
            response.plan = Some(assemble(rows, offset, &mut found.notes)?);
            found.responses.push((offset, response));
        }
    }
    Ok(())
}

/// `columns` holds the places of the three columns in the header, and the header's width.
fn from_cells(written: &table::Row, columns: Option<([usize; 3], usize)>) -> Option<Row> {
    let ([text, id, parent], _) =
        columns.or(Some(([0, 1, 2], 3))).filter(|(_, width)| *width == written.cells.len())?;
    let number = |at: usize| parse_id(&written.cells[at]);
    let text = written.cells[text].trim();
    is_operator(text).then(|| Some(Row { text: text.to_owned(), id: number(id)?, parent: number(parent)? }))?
}

/// Data frames and spreadsheets write `3` as `3.0`.
fn parse_id(cell: &str) -> Option<i32> {
    let (whole, fraction) = cell.trim().split_once('.').unwrap_or((cell.trim(), ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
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
