//! Reads one string of damaged JSON: any quotes, any escapes, and line breaks in the middle.

use std::borrow::Cow;

use super::Damage;
use super::lexer::{Lexer, Token};
use crate::paste::{escape, first_line, json};

pub const OPENING_QUOTES: [char; 6] = ['"', '\'', '“', '”', '„', '‘'];

/// The string at the lexer's position, and its length in the source.
pub fn read<'a>(lexer: &mut Lexer<'a>) -> (Token<'a>, usize) {
    let rest = lexer.rest();
    if let Some(inside) = rest.strip_prefix('"')
        && let Some(end) = inside.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ' | 0xE2))
        && inside[end..].starts_with('"')
        && !inside[end + 1..].starts_with(|first: char| first.is_ascii_alphanumeric())
    {
        return (Token::String(Cow::Borrowed(&rest[..end + 2])), end + 2);
    }
    let quote = rest.chars().next().unwrap_or('"');
    let start = quote.len_utf8();
    let Some((end, length)) = find_end(rest, quote) else {
        let line = first_line(rest);
        let length = line.find("```").unwrap_or(line.len());
        let body = escape::unescape(&line[start..length]);
        return (Token::Cut(body.rfind('\n').map(|feed| json::quote(&body[..=feed]))), length);
    };
    let mut body = Cow::Borrowed(&rest[start..end]);
    if body.contains('\n') {
        lexer.damages.add(Damage::Wrapped);
        body = Cow::Owned(join_lines(lexer.text, lexer.at + start, lexer.at + end));
    } else if json::Json::parse(&rest[..length]).is_ok() {
        return (Token::String(Cow::Borrowed(&rest[..length])), length);
    } else {
        lexer.damages.add(if quote.is_ascii() { Damage::Quoting } else { Damage::SmartQuotes });
    }
    (Token::String(Cow::Owned(json::quote(&escape::unescape(&body)))), length)
}

/// Where the closing quote of the string that `text` starts with begins and ends. `None` if it is cut off.
fn find_end(text: &str, quote: char) -> Option<(usize, usize)> {
    let closers: &[char] = match quote {
        '"' => &['"'],
        '\'' => &['\''],
        '‘' => &['’', '‘'],
        _ => &['”', '“', '„', '"'],
    };
    let (mut is_escaped, mut is_broken, mut is_in_inner_quotes) = (false, false, false);
    for (at, char) in text.char_indices().skip(1) {
        let after = &text[at + char.len_utf8()..];
        match char {
            '\r' => {}
            '\n' if after.starts_with(['\n', '\r']) || after.starts_with("```") => return None,
            '\n' => is_broken = true,
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            _ if !closers.contains(&char) => {}
            // After a line break, only what follows tells the string's own end from a quote in later text.
            _ if is_broken => {
                return after
                    .trim_ascii_start()
                    .starts_with([',', ':', '}', ']', ')'])
                    .then_some((at, text.len() - after.len()));
            }
            _ if is_in_inner_quotes => is_in_inner_quotes = false,
            _ if after.starts_with(|first: char| first.is_ascii_alphanumeric()) => {
                is_in_inner_quotes = quote != '\'' && quote != '‘'
            }
            _ => return Some((at, text.len() - after.len())),
        }
    }
    None
}

/// Undoes the line breaks in `text[start..end]`, by what the widths of the lines say about their cause.
fn join_lines(text: &str, start: usize, end: usize) -> String {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |feed| feed + 1);
    let width = |line: &str| line.chars().count();
    let first = line_start(start);
    let lines: Vec<&str> = text[first..end + first_line(&text[end..]).len()].lines().collect();
    let broken = &lines[..lines.len().saturating_sub(1)];
    let before = text[line_start(first.saturating_sub(1))..first].lines();
    let widest = before.chain(lines.iter().copied()).map(width).max();
    let body = text[start..end].replace('\r', "");
    if broken.iter().all(|line| Some(width(line)) == widest) {
        body.replace('\n', "") // A terminal broke them at its edge.
    } else if body.contains("\n ") || body.contains("\n\t") {
        body // They are the string's own lines, printed without escapes.
    } else {
        body.replace(" \n", "\n").replace('\n', " ") // Mail or an editor broke them between words.
    }
}
