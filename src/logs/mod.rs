//! Logs and errors of any role, grouped into kinds of message and matched with the catalogue.

pub mod entry;
pub mod findings;
mod kind;
pub mod named;
pub mod report;
pub mod template;
pub mod tracker;

use foldhash::{HashMap, HashSet};

pub use entry::Entry;
pub use kind::{Kind, Standing, system_in};

use crate::catalogue::{self, Candidate, Failure, Match, Origin};
use crate::hashing::fingerprint;
use crate::paste::log::Level;
use crate::trace;

/// For routine lines, for warnings and for errors, each. Further kinds are counted together.
const MOST_KINDS: usize = 1000;
const MOST_VARIANTS: usize = 100_000;
const MOST_TICKS: usize = 400_000;

/// Widths of a stretch of time in seconds, each a multiple of the last.
const WIDTHS: [i64; 11] = [1, 5, 10, 30, 60, 300, 600, 1800, 3600, 21_600, 86_400];

/// Trouble that starts this long after the last is of another incident.
const LONGEST_PAUSE_MS: i64 = 15 * 60_000;

#[derive(Default)]
pub struct Model {
    /// In the order in which they were first read.
    pub kinds: Vec<Kind>,
    /// The failures that debug output tells of. They explain a replica, and are no log.
    pub of_replicas: Vec<Kind>,
    by_key: HashMap<u64, usize>,
    variants: HashMap<u64, Variant>,
    kinds_by_level: [usize; 3],
    texts: HashSet<u64>,
    ticks: usize,
    /// The place of the ticks' width in [`widths`].
    coarseness: usize,
}

/// What entries that differ only in their figures came to.
struct Variant {
    kind: usize,
    failure: Option<&'static Failure>,
    /// Empty unless another figure could make another row fit.
    candidates: Vec<Candidate>,
}

/// What a text held, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Held {
    Nothing,
    Routine,
    Trouble,
}

/// Ever wider stretches of time, in milliseconds.
pub fn widths() -> impl Iterator<Item = i64> {
    WIDTHS.into_iter().chain((1..36).map(|doublings| 86_400 << doublings)).map(|seconds| seconds * 1000)
}

/// Whether an entry is a log's or an error, and not prose, SQL or a config.
pub fn is_logged(entry: &Entry) -> bool {
    let is_known = || {
        let found = catalogue::identify(entry.text);
        found.is_some_and(|found| !trace::opens_literal(&entry.text[..found.places[0].start]))
    };
    if entry.level.is_some() {
        return true;
    }
    let line = entry.text.trim_start();
    // The JVM's crash report is written as comments, with the message first.
    let is_comment = line.starts_with('#')
        && !line.contains('\n')
        && catalogue::identify(line).is_none_or(|found| found.places[0].start > 4);
    let is_row =
        line.starts_with(['|', '│']) && line.lines().next().is_some_and(|row| row.trim_end().ends_with(['|', '│']));
    !is_comment && !is_row && (entry.has_trace || is_known())
}

impl Model {
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn has_alarm(&self) -> bool {
        self.kinds.iter().any(Kind::is_alarm)
    }

    pub fn tick_width(&self) -> i64 {
        widths().nth(self.coarseness).unwrap_or(i64::MAX)
    }

    /// The same text counts once, however often it is given. `is_taken` tells the entries that another view has.
    pub fn read(&mut self, text: &str, source: &str, is_taken: &dyn Fn(&Entry) -> bool) -> Held {
        let is_new = self.texts.insert(fingerprint(text.trim_ascii()));
        let mut held = Held::Nothing;
        for entry in entry::entries(text).filter(|entry| !entry.is_query_line() && is_logged(entry) && !is_taken(entry))
        {
            let unwrapped = entry.unwrapped();
            let entry = unwrapped.as_deref().and_then(|text| entry::entries(text).next()).unwrap_or(entry);
            let kind = self.kind_of(&entry);
            if is_new {
                self.count(kind, &entry, source);
            }
            held = held.max(if self.kinds[kind].is_alarm() { Held::Trouble } else { Held::Routine });
        }
        self.mark_what_is_over();
        held
    }

    fn mark_what_is_over(&mut self) {
        let last_of =
            |kinds: &[Kind], id: &String| kinds.iter().find(|kind| kind.failure.is_some_and(|own| own.id == *id))?.span;
        for at in 0..self.kinds.len() {
            let end = self.kinds[at].failure.and_then(|failure| last_of(&self.kinds, failure.until.as_ref()?));
            self.kinds[at].is_over = end.zip(self.kinds[at].span).is_some_and(|((_, end), (_, last))| end > last);
        }
    }

    /// A query's or a call's error. One that a log line quotes has been counted with that line.
    pub fn add_answer(&mut self, text: &str, source: &str, is_quoted: bool) {
        let entry = Entry {
            has_trace: text.lines().any(|line| trace::exceptions(line).next().is_some()),
            ..Entry::whole(text)
        };
        let kind = self.kind_of(&entry);
        if !is_quoted || self.kinds[kind].count == 0 {
            self.count(kind, &entry, source);
            self.kinds[kind].is_answer |= !is_quoted;
        }
    }

