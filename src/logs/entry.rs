//! Splits text into entries: a log line with its further lines and stack trace, or a bare error.

use crate::catalogue;
use crate::paste::log::{self, Level};
use crate::paste::offset_in;
use crate::trace;

/// A longer one is cut in two, so that no entry is the whole of a large file.
const MOST_LINES: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// With the first line's prefix.
    pub text: &'a str,
    /// What the first line says.
    pub message: &'a str,
    pub time: Option<i64>,
    pub level: Option<Level>,
    /// It has an exception or a frame.
    pub has_trace: bool,
    /// A further line is neither, and may be the rest of one that was wrapped.
    pub has_prose: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Blank,
    /// It has a level.
    Head,
    Frame,
    Cause,
    Exception,
    Other,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    sort: Sort,
    parts: log::Line<'a>,
}

impl<'a> Entry<'a> {
    /// All of `text`, as it came in a field.
    pub fn whole(text: &'a str) -> Entry<'a> {
        let message = text.lines().next().unwrap_or_default();
        Entry { text, message, time: None, level: Some(Level::Error), has_trace: false, has_prose: false }
    }

    /// From the message on.
    pub fn body(&self) -> &'a str {
        &self.text[offset_in(self.text, self.message)..]
    }

    /// Its statement may quote any message.
    pub fn is_query_line(&self) -> bool {
        let message = self.message.strip_prefix("Processed ").unwrap_or(self.message);
        message.starts_with("SQL query for request ")
            || message.starts_with("requestId=") && !self.has_trace
            || self.is_request_line()
    }

    /// It is of Druid's request log.
    pub fn is_request_line(&self) -> bool {
        let cells = self.message.strip_suffix('}').and_then(|message| message.split_once("uery/time\":"));
        cells.is_some_and(|(_, rest)| rest.contains("\t{\"") || rest.contains(" {\"query"))
    }

    /// Its text with the message's further lines joined to their first, if it has any and that makes it known.
    pub fn unwrapped(&self) -> Option<String> {
        let is_known = |text: &str| catalogue::identify(text).is_some_and(|found| !found.failure.vague);
        let mut lines = self.text.lines().filter(|_| self.has_prose);
        let first = lines.next()?.to_owned();
        let joined = lines.fold(first, |joined, line| match Line::of(line).sort {
            Sort::Other if !joined.ends_with(' ') => joined + " " + line.trim_start(),
            Sort::Other | Sort::Blank => joined + line.trim_start(),
            _ => joined + "\n" + line,
        });
        (is_known(&joined) && !is_known(self.text)).then_some(joined)
    }
}

pub fn has_level(line: &str) -> bool {
    Line::of(line).sort == Sort::Head
}

impl<'a> Line<'a> {
    fn of(text: &'a str) -> Line<'a> {
        let plain = log::Line { time: None, level: None, message: text };
        if text.starts_with("\tat ") {
            return Line { text, sort: Sort::Frame, parts: plain };
        }
        let mut parts = log::parse(text);
        if parts.level.is_none() {
            // A time after words is a part of the message.
            let prefix = &text[..offset_in(text, parts.message)];
            let is_prefixed = !prefix.contains(": ")
                && prefix.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count() <= 2;
            parts = with_late_level(text).unwrap_or(if is_prefixed {
                parts
            } else {
                log::Line { message: text.trim_end(), ..plain }
            });
        }
        let sort = match () {
            () if parts.level.is_some() => Sort::Head,
            () if parts.message.trim_ascii().is_empty() => Sort::Blank,
            () if trace::is_cause(parts.message) => Sort::Cause,
            () if trace::is_frame(parts.message) => Sort::Frame,
            () if trace::exceptions(parts.message).next().is_some() => Sort::Exception,
            () => Sort::Other,
        };
        Line { text, sort, parts }
    }
}

/// A level after a thread, a time of day or a quote. A logger or a date must follow, since `ERROR` is also a replica's state.
fn with_late_level(line: &str) -> Option<log::Line<'_>> {
    let words = line[..line.floor_char_boundary(160)].split(' ').filter(|word| !word.is_empty()).take(5);
    let is_level = |word: &&str| ["INFO", "WARN", "ERROR", "FATAL", "DEBUG"].contains(&word.trim_matches(['[', ']']));
    let level = words.map(|word| word.trim_start_matches(['`', '"'])).find(is_level)?;
    let rest = &line[offset_in(line, level)..];
    let logger = rest[level.len()..].trim_start().split(' ').next()?;
    let is_followed =
        logger.starts_with('[') || logger.trim_end_matches('.').contains('.') || crate::time::parse(logger).is_some();
    is_followed.then(|| log::Line { level: log::parse(level).level, ..log::parse(rest) })
}

