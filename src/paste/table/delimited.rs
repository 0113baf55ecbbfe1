//! Tables written as lines: CSV and its relatives, Markdown, drawn borders and padded columns.

use std::borrow::Cow;

use super::Sink;
use super::dialect::{self, BARS};
use crate::paste::first_line;

/// How many paragraphs are looked at for a table of another dialect.
const MOST_DIALECT_CHANGES: usize = 64;

pub fn rows(sink: &mut Sink) {
    let mut rest = sink.text;
    let mut separator = dialect::separator(rest, false).map_or(b',', |(separator, _)| separator);
    let (mut padded, mut starts_paragraph, mut looks_left) = (None, true, MOST_DIALECT_CHANGES);
    while !rest.is_empty() && !sink.is_done {
        let line = first_line(rest);
        let (mut raw, content) = (line, line.trim_ascii());
        let after = |row: &str| rest.get(row.len() + 1..).unwrap_or(&rest[rest.len()..]);
        if std::mem::replace(&mut starts_paragraph, content.is_empty()) && looks_left > 0 {
            looks_left -= 1;
            padded = None;
            separator =
                dialect::separator(rest, true).filter(|(_, lines)| *lines > 1).map_or(separator, |(new, _)| new);
        }
        if let [b's', b'e', b'p', b'=', declared @ ..128] = content.as_bytes() {
            (separator, looks_left) = (*declared, 0);
        } else if !dialect::is_rule(content) {
            padded = dialect::padded_columns(line, after(line)).or(padded);
            if let Some(starts) = &padded {
                split_padded(sink, line, starts);
            } else if content.starts_with(BARS) || (separator == b'|' && !content.starts_with('"')) {
                split_bars(sink, content);
            } else {
                raw = split_separated(sink, rest, separator);
            }
            sink.end_row(raw.strip_suffix('\r').unwrap_or(raw));
        }
        rest = after(raw);
    }
}

/// Reads the row that `text` starts with, which takes several lines if a quoted cell does, and gives it.
fn split_separated<'a>(sink: &mut Sink<'a, '_>, text: &'a str, separator: u8) -> &'a str {
    let bytes = text.as_bytes();
    let skip_padding = |at: usize| at + bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\r')).count();
    let ends_cell = |at: usize| bytes.get(at).is_none_or(|byte| *byte == separator || *byte == b'\n');
    let mut at = 0;
    loop {
        at = skip_padding(at);
        let is_quoted = bytes.get(at) == Some(&b'"');
        match is_quoted.then(|| quoted(&text[at..], b'"')).flatten() {
            Some((cell, length)) if ends_cell(skip_padding(at + length)) => {
                sink.cells.push(trimmed(cell));
                at = skip_padding(at + length);
            }
            // Half a cell would pass for a whole one.
            None if is_quoted && !text[at..].trim_ascii_end().contains('\n') => return text,
            _ => {
                let end = memchr::memchr2(separator, b'\n', &bytes[at..]).map_or(text.len(), |length| at + length);
                sink.cells.push(Cow::Borrowed(text[at..end].trim_ascii()));
                at = end;
            }
        }
        if bytes.get(at) != Some(&separator) {
            return &text[..at];
        }
        at += 1;
    }
}

/// A cell of several lines keeps its indent and its last line feed.
fn trimmed(cell: Cow<'_, str>) -> Cow<'_, str> {
    match cell {
        Cow::Borrowed(text) if (text.starts_with(' ') || text.ends_with(' ')) && !text.contains('\n') => {
            Cow::Borrowed(text.trim_ascii())
        }
        _ => cell,
    }
}

/// The contents and the length of the quoted text that `text` starts with, in which a quote is written twice.
pub fn quoted(text: &str, quote: u8) -> Option<(Cow<'_, str>, usize)> {
    let (bytes, mut end, mut has_doubles) = (text.as_bytes(), 1, false);
    loop {
        end += memchr::memchr(quote, &bytes[end..])?;
        if bytes.get(end + 1) != Some(&quote) {
            break;
        }
        (end, has_doubles) = (end + 2, true);
    }
    let (inside, quote) = (&text[1..end], &text[..1]);
    Some((
        if has_doubles { Cow::Owned(inside.replace(&quote.repeat(2), quote)) } else { Cow::Borrowed(inside) },
        end + 1,
    ))
}

fn split_bars<'a>(sink: &mut Sink<'a, '_>, line: &'a str) {
    // In a drawn table, `|` is text.
    let bars = if line.starts_with(&BARS[1..]) || line.contains('│') { &BARS[1..] } else { &BARS[..1] };
    let inside = line.strip_prefix(bars).map_or(line, |inside| inside.strip_suffix(bars).unwrap_or(inside));
    let mut start = 0;
    for (at, bar) in
        inside.match_indices(bars).filter(|(at, _)| !inside[..*at].ends_with('\\')).chain([(inside.len(), "")])
    {
        let cell = inside[start..at].trim_ascii();
        sink.cells.push(if cell.contains('|') { Cow::Owned(cell.replace("\\|", "|")) } else { Cow::Borrowed(cell) });
        start = at + bar.len();
    }
}

fn split_padded<'a>(sink: &mut Sink<'a, '_>, mut line: &'a str, starts: &[usize]) {
    let mut column = 0;
    for start in starts {
        let Some((at, _)) = line.char_indices().nth(start - column) else { break };
        sink.cells.push(Cow::Borrowed(line[..at].trim_ascii()));
        (line, column) = (&line[at..], *start);
    }
    sink.cells.push(Cow::Borrowed(line.trim_ascii()));
}
