//! Tables written as JSON: rows are lists or objects, in one list or one on each line.

use std::borrow::Cow;

use memchr::arch::all::is_prefix;

use super::Sink;
use crate::paste::ReadError;
use crate::paste::json::Cursor;

pub fn document(sink: &mut Sink) -> Result<(), ReadError> {
    let (mut cursor, mut columns) = (Cursor::new(sink.text), Columns::default());
    let mut inside = cursor.clone();
    if inside.enter_array().is_err() || !matches!(inside.peek(), Some(b'[' | b'{')) {
        row(&mut cursor, &mut columns, sink)?;
        return cursor.finish();
    }
    items(&mut inside, &mut columns, sink)?;
    if sink.is_done { Ok(()) } else { inside.finish() }
}

pub fn items<'a>(cursor: &mut Cursor<'a>, columns: &mut Columns, sink: &mut Sink<'a, '_>) -> Result<(), ReadError> {
    let mut ahead = cursor.clone();
    while !sink.is_done && ahead.next_item()? {
        row(&mut ahead, columns, sink)?;
        *cursor = ahead.clone();
    }
    *cursor = ahead;
    Ok(())
}

pub fn lines(sink: &mut Sink) -> Result<(), ReadError> {
    let (mut cursor, mut columns) = (Cursor::new(sink.text), Columns::default());
    while !sink.is_done && cursor.peek().is_some() {
        match cursor.rest().len() - cursor.rest().trim_start_matches(['.', '…']).len() {
            0 => row(&mut cursor, &mut columns, sink)?,
            elision => cursor.advance(elision),
        }
    }
    Ok(())
}

/// What the first object shows.
#[derive(Default)]
pub(crate) struct Columns {
    /// Later objects may order theirs differently or lack some.
    keys: Vec<String>,
    /// The text before each value, and after the last.
    frame: Vec<String>,
}

impl Columns {
    /// Reads an object that differs from the first only in its values, as nearly all do. Gives the cursor after it.
    fn read_alike<'a>(&self, mut cursor: Cursor<'a>, cells: &mut Vec<Cow<'a, str>>) -> Option<Cursor<'a>> {
        for (place, text) in self.frame.iter().enumerate() {
            is_prefix(cursor.rest().as_bytes(), text.as_bytes()).then(|| cursor.advance(text.len()))?;
            if place < self.keys.len() {
                cells.push(cell(&mut cursor).ok()?);
            }
        }
        Some(cursor)
    }
}

/// Further keys are left out: matching many rows against a huge header would take quadratic time.
const MOST_COLUMNS: usize = 1024;

fn row<'a>(cursor: &mut Cursor<'a>, columns: &mut Columns, sink: &mut Sink<'a, '_>) -> Result<(), ReadError> {
    let (first, text, start) = (cursor.peek(), sink.text, cursor.offset());
    match first {
        Some(b'[') => {
            cursor.enter_array()?;
            while cursor.next_item()? {
                sink.cells.push(cell(cursor)?);
            }
        }
        Some(b'{') if columns.keys.is_empty() => {
            let (mut keys, mut values, mut frame, mut from) = (Vec::new(), Vec::new(), Vec::new(), start);
            cursor.enter_object()?;
            while let Some(key) = cursor.next_key()? {
                let lead = &text[from..cursor.offset()];
                let value = cell(cursor)?;
                if values.len() < MOST_COLUMNS {
                    keys.push(key);
                    values.push(value);
                    frame.push(lead.to_owned());
                    from = cursor.offset();
                }
            }
            frame.push(text[from..cursor.offset()].to_owned());
            *columns = Columns { keys: keys.iter().map(Cow::to_string).collect(), frame };
            sink.cells = keys;
            sink.end_row(&text[start..cursor.offset()]);
            // A header object gives the type of each column.
            if !values
                .iter()
                .all(|value| value.starts_with('{') && (value.contains("\"type\"") || value.contains("\"sqlType\"")))
            {
                sink.cells = values;
            }
        }
        Some(b'{') if let Some(after) = columns.read_alike(cursor.clone(), &mut sink.cells) => *cursor = after,
        Some(b'{') => {
            let columns = &columns.keys;
            sink.cells.clear();
            sink.cells.resize(columns.len(), Cow::Borrowed(""));
            cursor.enter_object()?;
            let mut expected = 0;
            while let Some(key) = cursor.next_key()? {
                let value = cell(cursor)?;
                let place = (expected..columns.len()).chain(0..expected).find(|place| columns[*place] == key);
                if let Some(place) = place {
                    sink.cells[place] = value;
                    expected = place + 1;
                }
            }
        }
        _ => sink.cells.push(cell(cursor)?),
    }
    sink.end_row(&text[start..cursor.offset()]);
    Ok(())
}

#[inline]
fn cell<'a>(cursor: &mut Cursor<'a>) -> Result<Cow<'a, str>, ReadError> {
    if cursor.peek() == Some(b'"') {
        return cursor.string();
    }
    let rest = cursor.rest();
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 0 && rest[digits..].starts_with([',', ']', '}']) {
        cursor.advance(digits);
        return Ok(Cow::Borrowed(&rest[..digits]));
    }
    cursor.value().map(|value| Cow::Borrowed(if value.is_null() { "" } else { value.text }))
}
