//! The query lines of a Pinot broker's or server's log, among all its other lines.

mod failure;
mod line;
mod pairs;
#[cfg(feature = "views")]
mod redaction;

use memchr::memmem::{self, Finder};

#[cfg(feature = "views")]
pub(in crate::formats) use self::failure::REJECTIONS;
use self::failure::{is_crash, is_failure};
use self::line::Line;
use self::pairs::Keys;
use crate::View;
use crate::formats::{Answer, Claim, Format, Intake, written_by};
use crate::hashing::fingerprint;
use crate::note::Note;
use crate::paste::ending::Ending;
use crate::paste::{Document, Kind, log};
use crate::plan::log::{Source, Store};
use crate::plan::sql;

pub const FORMAT: Format = Format {
    id: "pinot-query-log",
    label: "broker and server log",
    views: &[View::Plan],
    // A log may open with any amount of start-up messages, so text is searched to its end.
    detect: |glance| {
        glance.is(Kind::Text) && memmem::find(glance.document.text.as_bytes(), REQUEST.as_bytes()).is_some()
    },
    read,
    redact: written_by!(|aliases, document| Ok(vec![aliases.query_log(document.text, String::new())])),
};

const REQUEST: &str = "requestId=";
const PROCESSED: &str = "Processed ";
const ANNOUNCEMENT: &str = "SQL query for request ";
/// What a broker logs in place of a statement under full redaction.
const REDACTED: &str = "REDACTED";
const DROPPED: &str = " logs were dropped";

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let (log, text) = (&mut intake.models.plan.log, fingerprint(document.text.trim_ascii()));
    let entries = match log.entries_by_text.get(&text) {
        Some(entries) => {
            intake.notes.push(Note::remark(super::REPEATED_LOG));
            entries.clone()
        }
        None => {
            let ((document, note), first) = (document.up_to_cut(&last_line), log.store().entries.len());
            let errors = log.store().errors;
            scan(log.store_mut(), document.text);
            let entries = first..log.store().entries.len();
            if entries.is_empty() {
                log.store_mut().errors = errors;
                return Ok(None);
            }
            intake.notes.extend(note);
            log.entries_by_text.insert(text, entries.clone());
            entries
        }
    };
    let has = |source| log.store().entries[entries.clone()].iter().any(|entry| entry.source == source);
    Ok(Some(match (has(Source::Broker), has(Source::Server)) {
        (true, true) => Claim::Plain,
        (true, false) => Claim::As("broker log"),
        (false, _) => Claim::As("server log"),
    }))
}

/// A broker's figures end at `query=`, and a server's go at least up to the scheduler or the CPU time,
/// unless someone has trimmed the lines alike.
fn last_line(line: &str, above: &str) -> Ending {
    let reaches_end = |line: &str| [",query=", ",sched=", ",threadCpu"].iter().any(|key| line.contains(key));
    let is_trimmed =
        above.contains(REQUEST) && !reaches_end(above) && line.matches('=').count() >= above.matches('=').count();
    match line.find(REQUEST) {
        Some(_) if reaches_end(line) || is_trimmed => Ending::Open,
        Some(_) if ["=0", "/0", "=false", "=true"].iter().any(|end| line.ends_with(end)) => Ending::Cut(line.len()),
        Some(_) => Ending::Cut(line.rfind([',', ';']).unwrap_or(0)),
        None => log::last_line(line, above),
    }
}

fn scan(store: &mut Store, mut text: &str) {
    let finders = [REQUEST, ANNOUNCEMENT, DROPPED].map(Finder::new);
    let mut scanner = Scanner { store, finders, keys: Default::default() };
    while !text.is_empty() {
        let (line, after) = split_line(text);
        text = scanner.line(text, line).unwrap_or(after);
    }
}

struct Scanner<'a> {
    store: &'a mut Store,
    finders: [Finder<'static>; 3],
    /// By source.
    keys: [Keys; 2],
}

impl Scanner<'_> {
    /// Reads the message that starts in `line`, the first of `text`, and gives the text after it.
    fn line<'t>(&mut self, text: &'t str, line: &str) -> Option<&'t str> {
        let [request, announcement, dropped] = &self.finders;
        if let Some((prefix, source)) = before_request(request, line) {
            let pairs = &text[prefix.len() + REQUEST.len()..];
            if let Some(Line { mut entry, rest, has_query, hash }) =
                line::read(self.store, &mut self.keys[source as usize], source, pairs)
            {
                let (statement, after) = if has_query { split_statement(rest) } else { ("", split_line(rest).1) };
                entry.statement = (!["", REDACTED].contains(&statement)).then(|| self.store.statements.add(statement));
                entry.hash = (entry.statement.is_none() && !hash.is_empty()).then(|| self.store.hashes.add(hash));
                entry.at = log::parse(prefix).time;
                self.store.cut += usize::from(source == Source::Broker && !has_query);
                self.store.entries.push(entry);
                return Some(after);
            }
        }
        if let Some(start) = announcement.find(line.as_bytes()).map(|start| start + ANNOUNCEMENT.len()) {
            let id = line[start..].split_once(": ")?.0;
            let (request_id, (statement, after)) = (id.parse().ok()?, split_statement(&text[start + id.len() + 2..]));
            if statement != REDACTED {
                let statement = self.store.statements.add(statement);
                self.store.announced.push((request_id, statement));
            }
            return Some(after);
        }
        self.store.errors += usize::from(is_failure(line));
        let count = line[..dropped.find(line.as_bytes())?].rsplit(' ').next()?.parse().ok()?;
        self.store.dropped = self.store.dropped.saturating_add(count);
        None
    }
}

/// What stands before the pairs of `line`, and who wrote them. The log's prefix may carry the request id, too.
fn before_request<'a>(request: &Finder, line: &'a str) -> Option<(&'a str, Source)> {
    let starts = || request.find_iter(line.as_bytes());
    let first = starts().next()?;
    let prefix = &line[..starts().find(|at| opens_pairs(&line[at + REQUEST.len()..])).unwrap_or(first)];
    Some((prefix, if prefix.ends_with(PROCESSED) { Source::Server } else { Source::Broker }))
}

fn opens_pairs(text: &str) -> bool {
    text.trim_start_matches(|digit: char| digit.is_ascii_digit() || digit == '-').starts_with(",table=")
}

fn split_line(text: &str) -> (&str, &str) {
    memchr::memchr(b'\n', text.as_bytes()).map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

/// A statement may span lines. It ends at the log's next message, or at an empty line after which it does not go on.
fn split_statement(text: &str) -> (&str, &str) {
    let mut after = split_line(text).1;
    loop {
        let (statement, (line, next)) = (text[..text.len() - after.len()].trim_ascii(), split_line(after));
        let (line, next) = if line.trim_ascii().is_empty() {
            let resumed = split_line(after.trim_ascii_start());
            let last = statement.lines().rev().find_map(|line| sql::tokens(line).last());
            if starts_message(resumed.0) || !sql::goes_on(last.unwrap_or_default(), after.trim_ascii_start()) {
                return (statement, after);
            }
            resumed
        } else {
            (line, next)
        };
        if starts_message(line) {
            return (statement, after);
        }
        after = next;
    }
}

fn starts_message(line: &str) -> bool {
    let head = &line[..line.floor_char_boundary(400)];
    head.contains(REQUEST)
        || head.contains(ANNOUNCEMENT)
        || head.starts_with(['{', '`'])
        || log::parse(line).level.is_some()
        || is_crash(head)
}
