//! The text under search: where its strings and words end, however they are quoted and escaped.

use std::ops::Range;

use super::Secret;

/// Opening and closing, as JSON, shells, HTML, Gson and word processors write them. CSV's `""` is told apart below.
const QUOTES: [(&str, &str); 10] = [
    ("\"", "\""),
    ("'", "'"),
    ("&quot;", "&quot;"),
    ("&#34;", "&#34;"),
    ("&#39;", "&#39;"),
    ("u0022", "u0022"),
    ("u0027", "u0027"),
    ("“", "”"),
    ("”", "”"),
    ("‘", "’"),
];

/// What stands where a credential would, and is none.
const STAND_INS: [&str; 10] =
    ["null", "none", "true", "false", "yes", "no", "[hidden]", "[redacted]", "<redacted>", "<masked>"];

pub struct Text<'a> {
    pub all: &'a str,
    pub secrets: Vec<Secret>,
    /// An offset, and whether it is inside double quotes that open on its line.
    known: (usize, bool),
}

#[derive(Clone, Copy)]
pub struct Quote {
    closing: &'static str,
    /// How often the string was itself put into a string: its quotes have 0, 1, 3 or 7 backslashes.
    depth: u32,
    pub end: usize,
}

impl<'a> Text<'a> {
    pub fn new(all: &'a str) -> Text<'a> {
        Text { all, secrets: Vec::new(), known: (0, false) }
    }

    pub fn mask(&mut self, place: Range<usize>) {
        self.mask_in(place, 0..0);
    }

    pub fn mask_in(&mut self, place: Range<usize>, quote: Range<usize>) {
        if !is_stand_in(&self.all[place.clone()]) {
            self.secrets.push(Secret { place, quote });
        }
    }

    /// At most `bytes` before `at`.
    pub fn before(&self, at: usize, bytes: usize) -> &'a str {
        &self.all[self.all.ceil_char_boundary(at.saturating_sub(bytes))..at]
    }

    /// The end of the run of such letters at `at`.
    pub fn run(&self, at: usize, belongs: impl Fn(char) -> bool) -> usize {
        self.all[at..].find(|letter| !belongs(letter)).map_or(self.all.len(), |length| at + length)
    }

    /// Passes spaces, colour codes and a highlighter's tags, and with `lines` also line breaks, escaped or not.
    pub fn gap(&self, mut at: usize, lines: bool) -> usize {
        loop {
            let rest = &self.all[at..];
            let through = |last: u8| rest.bytes().take(80).position(|byte| byte == last).map(|at| at + 1);
            let length = match rest.chars().next() {
                Some('\r' | '\n') => lines.then_some(1),
                Some(space) if space.is_whitespace() => Some(space.len_utf8()),
                Some('\x1B') => through(b'm'),
                Some('<') if rest.starts_with("<span") || rest.starts_with("</span") => through(b'>'),
                Some('&') => rest.starts_with("&nbsp;").then_some(6),
                Some('\\') if rest.starts_with("\\u001b[") => through(b'm').filter(|end| !rest[..*end].contains('"')),
                Some('\\') if lines => {
                    let after = rest.trim_start_matches('\\');
                    after.starts_with(['n', 'r', 't', '\r', '\n']).then_some(rest.len() - after.len() + 1)
                }
                _ => None,
            };
            let Some(length) = length else { return at };
            at += length;
        }
    }

