//! Numbers as people read them.

use serde::{Deserialize, Serialize};

/// Stands for a value that the paste does not give. Unknown is never drawn as zero.
pub const UNKNOWN: &str = "not reported";

/// `1234567` as `1,234,567`.
pub fn count(value: impl TryInto<i128>) -> String {
    grouped(value.try_into().unwrap_or(i128::MAX))
}

fn grouped(value: i128) -> String {
    let mut out = String::with_capacity(16);
    if value < 0 {
        out.push('-');
    }
    push_grouped(&mut out, value.unsigned_abs());
    out
}

/// Without `format!`, and nearly always without 128-bit division: a large tree prints tens of thousands of numbers.
fn push_grouped(out: &mut String, value: u128) {
    let (above, last) = match u32::try_from(value) {
        Ok(small) => (u128::from(small / 1000), small % 1000),
        Err(_) => (value / 1000, (value % 1000) as u32),
    };
    if above > 0 {
        push_grouped(out, above);
        out.push(',');
    }
    push_digits(out, last, if above > 0 { 3 } else { 1 });
}

/// `value` with zeros before it, up to `least` digits.
pub(crate) fn push_digits(out: &mut String, value: u32, least: u32) {
    if value >= 10 || least > 1 {
        push_digits(out, value / 10, least.saturating_sub(1));
    }
    out.push(char::from(b'0' + (value % 10) as u8));
}

/// `1 segment`, `1,200 segments`. A noun ending in a consonant and `y` takes `ies`.
pub fn plural(value: impl TryInto<i128>, noun: &str) -> String {
    counted(value.try_into().unwrap_or(i128::MAX), noun)
}

fn counted(value: i128, noun: &str) -> String {
    let stem = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']));
    let (stem, ending) = match stem {
        _ if value == 1 => (noun, ""),
        Some(stem) => (stem, "ies"),
        None if noun.ends_with("ch") || noun.ends_with('x') => (noun, "es"),
        None => (noun, "s"),
    };
    format!("{} {stem}{ending}", grouped(value))
}

/// Three significant digits, but never fewer than the whole part: `0.0421`, `3.5`, `1,250`.
pub fn number(value: f64) -> String {
    if !value.is_finite() {
        return if value.is_nan() { UNKNOWN } else { "∞" }.to_owned();
    }
    let mut decimals = 0;
    let mut scaled = value.abs();
    while scaled < 99.95 && decimals < 9 {
        scaled *= 10.0;
        decimals += 1;
    }
    if scaled >= 1e9 {
        return grouped(value.round() as i128);
    }
    let (mut digits, mut out) = (scaled.round() as u32, String::with_capacity(16));
    while decimals > 0 && digits.is_multiple_of(10) {
        (digits, decimals) = (digits / 10, decimals - 1);
    }
    if value < 0.0 && digits > 0 {
        out.push('-');
    }
    let unit = 10_u32.pow(decimals);
    push_grouped(&mut out, (digits / unit).into());
    if decimals > 0 {
        out.push('.');
        push_digits(&mut out, digits % unit, decimals);
    }
    out
}

/// `1234567` as `1.23M`, for axes and badges.
pub fn compact(value: f64) -> String {
    scaled(value, 1000.0, &["", "k", "M", "B", "T"])
}

/// Binary units: `1.5 GiB`.
pub fn bytes(value: f64) -> String {
    scaled(value, 1024.0, &[" B", " KiB", " MiB", " GiB", " TiB", " PiB"])
}

fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    if !value.is_finite() {
        return number(value);
    }
    let mut unit = 0;
    while value.abs() >= step - 0.5 && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    number(value) + units[unit]
}

/// A fraction as `42%`. Only exactly none and exactly all read as `0%` and `100%`.
pub fn percent(fraction: f64) -> String {
    match fraction * 100.0 {
        share if !share.is_finite() => UNKNOWN.to_owned(),
        share if share > 0.0 && share < 0.1 => "<0.1%".to_owned(),
        share if share > 99.9 && share < 100.0 => ">99.9%".to_owned(),
        share if share > 99.0 && share < 100.0 => number((share * 10.0).round() / 10.0) + "%",
        share if share.abs() < 10.0 => number((share * 10.0).round() / 10.0) + "%",
        share => number(share.round()) + "%",
    }
}

/// Milliseconds as `412 ms`, `2.41 s`, `21 min`, `3.5 h` or `12 days`.
pub fn duration(millis: f64) -> String {
    const UNITS: [(f64, f64, &str); 4] =
        [(1e3, 1.0, " ms"), (120e3, 1e3, " s"), (7200e3, 60e3, " min"), (172_800e3, 3600e3, " h")];
    if !millis.is_finite() {
        return number(millis);
    }
    let fitting = UNITS.iter().find(|(limit, ..)| millis.abs() < *limit);
    let (_, size, unit) = fitting.unwrap_or(&(0.0, 86_400e3, " days"));
    number(millis / size) + unit
}

