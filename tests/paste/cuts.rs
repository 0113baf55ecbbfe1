//! Samples cut at every length. A cut is refused, or gives the facts of the whole, or all of this holds:
//!
//! - a note tells of it, unless it is at the end of a line;
//! - each value that is read, rather than worked out, is one that the whole has in that place;
//! - half a word or number changes nothing, so it is in no sum either;
//! - no verdict reassures where the whole's does not.
//!
//! Where the last word could be whole, it is read and a note quotes it. Then the values may differ.

use std::collections::HashSet;

use segscope::figure::Paint;
use segscope::{Case, Options, paste};
use serde_json::Value;

use super::samples::{Outcome, SAMPLES, Sample, analyse, effort, in_parallel};
use crate::support;

/// For a sample outside `formats/`: its size times the number of cuts. `SEGSCOPE_EFFORT` multiplies it.
const BYTES_FOR_EACH_SAMPLE: usize = 40_000;

/// Keys whose values are worked out from all that was read, so that a part has its own.
const DERIVED: &str = "/findings /maintenance /budget /verdict /score /chosenShare /variantCount /bottleneck \
    /isPartial /distinctLists /distinctPairs /listsBuilt /memoryModel /routing/segments /routedSegments \
    /routing/servers/segments /meanLoad /soleReplicaOf /routing/table /sources/lagRecords /lagRecordsBefore /missingPartitions \
    /partitions/lagRecords /partitions/lagMs /trace/servers /cost /finiteCost /lowerBound /randomCost \
    /tiers/servers/replicas /usedBytes /waitMs /workMs /percentOfReplicas /segmentsAtMinPercentOfReplicas \
    /isServing /unsortedMaps /candidates /unavailableSegments /offlineSegments /partitions/state /isPaused \
    /availability";

/// How the report spells "unknown" where a value cannot be `null`.
const UNKNOWN: [&str; 6] = ["", "unknown", "UNKNOWN", "unmeasured", "the table", "unknown tier"];

const REASSURANCES: [&str; 6] =
    ["no loss", "without a scan", "no index is needed", "can match", "is balanced", "can be stopped."];

#[test]
fn a_sample_of_each_format_at_every_length() {
    let samples: Vec<_> = SAMPLES.iter().filter(|sample| sample.name.contains("/formats/")).collect();
    assert_eq!(samples.len(), support::list("formats", "").len(), "each is read when whole");
    check(&samples, |sample| (1..sample.text.len()).collect());
}

#[test]
fn every_other_sample() {
    let samples: Vec<_> = SAMPLES.iter().filter(|sample| !sample.name.contains("/formats/")).collect();
    check(&samples, |sample| {
        let size = sample.text.len();
        let stride = (size * size / BYTES_FOR_EACH_SAMPLE.saturating_mul(effort())).clamp(1, size / 2);
        (1 + sample.name.len() % stride..size).step_by(stride).collect()
    });
}

fn check(samples: &[&Sample], lengths: impl Fn(&Sample) -> Vec<usize> + Sync) {
    let failures = in_parallel(samples, |sample| {
        let (mut cutter, lengths) = (Cutter::new(sample), lengths(sample));
        let mut faults: Vec<(String, usize)> =
            lengths.iter().filter_map(|length| Some((cutter.fault(*length)?, *length))).collect();
        // The first fault of each kind is enough to show.
        let mut seen = HashSet::new();
        faults.retain(|(fault, _)| seen.insert(fault.split(':').next().unwrap().to_owned()));
        let describe = |(fault, length): &(String, usize)| {
            let end = String::from_utf8_lossy(&sample.text.as_bytes()[length.saturating_sub(50)..*length]);
            format!("{} at {length}, after {end:?}: {fault}\n", sample.name)
        };
        let described: String = faults.iter().map(describe).collect();
        print!("{}: {} of {} lengths\n{described}", sample.name, lengths.len(), sample.text.len() - 1);
        (!faults.is_empty()).then_some(&sample.name)
    });
    assert!(failures.is_empty(), "{failures:#?}");
}

