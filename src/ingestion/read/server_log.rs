//! The lines that a Pinot server logs while a stream consumer retries or gives up.

use memchr::memmem;

use crate::ingestion::cause::Cause;
use crate::paste::{Document, log};
use crate::routing::segment_name::StreamName;

/// Every known line has one of these, so that a long log is searched and not split.
pub const ANCHORS: [&str; 2] = ["xception while ", " when fetching messages"];

/// What a line says, and whether the consumer is dead after it.
pub const SIGNS: [(&str, bool); 8] = [
    ("creating Kafka consumer, retrying", false),
    ("creating Kafka consumer, giving up", true),
    ("adding CONSUMING segment", true),
    ("Exception while in work", true),
    ("trying to create stream consumer", true),
    ("trying to recreate stream consumer", true),
    ("fetching messages, retrying", false),
    ("fetching messages, stopping consumption", true),
];

/// How far a stack trace is followed.
const MOST_TRACE_LINES: usize = 300;

/// The retries in the pasted logs.
#[derive(Clone, Debug, Default)]
pub struct RetryLog {
    /// The failed attempts of the episode that matters most: the last that gave up, else the last.
    pub attempts: Vec<Option<i64>>,
    pub has_given_up: bool,
    /// It ran on a Helix thread, so in the constructor of a starting segment.
    pub is_at_segment_start: bool,
    pub segment: Option<String>,
    pub cause: Option<Cause>,
}

pub fn read(document: &Document) -> Option<RetryLog> {
    let text = document.text;
    let mut found: Vec<usize> = ANCHORS.iter().flat_map(|anchor| memmem::find_iter(text.as_bytes(), anchor)).collect();
    found.sort_unstable();
    // Threads interleave, so each has its own episode: the place of its last line, and what it has said so far.
    let mut episodes: foldhash::HashMap<&str, (usize, RetryLog)> = Default::default();
    let (mut line_end, mut last_thread, mut given_up) = (0, None, None);
    for at in found {
        if at < line_end {
            continue;
        }
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        line_end = start + line.len();
        let Some((_, is_fatal)) = SIGNS.iter().find(|(sign, _)| line.contains(sign)) else { continue };
        // Pinot's layout is `time LEVEL [logger] [thread] message`.
        let head = line.trim_end().strip_suffix(log::parse(line).message).unwrap_or_default();
        let thread = head.rsplit_once('[').and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
        let (place, episode) = episodes.entry(thread).or_default();
        if line.contains("retrying 1/") || line.contains("(count=1)") || episode.has_given_up && !is_fatal {
            *episode = RetryLog::default();
        }
        // Outer handlers log the same failure again, and it is they that name the segment.
        if !episode.has_given_up {
            episode.attempts.push(log::parse(line).time);
            *place = start;
        }
        episode.has_given_up |= is_fatal;
        episode.is_at_segment_start |= thread.starts_with("Helix") || line.contains("adding CONSUMING");
        episode.segment = segment_in(line).or(episode.segment.take());
        if *is_fatal {
            given_up = Some((*place, start, episode.clone()));
        }
        last_thread = Some(thread);
    }
    let unfinished = || episodes.remove(last_thread?).map(|(place, episode)| (place, place, episode));
    let (last_attempt, last_line, episode) = given_up.or_else(unfinished)?;
    Some(RetryLog { cause: cause_near(text, last_line).or_else(|| cause_near(text, last_attempt)), ..episode })
}

pub fn segment_in(line: &str) -> Option<String> {
    let words =
        line.split([' ', '[', ']', ',', ':']).map(|word| word.trim_start_matches("RealtimeSegmentDataManager_"));
    words.rev().find(|word| StreamName::parse(word).is_some()).map(str::to_owned)
}

/// The trace under the line at `start`, else the client's own complaint in the lines just before it.
fn cause_near(text: &str, start: usize) -> Option<Cause> {
    let is_trace = |line: &&str| log::parse(line).level.is_none();
    let trace: Vec<&str> = text[start..].lines().skip(1).take(MOST_TRACE_LINES).take_while(is_trace).collect();
    let before = text[..start].lines().rev().take(5).filter_map(|line| Cause::of(log::parse(line).message));
    let traced =
        Cause::of(&trace.join("\n")).filter(|cause| cause.text.contains("Exception") || cause.text.contains("Error"));
    traced.into_iter().chain(before.filter(|cause| cause.remedy.is_some())).next()
}