/// `a, b and c`, or `a, b and 5 more` past `most` items.
pub fn list(items: &[impl AsRef<str>], most: usize) -> String {
    let mut shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    let more = format!("{} more", count(items.len() - shown.len()));
    if shown.len() < items.len() {
        shown.push(&more);
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// Pasted text as code in a sentence, on one line. A backtick of its own would end the code early.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(['\n', '\r'], " "))
}

/// A [`list`] of pasted names as code.
pub(crate) fn names(names: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    // A list may be of every segment, and only its first names are shown.
    let shown =
        names.into_iter().enumerate().map(|(at, name)| if at < most { code(name.as_ref()) } else { String::new() });
    list(&shown.collect::<Vec<_>>(), most)
}

/// At most `most` characters, ending in `…` when cut.
pub fn clip(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// A finite decimal number, such as `-1.5e3`.
pub fn parse_number(text: &str) -> Option<f64> {
    let value = cfg_select! {
        // The browser's parser spares the core module 10 KB of tables.
        all(target_arch = "wasm32", feature = "web", not(feature = "full")) => {{
            let is_decimal = !text.is_empty() && text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte));
            is_decimal.then(|| wasm_bindgen::JsValue::from_str(text).unchecked_into_f64())
        }}
        _ => text.parse().ok(),
    };
    value.filter(|value: &f64| value.is_finite())
}

/// The names in a predicate or a list.
#[allow(dead_code, reason = "only pictures and the page mark names")]
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_-.:$".contains(letter)).filter(|word| !word.is_empty())
}

/// Whether `word` is one of the space-separated `words`, in any case.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    let (words, Some(first)) = (words.as_bytes(), word.bytes().next()) else { return false };
    let mut places = memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), words);
    places.any(|at| {
        (at == 0 || words[at - 1] == b' ')
            && words[at..]
                .split(|byte| *byte == b' ')
                .next()
                .is_some_and(|known| known.eq_ignore_ascii_case(word.as_bytes()))
    })
}

/// JavaScript numbers hold no larger integer.
#[cfg(any(feature = "plan", feature = "balance"))]
pub(crate) const LARGEST_EXACT: u64 = (1 << 53) - 1;

/// What a number in a figure measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    #[default]
    Number,
    Bytes,
    /// A fraction, shown as a percentage.
    Share,
    /// A duration in milliseconds.
    Millis,
    /// Milliseconds since the epoch, shown in UTC.
    Instant,
}

impl Unit {
    pub fn format(self, value: f64) -> String {
        match self {
            Unit::Bytes => bytes(value),
            Unit::Share => percent(value),
            Unit::Millis => duration(value),
            Unit::Instant if value.is_finite() => crate::time::readable(value as i64),
            Unit::Number | Unit::Instant => number(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(count(-1_234_567), "-1,234,567");
        assert_eq!([plural(1, "query"), plural(2, "query"), plural(2, "day")], ["1 query", "2 queries", "2 days"]);
        assert_eq!([0.0, 0.04213, 3.5, 99.99, -1250.4].map(number), ["0", "0.0421", "3.5", "100", "-1,250"]);
        assert_eq!([999.0, 999_999.0, 1_234_567.0].map(compact), ["999", "1M", "1.23M"]);
        assert_eq!(bytes(1536.0 * 1024.0 * 1024.0), "1.5 GiB");
        assert_eq!([412.0, 2414.0, 1_260_000.0].map(duration), ["412 ms", "2.41 s", "21 min"]);
        assert_eq!(list(&["a", "b", "c", "d"], 2), "a, b and 2 more");
        assert_eq!(clip("héllo", 3), "hé…");
    }

    #[test]
    fn only_finite_decimals_are_numbers() {
        assert_eq!(["-1.5e3", "+.5", "2."].map(parse_number), [Some(-1500.0), Some(0.5), Some(2.0)]);
        assert_eq!(["", ".", " 1", "0x10", "1e", "1e999", "inf", "NaN"].map(parse_number), [None; 8]);
    }

    #[test]
    fn nearly_all_is_not_all() {
        let shares = [0.0, 0.00001, 0.042, 0.996, 0.99999, 1.0].map(percent);
        assert_eq!(shares, ["0%", "<0.1%", "4.2%", "99.6%", ">99.9%", "100%"]);
    }
}
