//! Tells from a few lines what separates the cells of a table.

use crate::paste::head;

const SAMPLE_BYTES: usize = 16 * 1024;
const SAMPLE_LINES: usize = 48;

/// Each separator and how much a line counts for it: commas are common in cells and prose, tabs and bars are not.
const SEPARATORS: [(u8, usize); 4] = [(b'\t', 4), (b'|', 3), (b';', 2), (b',', 2)];

pub const BARS: [char; 4] = ['|', '│', '║', '┃'];

/// The separator that gives the most lines the same number of cells, and how many lines those are.
pub fn separator(text: &str, stops_at_gap: bool) -> Option<(u8, usize)> {
    let lines = || {
        head(text, SAMPLE_BYTES).lines().take_while(|line| !(stops_at_gap && line.trim().is_empty())).take(SAMPLE_LINES)
    };
    let (mut best, mut best_score) = (None, 0);
    for (separator, weight) in SEPARATORS {
        let counts: Vec<usize> = lines().map(|line| count(line, separator)).filter(|count| *count > 0).collect();
        let agreeing =
            counts.iter().map(|count| counts.iter().filter(|other| *other == count).count()).max().unwrap_or(0);
        if agreeing * weight > best_score {
            (best, best_score) = (Some((separator, agreeing)), agreeing * weight);
        }
    }
    best
}

/// How often `separator` stands between cells: not in quotes or brackets, and not as an indent or a statement's end.
pub fn count(line: &str, separator: u8) -> usize {
    let line = line.trim();
    if separator == b'|' {
        return line.replace("||", "").matches(BARS).count();
    }
    let (mut count, mut is_quoted, mut depth) = (0, false, 0_usize);
    for byte in line.strip_suffix([',', ';']).unwrap_or(line).bytes() {
        match byte {
            _ if byte == separator => count += usize::from(separator == b'\t' || (!is_quoted && depth == 0)),
            b'"' => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    count
}

/// Whether `line` is a border, or the rule under a header.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |char: char| matches!(char, '-' | '=' | '\u{2500}'..='\u{257F}');
    line.chars().all(|char| is_stroke(char) || " \t\r+|:".contains(char))
        && (["--", "==", ":-", "-:", "|-", "──", "══", "━━"].iter().any(|run| line.contains(run)))
}

/// The columns at which the cells start, if `header` is padded with spaces and `rest` starts with a rule and a row.
pub fn padded_columns(header: &str, rest: &str) -> Option<Vec<usize>> {
    if !rest.starts_with(['=', '-']) || !header.trim().contains("  ") || header.contains(BARS) || header.contains('\t')
    {
        return None;
    }
    let mut lines = head(rest, SAMPLE_BYTES).lines();
    let row: Vec<char> = lines.next().filter(|rule| is_rule(rule)).and(lines.next())?.chars().collect();
    let header: Vec<char> = header.chars().collect();
    let starts_cell = |at: &usize| header[at - 1] == ' ' && header[*at] != ' ' && row.get(at - 1) == Some(&' ');
    Some((1..header.len()).filter(starts_cell).collect()).filter(|starts: &Vec<usize>| !starts.is_empty())
}
