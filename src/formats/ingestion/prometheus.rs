//! Prometheus text from Tempo, Pinot's JMX exporter and kafka_exporter.

use foldhash::{HashMap, HashSet};

use super::{Answer, Claim, Format, Kind, Note, View, snapshots, written_by};
use crate::ingestion::snapshot::{Batch, Producer, Reading, ReplicaState, SourceId, System, distance};
use crate::ingestion::source::BUILDER_GROUP;
use crate::paste::ending::Ending;
use crate::paste::{Document, ReadError};

/// A consuming gauge of 0 with a delay this long is no longer a commit in progress.
const LONGER_THAN_A_COMMIT_MS: i64 = 600_000;

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Records,
    Millis,
    Seconds,
    Current,
    End,
    Start,
    Fetched,
    Owned,
    IsConsuming,
    GiveUps,
}

/// Names in lower case, without the `_value` or `_count` that the JMX exporter adds.
const METRICS: [(&str, Measure); 17] = [
    ("tempo_ingest_group_partition_lag", Measure::Records),
    ("tempo_ingest_group_partition_lag_seconds", Measure::Seconds),
    ("tempo_block_builder_partition_lag_seconds", Measure::Seconds),
    ("tempo_block_builder_fetch_records_total", Measure::Fetched),
    ("tempo_block_builder_owned_partitions", Measure::Owned),
    ("pinot_server_realtimeingestiondelayms", Measure::Millis),
    ("pinot_server_realtimeingestionoffsetlag", Measure::Records),
    ("pinot_server_realtimeingestionupstreamoffset", Measure::End),
    ("pinot_server_realtimeingestionconsumingoffset", Measure::Current),
    ("pinot_server_llcpartitionconsuming", Measure::IsConsuming),
    ("pinot_server_streamconsumercreateexceptions", Measure::GiveUps),
    ("pinot_controller_maxrecordslag", Measure::Records),
    ("pinot_controller_maxrecordavailabilitylagms", Measure::Millis),
    ("kafka_consumergroup_lag", Measure::Records),
    ("kafka_consumergroup_current_offset", Measure::Current),
    ("kafka_topic_partition_current_offset", Measure::End),
    ("kafka_topic_partition_oldest_offset", Measure::Start),
];

struct Sample<'a> {
    name: &'static str,
    measure: Measure,
    /// The name and labels as written.
    series: &'a str,
    labels: &'a str,
    value: Option<f64>,
    /// The value again, exact when it was written as an integer.
    whole: Option<i64>,
    at: Option<i64>,
}

pub const FORMAT: Format = Format {
    id: "prometheus-lag",
    label: "lag metrics",
    views: &[View::Ingestion],
    detect: |glance| glance.is(Kind::Text) && glance.document.prefix().lines().any(is_metric),
    read: |document, intake| snapshots(document, intake, read),
    redact: written_by!(|aliases, document| Ok(vec![aliases.metrics(document.text)])),
};

