//! The little of HTML that surrounds pasted output. Only known tags count, since `<` is common in SQL and plans.

use std::borrow::Cow;

use super::clean::SAMPLE_BYTES;
use super::edited::Edited;
use super::head;

/// Tags that start a new line.
const BLOCKS: &str = "br p div pre li ul ol blockquote details summary h1 h2 h3 h4 html head title body";
const INLINE: &str = "code span b i em strong a tt font samp meta !doctype table thead tbody tr td th";
const ENTITIES: [(&str, char); 6] =
    [("quot", '"'), ("amp", '&'), ("lt", '<'), ("gt", '>'), ("apos", '\''), ("nbsp", ' ')];
const LONGEST_TAG: usize = 1024;

pub struct Tag<'a> {
    name: &'a str,
    pub is_closing: bool,
    pub length: usize,
}

impl<'a> Tag<'a> {
    /// The known tag that `text` starts with.
    pub fn at(text: &'a str) -> Option<Tag<'a>> {
        let inside = head(text, LONGEST_TAG).strip_prefix('<')?;
        let named = inside.strip_prefix('/').unwrap_or(inside);
        let (name, attributes) = named.split_at(named.find([' ', '>', '/', '<', '\n'])?);
        let attributes =
            &attributes[..attributes.find(['>', '<']).filter(|end| attributes[*end..].starts_with('>'))?];
        let is_closing = named.len() < inside.len();
        let tag = Tag { name, is_closing, length: name.len() + attributes.len() + usize::from(is_closing) + 2 };
        // `a <b and c> d` is a comparison.
        let is_plausible = attributes.len() < 3 || attributes.contains("=\"") || tag.is_any("!doctype details table");
        (is_plausible && (tag.is_any(BLOCKS) || tag.is_any(INLINE))).then_some(tag)
    }

    /// Whether its name is among the space-separated `names`.
    pub fn is_any(&self, names: &str) -> bool {
        crate::format::is_among(self.name, names)
    }
}

/// The text of a paste that is HTML. Tables keep their tags for `table::rows`, and quoted strings keep theirs as text.
pub fn strip(text: &str) -> Option<Edited> {
    if !head(text, SAMPLE_BYTES).lines().any(is_markup) {
        return None;
    }
    let (mut is_in_string, mut is_in_table) = (false, false);
    Some(Edited::replacing(text, b"\"\n&<", &mut |at, follows_break| match text.as_bytes()[at] {
        b'&' => entity(&text[at..]).filter(|_| !is_in_table).map(|(char, length)| (length, Some(char))),
        b'<' => {
            let tag = Tag::at(&text[at..])?;
            if tag.is_any("table") && (is_in_table || !is_in_string) {
                is_in_table = !tag.is_closing;
                return None;
            }
            let is_at_break = follows_break || text[at + tag.length..].starts_with(['\r', '\n']);
            (!is_in_table && !is_in_string).then(|| (tag.length, (tag.is_any(BLOCKS) && !is_at_break).then_some('\n')))
        }
        byte => {
            is_in_string = byte == b'"' && is_in_string == text[..at].ends_with('\\');
            None
        }
    }))
}

fn is_markup(line: &str) -> bool {
    let line = line.trim();
    Tag::at(line).is_some()
        || ["<br>", "<br/>", "<br />", "</p>", "</pre>", "</code>", "</div>"].iter().any(|tag| line.ends_with(tag))
        || (!line.contains('"') && ["&quot;:", "&#34;:"].iter().any(|key_end| line.contains(key_end)))
}

/// The character that the entity at the start of `text` stands for, and the entity's length.
fn entity(text: &str) -> Option<(char, usize)> {
    let (name, _) = head(text, 10).strip_prefix('&')?.split_once(';')?;
    let char = match name.strip_prefix('#') {
        Some(code) => code
            .strip_prefix(['x', 'X'])
            .map_or(code.parse(), |hex| u32::from_str_radix(hex, 16))
            .ok()
            .and_then(char::from_u32),
        None => ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, char)| *char),
    }?;
    Some((if char == '\u{A0}' { ' ' } else { char }, name.len() + 2))
}

/// The contents of a table cell, without its entities and the tags that are wrapped around it.
pub fn cell_text(mut cell: &str) -> Cow<'_, str> {
    cell = cell.trim();
    while let Some(tag) = Tag::at(cell) {
        cell = cell[tag.length..].trim_start();
    }
    while let Some(at) =
        cell.rfind('<').filter(|at| Tag::at(&cell[*at..]).is_some_and(|tag| at + tag.length == cell.len()))
    {
        cell = cell[..at].trim_end();
    }
    if !cell.contains('&') {
        return Cow::Borrowed(cell);
    }
    let mut text = String::new();
    while let Some(first) = cell.chars().next() {
        let (char, length) = entity(cell).unwrap_or((first, first.len_utf8()));
        text.push(char);
        cell = &cell[length..];
    }
    Cow::Owned(text)
}
