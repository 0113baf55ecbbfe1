//! The lines that a Pinot server logs while a stream consumer retries or gives up.

use memchr::memmem;

use super::{Answer, Claim, Format, Intake, Kind, View, written_by};
use crate::ingestion::RetryLog;
use crate::ingestion::cause::Cause;
use crate::names::segment::StreamName;
use crate::paste::{Document, log};

/// Every known line has one of these, so that a long log is searched and not split.
const ANCHORS: [&str; 2] = ["xception while ", " when fetching messages"];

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

pub const FORMAT: Format = Format {
    id: "pinot-retry-log",
    label: "consumer retry log",
    views: &[View::Ingestion],
    detect: |glance| glance.is(Kind::Text),
    read,
    redact: written_by!(|aliases, document| Ok(vec![aliases.retry_log(document)])),
};

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let (document, note) = document.up_to_cut(&log::last_line);
    let Some(retries) = retries(document.text) else { return Ok(None) };
    intake.notes.extend(note);
    intake.models.ingestion.add_log(retries);
    Ok(Some(Claim::Plain))
}

fn retries(text: &str) -> Option<RetryLog> {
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
        let thread = crate::paste::log::thread(head);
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

fn segment_in(line: &str) -> Option<String> {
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

#[cfg(feature = "views")]
mod redaction {
    use crate::formats::redact::message::{is_exception, is_frame};
    use crate::formats::redact::{Aliases, Class, line_start};
    use crate::ingestion::cause::Cause;
    use crate::paste::{Document, log};

    impl Aliases {
        /// The lines about a consumer's failures, and the stack traces under them.
        pub(in crate::formats) fn retry_log(&mut self, document: &Document) -> String {
            let (mut out, mut is_in_trace) = (String::new(), false);
            for line in document.text.lines() {
                let log::Line { level, message, .. } = log::parse(line);
                let is_sign = super::ANCHORS.iter().any(|anchor| line.contains(anchor))
                    && super::SIGNS.iter().any(|(sign, _)| line.contains(sign));
                if level.is_none() && !is_sign {
                    let class = line.trim_start().trim_start_matches("Caused by: ").split([':', ' ']).next();
                    if is_in_trace && (is_frame(line) || class.is_some_and(is_exception)) {
                        out += &(self.message(line) + "\n");
                    }
                    continue;
                }
                is_in_trace = is_sign || Cause::of(message).is_some_and(|cause| cause.remedy.is_some());
                if is_in_trace {
                    let head = line.trim_end().strip_suffix(message).unwrap_or_default();
                    let thread = crate::paste::log::thread(head);
                    let pool = if thread.starts_with("Helix") { "Helix" } else { "thread" };
                    let logger = super::segment_in(head).map_or("logger".to_owned(), |segment| self.segment(&segment));
                    let level = format!("{:?}", level.unwrap_or(log::Level::Warn)).to_uppercase();
                    let (start, thread) = (line_start(line), self.of(Class::Other, thread));
                    out += &format!("{start}{level} [{logger}] [{pool}-{thread}] {}\n", self.message(message));
                }
            }
            out
        }
    }
}