fn read(document: &Document, batch: &mut Batch, notes: &mut Vec<Note>) -> Answer {
    let (document, note) = document.up_to_cut(&last_line);
    let mut scrapes: HashMap<String, usize> = HashMap::default();
    let mut places: HashMap<String, usize> = HashMap::default();
    let mut topic_offsets: HashMap<String, usize> = HashMap::default();
    let mut topics: Vec<Reading> = Vec::new();
    let mut runs = Vec::new();
    let (mut has_samples, mut values, mut clash) = (false, HashMap::default(), None);
    let samples = || document.text.lines().filter_map(Sample::parse);
    let with_many_topics = tables_with_many_topics(samples());
    for sample in samples() {
        has_samples = true;
        // A series that comes again is from a later scrape.
        let run = *scrapes.entry(sample.series.to_owned()).and_modify(|run| *run += 1).or_default();
        let Some(partition) = sample.label("partition") else { continue };
        let (mut source, producer) = sample.source();
        // Each topic numbers its partitions from 0. A table of one topic stays one source with its other outputs.
        if source.system == System::Pinot && with_many_topics.contains(&source.name) {
            sample.label("topic").unwrap_or_default().clone_into(&mut source.topic);
        }
        let (readings, places, key, consumer) = if sample.name.starts_with("kafka_topic") {
            (&mut topics, &mut topic_offsets, format!("{run} {} {partition}", source.topic), None)
        } else {
            let is_own = sample.name.starts_with("tempo") || sample.name.starts_with("pinot_server");
            let consumer = ["server", "pod", "instance"].iter().find_map(|key| sample.label(key)).filter(|_| is_own);
            let key =
                format!("{run} {} {} {partition} {}", producer as u8, source.label(), consumer.unwrap_or_default());
            let known = batch.snapshots.len();
            let snapshot = batch.of(source.clone(), producer, run);
            snapshot.taken_at = snapshot.taken_at.max(sample.at);
            if sample.measure == Measure::GiveUps {
                snapshot.status.give_ups = snapshot.status.give_ups.saturating_add(sample.whole.unwrap_or(0));
            }
            if batch.snapshots.len() > known {
                runs.push(run);
            }
            (&mut batch.of(source, producer, run).readings, &mut places, key, consumer)
        };
        let place = *places.entry(key.clone()).or_insert(readings.len());
        if place == readings.len() {
            readings.push(Reading {
                partition: partition.to_owned(),
                consumer: consumer.map(str::to_owned),
                ..Reading::default()
            });
        }
        // Other labels, such as `cluster`, make another series of the same reading. The worse one counts.
        let worst = values.entry((key, sample.name)).or_insert(sample.value);
        if *worst != sample.value && !matches!(sample.measure, Measure::Owned | Measure::GiveUps) {
            clash = clash.or(Some(sample.name));
            if (sample.value < *worst) != matches!(sample.measure, Measure::Current | Measure::IsConsuming) {
                continue;
            }
            *worst = sample.value;
        }
        sample.store(&mut readings[place]);
    }
    for (snapshot, run) in batch.snapshots.iter_mut().zip(runs) {
        // A scrape covers one process, and queries filter.
        snapshot.is_partial = true;
        for reading in &mut snapshot.readings {
            match snapshot.source.system {
                System::Pinot => correct_pinot(reading),
                System::Kafka => {
                    let place = topic_offsets.get(&format!("{run} {} {}", snapshot.source.topic, reading.partition));
                    correct_exporter(reading, place.map(|place| &topics[*place]));
                }
                _ => {}
            }
        }
    }
    if has_samples && batch.snapshots.is_empty() {
        let message = "these metrics hold no consumer's lag by partition";
        return Err(
            ReadError::new(0, message).with_hint("Include `kafka_consumergroup_lag`, with its `partition` label.")
        );
    }
    notes.extend(clash.map(|name| {
        Note::assumed(format!(
            "Series of `{name}` for one partition differ in a label that is not read, such as `cluster`. The worst of \
             them is shown."
        ))
    }));
    notes.extend(note.filter(|_| has_samples));
    Ok(has_samples.then_some(Claim::Plain))
}

fn tables_with_many_topics<'a>(samples: impl Iterator<Item = Sample<'a>>) -> HashSet<String> {
    let mut first_topics = HashMap::default();
    let of_another_topic = |sample: Sample<'a>| {
        let (topic, table) = (sample.label("topic")?, sample.source().0.name);
        (*first_topics.entry(table.clone()).or_insert(topic) != topic).then_some(table)
    };
    samples.filter(|sample| sample.name.starts_with("pinot")).filter_map(of_another_topic).collect()
}

fn is_metric(line: &str) -> bool {
    line.starts_with("# TYPE ") || line.contains("\"} ") || line.contains("\",} ") || is_sample(line)
}

/// The samples of one output all have a timestamp, of one length, or none has.
fn last_line(line: &str, above: &str) -> Ending {
    let timestamp = |line: &str| line.rsplit_once('}')?.1.split_whitespace().nth(1).map(str::len);
    let name = line.split('{').next().unwrap_or_default();
    match is_sample(line) {
        true if timestamp(line) < timestamp(above) => Ending::Cut(0),
        true if timestamp(above).is_some() => Ending::Whole,
        true => Ending::Open,
        false if above.is_empty() || name.contains(' ') || name.starts_with(|first: char| !first.is_lowercase()) => {
            Ending::Whole
        }
        false if line.rsplit_once('}').is_some_and(|(_, value)| value.trim().parse::<f64>().is_ok()) => Ending::Whole,
        false => Ending::Cut(0),
    }
}

/// Pinot writes 0 for an offset that it does not know, and computes the lag from that.
fn correct_pinot(reading: &mut Reading) {
    let [has_no_current, has_no_end] =
        [&mut reading.current, &mut reading.end].map(|offset| offset.take_if(|offset| offset == "0").is_some());
    let is_whole_stream = reading.lag_records.map(|lag| lag.to_string()) == reading.end;
    if has_no_current && is_whole_stream || has_no_end && reading.current.is_some() {
        reading.lag_records = None;
    }
    reading.lag_records = reading.lag_records.or(distance(&reading.current, &reading.end));
    if reading.state == ReplicaState::Resting && reading.lag_ms >= Some(LONGER_THAN_A_COMMIT_MS) {
        reading.state = ReplicaState::NotConsuming;
    }
}

