//! The ingestion view's text: consumer groups' tables, metrics, and a server's retries.

use super::aliases::{Aliases, Class};
use super::message::{is_exception, is_frame};
use super::query_log::line_start;
use super::vocabulary::{is_number, is_term};
use crate::ingestion::cause::Cause;
use crate::ingestion::read::{self, prometheus, server_log};
use crate::ingestion::snapshot::{Producer, Reading, ReplicaState};
use crate::paste::{Document, log};
use crate::time;

const TITLES: &str = "TOPIC PARTITION CURRENT-OFFSET LOG-START-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST";

impl Aliases {
    pub fn group_tables(&mut self, document: &Document) -> String {
        let snapshots = read::snapshots(document, &mut Vec::new()).map(|(_, snapshots)| snapshots).unwrap_or_default();
        let (mut out, mut clock) = (String::new(), None);
        let mut snapshots: Vec<_> =
            snapshots.iter().filter(|snapshot| snapshot.producer == Producer::GroupTable).collect();
        // A clock holds for all tables below it.
        snapshots.sort_by_key(|snapshot| snapshot.taken_at.is_some());
        for snapshot in snapshots {
            if std::mem::replace(&mut clock, snapshot.taken_at) != clock {
                out.extend(clock.map(|millis| time::iso(millis) + "\n"));
            }
            let (group, topic) = (self.group(&snapshot.source.name), self.of(Class::Topic, &snapshot.source.topic));
            if !group.is_empty() {
                out += &format!("GROUP {group}\n");
            }
            out.extend(snapshot.status.word.iter().filter(|word| is_term(word)).map(|word| format!("STATE {word}\n")));
            out += &format!("{TITLES}\n");
            for reading in &snapshot.readings {
                out += &format!("{topic} {}\n", self.group_row(reading));
            }
        }
        out
    }

    fn group_row(&mut self, reading: &Reading) -> String {
        let (partition, lag) = (Some(reading.partition.clone()), reading.lag_records.map(|lag| lag.to_string()));
        let figures = [&partition, &reading.current, &reading.start, &reading.end, &lag];
        let mut cells = figures.map(|figure| figure.clone().filter(|figure| is_number(figure))).to_vec();
        if reading.state != ReplicaState::Unknown {
            cells.push(reading.consumer.as_deref().map(|member| self.server(member)));
            cells.push(reading.host.as_deref().map(|host| format!("/{}", self.server(host))));
        }
        cells.iter().map(|cell| cell.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(" ")
    }

    /// The samples of the metrics that are read. Every label gets an alias, since labels tell series apart.
    pub fn metrics(&mut self, text: &str) -> String {
        let mut out = String::new();
        for line in text.lines().filter(|line| prometheus::is_sample(line)) {
            let Some((series, figures)) = line.trim().rsplit_once('}') else { continue };
            let (name, mut rest) = series.split_once('{').unwrap_or_default();
            let mut labels = Vec::new();
            while let Some((key, after)) = rest.split_once("=\"") {
                let end = after.match_indices('"').map(|(at, _)| at).find(|at| !after[..*at].ends_with('\\'));
                let value;
                (value, rest) = after.split_at(end.unwrap_or(after.len()));
                labels.push(self.metric_label(key.trim_matches(['"', ',', ' ']), value));
            }
            let figures: Vec<_> =
                figures.split_whitespace().take(2).filter(|word| word.parse::<f64>().is_ok()).collect();
            out += &format!("{name}{{{}}} {}\n", labels.join(","), figures.join(" "));
        }
        out
    }

    fn metric_label(&mut self, key: &str, value: &str) -> String {
        let value = match &*key.to_ascii_lowercase() {
            "partition" if is_number(value) => value.to_owned(),
            "table" => self.table(value),
            "topic" => self.of(Class::Topic, value),
            "group" | "consumergroup" => self.group(value),
            "server" | "pod" | "instance" => self.server(value),
            _ => self.of(Class::Other, value),
        };
        format!("{}=\"{value}\"", if is_term(key) { key.to_owned() } else { self.of(Class::Other, key) })
    }

    /// The lines about a consumer's failures, and the stack traces under them.
    pub fn retry_log(&mut self, document: &Document) -> String {
        let (mut out, mut is_in_trace) = (String::new(), false);
        if server_log::read(document).is_none() {
            return out;
        }
        for line in document.text.lines() {
            let log::Line { level, message, .. } = log::parse(line);
            let is_sign = server_log::ANCHORS.iter().any(|anchor| line.contains(anchor))
                && server_log::SIGNS.iter().any(|(sign, _)| line.contains(sign));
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
                let thread = head.rsplit_once('[').and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
                let pool = if thread.starts_with("Helix") { "Helix" } else { "thread" };
                let logger = server_log::segment_in(head).map_or("logger".to_owned(), |segment| self.segment(&segment));
                let level = format!("{:?}", level.unwrap_or(log::Level::Warn)).to_uppercase();
                let (start, thread) = (line_start(line), self.of(Class::Other, thread));
                out += &format!("{start}{level} [{logger}] [{pool}-{thread}] {}\n", self.message(message));
            }
        }
        out
    }
}
