//! The parts of a log line, whatever layout the logger and the collector gave it.

use super::ending::Ending;
use super::{head, offset_in};
use crate::time;

/// How far into a line its timestamp may start, after a pod's or a file's name.
const LONGEST_PREFIX: usize = 160;

/// How many words after the timestamp the level may come, after a thread's or a logger's name.
const MOST_WORDS_BEFORE_LEVEL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    Error,
}

impl Level {
    fn named(word: &str) -> Option<Level> {
        Some(match word.trim_matches(['[', ']', ':']) {
            "TRACE" | "trace" => Level::Trace,
            "DEBUG" | "debug" => Level::Debug,
            "INFO" | "info" => Level::Info,
            "WARN" | "WARNING" | "warn" | "warning" => Level::Warn,
            "ERROR" | "FATAL" | "SEVERE" | "error" | "fatal" => Level::Error,
            _ => return None,
        })
    }
}

/// One line of a log. A line without a timestamp or a level, such as one of a stack trace, is all message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<'a> {
    /// Milliseconds since the epoch. Of a collector's and the logger's own timestamp, the logger's.
    pub time: Option<i64>,
    pub level: Option<Level>,
    /// What follows the level, the `[bracketed]` fields and `logger - `.
    pub message: &'a str,
}

/// Splits a line in Log4j's usual layouts or in logfmt, also behind the prefixes of kubectl, Docker and grep.
pub fn parse(line: &str) -> Line<'_> {
    let (mut time, mut rest) = (None, line.trim_end());
    // A further line of a logged statement may be a comment, or compare a column that is named like a level.
    if rest.starts_with("-- ")
        || rest.strip_prefix("ERROR ").is_some_and(|test| test.starts_with(['=', '<', '>']) && !test.starts_with("=="))
    {
        return Line { time, level: None, message: rest };
    }
    if let Some((millis, after)) = find_time(rest) {
        // Kubernetes writes `<time> stdout F ` before the line.
        let after = ["stdout F ", "stderr F "].iter().find_map(|stream| after.strip_prefix(stream)).unwrap_or(after);
        let (millis, after) = time_at(after.trim_start_matches('[')).unwrap_or((millis, after));
        (time, rest) = (Some(millis), after);
    }
    if let Some(fields) = rest.strip_prefix("level=") {
        let message = fields.split_once("msg=").map_or(fields, |(_, message)| message);
        let quoted = message.strip_prefix('"').and_then(|inside| inside.rsplit_once('"'));
        let level = fields.split(' ').next().and_then(Level::named);
        return Line { time, level, message: quoted.map_or(message, |(inside, _)| inside) };
    }
    let words =
        rest.split(' ').filter(|word| !word.is_empty()).take(if time.is_some() { MOST_WORDS_BEFORE_LEVEL } else { 1 });
    let mut levels =
        words.filter(|word| word.starts_with('[') || !word.starts_with(|first: char| first.is_ascii_lowercase()));
    let Some((level, word)) = levels.find_map(|word| Some((Level::named(word)?, word))) else {
        return Line { time, level: None, message: rest };
    };
    let mut message = rest[offset_in(rest, word) + word.len()..].trim_start();
    while let Some((_, after)) = message.strip_prefix('[').and_then(|field| field.split_once("] ")) {
        message = after.trim_start();
    }
    let after_logger = message.split_once(' ').and_then(|(_, after)| after.strip_prefix("- "));
    Line { time, level: Some(level), message: message.strip_prefix("- ").or(after_logger).unwrap_or(message) }
}

/// The thread, which is the last bracketed field of what stands before a line's message.
#[cfg(feature = "ingestion")]
pub(crate) fn thread(head: &str) -> &str {
    head.rsplit_once('[').and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default()
}

/// Nothing ends a message but its line break. Half a timestamp would pass for a further line of the one above.
#[allow(dead_code, reason = "only some views read logs")]
pub(crate) fn last_line(line: &str, above: &str) -> Ending {
    match parse(line).level {
        None if above.is_empty() => Ending::Whole,
        None if parse(above).time.is_some()
            && line.starts_with(|first: char| first == '[' || first.is_ascii_digit()) =>
        {
            Ending::Cut(0)
        }
        _ => Ending::Open,
    }
}

/// The first timestamp near the start of `line`, and what follows it.
fn find_time(line: &str) -> Option<(i64, &str)> {
    let bytes = head(line, LONGEST_PREFIX).as_bytes();
    let starts_word = |at: &usize| bytes[*at].is_ascii_digit() && (*at == 0 || b" \t[:=\"|".contains(&bytes[at - 1]));
    // Fields and lists belong to the message.
    let is_prefix = |at: &usize| bytes[*at] != b',' && (bytes[*at] != b'=' || matches!(&bytes[..*at], b"time" | b"ts"));
    (0..bytes.len()).take_while(is_prefix).filter(starts_word).find_map(|at| time_at(&line[at..]))
}

/// A date with a time of day, as a word of its own.
fn time_at(text: &str) -> Option<(i64, &str)> {
    let (millis, length) = time::parse_prefix(text).filter(|(_, length)| *length >= "2024-06-01 09:14".len())?;
    let after = text[length..].trim_start_matches([']', '"', ':']);
    (after.is_empty() || after.starts_with([' ', '\t'])).then(|| (millis, after.trim_start()))
}
