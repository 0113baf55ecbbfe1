//! Splits damaged JSON into tokens, with strings and scalars already in JSON's own spelling.

use std::borrow::Cow;

use super::{Damage, Damages, string};
use crate::paste::{first_line, head};

pub enum Token<'a> {
    /// With the bracket that closes it in JSON. A tuple is a list.
    Open(u8),
    Close(u8),
    Comma,
    Colon,
    String(Cow<'a, str>),
    Scalar(Cow<'a, str>),
    Comment,
    Elision,
    /// Half a string, which has been stepped over, and its whole lines as a string if it has any.
    Cut(Option<String>),
    /// Not JSON. Nothing has been stepped over.
    Junk,
    /// The end of the text, or a backtick.
    End,
}

/// Terminals are not narrower than this, so a shorter line was not wrapped.
const NARROWEST_WRAP: usize = 20;

pub struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
    pub damages: Damages,
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next byte that is not white space.
    pub fn peek(&self) -> Option<u8> {
        self.rest().trim_ascii_start().bytes().next()
    }

    pub fn space(&mut self) -> &'a str {
        let rest = self.rest();
        let space = &rest[..rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count()];
        self.at += space.len();
        space
    }

    pub fn token(&mut self) -> Token<'a> {
        let rest = self.rest();
        let (token, length) = match rest.as_bytes() {
            [] | [b'`', ..] => (Token::End, 0),
            [b'{', ..] => (Token::Open(b'}'), 1),
            [b'(', b'.', b'.', b'.', b')', ..] => (Token::Elision, 5),
            [b'[', ..] => (Token::Open(b']'), 1),
            [b'(', b'\'' | b'"', ..] => {
                self.damages.add(Damage::Quoting);
                (Token::Open(b']'), 1)
            }
            [b'}', ..] => (Token::Close(b'}'), 1),
            [b']' | b')', ..] => (Token::Close(b']'), 1),
            [b',', ..] => (Token::Comma, 1),
            [b':', ..] => (Token::Colon, 1),
            [b'/', b'/', ..] | [b'#', ..] => (Token::Comment, first_line(rest).len()),
            [b'/', b'*', ..] => {
                (Token::Comment, head(rest, 4096).find("*/").map_or_else(|| first_line(rest).len(), |end| end + 2))
            }
            [b'.', b'.', ..] => (Token::Elision, rest.len() - rest.trim_start_matches('.').len()),
            _ if rest.starts_with('…') => (Token::Elision, '…'.len_utf8()),
            _ if rest.starts_with(string::OPENING_QUOTES) => return self.strings(),
            _ => self.scalar(),
        };
        self.at += length;
        token
    }

    /// Python prints a long string as several, one on each line.
    fn strings(&mut self) -> Token<'a> {
        let (mut token, length) = string::read(self);
        self.at += length;
        while self.damages.has(Damage::Quoting)
            && let Token::String(whole) = &mut token
        {
            let mut ahead = Lexer { ..*self };
            if !ahead.space().contains("\n ") || !ahead.rest().starts_with(['\'', '"']) {
                break;
            }
            let (Token::String(more), length) = string::read(&mut ahead) else { return Token::Cut(None) };
            ahead.at += length;
            if ahead.peek() == Some(b':') {
                break;
            }
            whole.to_mut().pop();
            whole.to_mut().push_str(&more[1..]);
            *self = ahead;
        }
        token
    }

    fn scalar(&mut self) -> (Token<'a>, usize) {
        let rest = self.rest();
        let first = word(rest);
        let after = &rest[first.len()..];
        if !first.is_empty() && (first.ends_with("..") || after.starts_with('…')) {
            return (Token::Elision, first.len());
        }
        if let Some(next_line) = after.strip_prefix('\n').or(after.strip_prefix("\r\n")) {
            let second = word(next_line);
            let joined = [first, second].concat();
            let is_long_line = !self.text.as_bytes()[..self.at + first.len()]
                .iter()
                .rev()
                .take(NARROWEST_WRAP)
                .any(|byte| *byte == b'\n');
            let is_followed = next_line[second.len()..].starts_with([',', ']', '}', ')']);
            if !second.is_empty()
                && is_long_line
                && is_followed
                && let Some(scalar) = self.spelled(&joined)
            {
                self.damages.add(Damage::Wrapped);
                return (Token::Scalar(Cow::Owned(scalar.to_owned())), rest.len() - next_line.len() + second.len());
            }
        }
        // "3 servers" is prose, and "12:30" is no number.
        let is_alone = !after.starts_with(':')
            && !after.trim_start_matches(' ').starts_with(|first: char| first.is_ascii_alphabetic());
        match is_alone.then(|| self.spelled(first)).flatten() {
            Some(scalar) => (Token::Scalar(Cow::Borrowed(scalar)), first.len()),
            None => (Token::Junk, 0),
        }
    }

    fn spelled<'w>(&mut self, word: &'w str) -> Option<&'w str> {
        let respelled = match word {
            "true" | "false" | "null" => return Some(word),
            "True" => "true",
            "False" => "false",
            "None" | "NaN" | "nan" | "undefined" | "Infinity" | "-Infinity" | "inf" | "-inf" => "null",
            _ => return is_number(word).then_some(word),
        };
        self.damages.add(Damage::Quoting);
        Some(respelled)
    }
}

/// The number or name that `text` starts with.
pub fn word(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(byte)).count()]
}

fn is_number(word: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)].into_iter().all(is_digits)
        && (whole == "0" || !whole.starts_with('0'))
}