/// kafka_exporter writes -1 where there is no commit.
fn correct_exporter(reading: &mut Reading, topic: Option<&Reading>) {
    let has_no_commit = reading.current.take_if(|offset| offset == "-1").is_some();
    reading.lag_records.take_if(|lag| has_no_commit || *lag == -1 && reading.current.is_none());
    if let Some(topic) = topic {
        (reading.start, reading.end) = (topic.start.clone(), topic.end.clone());
    }
    reading.lag_records = reading.lag_records.or(distance(&reading.current, &reading.end));
}

fn is_sample(line: &str) -> bool {
    Sample::parse(line).is_some()
}

impl<'a> Sample<'a> {
    fn parse(line: &'a str) -> Option<Sample<'a>> {
        let line = line.trim();
        let (name, rest) = line.split_once('{')?;
        let stem = ["_Value", "_value", "_Count", "_count"]
            .iter()
            .find_map(|ending| name.strip_suffix(ending))
            .unwrap_or(name);
        let (name, measure) = *METRICS.iter().find(|(known, _)| known.eq_ignore_ascii_case(stem))?;
        let (labels, numbers) = rest.rsplit_once('}')?;
        let mut words = numbers.split_whitespace();
        let written = words.next()?;
        let value = Some(written.parse::<f64>().ok()?).filter(|value| value.is_finite());
        let whole = written.trim_end_matches(".0").parse().ok().or(value.map(|value| value as i64));
        // OpenMetrics gives seconds where the classic format gives milliseconds.
        let at = words
            .next()
            .and_then(|at| at.parse::<f64>().ok())
            .map(|at| if at < 1e11 { at * 1000.0 } else { at } as i64);
        Some(Sample { name, measure, series: &line[..line.len() - numbers.len()], labels, value, whole, at })
    }

    fn label(&self, wanted: &str) -> Option<&'a str> {
        let mut rest = self.labels;
        loop {
            let (key, after) = rest.split_once("=\"")?;
            let mut is_escaped = false;
            let end = after.bytes().position(|byte| {
                let is_end = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            })?;
            if key.trim_matches([',', ' ']).eq_ignore_ascii_case(wanted) {
                return Some(&after[..end]).filter(|value| !value.is_empty());
            }
            rest = &after[end + 1..];
        }
    }

    fn source(&self) -> (SourceId, Producer) {
        let label = |key| self.label(key).unwrap_or_default().to_owned();
        let source = if self.name.starts_with("tempo") {
            SourceId {
                system: System::Tempo,
                name: self.label("group").unwrap_or(BUILDER_GROUP).to_owned(),
                topic: String::new(),
            }
        } else if self.name.starts_with("kafka") {
            SourceId { system: System::Kafka, name: label("consumergroup"), topic: label("topic") }
        } else {
            SourceId::table(self.label("table").unwrap_or("table"))
        };
        (
            source,
            if self.name.starts_with("pinot_controller") { Producer::ControllerMetrics } else { Producer::Metrics },
        )
    }

    fn store(&self, reading: &mut Reading) {
        let offset = || self.whole.map(|offset| offset.to_string());
        match self.measure {
            Measure::Records => reading.lag_records = self.whole,
            Measure::Millis => reading.lag_ms = self.whole,
            Measure::Seconds => reading.lag_ms = self.value.map(crate::ingestion::setting::to_millis),
            Measure::Current => reading.current = offset(),
            Measure::End => reading.end = offset(),
            Measure::Start => reading.start = offset(),
            Measure::Fetched => reading.fetched = self.whole,
            Measure::IsConsuming if self.whole == Some(0) => reading.state = ReplicaState::Resting,
            Measure::IsConsuming if self.whole == Some(1) => reading.state = ReplicaState::Consuming,
            Measure::IsConsuming | Measure::Owned | Measure::GiveUps => {}
        }
    }
}

#[cfg(feature = "views")]
mod redaction {
    use super::is_sample;
    use crate::formats::redact::vocabulary::{is_number, is_term};
    use crate::formats::redact::{Aliases, Class};

    impl Aliases {
        /// The samples of the metrics that are read. Every label gets an alias, since labels tell series apart.
        pub(super) fn metrics(&mut self, text: &str) -> String {
            let mut out = String::new();
            for line in text.lines().filter(|line| is_sample(line)) {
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
    }
}
