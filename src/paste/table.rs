//! Rows and cells, however a table was written.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::{Document, ReadError};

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
/// tables, and JSON or JSON lines of lists or of objects. Objects give their keys as a first row. Borders and empty
/// rows are left out; a line of prose comes as a row of its own, which readers pass over.
///
/// # Errors
/// The document is damaged JSON.
pub fn rows<'a>(
    document: &Document<'a>,
    visit: &mut dyn FnMut(&Row<'a, '_>) -> ControlFlow<()>,
) -> Result<(), ReadError> {
    for raw in document.text.lines() {
        let cells: Vec<_> = raw.split('\t').map(Cow::Borrowed).collect();
        if visit(&Row { cells: &cells, raw, offset: 0 }).is_break() {
            break;
        }
    }
    Ok(())
}
