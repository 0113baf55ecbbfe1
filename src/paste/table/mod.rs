//! Rows and cells, however a table was written.

mod delimited;
mod dialect;
mod ending;
mod html;
mod json;
mod number;
mod values;

pub(super) use delimited::quoted;
pub(crate) use ending::up_to_cut;
pub(crate) use json::Columns;
pub(crate) use number::amount;

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::json::Cursor;
use super::{Document, Kind, ReadError, offset_in};

/// One row of a table. A header is a row like any other, since only the reader can tell it from data.
#[derive(Debug)]
pub struct Row<'a, 'b> {
    /// Unquoted and without padding. JSON's `null` is an empty cell; a nested JSON value is its text.
    pub cells: &'b [Cow<'a, str>],
    /// The row as written.
    pub raw: &'a str,
    /// Bytes from the start of the document.
    pub offset: usize,
}

/// Streams the rows of the tables in `document`, until `visit` breaks.
///
/// Takes CSV (also with semicolons, as spreadsheets save it), tab-separated text, markdown and ASCII tables, HTML
/// tables, columns padded under a rule, SQL's `VALUES`, and JSON or JSON lines of lists or of objects. Objects give
/// their keys as a first row. Borders and empty rows are left out; a line of prose comes as a row of its own, which
/// readers pass over.
///
/// # Errors
/// The document is damaged JSON.
pub fn rows<'a>(
    document: &Document<'a>,
    visit: &mut dyn FnMut(&Row<'a, '_>) -> ControlFlow<()>,
) -> Result<(), ReadError> {
    let mut sink = Sink { text: document.text, cells: Vec::new(), visit, is_done: false };
    match document.kind {
        Kind::Json => return json::document(&mut sink),
        Kind::JsonLines => return json::lines(&mut sink),
        Kind::Text if let Some(start) = html::first_row(document.prefix()) => html::rows(&mut sink, start),
        Kind::Text if let Some(start) = values::first_row(document.prefix()) => values::rows(&mut sink, start),
        Kind::Text => delimited::rows(&mut sink),
    }
    Ok(())
}

/// As [`rows`], for the rest of the JSON list that `cursor` is in. After an error, it stands behind the last row.
pub(crate) fn further_rows<'a>(
    document: &Document<'a>,
    cursor: &mut Cursor<'a>,
    columns: &mut Columns,
    visit: &mut dyn FnMut(&Row<'a, '_>) -> ControlFlow<()>,
) -> Result<(), ReadError> {
    json::items(cursor, columns, &mut Sink { text: document.text, cells: Vec::new(), visit, is_done: false })
}

/// Whether a header's `cell` is `name`, also as a spreadsheet or a web page would restyle it: `Max Size` is `max_size`.
pub(crate) fn is_titled(cell: &str, name: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
    }
    letters(cell).eq(letters(name))
}

/// Gathers the cells of one row at a time, in one list that is used again.
struct Sink<'a, 'v> {
    text: &'a str,
    cells: Vec<Cow<'a, str>>,
    visit: &'v mut dyn FnMut(&Row<'a, '_>) -> ControlFlow<()>,
    is_done: bool,
}

impl<'a> Sink<'a, '_> {
    fn end_row(&mut self, raw: &'a str) {
        if !self.is_done && self.cells.iter().any(|cell| !cell.is_empty()) {
            self.is_done = (self.visit)(&Row { cells: &self.cells, raw, offset: offset_in(self.text, raw) }).is_break();
        }
        self.cells.clear();
    }
}