    pub fn add_message(&mut self, text: &str, source: &str) {
        let entry = Entry::whole(text);
        let kind = self.kind_of(&entry);
        self.count(kind, &entry, source);
    }

    /// The exception in a line of Druid's request log.
    pub fn add_failed_request(&mut self, text: &str, time: Option<i64>, source: &str) {
        let entry = Entry { time, has_trace: trace::exceptions(text).next().is_some(), ..Entry::whole(text) };
        let kind = self.kind_of(&entry);
        self.count(kind, &entry, source);
    }

    pub fn add_replicas_failure(&mut self, segment: &str, text: &str) {
        if self.of_replicas.len() < MOST_KINDS {
            let mut kind = Kind::new(&Entry::whole(text), catalogue::identify(text).as_ref());
            kind.named.add(named::Sort::Segment, segment);
            self.of_replicas.push(kind);
        }
    }

    fn count(&mut self, kind: usize, entry: &Entry, source: &str) {
        let width = self.tick_width();
        self.ticks += usize::from(self.kinds[kind].count(entry, source, width));
        if self.ticks > MOST_TICKS {
            self.merge_ticks();
        }
    }

    fn merge_ticks(&mut self) {
        loop {
            let width = self.tick_width();
            self.kinds.iter_mut().for_each(|kind| kind.ticks = kind.ticks_of(width));
            self.ticks = self.kinds.iter().map(|kind| kind.ticks.len()).sum();
            if self.ticks <= MOST_TICKS / 2 {
                return;
            }
            self.coarseness += 1;
        }
    }

    fn kind_of(&mut self, entry: &Entry) -> usize {
        let (variant, text) = (template::variant(entry), template::telling(entry));
        if let Some(Variant { kind, failure, candidates }) = self.variants.get(&variant)
            && (candidates.is_empty() || catalogue::best(candidates, text).map(|found| found.failure) == *failure)
        {
            return *kind;
        }
        let mut candidates = catalogue::candidates(text);
        let found = catalogue::best(&candidates, text);
        let kind = self.find_or_add(entry, found.as_ref());
        if !candidates.iter().any(Candidate::depends_on_digits) {
            candidates.clear();
        }
        if self.variants.len() == MOST_VARIANTS {
            self.variants.clear();
        }
        self.variants.insert(variant, Variant { kind, failure: found.map(|found| found.failure), candidates });
        kind
    }

    fn find_or_add(&mut self, entry: &Entry, found: Option<&Match>) -> usize {
        let (mut key, level) = (kind::key(entry, found), kind::level_of(entry).max(Level::Info));
        let known = &mut self.kinds_by_level[level as usize - Level::Info as usize];
        let is_one_too_many = *known >= MOST_KINDS && !self.by_key.contains_key(&key);
        if is_one_too_many {
            key = fingerprint((level as u8, found.map(|found| &found.failure.id)));
        }
        *self.by_key.entry(key).or_insert_with(|| {
            let mut kind = Kind::new(entry, found);
            if is_one_too_many && found.is_none() {
                (kind.template, kind.chain) = ("Messages of further kinds".to_owned(), Vec::new());
            }
            *known += 1;
            self.kinds.push(kind);
            self.kinds.len() - 1
        })
    }

    /// A kind's own system, else the only one that the logs speak of.
    pub fn system_of(&self, kind: &Kind) -> Origin {
        let mut told = self.kinds.iter().map(|kind| kind.system).filter(|system| *system != Origin::Any);
        let only = || told.next().filter(|first| told.all(|other| other == *first));
        Some(kind.system).filter(|own| *own != Origin::Any).or_else(only).unwrap_or(Origin::Any)
    }

    /// The kinds that raise an alarm, by incident and each in the order in which they began. Without times, that is
    /// the order of the paste.
    pub fn incidents(&self) -> Vec<Vec<&Kind>> {
        let mut alarms: Vec<&Kind> = self.kinds.iter().filter(|kind| kind.is_alarm()).collect();
        alarms.sort_by_key(|kind| kind.span.map_or(i64::MAX, |(first, _)| first));
        let are_one = |earlier: &&Kind, later: &&Kind| match (earlier.span, later.span) {
            (Some((earlier, _)), Some((later, _))) => later.saturating_sub(earlier) <= LONGEST_PAUSE_MS,
            (earlier, later) => earlier == later,
        };
        alarms.chunk_by(are_one).map(<[&Kind]>::to_vec).collect()
    }

    /// The incidents, then the rest by how much there is of it. The option `logs.kind` is a place in this list.
    pub fn in_order(&self) -> Vec<&Kind> {
        let mut rest: Vec<&Kind> = self.kinds.iter().filter(|kind| !kind.is_alarm()).collect();
        rest.sort_by_key(|kind| (kind.standing(), std::cmp::Reverse(kind.count)));
        [self.incidents().concat(), rest].concat()
    }
}
