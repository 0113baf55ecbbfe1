//! The lines of a drawn or indented tree.

use super::offset_in;

const TAB_WIDTH: usize = 4;

/// What people put before a remark at the end of a line.
const REMARK_MARKS: [&str; 5] = [" <--", " <==", " ←", " ⬅", "\t<--"];

/// One node of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<'a> {
    /// 0 for a root, and never more than one above the line before.
    pub depth: usize,
    /// Without the drawing before it and the remark after it.
    pub text: &'a str,
    /// What someone wrote after `<--`.
    pub remark: Option<&'a str>,
    /// Where `text` starts, in bytes from the start of the whole text.
    pub offset: usize,
}

/// The nodes of the trees in `text`, drawn with `└──`, `|--`, `+-`, `` `- `` or `\-`, or only indented.
///
/// A line is a child of the nearest line above whose text starts further left, so indents may be uneven. Blank lines
/// and lines of drawing alone are left out, and so is any line whose text `is_node` refuses, such as prose or SQL.
pub fn lines<'a>(text: &'a str, is_node: impl Fn(&str) -> bool) -> impl Iterator<Item = Line<'a>> {
    let mut ancestors: Vec<usize> = Vec::new();
    text.lines().filter_map(move |line| {
        let (column, content) = split_drawing(line);
        let (content, remark) = split_remark(content);
        if content.is_empty() || !is_node(content) {
            return None;
        }
        while ancestors.pop_if(|ancestor| *ancestor >= column).is_some() {}
        ancestors.push(column);
        Some(Line { depth: ancestors.len() - 1, text: content, remark, offset: offset_in(text, content) })
    })
}

/// The column at which a line's text starts, and that text.
pub fn split_drawing(line: &str) -> (usize, &str) {
    let mut column = 0;
    for (at, char) in line.char_indices() {
        let after = &line[at + char.len_utf8()..];
        let is_drawing = match char {
            ' ' | '\t' | '|' | '\u{2500}'..='\u{257F}' => true,
            '+' | '`' | '\\' | ':' | '-' | '*' => {
                after.starts_with(['-', ' ', '>'])
                    || (char == '-' && !after.starts_with(|next: char| next.is_ascii_digit()))
            }
            '>' => line[..at].ends_with(['-', '─']),
            _ => false,
        };
        if !is_drawing {
            return (column, line[at..].trim_end());
        }
        column += if char == '\t' { TAB_WIDTH - column % TAB_WIDTH } else { 1 };
    }
    (column, "")
}

/// A line's text, and the remark after it. An arrow inside a quoted literal is text.
pub fn split_remark(text: &str) -> (&str, Option<&str>) {
    let mut is_quoted = false;
    for (at, byte) in text.bytes().enumerate() {
        is_quoted ^= byte == b'\'';
        if !is_quoted && byte.is_ascii_whitespace() && REMARK_MARKS.iter().any(|mark| text[at..].starts_with(mark)) {
            let remark = text[at..].trim_start_matches([' ', '\t', '<', '-', '=', '←', '⬅']);
            return (text[..at].trim_end(), Some(remark.trim_end()));
        }
    }
    (text, None)
}
