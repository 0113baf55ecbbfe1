//! The allow-list: the words that Pinot, Druid, Kafka, Calcite and Java print, and the shapes of figures.

use std::sync::LazyLock;

use foldhash::HashSet;

pub(crate) use crate::format::is_among;
use crate::time;

static WORDS: LazyLock<HashSet<&[u8]>> =
    LazyLock::new(|| include_str!("words.txt").split_whitespace().map(str::as_bytes).collect());

/// Longer than any function's name. It bounds the search for the words in one.
const LONGEST_FUNCTION: usize = 48;

/// Whether `text` is made of known words alone, as `numDocsScanned`, `PLAN_START` or `segment.total.docs` are.
pub fn is_term(text: &str) -> bool {
    let mut pieces = text.split(['_', '.', ' ', '$', '-']).filter(|piece| !piece.is_empty()).peekable();
    pieces.peek().is_some() && pieces.all(|piece| is_word(piece) || camel_parts(piece).all(is_word))
}

/// Whether `name` can be cut into known words, since plans print functions as `jsonextractscalar`.
pub fn is_function(name: &str) -> bool {
    let name = name.replace(['_', '$'], "");
    if name.len() > LONGEST_FUNCTION || !name.is_ascii() {
        return false;
    }
    let mut can_end = vec![true];
    for end in 1..=name.len() {
        can_end.push((0..end - 1).any(|start| can_end[start] && is_word(&name[start..end])));
    }
    can_end[name.len()]
}

fn is_word(word: &str) -> bool {
    let mut buffer = [0; LONGEST_FUNCTION];
    let Some(lower) = buffer.get_mut(..word.len()) else { return false };
    lower.iter_mut().zip(word.bytes()).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    WORDS.contains(&*lower)
}

/// `SSLHandshake` as `SSL` and `Handshake`.
fn camel_parts(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let starts_part = |at: &usize| {
            bytes[*at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        let part;
        (part, text) = text.split_at((1..bytes.len()).find(starts_part).unwrap_or(bytes.len()));
        Some(part).filter(|part| !part.is_empty())
    })
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_number(text: &str) -> bool {
    is_digits(text) || text.parse::<f64>().is_ok() && text.contains(|letter: char| letter.is_ascii_digit())
}

/// A number, a time, an interval, or an amount such as `6h`, `PT1M` or `12.5 KB`.
pub fn is_figure(text: &str) -> bool {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.P".contains(first)) {
        return false;
    }
    let is_time = |text: &str| time::parse(text.trim_end_matches(" UTC")).is_some();
    let is_unit = |unit: &str| ["", "ms", "d", "h", "m", "s", "k", "g", "kb", "mb", "gb", "bytes"].contains(&unit);
    let is_duration = || {
        let lower = text.trim_start_matches(['P', 'T']).to_ascii_lowercase();
        let amount = lower.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == ' ');
        lower.len() <= 12
            && (is_number(amount) || amount.split(['d', 'h', 'm', 't']).all(is_digits))
            && is_unit(lower[amount.len()..].trim_start())
    };
    is_number(text) || text.split('/').all(is_time) || is_duration()
}
