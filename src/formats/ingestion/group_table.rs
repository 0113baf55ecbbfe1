//! `kafka-consumer-groups --describe`, its like for share and streams groups, and `rpk group describe`.
//!
//! Rows are found in the stream of words by their shape, not by their lines, so a table reads the same when a chat
//! has wrapped it or joined it up.

use std::borrow::Cow;

use super::group_header::{Field, Header, is_gap, word_at};
use super::{Answer, Claim, Format, Kind, Note, View, snapshots, written_by};
use crate::ingestion::snapshot::{Batch, Producer, Reading, ReplicaState, SourceId, System, distance};
use crate::ingestion::source::{BUILDER_GROUP, MEMBERLESS_GROUPS};
use crate::paste::ending::{self, Ending};
use crate::paste::{Document, ReadError};
use crate::{format, time};

const HINT: &str =
    "Paste what this prints:\nkafka-consumer-groups.sh --bootstrap-server \"$KAFKA\" --describe --group \"$GROUP\"";

const NO_HEADER: &str = "These rows have no header. They are read as those of `kafka-consumer-groups --describe`, \
                         of which a filter may have left others out.";

/// The status of a group of which the tool warns that it is.
const REBALANCING: &str = "rebalancing";

pub const FORMAT: Format = Format {
    id: "kafka-group",
    label: "consumer group lag",
    views: &[View::Ingestion],
    detect: |glance| glance.is(Kind::Text),
    read: |document, intake| snapshots(document, intake, read),
    redact: written_by!(|aliases, document| Ok(vec![aliases.group_tables(document)])),
};

/// Whether the command above the table may have left rows out.
fn is_piped(document: &Document) -> bool {
    let above = [document.lead_in, document.prefix()].join("\n").replace("\\\n", " ");
    let calls = above.lines().filter(|line| line.contains("--describe") || line.contains("group describe"));
    let mut stages = calls.flat_map(|call| call.split('|').skip(1)).filter(|stage| !stage.contains("^$"));
    stages.any(|stage| {
        format::is_among(stage.split_whitespace().next().unwrap_or_default(), "head tail grep egrep sed awk")
    })
}

fn read(document: &Document, batch: &mut Batch, notes: &mut Vec<Note>) -> Answer {
    let prefix = document.prefix();
    let header = Header::implied_by(prefix);
    let is_filtered = header.is_some();
    if is_filtered || Header::may_be_in(prefix) {
        let text = unwrapped(document.text);
        let group = document.lead_in.rsplit_once("--group ").and_then(|(_, rest)| rest.split_whitespace().next());
        let mut scan = Scan { text: &text, header, group: group.unwrap_or_default(), ..Scan::default() };
        scan.run();
        let endings = [scan.ending, if scan.unlisted_lag > 0 { Ending::Cut(0) } else { Ending::Whole }];
        let has_unlisted_group = scan.rebalancing.values().any(Option::is_none);
        *batch = scan.batch;
        if scan.skipped > 0 {
            notes.push(Note::unread(format!(
                "Skipped {} of the consumer group's table that could not be read.",
                format::plural(scan.skipped, "row")
            )));
        }
        if !batch.snapshots.is_empty() {
            let is_partial = is_filtered || is_piped(document) || endings.contains(&Ending::Cut(0));
            batch.snapshots.iter_mut().for_each(|snapshot| snapshot.is_partial = is_partial);
            notes.extend(is_filtered.then(|| Note::assumed(NO_HEADER)));
            notes.extend(endings.iter().filter_map(|ending| ending.note(&text)));
            notes
                .extend(prefix.lines().filter(|line| is_notice(line) && !is_failure(line)).map(note).map(Note::remark));
            let failure = document.lead_in.lines().chain(text.lines()).find(|line| is_failure(line));
            let failure = failure.map(|line| format::code(&format::clip(line.trim(), 200)));
            let failure = failure.or(has_unlisted_group.then(|| "a group is rebalancing.".to_owned()));
            notes.extend(failure.map(|why| Note::unread(format!("A call gave no lag: {why}"))));
            return Ok(Some(Claim::Plain));
        }
    }
    refusal(prefix).map_or(Ok(None), Err)
}

fn is_notice(line: &str) -> bool {
    ["onsumer group '", "hare group '", "treams group '"].iter().any(|sign| line.contains(sign))
        || line.starts_with("Note: This will")
}

/// What the tools print in place of a table.
fn is_failure(line: &str) -> bool {
    let line = line.trim();
    ["Error: ", "Error while ", "ERROR  ", "Exception in thread "].iter().any(|sign| line.starts_with(sign))
        || line.contains("group command failed")
}

