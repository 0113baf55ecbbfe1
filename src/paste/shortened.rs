//! The lines by which people mark that they left out some of a text.

use crate::format::is_among;

const LONGEST_MARK: usize = 40;

/// Whether a line is `...`, `[snip]`, `(20 more rows)` or their like. A stack trace's `... 23 more` is none.
pub fn is_shortened(text: &str) -> bool {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let mut start = 0;
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end])
        .any(|line| line.len() <= LONGEST_MARK && is_mark(line))
}

fn is_mark(line: &str) -> bool {
    let inside = line.trim_matches(|mark: char| mark.is_whitespace() || ".…[]()<>-#*".contains(mark));
    if inside.is_empty() {
        return line.matches('.').count() >= 3 || line.contains('…');
    }
    let has = |words| inside.split(' ').any(|word| is_among(word, words));
    let is_set_off = inside.len() < line.trim().len() && !line.trim_start().starts_with(char::is_alphanumeric);
    let is_cut =
        has("snip snipped omitted truncated") || has("more") && (has("rows lines partitions") || !inside.contains(' '));
    is_set_off && is_cut && !has("frames")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_of_its_own_is_a_mark() {
        for line in [
            "...",
            " […]\r",
            "[snip]",
            "(20 more lines)",
            "... 8 more rows",
            "<output truncated>",
            "--- snip ---",
            "(truncated for brevity)",
            ". . .",
            "--More--",
            "# ...",
        ] {
            assert!(is_shortened(&format!("a 1\n{line}\nb 2")) && is_shortened(&format!("a 1\n{line}")), "{line}");
        }
        for line in
            ["", ")", "\t... 23 more", "(20 rows)", "Loading...", "it was truncated", "... 9 common frames omitted"]
        {
            assert!(!is_shortened(&format!("a 1\n{line}\nb 2")), "{line}");
        }
    }
}