pub fn entries(text: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let mut lines = ends.map(move |end| Line::of(&text[std::mem::replace(&mut start, end + 1)..end])).peekable();
    let mut next: Option<Line> = None;
    std::iter::from_fn(move || {
        let first = next.take().or_else(|| lines.find(|line| line.sort != Sort::Blank))?;
        let mut open = Open { first, last: first, has_gap: false, has_trace: first.sort.is_trace() };
        let mut has_prose = false;
        for _ in 0..MOST_LINES {
            let Some(line) = lines.next() else { break };
            if line.sort == Sort::Blank {
                open.has_gap = true;
            } else if open.takes(line, || lines.peek().map(|after| after.sort)) {
                has_prose |= line.sort == Sort::Other;
                open = Open { last: line, has_gap: false, has_trace: open.has_trace || line.sort.is_trace(), first };
            } else {
                next = Some(line);
                break;
            }
        }
        let text = &text[offset_in(text, first.text)..offset_in(text, open.last.text) + open.last.text.len()];
        let log::Line { time, level, message } = first.parts;
        Some(Entry { text, message, time, level, has_trace: open.has_trace, has_prose })
    })
}

impl Sort {
    fn is_trace(self) -> bool {
        matches!(self, Sort::Frame | Sort::Cause | Sort::Exception)
    }
}

struct Open<'a> {
    first: Line<'a>,
    last: Line<'a>,
    has_gap: bool,
    has_trace: bool,
}

impl Open<'_> {
    fn takes(&self, line: Line, after: impl FnOnce() -> Option<Sort>) -> bool {
        let is_alarm = self.first.parts.level >= Some(Level::Warn);
        match line.sort {
            Sort::Head | Sort::Blank => false,
            Sort::Frame | Sort::Cause => true,
            // pinotdb puts the statement in the middle of its message.
            Sort::Other
                if self.first.text.trim_end().ends_with("Error: Query") && !self.last.text.contains(" timed out") =>
            {
                true
            }
            // Druid's console gives the class last, after a blank line.
            Sort::Exception if !self.has_trace && self.first.sort == Sort::Other && !line.text.trim().contains(' ') => {
                true
            }
            Sort::Exception if is_alarm && !self.has_trace && !trace::is_uncaught(line.parts.message) => true,
            _ if self.has_gap || trace::is_uncaught(line.parts.message) => false,
            // The multi-stage engine writes its causes one under the other, and its frames without `at`.
            _ if self.last.sort == Sort::Frame && trace::is_bare_frame(self.last.text) => true,
            Sort::Exception if self.first.parts.level.is_some() && !is_alarm && !self.has_trace => {
                !line.text.contains("OutOfMemoryError")
            }
            Sort::Exception => self.last.sort != Sort::Frame,
            // The rest of a frame that was wrapped.
            Sort::Other if self.last.sort == Sort::Frame => matches!(after(), Some(Sort::Frame | Sort::Cause)),
            Sort::Other => {
                self.has_trace
                    || is_alarm
                    || line.text.starts_with([' ', '\t']) && !self.first.text.starts_with([' ', '\t'])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<usize> {
        entries(text).map(|entry| entry.text.lines().count()).collect()
    }

    #[test]
    fn a_trace_stays_with_its_line() {
        let trace = "a.BException: x\n\tat a.B.c(B.ja\nva:1)\nCaused by: a.CException: y\n\n\t... 3 more\n";
        assert_eq!(split(&format!("ERROR [A] [t] failed\n{trace}INFO [A] [t] next\nprose")), [7, 1, 1]);
        assert_eq!(split(&format!("started\nfailed\n{trace}failed again\n{trace}")), [1, 7, 7]);
    }

    #[test]
    fn a_crash_is_no_part_of_the_line_above() {
        assert_eq!(split("INFO [A] [t] fine\njava.lang.OutOfMemoryError: Java heap space"), [1, 1]);
        assert_eq!(split("WARN [A] [t] odd\nException in thread \"t\" a.BException\n\tat a.B.c(B.java:1)"), [1, 2]);
    }

    #[test]
    fn a_state_is_no_level() {
        assert!(
            has_level("[Coordinator-Exec--0] WARN  io.druid.LoadRule - No available")
                && has_level("`WARN [t] a.B - x`")
        );
        assert!(!has_level("orders_0 Server_a_8098 ERROR") && !has_level("it is in ERROR state."));
    }
}