fn note(notice: &str) -> String {
    let is_normal =
        MEMBERLESS_GROUPS.iter().any(|group| notice.contains(group)) && notice.contains("no active members");
    let part = if notice.contains(BUILDER_GROUP) { "builder" } else { "live-store" };
    let remark = is_normal.then(|| format!(" That is normal for Tempo's {part}, which never joins."));
    format::clip(notice.trim(), 200) + &remark.unwrap_or_default()
}

/// Outputs of the two tools that hold no lag.
fn refusal(text: &str) -> Option<ReadError> {
    let is_group_output = ["GROUP", "onsumer group", "CURRENT-OFFSET"].iter().any(|sign| text.contains(sign));
    let no_group =
        "the consumer group does not exist; `--list` shows those that do, and Pinot and Druid commit to none";
    let known = [
        ("GroupIdNotFoundException", no_group),
        ("' does not exist", no_group),
        (
            "#PARTITIONS",
            "this is the group's `--members` table, which holds no lag; leave that flag out or use `--offsets`",
        ),
        ("#MEMBERS", "this is the group's `--state` table, which holds no lag; leave that flag out or use `--offsets`"),
        ("CURRENT-OFFSET", "the consumer group's table has no row that can be read"),
        (" START-OFFSET", "the share group's table has no row with a lag"),
        ("OFFSET-LAG", "the streams group's table has no row that can be read"),
        ("BALANCER", "this is only the summary of `rpk group describe`; leave out `-s` and `-t` to get the partitions"),
        ("' has no active members", "the consumer group has no members and no committed offsets"),
        ("' is rebalancing", "the consumer group is rebalancing and printed no rows; run it again"),
    ];
    let (offset, message) =
        known.iter().find_map(|(sign, message)| Some((text.find(sign)?, message))).filter(|_| is_group_output)?;
    Some(ReadError::new(offset, *message).with_hint(HINT))
}

/// Joins lines that a terminal broke at its width, perhaps in the middle of a word.
fn unwrapped(text: &str) -> Cow<'_, str> {
    let width = text.lines().map(str::len).max().unwrap_or(0);
    let mut from_header = text.lines().skip_while(|line| !line.contains("PARTITION"));
    let is_cut = from_header.next().is_some_and(|line| line.len() == width)
        && from_header
            .next()
            .is_some_and(|rest| !rest.trim().is_empty() && !rest.contains(|letter: char| letter.is_ascii_digit()));
    if !is_cut {
        return Cow::Borrowed(text);
    }
    text.split_inclusive('\n').map(|line| line.lines().find(|line| line.len() == width).unwrap_or(line)).collect()
}

#[derive(Default)]
struct Scan<'a> {
    text: &'a str,
    batch: Batch,
    header: Option<Header>,
    /// From `rpk`'s summary, a notice or the command, for tables without that column.
    group: &'a str,
    group_state: Option<&'a str>,
    /// The group that a notice says has no members, which a table without that column does not show.
    deserted: Option<&'a str>,
    clock: Option<i64>,
    /// The groups that a notice says are rebalancing, each with the first run of the table that followed it.
    rebalancing: foldhash::HashMap<&'a str, Option<usize>>,
    /// The run in which each partition was last listed: a repeat belongs to a later run of the command.
    seen: foldhash::HashMap<String, usize>,
    /// So does whatever stands under a further header. This is the run that the last header began.
    first_run: usize,
    last_run: usize,
    skipped: usize,
    /// Where the last row ended, and how many words followed its lag.
    last_row: Option<(usize, usize)>,
    /// The part of `rpk`'s `TOTAL-LAG` that no row has accounted for.
    unlisted_lag: i128,
    ending: Ending,
}

impl<'a> Scan<'a> {
    fn run(&mut self) {
        let mut at = 0;
        while let Some((start, word)) = word_at(self.text, at) {
            let is_line_start = at == 0 || self.text[at..start].contains('\n');
            at = start + word.len();
            if let Some((header, end)) = Header::at(self.text, start) {
                (self.header, at, self.first_run) = (Some(header), end, self.last_run + 1);
            } else if let Some(end) = self.row(start, is_line_start) {
                at = end;
            } else {
                self.remark(start, word, is_line_start);
            }
        }
        // The start of a row, right under the last one.
        if let Some(((line, _), (end, _))) = ending::open_line(self.text).zip(self.last_row)
            && self.text.get(end..self.text.len() - line.len()).is_some_and(|gap| gap.matches('\n').count() == 1)
            && word_at(line, 0).is_some_and(|(_, first)| {
                let group_or_topic = |known: &String| known.split(' ').any(|name| name.starts_with(first));
                self.seen.keys().any(group_or_topic) || (first == line && first.starts_with(char::is_lowercase))
            })
        {
            self.ending = Ending::Cut(0);
        }
    }

