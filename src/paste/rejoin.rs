//! Joins the lines of a log, table or tree that a terminal broke at its edge.

use super::clean::SAMPLE_BYTES;
use super::edited::Edited;
use super::{head, log, offset_in, tree};
use crate::secrets::{NARROWEST_WINDOW, USUAL_WINDOWS};

/// `text` with its broken lines joined, if it has any.
///
/// Lines of equal width prove nothing, as tables have them too. Some must be visibly unfinished.
pub fn rejoin(text: &str) -> Option<Edited> {
    let sample = head(text, SAMPLE_BYTES);
    let edge = sample.lines().map(width).max().filter(|edge| *edge >= NARROWEST_WINDOW)?;
    let pairs = sample.lines().zip(sample.lines().skip(1));
    let mut broken = pairs.filter(|(line, next)| width(line) == edge && is_unfinished(line, next, edge));
    let (first, _) = broken.next()?;
    if !USUAL_WINDOWS.contains(&edge) && broken.all(|(line, _)| line == first) {
        return None;
    }
    let mut out = Edited::default();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        out.push(line, offset_in(text, line));
        if width(line) != edge || lines.peek().is_none_or(|next| starts_record(line, next)) {
            out.text.push('\n');
        }
    }
    // Readers go by whether the last line is ended.
    out.truncate(out.text.len() - usize::from(!text.ends_with('\n')));
    Some(out)
}

fn width(line: &str) -> usize {
    line.chars().count()
}

fn is_alarm(word: &str) -> bool {
    ["ERROR", "WARN", "unavailable,"].contains(&word) || word.ends_with("Exception:") || word.ends_with("Error:")
}

fn is_unfinished(line: &str, next: &str, edge: usize) -> bool {
    let balance = |line: &str| line.matches(['(', '[', '{']).count().cmp(&line.matches([')', ']', '}']).count());
    !starts_record(line, next)
        && tree::split_drawing(next).0 < 2
        && ((balance(line).is_gt() && (balance(next).is_lt() || (width(next) == edge && !next.contains(['(', '[']))))
            || (line.starts_with('|') && !line.trim_end().ends_with('|') && !next.starts_with('|'))
            || (line.contains('}') && next.bytes().all(|byte| b"0123456789.eE+ ".contains(&byte)))
            || (USUAL_WINDOWS.contains(&edge) && !next.starts_with("java.") && line.split(' ').any(is_alarm))
            || ((width(next) == edge || USUAL_WINDOWS.contains(&edge)) && log::parse(line).time.is_some()))
}

/// Whether `next` is a line of its own even though `line` reaches the edge.
fn starts_record(line: &str, next: &str) -> bool {
    next.is_empty()
        || log::parse(next).level.is_some()
        || next.starts_with("\tat ")
        || (line.ends_with(['|', '+']) && next.starts_with(['|', '+']))
        || (line.ends_with([')', '}']) && next.starts_with("  "))
        || next.trim_start().starts_with(['│', '├', '└'])
        || line.get(..8).is_some_and(|start| !start.starts_with([' ', '-']) && next.starts_with(start))
}
