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
    let has_dots = line.contains("...") || line.contains('…');
    let inside = line.trim_matches(|mark: char| mark.is_whitespace() || ".…[]()<>".contains(mark));
    match inside.rsplit_once(' ') {
        Some((_, last)) if is_among(last, "rows lines partitions") => inside.contains("more "),
        Some((_, last)) => {
            is_among(last, "omitted truncated") && inside.len() < line.trim().len() && !inside.contains("frames")
        }
        None => inside.is_empty() && has_dots || is_among(inside, "snip snipped omitted truncated"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_of_its_own_is_a_mark() {
        for line in ["...", " […]\r", "[snip]", "(20 more lines)", "... 8 more rows", "<output truncated>"] {
            assert!(is_shortened(&format!("a 1\n{line}\nb 2")) && is_shortened(&format!("a 1\n{line}")), "{line}");
        }
        for line in
            ["", ")", "\t... 23 more", "(20 rows)", "Loading...", "it was truncated", "... 9 common frames omitted"]
        {
            assert!(!is_shortened(&format!("a 1\n{line}\nb 2")), "{line}");
        }
    }
}
