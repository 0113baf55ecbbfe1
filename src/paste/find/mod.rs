//! Finds the fences and the JSON in a text, from left to right. What lies between them is text.

mod rows;
mod start;

use std::ops::Range;

use memchr::memmem;

use super::edited::Edited;
use super::json::Cursor;
use super::repair::{self, Damage, Damages, Repaired};
use super::{ReadError, first_line, head, table, unwrap};
pub use start::Placement;
use start::Start;

/// What is searched for: where JSON may start, where a key ends, and fences.
const MARKS: [&str; 6] = ["{", "[", "('", "\":", "```", "\n~~~"];

pub struct Found {
    pub range: Range<usize>,
    pub form: Form,
    pub damages: Damages,
    pub placement: Placement,
}

pub enum Form {
    Fence,
    /// JSON with doubled quotes in a row of a table.
    Cell,
    Json,
    JsonLines,
    /// With what a strict reader says about the original.
    Repaired(Box<(Repaired, Option<ReadError>)>),
    /// Text to be searched in its turn.
    Wrapped(Box<Edited>),
}

/// False only if a [`Finder`] would find nothing.
pub fn may_find(text: &str) -> bool {
    ["{", "\":", "```", "~~~", "[\n", "[\r", "\"["].iter().any(|mark| text.contains(mark))
        || text.lines().any(|line| line.trim_start().starts_with("('"))
        || text.match_indices('[').any(|(at, _)| start::at_bracket(&text[at..], &|| true).is_some())
}