    fn remark(&mut self, start: usize, word: &str, is_line_start: bool) {
        let next = word_at(self.text, start + word.len()).map_or("", |(_, next)| next);
        match word {
            "GROUP" | "--group" => (self.group, self.group_state) = (next.trim_matches(['"', '\'']), None),
            "group" if next.starts_with('\'') => {
                self.group = next.trim_matches('\'');
                let after = self.text[start + word.len()..].trim_start().strip_prefix(next);
                self.deserted = after.filter(|rest| rest.starts_with(" has no active members")).map(|_| self.group);
                if after.is_some_and(|rest| rest.starts_with(" is rebalancing")) {
                    self.rebalancing.insert(self.group, None);
                }
            }
            "STATE" if is_line_start => self.group_state = Some(next),
            "TOTAL-LAG" => self.unlisted_lag += i128::from(next.parse::<i64>().unwrap_or(0)),
            _ if is_line_start => {
                let line = self.text[start..].lines().next().unwrap_or_default();
                self.clock = time::parse(line.trim()).or(self.clock);
                let numbers = line.split(is_gap).filter(|word| word.parse::<u64>().is_ok()).count();
                self.skipped += usize::from(self.header.is_some() && numbers >= 2);
            }
            _ => {}
        }
    }

    /// Reads the row that starts here, and gives its end.
    fn row(&mut self, start: usize, is_line_start: bool) -> Option<usize> {
        let header = self.header.as_ref()?;
        let by_position = || header.cells_by_position(self.text, start);
        let (cells, end) = header.cells(self.text, start).or_else(|| is_line_start.then(by_position)?)?;
        // `rpk` prints -1 for what it failed to fetch.
        let is_unknown = |cell: &str| matches!(cell, "" | "-" | "unknown") || (cell == "-1" && header.has_blank_cells);
        let cell = |field: Field| Some(cells[field as usize]).filter(|cell| !is_unknown(cell));
        let (Some(topic), Some(partition)) = (cell(Field::Topic), cell(Field::Partition)) else { return Some(end) };
        let offset = |field| cell(field).map(str::to_owned);
        let (words, end) = self.member_words(header, start, end);
        let (mut consumer, mut host, mut state) = member(header, &words);
        let expected = self.last_row.map_or(header.member_fields.min(3), |(_, words)| words);
        self.last_row = Some((end, words.len()));
        let is_last = self.text[end..].bytes().all(|byte| byte == b' ');
        if is_last && words.len() < expected {
            self.ending = if header.has_blank_cells && words.is_empty() { Ending::Open } else { Ending::Cut(0) };
            (consumer, host, state) = (None, None, ReplicaState::Unknown);
        } else if is_last && host.as_ref().or(consumer.as_ref()).is_some_and(|name| self.text.ends_with(name)) {
            self.ending = Ending::Open;
        }
        let mut reading = Reading {
            partition: partition.to_owned(),
            current: offset(Field::Current),
            end: offset(Field::End),
            start: offset(Field::Start),
            lag_records: cell(Field::Lag).and_then(|lag| lag.parse().ok()),
            consumer,
            host,
            state,
            ..Reading::default()
        };
        // A lag that the paste ends in may have lost digits; the offsets before it are whole.
        if let Some(lag) = cell(Field::Lag).filter(|_| words.is_empty() && self.text[end..].trim_start().is_empty()) {
            match distance(&reading.current, &reading.end).filter(|whole| whole.to_string().starts_with(lag)) {
                whole if whole == reading.lag_records => {}
                None if is_last => self.ending = Ending::Open.max(self.ending),
                None => {}
                whole => (reading.lag_records, self.ending) = (whole, Ending::Cut(0)),
            }
        }
        // The offsets tell a commit past the end from a lag of -1 or 0.
        reading.lag_records = distance(&reading.current, &reading.end).filter(|lag| *lag < 0).or(reading.lag_records);
        // `rpk` prints a dash when nothing was ever produced.
        reading.lag_records = reading
            .lag_records
            .or(distance(&reading.current, &reading.end))
            .or((cell(Field::End) == Some("0")).then_some(0));
        self.unlisted_lag -= i128::from(reading.lag_records.unwrap_or(0).max(0));

        let group = cell(Field::Group).unwrap_or(self.group);
        if header.member_fields == 0 && self.deserted == Some(group) {
            reading.state = ReplicaState::Unassigned;
        }
        let runs = self.seen.entry([group, topic, partition].join(" ")).or_default();
        *runs = self.first_run.max(*runs + 1);
        self.last_run = self.last_run.max(*runs);
        let table = self.rebalancing.get_mut(group).map(|table| *table.get_or_insert(self.first_run));
        let word = if table == Some(self.first_run) { Some(REBALANCING) } else { self.group_state };
        let source = SourceId { system: System::Kafka, name: group.to_owned(), topic: topic.to_owned() };
        let snapshot = self.batch.of(source, Producer::GroupTable, *runs);
        snapshot.taken_at = self.clock;
        snapshot.status.word = word.map(str::to_owned);
        snapshot.readings.push(reading);
        Some(end)
    }

