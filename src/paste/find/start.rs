//! Where JSON starts amid other text. Every test here looks at a bounded stretch, so that scanning stays linear.

use crate::paste::repair::{OPENING_QUOTES, word};
use crate::paste::{first_line, head, log};

const LONGEST_KEY: usize = 512;

/// JSON shorter than this that shares its line with other text is a mention, not an output.
const SHORTEST_OUTPUT: usize = 80;
const SHORTEST_LOGGED_OUTPUT: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Plain,
    /// Its quotes are written `\"`.
    Escaped,
}

/// Whether the bracket that `text` starts with opens JSON. `[main]`, `{table="x"}` and `[[orders]]` do not.
pub fn at_bracket(text: &str, is_first_on_line: &dyn Fn() -> bool) -> Option<Start> {
    let text = head(text, LONGEST_KEY);
    let brackets = text.bytes().take(64).take_while(|byte| b"{[( \t\r\n".contains(byte)).count();
    let (opening, content) = text.split_at(brackets);
    let in_object = opening.trim_ascii_end().ends_with('{');
    if content.starts_with('\\') {
        let unspaced = content.trim_start_matches(['\\', 'n', 'r', 't', ' ', '{', '[']);
        return (unspaced.starts_with('"') && content[..content.len() - unspaced.len()].ends_with('\\'))
            .then_some(Start::Escaped);
    }
    let is_json = if let Some(inside) = content.strip_prefix(OPENING_QUOTES) {
        // A doubled quote is CSV's, and its cell is the table reader's.
        !(inside.starts_with('"') && inside[1..].starts_with(|first: char| first.is_ascii_alphanumeric()))
    } else {
        let after_word = &content[word(content).len()..];
        let is_remark = ["//", "/*", "#", "...", "…", "<-"].iter().any(|mark| content.starts_with(mark));
        let is_scalar =
            content.starts_with(|first: char| first.is_ascii_digit() || first == '-') || content.starts_with("null");
        (is_remark || if in_object { after_word.starts_with(": ") } else { is_scalar && after_word.starts_with(',') })
            && is_first_on_line()
    };
    is_json.then_some(Start::Plain)
}

/// Where the key that ends at the end of `before` starts, if it is the first of a fragment without braces.
pub fn of_key(before: &str) -> Option<(usize, Start)> {
    let from = before.ceil_char_boundary(before.len().saturating_sub(LONGEST_KEY));
    let quote = from + before[from..].rfind(['"', '\n']).filter(|at| before[from + at..].starts_with('"'))?;
    let outside = before[..quote].trim_end_matches('\\');
    let is_apart = outside.is_empty() || outside.ends_with([' ', '\t', '\n', ',', '`']);
    let start = if outside.len() < quote { Start::Escaped } else { Start::Plain };
    (is_apart && quote + 1 < before.len()).then_some((outside.len(), start))
}

/// Whether nothing but the punctuation of other JSON is in `text`.
pub fn is_blank(text: &str) -> bool {
    text.bytes().rev().all(|byte| b" \t\r\n,]}`".contains(&byte))
}

/// How JSON stands in the text around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// An output of its own.
    Apart,
    /// The long end of a log line. It is taken out, or a reader of the log would find the same figures again.
    EndOfLine,
    /// A cell, a literal, an argument or a mention, whose line must stay whole.
    InLine,
}

/// `above` is all the text before `json`, and `before` the part of it on the same line.
pub fn placement(above: &str, before: &str, json: &str, after: &str) -> Placement {
    let (line, after) = (head(before, 256), first_line(head(after, 64)));
    let is_cell = line.contains(['\t', '|', '│', '─']) && !is_blank(before)
        || (after.trim_start_matches(' ').starts_with(['\t', '|', '│']) && !after.trim().is_empty());
    let is_in_line = if json.starts_with('(') {
        // Rows that Python printed, or SQL's tuples.
        !json.contains('\n') || above.trim_ascii_end().ends_with(['(', ','])
    } else if before.ends_with('\'') {
        !matches!(before.trim_start(), "'" | "b'")
    } else if json.contains('\n') {
        false
    } else if is_cell || is_blank(before) {
        is_cell || (json.len() < SHORTEST_OUTPUT && !is_blank(after) && !after.trim_start().starts_with(['{', '[']))
    } else {
        let is_field = before.ends_with(['"', '=', '(']) || log::parse(line).time.is_some();
        // After other JSON it is the last cell of a row whose tabs became spaces.
        let is_last_cell = before.trim_end().ends_with('}') && before.contains("\":");
        if is_field && !is_last_cell && json.len() >= SHORTEST_LOGGED_OUTPUT && after.trim().is_empty() {
            return Placement::EndOfLine;
        }
        is_field || json.len() < SHORTEST_OUTPUT
    };
    if is_in_line { Placement::InLine } else { Placement::Apart }
}

/// Whether `before` ends like the middle of JSON, so that what follows is not the start of it.
pub fn follows_json(before: &str) -> bool {
    let Some(value) = before.trim_ascii_end().strip_suffix(',') else { return false };
    let tail = &value[value.ceil_char_boundary(value.len().saturating_sub(32))..];
    tail.ends_with(['"', '}', ']']) || tail.contains("\":") || !tail.contains(' ')
}
