//! Text that was wrapped in other text: escaped inside a string, or printed with a prefix on each line.

use super::edited::Edited;
use super::escape::unescape_first;
use super::{first_line, head, offset_in};

/// Unescapes from `start` to the quote that closes the string, and gives the end too.
///
/// The quotes may have been lost. Then the text ends at a backtick or with the last line that looks escaped.
pub fn unescape(text: &str, start: usize) -> (Edited, usize) {
    let (mut out, mut at) = (Edited::default(), start);
    while let Some((char, length)) = unescape_first(&text[at..]) {
        let is_end = match char {
            _ if length > 1 => false,
            '"' => return (out, at + 1),
            '`' => text[..start].ends_with('`') || (text[at..].starts_with("```") && !text[..start].ends_with('"')),
            '\n' => {
                let next = first_line(head(&text[at + 1..], 512)).trim();
                !next.contains("\\\"")
                    && !next.starts_with(['{', '}', '[', ']'])
                    && !next.ends_with(',')
                    && next.parse::<i64>().is_err()
            }
            '\\' => at + 1 == text.len(),
            _ => false,
        };
        if is_end {
            break;
        }
        out.push(char.encode_utf8(&mut [0; 4]), at);
        at += length;
    }
    (out, at)
}

/// The JSON that opens at `start`, the end of its line, if the next lines repeat that line's prefix. Also its end.
pub fn strip_prefixes(text: &str, line_start: usize, start: usize) -> Option<(Edited, usize)> {
    let before = &text[line_start..start];
    let (opening, rest) = text[start..].split_once('\n')?;
    // Timestamps and line numbers differ in their digits, and numbers are padded with spaces.
    let is_digit = |byte: u8| byte.is_ascii_digit() || byte == b' ';
    let shared = |line: &str| {
        let alike = before.bytes().zip(line.bytes()).take_while(|(a, b)| a == b || (is_digit(*a) && is_digit(*b)));
        line.floor_char_boundary(alike.count())
    };
    let length = shared(rest);
    if rest[..length].trim().is_empty()
        || before.contains('"')
        || !rest[length..].trim_ascii_start().starts_with(['"', '\'', '{', '['])
    {
        return None;
    }
    let length = head(before, length).trim_end().len();
    let (mut out, mut end) = (Edited::default(), start + opening.len());
    out.push(&text[start..=end], start);
    for line in rest.split_inclusive('\n').take_while(|line| shared(line) >= length) {
        let Some(content) = line.get(length..) else { break };
        let is_json = |first: char| {
            !first.is_ascii_alphabetic()
                || ["true", "false", "null"].iter().any(|word| content.trim_start().starts_with(word))
        };
        if !content.trim_start().starts_with(is_json) {
            break;
        }
        out.push(content, offset_in(text, content));
        end = offset_in(text, line) + line.len();
    }
    Some((out, end))
}
