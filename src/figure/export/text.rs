//! Making pasted text inert, for every writer.

use std::borrow::Cow;

/// Whether a character acts on a terminal, reorders the text around it, or is forbidden in XML.
pub fn is_active(character: char) -> bool {
    let is_directional =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_directional || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with each active character spelled out, as in `\u{1b}`.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' => out.push(' '),
            _ if is_active(character) => out.extend(character.escape_unicode()),
            _ => out.push(character),
        }
    }
    Cow::Owned(out)
}

/// `text` for the content or a quoted attribute of an HTML or XML element. Line breaks stay.
pub fn escaped(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(inert).collect();
    lines.join("\n").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A title as the stem of a file name: lower-case letters and digits, joined by hyphens.
pub fn file_stem(title: &str) -> String {
    let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").to_ascii_lowercase().chars().take(60).collect();
    if stem.is_empty() { "figure".to_owned() } else { stem }
}

/// The runs of a sentence, each with whether it stood in backticks. A backtick without a partner is itself.
pub fn runs(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut rest = sentence;
    std::iter::from_fn(move || {
        let code = rest.strip_prefix('`').and_then(|inside| inside.split_once('`'));
        let first = rest.chars().next()?.len_utf8();
        let (run, after) =
            code.unwrap_or_else(|| rest.split_at(rest[first..].find('`').map_or(rest.len(), |at| at + first)));
        rest = after;
        Some((run, code.is_some()))
    })
    .filter(|(run, _)| !run.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn active_characters_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\u{9b}\u{202e}é\nb"), r"a\u{1b}[2J\u{9b}\u{202e}é b");
    }

    #[test]
    fn backticks_mark_code_only_in_pairs() {
        let found: Vec<_> = runs("é `b``c` d `e").collect();
        assert_eq!(found, [("é ", false), ("b", true), ("c", true), (" d ", false), ("`e", false)]);
    }
}