struct Cutter<'a> {
    sample: &'a Sample,
    values: HashSet<(String, String)>,
    /// What the paste layer made of the last cut of JSON, which was sound.
    last_documents: Vec<String>,
    /// The last few lengths that were read, since neighbouring cuts ask for the same ones.
    recent: Vec<(usize, Option<std::rc::Rc<Outcome>>)>,
}

impl<'a> Cutter<'a> {
    fn new(sample: &'a Sample) -> Cutter<'a> {
        Cutter { sample, values: values(&sample.whole.facts), last_documents: Vec::new(), recent: Vec::new() }
    }

    fn outcome(&mut self, length: usize) -> Option<std::rc::Rc<Outcome>> {
        let entry = match self.recent.iter().position(|(known, _)| *known == length) {
            Some(at) => self.recent.remove(at),
            None => (length, analyse(&self.sample.name, &self.sample.text.as_bytes()[..length]).map(Into::into)),
        };
        self.recent.insert(0, entry);
        self.recent.truncate(6);
        self.recent[0].1.clone()
    }

    /// Whether the readers would be offered just what they were for the last cut, as for most cuts inside one string.
    fn repeats_last(&mut self, length: usize) -> bool {
        let mut documents = Vec::new();
        let reading = paste::read("", 0, self.sample.text.as_bytes()[..length].to_vec(), &mut |document, _| {
            if document.kind == paste::Kind::Json {
                paste::json::Json::parse(document.text)?;
            }
            documents
                .push(format!("{:?} {} {}{}", document.kind, document.is_partial, document.lead_in, document.text));
            Ok(Some(String::new()))
        });
        documents.extend(reading.map_or(Vec::new(), |reading| reading.notes));
        std::mem::replace(&mut self.last_documents, documents) == self.last_documents
    }

    fn fault(&mut self, length: usize) -> Option<String> {
        let Sample { whole, text, is_json, .. } = self.sample;
        if *is_json && self.repeats_last(length) {
            return None;
        }
        let cut = self.outcome(length).filter(|cut| cut.facts != whole.facts)?;
        let (before, after) = text.as_bytes().split_at(length);
        let is_noted = |words: &[&str]| cut.notes.iter().any(|note| words.iter().any(|word| note.contains(word)));
        let (is_cut, is_in_doubt) = (is_noted(&["cut off;", "lost digits"]), is_noted(&["without a line break"]));
        let line_start = |end: usize| before[..end].iter().rposition(|byte| *byte == b'\n').map_or(0, |feed| feed + 1);
        let start = line_start(length);
        let end = length + after.iter().position(|byte| *byte == b'\n').map_or(after.len(), |feed| feed + 1);
        if !is_cut && !is_in_doubt && !is_noted(&["never closed", "a fragment", "SQL alone"]) {
            let mut is_like = |other| self.outcome(other).is_some_and(|other| other.facts == cut.facts);
            // A sentence with inline code, or a few letters that follow no data, could end anywhere.
            let is_at_line_end = before[start..].trim_ascii().is_empty()
                || before[start..].contains(&b'`')
                || is_like(end)
                || (is_like(start) && is_like(line_start(start.saturating_sub(1))));
            return (*is_json || !is_at_line_end).then(|| "no note".to_owned());
        }
        for (tone, verdict) in &cut.verdicts {
            let is_new =
                |phrase: &&str| verdict.contains(phrase) && !whole.verdicts.iter().any(|(_, own)| own.contains(phrase));
            // The first line of a log is judged as a query, and the whole as a log.
            let is_new = |phrase: &&str| {
                is_new(phrase)
                    && !(*phrase == "no loss"
                        && cut.facts["queries"].as_array().unwrap().iter().any(|query| query["numExceptions"] == 0))
            };
            let was_good = whole.verdicts.iter().any(|(tone, _)| *tone == Paint::Good);
            if (*tone == Paint::Good && (is_cut || !was_good)) || (is_cut && REASSURANCES.iter().any(is_new)) {
                return Some(format!("reassures: {verdict}"));
            }
        }
        if is_in_doubt {
            return None;
        }
        // Of two snapshots the whole reports the later, and of a partition's segments the newest.
        let nearby = [start, end].into_iter().filter(|_| !is_json).filter_map(|length| self.outcome(length));
        let earlier: HashSet<_> = nearby.flat_map(|earlier| values(&earlier.facts)).collect();
        let is_sound = |pair: &(String, String)| {
            let (path, value) = pair;
            let is_written = value.starts_with('"') && (text.contains(value) || text.contains(&value.to_uppercase()));
            let is_older = earlier.contains(pair) || is_written || value == "\"committed\"";
            // A Druid query's text sums up as much of its lists as was read.
            let is_start =
                path.ends_with("/message") && text.contains(value.trim_matches('"')) || value.starts_with("\"groupBy(");
            self.values.contains(pair) || is_start || (path.starts_with("/ingestion") && is_older)
        };
        let mut wrong: Vec<_> = values(&cut.facts).into_iter().filter(|pair| !is_sound(pair)).collect();
        wrong.sort();
        if !wrong.is_empty() {
            return Some(format!("wrong {}: {wrong:?}", wrong[0].0));
        }
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric();
        let word =
            length - before.iter().rev().take_while(in_word).count()..length + after.iter().take_while(in_word).count();
        let is_half = word.start < length && length < word.end;
        let mut is_like = |other| self.outcome(other).is_none_or(|other| other.facts == cut.facts);
        (is_half && !is_like(word.start + 1) && !is_like(word.end)).then(|| "half a word counts".to_owned())
    }
}

/// Each known value that was read from the paste, with its path but for the places in lists.
fn values(facts: &Value) -> HashSet<(String, String)> {
    let (mut found, mut pending) = (HashSet::new(), vec![(String::new(), facts)]);
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Null => {}
            Value::String(word) if UNKNOWN.contains(&word.as_str()) => {}
            Value::Array(items) => pending.extend(items.iter().map(|item| (path.clone(), item))),
            Value::Object(members) => {
                // A Druid operator is written from its members, and as its bare name without them.
                let is_bare = |key: &String| {
                    key == "text" && members.get("name") == members.get(key) && facts["plans"][0]["engine"] == "druid"
                };
                let members = members
                    .iter()
                    .filter(|(key, _)| !is_bare(key))
                    .map(|(key, member)| (format!("{path}/{key}"), member));
                pending.extend(members.filter(|(path, _)| !DERIVED.split(' ').any(|key| path.ends_with(key))));
            }
            _ => drop(found.insert((path, value.to_string()))),
        }
    }
    found
}

/// What the rest of a cut external view holds is assumed to be as wanted, so a healthy table stays as it is.
#[test]
fn a_cut_external_view_beside_its_ideal_state() {
    let [ideal, external] = ["ideal", "external"]
        .map(|slot| support::text(&format!("captures/pinot-routing/healthy-balanced/{slot}.json")));
    let figures = |external: &str| {
        let mut case = Case::new();
        case.add("ideal.json", ideal.as_str()).unwrap();
        case.add("external.json", external).ok()?;
        let side = support::report(&case, &Options::new())["routing"][0].take();
        Some(
            ["segments", "distinctPairs", "listsBuilt", "unavailableSegments", "percentOfReplicas"]
                .map(|key| side[key].clone()),
        )
    };
    let cuts: Vec<_> = (1..external.len()).filter_map(|length| Some((length, figures(&external[..length])?))).collect();
    let whole = figures(&external).unwrap();
    assert!(cuts.len() > external.len() / 2);
    assert_eq!(cuts.iter().find(|(_, cut)| *cut != whole), None);
}