    /// The words between a row's lag and the next row, and their end.
    fn member_words(&self, header: &Header, row_start: usize, mut end: usize) -> (Vec<&'a str>, usize) {
        let mut words = Vec::new();
        while let Some((start, word)) = word_at(self.text, end).filter(|_| words.len() < header.member_fields) {
            let is_on_next_line = self.text[end..start].contains('\n');
            let is_error = header.error_column.is_some_and(|column| start - row_start >= column);
            if is_on_next_line && !header.is_wrapped
                || is_error
                || header.cells(self.text, start).is_some()
                || Header::at(self.text, start).is_some()
            {
                break;
            }
            words.push(word);
            end = start + word.len();
        }
        (words, end)
    }
}

/// The member and its host.
fn member(header: &Header, words: &[&str]) -> (Option<String>, Option<String>, ReplicaState) {
    // A long member id runs into its host, which starts with a slash.
    let member =
        words.first().and_then(|word| word.split('/').next()).filter(|member| !matches!(*member, "-" | "" | "none"));
    let host = words.iter().find_map(|word| Some(word.split_once('/')?.1));
    // Redpanda's hosts have no slash, and `rpk` prints them after the client's id.
    let host = host.or(words.last().copied().filter(|_| header.has_blank_cells && words.len() > 2));
    let state = match member {
        Some(_) => ReplicaState::Consuming,
        None if header.member_fields == 0 || words.is_empty() && !header.has_blank_cells => ReplicaState::Unknown,
        None => ReplicaState::Unassigned,
    };
    (member.map(str::to_owned), host.map(str::to_owned), state)
}

#[cfg(feature = "views")]
mod redaction {
    use crate::formats::ingestion::stamped;
    use crate::formats::redact::vocabulary::{is_number, is_term};
    use crate::formats::redact::{Aliases, Class};
    use crate::ingestion::snapshot::{Batch, Reading, ReplicaState};
    use crate::note::{self, NoteKind};
    use crate::paste::Document;
    use crate::time;

    const TITLES: &str = "TOPIC PARTITION CURRENT-OFFSET LOG-START-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST";
    /// Among a row's cells after its topic.
    const START_COLUMN: usize = 2;

    impl Aliases {
        pub(super) fn group_tables(&mut self, document: &Document) -> String {
            let (mut batch, mut notes) = (Batch::default(), Vec::new());
            _ = super::read(document, &mut batch, &mut notes);
            let mut snapshots = stamped(batch, document);
            let (mut out, mut clock) = (String::new(), None);
            let is_filtered = super::Header::implied_by(document.prefix()).is_some();
            // A clock holds for all tables below it.
            snapshots.sort_by_key(|snapshot| snapshot.taken_at.is_some());
            for snapshot in &snapshots {
                if std::mem::replace(&mut clock, snapshot.taken_at) != clock {
                    out.extend(clock.map(|millis| time::iso(millis) + "\n"));
                }
                let (group, topic) = (self.group(&snapshot.source.name), self.of(Class::Topic, &snapshot.source.topic));
                // A header would make the rows pass for the whole table.
                if is_filtered {
                    out.extend(snapshot.readings.iter().map(|reading| {
                        let mut cells = self.group_cells(reading);
                        cells.remove(START_COLUMN);
                        cells.resize(if reading.state == ReplicaState::Unknown { 4 } else { 7 }, "-".to_owned());
                        format!("{group} {topic} {}\n", cells.join(" "))
                    }));
                    continue;
                }
                if !group.is_empty() {
                    out += &format!("GROUP {group}\n");
                }
                out.extend(
                    snapshot
                        .status
                        .word
                        .iter()
                        .filter(|word| is_term(word) || *word == super::REBALANCING)
                        .map(|word| format!("STATE {word}\n")),
                );
                out += &format!("{TITLES}\n");
                for reading in &snapshot.readings {
                    out += &format!("{topic} {}\n", self.group_cells(reading).join(" "));
                }
            }
            if note::has(&notes, NoteKind::Unread) {
                out += "\nError: Executing consumer group command failed\n";
            }
            out
        }

        fn group_cells(&mut self, reading: &Reading) -> Vec<String> {
            let (partition, lag) = (Some(reading.partition.clone()), reading.lag_records.map(|lag| lag.to_string()));
            let figures = [&partition, &reading.current, &reading.start, &reading.end, &lag];
            let mut cells = figures.map(|figure| figure.clone().filter(|figure| is_number(figure))).to_vec();
            if reading.state != ReplicaState::Unknown {
                cells.push(reading.consumer.as_deref().map(|member| self.server(member)));
                cells.push(reading.host.as_deref().map(|host| format!("/{}", self.server(host))));
            }
            cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect()
        }
    }
}