    pub fn is_in_string(&mut self, at: usize) -> bool {
        let (bytes, (from, was_inside)) = (self.all.as_bytes(), self.known);
        let between = from.min(at)..from.max(at);
        let (mut start, mut end, mut is_inside) = (between.start, between.end, was_inside);
        if memchr::memchr(b'\n', &bytes[between]).is_some() {
            (start, end, is_inside) = (memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |feed| feed + 1), at, false);
        }
        for quote in memchr::memchr_iter(b'"', &bytes[start..end]) {
            is_inside ^= backslashes_before(bytes, start + quote).is_multiple_of(2);
        }
        self.known = (at, is_inside);
        is_inside
    }

    /// Whether the quote at `at` ends a string of JSON.
    fn ends_string(&mut self, at: usize) -> bool {
        let Some(after) = self.all[at..].strip_prefix('"') else { return false };
        let next = after.trim_start_matches([' ', '\t']).chars().next();
        next.is_none_or(|next| ",:}]\r\n".contains(next)) && self.is_in_string(at)
    }

    pub fn quote(&self, at: usize) -> Option<Quote> {
        let mark = self.run(at, |letter| letter == '\\');
        let rest = &self.all[mark..];
        let (opening, closing) = match rest.strip_prefix("\"\"") {
            Some(after) if mark == at && after.starts_with(|next| !"\",:;}] \\\r\n".contains(next)) => ("\"\"", "\"\""),
            _ => QUOTES.into_iter().find(|(opening, _)| rest.starts_with(opening))?,
        };
        ((mark - at + 1).is_power_of_two() && (mark > at || !opening.starts_with('u'))).then_some(Quote {
            closing,
            depth: (mark - at).trailing_ones(),
            end: mark + opening.len(),
        })
    }

    /// The quote at `at`, unless it closes the string around it.
    pub fn opening(&mut self, at: usize) -> Option<Quote> {
        let quote = self.quote(at)?;
        let last = self.run(at, |letter| letter == '\\');
        let is_closing = match quote.depth {
            0 => self.ends_string(last),
            _ => [",\\", ", \\", "}\""].iter().any(|next| self.all[quote.end..].starts_with(next)),
        };
        (!is_closing).then_some(quote)
    }

    /// The inside of the string that `quote` opens. One that is never closed ends with its line or the string around it.
    pub fn string(&mut self, quote: Quote) -> Range<usize> {
        let (bytes, mut backslashes) = (self.all.as_bytes(), 0_usize);
        let (is_in_string, mut is_doubled) = (self.is_in_string(quote.end), false);
        for at in quote.end..bytes.len() {
            let depth = backslashes.trailing_ones();
            // CSV writes an escaped quote as `\""`.
            let is_second = quote.closing == "\"\"" && bytes[at - 1] == b'"' && at > quote.end;
            // SQL writes one as `''`.
            let was_doubled = is_doubled;
            is_doubled = !was_doubled && quote.closing == "'" && bytes[at..].starts_with(b"''");
            let is_escaped = is_second || is_doubled || was_doubled;
            if bytes[at..].starts_with(quote.closing.as_bytes()) && depth <= quote.depth && !is_escaped {
                return quote.end..at - ((1 << depth) - 1);
            }
            if b"\r\n".contains(&bytes[at])
                || is_in_string && bytes[at] == b'"' && depth == 0 && !is_second && self.ends_string(at)
            {
                return quote.end..at - backslashes;
            }
            backslashes = if bytes[at] == b'\\' { backslashes + 1 } else { 0 };
        }
        quote.end..bytes.len()
    }

    /// A value without quotes, up to one of `stops`, the end of its line or the end of the string around it.
    pub fn bare(&mut self, start: usize, stops: &str) -> Range<usize> {
        let (bytes, is_in_string) = (self.all.as_bytes(), self.is_in_string(start));
        let ends = |at: &usize| match bytes[*at] {
            b'\r' | b'\n' | 0x1B => true,
            b'"' if is_in_string => true,
            b'n' | b'r' | b't' if is_in_string && *at > start && bytes[at - 1] == b'\\' => true,
            byte => stops.as_bytes().contains(&byte),
        };
        let end = (start..bytes.len()).find(ends).unwrap_or(bytes.len());
        start..start + self.all[start..end].trim_end_matches(['\\', ' ', '\t']).len()
    }

    /// The string or the word at `at`, and the offset after it.
    pub fn argument(&mut self, at: usize, stops: &str) -> (Range<usize>, usize) {
        let Some(quote) = self.opening(at) else {
            let word = self.bare(at, stops);
            return (word.clone(), word.end);
        };
        let inside = self.string(quote);
        let mark = self.run(inside.end, |letter| letter == '\\');
        let is_closed = self.all[mark..].starts_with(quote.closing) && mark - inside.end + 1 == 1 << quote.depth;
        let end = if is_closed { mark + quote.closing.len() } else { inside.end };
        (inside, end)
    }
}

fn backslashes_before(bytes: &[u8], at: usize) -> usize {
    bytes[..at].iter().rev().take_while(|byte| **byte == b'\\').count()
}

/// Nothing, a mask, or the name of a variable as in `$TOKEN` and `${kafka.password}`.
fn is_stand_in(value: &str) -> bool {
    let value = ["Bearer ", "Basic "].iter().find_map(|scheme| value.strip_prefix(scheme)).unwrap_or(value);
    let is_variable = match value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
        Some(name) => name.chars().all(super::keys::is_in_key),
        None => value.strip_prefix('$').is_some_and(|name| name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'_'))),
    };
    is_variable
        || value.chars().all(|letter| letter == '*' || letter.is_whitespace())
        || STAND_INS.iter().any(|known| known.eq_ignore_ascii_case(value))
}
