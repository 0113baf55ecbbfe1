//! HTML tables. Cells may hold a raw `<`, so only the table's own tags count as tags.

use std::borrow::Cow;

use super::Sink;
use crate::paste::html::{Tag, cell_text};

/// Where the first row starts, if `text` holds an HTML table. Tags inside the cells of another table are text.
pub fn first_row(text: &str) -> Option<usize> {
    tags(text, 0)
        .find(|(at, tag)| {
            let before = text[..*at].trim_end_matches([' ', '\t']);
            tag.is_any("table tr") && (before.is_empty() || before.ends_with(['\n', '>']))
        })
        .map(|(at, _)| at)
}

pub fn rows(sink: &mut Sink, start: usize) {
    let text = sink.text;
    prose(sink, &text[..start]);
    let (mut row_start, mut cell_start, mut table_end) = (start, None, None);
    for (at, tag) in tags(text, start) {
        if let Some(from) = table_end.take() {
            prose(sink, &text[from..at]);
        }
        if let Some(from) = cell_start.take() {
            sink.cells.push(cell_text(&text[from..at]));
        }
        if tag.is_any("td th") {
            cell_start = (!tag.is_closing).then_some(at + tag.length);
        } else {
            sink.end_row(&text[row_start..at]);
            row_start = at;
            table_end = (tag.is_closing && tag.is_any("table")).then_some(at + tag.length);
        }
        if sink.is_done {
            return;
        }
    }
    // A row that was never closed is cut off.
    sink.cells.clear();
    prose(sink, &text[table_end.unwrap_or(text.len())..]);
}

/// Whether the last row is left open, or the table if it has a tag of its own.
pub fn is_cut(table: &str) -> bool {
    let end = if Tag::at(table).is_some_and(|tag| tag.is_any("table")) { "table" } else { "table tr" };
    tags(table, 0).last().is_none_or(|(_, tag)| !tag.is_closing || !tag.is_any(end))
}

fn prose<'a>(sink: &mut Sink<'a, '_>, text: &'a str) {
    for line in text.lines() {
        sink.cells.push(Cow::Borrowed(line.trim()));
        sink.end_row(line);
    }
}

fn tags(text: &str, from: usize) -> impl Iterator<Item = (usize, Tag<'_>)> {
    let mut end = from;
    memchr::memchr_iter(b'<', &text.as_bytes()[from..]).filter_map(move |at| {
        let at = from + at;
        let tag = Tag::at(&text[at..]).filter(|tag| at >= end && tag.is_any("td th tr table"))?;
        end = at + tag.length;
        Some((at, tag))
    })
}