pub struct Finder<'a> {
    text: &'a str,
    /// Where the search goes on. Whatever was parsed lies before it, JSON or not, so nothing is parsed twice.
    at: usize,
    /// The end of the last thing that split the text.
    floor: usize,
    /// The start of the line that holds the offset beside it.
    line: (usize, usize),
    /// Where each of [`MARKS`] comes next.
    marks: [(memmem::Finder<'static>, Option<usize>); MARKS.len()],

    /// The first damage in something that looked like JSON but held nothing whole.
    pub first_error: Option<ReadError>,
}

impl<'a> Finder<'a> {
    pub fn new(text: &'a str) -> Finder<'a> {
        let marks = MARKS.map(memmem::Finder::new).map(|finder| {
            let first = finder.find(text.as_bytes());
            (finder, first)
        });
        Finder { text, at: 0, floor: 0, line: (0, 0), marks, first_error: None }
    }

    fn next_mark(&mut self, from: usize) -> Option<usize> {
        let rest = self.text.as_bytes().get(from..)?;
        let mut nearest = usize::MAX;
        for (finder, next) in &mut self.marks {
            if next.is_some_and(|next| next < from) {
                *next = finder.find(rest).map(|found| from + found);
            }
            nearest = nearest.min(next.unwrap_or(usize::MAX));
        }
        (nearest < usize::MAX).then_some(nearest)
    }

    /// Where the line of `at` starts, or the last split if that is later.
    fn line_start(&mut self, at: usize) -> usize {
        let (start, seen) = self.line;
        let feed = self.text.as_bytes().get(seen..at).and_then(|unseen| memchr::memrchr(b'\n', unseen));
        self.line = (feed.map_or(start, |feed| seen + feed + 1), seen.max(at));
        self.line.0.max(self.floor).min(at)
    }

    fn found_at(&mut self, mark: usize) -> Option<Found> {
        let (text, rest) = (self.text, &self.text[mark..]);
        if let Some(length) = fence_length(rest) {
            self.at = mark + length;
            return Some(Found {
                range: mark..self.at,
                form: Form::Fence,
                damages: Damages::default(),
                placement: Placement::Apart,
            });
        }
        let is_first_on_line = || {
            let before = text[self.floor..mark].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with('\n')
        };
        let (start, kind) = match rest.as_bytes()[0] {
            b'"' => start::of_key(&text[self.at..mark]).map(|(start, kind)| (self.at + start, kind))?,
            b'(' if !is_first_on_line() => return None,
            _ if rest[1..].trim_ascii_start().is_empty() => return None,
            _ => match start::at_bracket(rest, &is_first_on_line) {
                _ if let Some(found) = self.prefixed(mark).or_else(|| self.lone_cell(mark)) => return Some(found),
                kind => (mark, kind?),
            },
        };
        let before = &text[self.line_start(start)..start];
        let ends_sentence = rest.starts_with("\":") && rest[2..].trim_start_matches([' ', '\r']).starts_with('\n');
        if ends_sentence && !start::is_blank(before) && !start::follows_json(before) {
            return None;
        }
        let mut found = if kind == Start::Escaped { self.escaped(start) } else { self.json(start, before)? };
        let before = &before[..before.len().saturating_sub(start - found.range.start)];
        let (json, after) = (&text[start..self.at], &text[self.at..]);
        found.placement = start::placement(&text[..start], before, json, after);
        Some(found)
    }

    fn prefixed(&mut self, start: usize) -> Option<Found> {
        if !matches!(self.text.as_bytes().get(start + 1), Some(b'\n' | b'\r')) {
            return None;
        }
        let (inner, end) = unwrap::strip_prefixes(self.text, self.line_start(start), start)?;
        Some(self.wrapped(start..end, inner, Damage::Prefixed))
    }

    /// JSON copied from a spreadsheet's cell, which doubles its quotes.
    fn lone_cell(&mut self, start: usize) -> Option<Found> {
        let quote = start.checked_sub(1).filter(|quote| self.text.as_bytes()[*quote] == b'"')?;
        let before = self.text[..quote].trim_ascii_end();
        let is_in_table = !before.is_empty() && self.text[..quote].ends_with(['\n', ',', ';', '\t']);
        let opening = head(&self.text[start..], 64);
        if !(before.is_empty() && opening.contains("\"\"")
            || is_in_table && opening.trim_start_matches(['[', '{']).starts_with("\"\""))
        {
            return None;
        }
        let (cell, length) = table::quoted(&self.text[quote..], b'"')?;
        if is_in_table {
            // The table's reader takes it.
            self.at = quote + length;
            return Some(Found {
                range: self.at..self.at,
                form: Form::Cell,
                damages: Damages::default(),
                placement: Placement::InLine,
            });
        }
        let mut inner = Edited::default();
        inner.push(&cell, start);
        self.text[quote + length..]
            .trim_ascii_start()
            .is_empty()
            .then(|| self.wrapped(quote..quote + length, inner, Damage::Escaped))
    }

    fn escaped(&mut self, start: usize) -> Found {
        // A string inside a string starts `"\"{`.
        let quotes = self.text[self.at..start].trim_end_matches(['"', '\\']).len() + self.at;
        let is_quoted = quotes < start && self.text[quotes..].starts_with('"');
        let (inner, end) = unwrap::unescape(self.text, quotes + usize::from(is_quoted));
        self.wrapped(quotes..end, inner, Damage::Escaped)
    }

    fn wrapped(&mut self, range: Range<usize>, inner: Edited, damage: Damage) -> Found {
        self.at = range.end;
        Found {
            range,
            form: Form::Wrapped(Box::new(inner)),
            damages: Damages::default().with(damage),
            placement: Placement::Apart,
        }
    }

    fn json(&mut self, start: usize, before: &str) -> Option<Found> {
        let rest = &self.text[start..];
        let mut damages = Damages::default();
        if start::follows_json(before) {
            damages.add(Damage::StartCut);
        }
        let has_brackets = rest.starts_with(['{', '[']);
        let (end, form) = match has_brackets.then(|| Cursor::new(rest).value()) {
            Some(Ok(value)) if !repair::list_goes_on(&rest[value.text.len()..], &rest[..1]) => {
                if let Some((list, end)) = rows::indented_rows(self.text, start, value) {
                    let mut rest = Cursor::new(&self.text[end..]);
                    let is_cut = rest.peek() == Some(b'[') && rest.value().is_err();
                    return Some(self.wrapped(
                        start..end,
                        list,
                        if is_cut { Damage::EndCut } else { Damage::NoBraces },
                    ));
                }
                match start::is_blank(before).then(|| rows::json_lines(rest, value)).flatten() {
                    Some((length, lost)) => {
                        damages = lost;
                        (start + length, Form::JsonLines)
                    }
                    None => (start + value.text.len(), Form::Json),
                }
            }
            strict => {
                let error =
                    strict.and_then(Result::err).map(|error| ReadError { offset: start + error.offset, ..error });
                let repaired = repair::repair(self.text, start);
                // One pair in a sentence is a mention, and tuples after VALUES are a table's.
                let least = if has_brackets || start::is_blank(before) { 1 } else { 2 };
                if repaired.members < least || self.text[..start].trim_ascii_end().ends_with("VALUES") {
                    self.at = repaired.end;
                    self.first_error = self.first_error.take().or(error);
                    return None;
                }
                damages = damages.union(repaired.damages);
                (repaired.end, Form::Repaired(Box::new((repaired, error))))
            }
        };
        self.at = end;
        if self.text[end..].trim_ascii_start().starts_with(['}', ']']) {
            damages.add(Damage::StartCut);
        }
        Some(Found { range: start..end, form, damages, placement: Placement::Apart })
    }
}

impl Iterator for Finder<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        let mut from = self.at;
        loop {
            let mark = self.next_mark(from)?;
            if let Some(found) = self.found_at(mark) {
                if found.placement != Placement::InLine {
                    self.floor = found.range.end;
                }
                return Some(found);
            }
            from = self.at.max(mark + 1);
        }
    }
}

/// The length of the Markdown or Jira fence that `text` starts with, with the language that it names.
fn fence_length(text: &str) -> Option<usize> {
    let after = match text.as_bytes().first()? {
        b'`' => text.trim_start_matches('`'),
        b'\n' => text[1..].trim_start_matches('~'),
        b'{' if ["{code}", "{code:", "{noformat}"].iter().any(|fence| text.starts_with(fence)) => {
            return head(text, 64).find('}').map(|end| end + 1);
        }
        _ => return None,
    };
    let language = first_line(head(after, 16)).trim_end();
    let is_language = language.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && after[language.len()..].starts_with(['\r', '\n']);
    Some(text.len() - after.len() + if is_language { language.len() } else { 0 })
}
