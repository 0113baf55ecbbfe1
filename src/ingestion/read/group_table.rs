//! `kafka-consumer-groups --describe` and `rpk group describe`.
//!
//! Rows are found in the stream of words by their shape, not by their lines, so a table reads the same when a chat
//! has wrapped it or joined it up.

use std::borrow::Cow;

use super::group_header::{Field, Header, is_gap, word_at};
use crate::ingestion::snapshot::{Batch, Producer, Reading, ReplicaState, SourceId, System, distance};
use crate::paste::{Claim, Document, ReadError};
use crate::{format, time};

const HINT: &str =
    "Paste what this prints:\nkafka-consumer-groups.sh --bootstrap-server \"$BROKER\" --describe --group \"$GROUP\"";

pub fn read(document: &Document, batch: &mut Batch, notes: &mut Vec<String>) -> Result<Claim, ReadError> {
    let prefix = document.prefix();
    if prefix.contains("CURRENT") && prefix.contains("LAG") {
        let text = unwrapped(document.text);
        let group = document.lead_in.rsplit_once("--group ").and_then(|(_, rest)| rest.split_whitespace().next());
        let (group, seen) = (group.unwrap_or_default(), Default::default());
        let mut scan =
            Scan { text: &text, batch, header: None, group, group_state: None, clock: None, seen, skipped: 0 };
        scan.run();
        if scan.skipped > 0 {
            notes.push(format!(
                "Skipped {} of the consumer group's table that could not be read.",
                format::plural(scan.skipped, "row")
            ));
        }
        if !batch.snapshots.is_empty() {
            notes.extend(prefix.lines().filter(|line| is_notice(line)).map(note));
            return Ok(Some("consumer group lag".to_owned()));
        }
    }
    refusal(prefix).map_or(Ok(None), Err)
}

fn is_notice(line: &str) -> bool {
    line.contains("onsumer group '") || line.starts_with("Note: This will") || line.starts_with("ERROR  ")
}

fn note(notice: &str) -> String {
    let is_normal = notice.contains(super::BUILDER_GROUP) && notice.contains("no active members");
    format::clip(notice.trim(), 200)
        + if is_normal { " That is normal for Tempo's builder, which never joins." } else { "" }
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
    text.lines().flat_map(|line| [line, if line.len() == width { "" } else { "\n" }]).collect()
}

struct Scan<'a> {
    text: &'a str,
    batch: &'a mut Batch,
    header: Option<Header>,
    /// From `rpk`'s summary, a notice or the command, for tables without that column.
    group: &'a str,
    group_state: Option<&'a str>,
    clock: Option<i64>,
    /// How often each partition has been listed: a repeat belongs to a later run of the command.
    seen: foldhash::HashMap<String, usize>,
    skipped: usize,
}

impl<'a> Scan<'a> {
    fn run(&mut self) {
        let mut at = 0;
        while let Some((start, word)) = word_at(self.text, at) {
            let is_line_start = at == 0 || self.text[at..start].contains('\n');
            at = start + word.len();
            if let Some((header, end)) = Header::at(self.text, start) {
                (self.header, at) = (Some(header), end);
            } else if let Some(end) = self.row(start, is_line_start) {
                at = end;
            } else {
                self.remark(start, word, is_line_start);
            }
        }
    }

    fn remark(&mut self, start: usize, word: &str, is_line_start: bool) {
        let next = word_at(self.text, start + word.len()).map_or("", |(_, next)| next);
        match word {
            "GROUP" | "--group" => (self.group, self.group_state) = (next.trim_matches(['"', '\'']), None),
            "group" if next.starts_with('\'') => self.group = next.trim_matches('\''),
            "STATE" if is_line_start => self.group_state = Some(next),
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
        let cell = |field: Field| Some(cells[field as usize]).filter(|cell| !matches!(*cell, "" | "-" | "unknown"));
        let (Some(topic), Some(partition)) = (cell(Field::Topic), cell(Field::Partition)) else { return Some(end) };
        let offset = |field| cell(field).map(str::to_owned);
        let (consumer, host, state, end) = self.member(header, start, end);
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
        let is_last =
            |lag: &str| self.text.trim_end().as_bytes().as_ptr_range().end == lag.as_bytes().as_ptr_range().end;
        if cell(Field::Lag).is_some_and(is_last) {
            let between = distance(&reading.current, &reading.end);
            let is_cut = |whole: &i64| cell(Field::Lag).is_some_and(|lag| whole.to_string().starts_with(lag));
            reading.lag_records = between.filter(is_cut).or(reading.lag_records);
        }
        // `rpk` prints a dash when nothing was ever produced.
        reading.lag_records = reading
            .lag_records
            .or(distance(&reading.current, &reading.end))
            .or((cell(Field::End) == Some("0")).then_some(0));

        let group = cell(Field::Group).unwrap_or(self.group);
        let runs = self.seen.entry([group, topic, partition].join(" ")).or_default();
        *runs += 1;
        let source = SourceId { system: System::Kafka, name: group.to_owned(), topic: topic.to_owned() };
        let snapshot = self.batch.of(source, Producer::GroupTable, *runs);
        snapshot.taken_at = self.clock;
        snapshot.status.word = self.group_state.map(str::to_owned);
        snapshot.readings.push(reading);
        Some(end)
    }

    /// The member and its host, from the words between a row's lag and the next row.
    fn member(
        &self,
        header: &Header,
        row_start: usize,
        mut end: usize,
    ) -> (Option<String>, Option<String>, ReplicaState, usize) {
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
        // A long member id runs into its host, which starts with a slash.
        let member = words
            .first()
            .and_then(|word| word.split('/').next())
            .filter(|member| !matches!(*member, "-" | "" | "none"));
        let host = words.iter().find_map(|word| Some(word.split_once('/')?.1));
        let state = match member {
            Some(_) => ReplicaState::Consuming,
            None if header.member_fields == 0 || words.is_empty() && !header.has_blank_cells => ReplicaState::Unknown,
            None => ReplicaState::Unassigned,
        };
        (member.map(str::to_owned), host.map(str::to_owned), state, end)
    }
}
