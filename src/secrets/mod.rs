//! Finds credentials in text of any kind, whole or damaged, and puts [`MASK`] in their place.
//!
//! One fast pass finds cues, such as `pass` or `://`. Only there is the text looked at, by the reader of that cue.

mod cues;
mod forms;
mod keys;
mod setting;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::Cow;
use std::ops::Range;

use text::Text;

pub(crate) const MASK: &str = "*****";

/// Nobody copies more than this from a terminal's window.
const LONGEST_WRAPPED: usize = 1 << 20;
pub(crate) const NARROWEST_WINDOW: usize = 40;
/// Widths at which a single broken line is believed. Lines are rejoined by the same ones, after they were searched.
pub(crate) const USUAL_WINDOWS: [usize; 4] = [80, 100, 120, 132];

pub(crate) struct Masked<'a> {
    /// Borrowed if nothing was masked.
    pub text: Cow<'a, str>,
    secrets: Vec<Secret>,
}

struct Secret {
    place: Range<usize>,
    /// The quote that its mask needs, if it was a number in JSON.
    quote: Range<usize>,
}

/// `text` without its credentials. JSON stays valid, every line stays, and masking again finds nothing.
pub(crate) fn mask(text: &str) -> Masked<'_> {
    let mut secrets = find(text);
    secrets.extend(find_wrapped(text));
    secrets.sort_by_key(|secret| secret.place.start);
    secrets.dedup_by(|later, first| {
        let overlaps = later.place.start < first.place.end;
        if overlaps {
            first.place.end = first.place.end.max(later.place.end);
        }
        overlaps
    });
    if secrets.is_empty() {
        return Masked { text: Cow::Borrowed(text), secrets };
    }
    let (mut masked, mut copied) = (String::with_capacity(text.len() + MASK.len() * secrets.len()), 0);
    for secret in &secrets {
        masked.extend([&text[copied..secret.place.start], &secret.replacement(text)]);
        copied = secret.place.end;
    }
    Masked { text: Cow::Owned(masked + &text[copied..]), secrets }
}

impl Masked<'_> {
    pub fn count(&self) -> usize {
        self.secrets.len()
    }

    /// Where an offset in the masked text is in `original`.
    pub fn source_of(&self, original: &str, mut offset: usize) -> usize {
        for secret in &self.secrets {
            if offset <= secret.place.start {
                break;
            }
            offset =
                secret.place.end + (offset - secret.place.start).saturating_sub(secret.replacement(original).len());
        }
        offset
    }
}

impl Secret {
    fn replacement(&self, text: &str) -> String {
        let quote = &text[self.quote.clone()];
        [quote, MASK, quote].into_iter().chain(text[self.place.clone()].matches('\n')).collect()
    }
}

fn find(text: &str) -> Vec<Secret> {
    let mut text = Text::new(text);
    // What a reader has looked at is not given to it again, so hostile input stays linear.
    let mut read_to = [0; cues::READERS.len()];
    cues::each(text.all.as_bytes(), &mut |at, reader| {
        if at >= read_to[reader] {
            read_to[reader] = (cues::READERS[reader].1)(&mut text, at);
        }
    });
    text.secrets
}

/// The credentials that show once the lines that a terminal broke are joined.
fn find_wrapped(text: &str) -> Vec<Secret> {
    if text.len() > LONGEST_WRAPPED {
        return Vec::new();
    }
    // Each join, with the number of bytes left out up to it.
    let (mut joined, mut joins) = (String::new(), vec![(0, 0)]);
    let (mut is_in_string, mut is_escaped, mut left_out) = (false, false, 0);
    let (mut lines, mut record) = (text.split_inclusive('\n').peekable(), None);
    while let Some(line) = lines.next() {
        let start = *record.get_or_insert(line.get(..3));
        let content = line.trim_end_matches(['\r', '\n']);
        for byte in content.bytes() {
            is_in_string ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
        }
        // A line that starts as this record did is the next record.
        let goes_on = lines.peek().is_some_and(|next| next.get(..3) != start);
        is_in_string &= goes_on && content.len() >= NARROWEST_WINDOW;
        let is_broken = is_in_string || goes_on && USUAL_WINDOWS.contains(&content.chars().count());
        record = record.filter(|_| is_broken);
        joined += if is_broken { content } else { line };
        if is_broken {
            left_out += line.len() - content.len();
            joins.push((joined.len(), left_out));
        }
    }
    if left_out == 0 {
        return Vec::new();
    }
    let source = |at: usize| at + joins[joins.partition_point(|join| join.0 <= at) - 1].1;
    let place = |range: Range<usize>| {
        let place = source(range.start)..source(range.end - 1) + 1;
        if !text[place.clone()].contains('\n') {
            return place;
        }
        // A terminal breaks lines at one width. Other lines are no part of a string that was never closed.
        let first = text[..place.start].rfind('\n').map_or(0, |feed| feed + 1);
        let mut widths = text[first..place.end].lines().rev().skip(1).map(|line| line.chars().count());
        let is_even = widths.next().is_none_or(|width| widths.all(|other| other == width));
        if is_even { place } else { place.start..place.start + text[place].find(['\r', '\n']).unwrap_or(0) }
    };
    let found = find(&joined).into_iter().filter(|secret| secret.quote.is_empty());
    found.map(|secret| Secret { place: place(secret.place), ..secret }).filter(|own| !own.place.is_empty()).collect()
}
