//! One kind of message: what its first entry says, and when the others came.

use super::named::Named;
use super::{Entry, template};
use crate::catalogue::{Failure, Harm, Match, Origin};
use crate::format;
use crate::hashing::fingerprint;
use crate::paste::log::Level;
use crate::trace::{self, Link};

/// Names are gathered from this many entries of a kind.
const MOST_SEARCHED: usize = 40;

/// What a kind means, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Error,
    Warning,
    /// An error that the catalogue does not have.
    Unknown,
    /// Easily misread, over, or not logged often enough to count.
    Remark,
    /// A warning that the catalogue does not have.
    Notice,
    Harmless,
    Routine,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub failure: Option<&'static Failure>,
    /// The fixed words that the failure was known by.
    pub phrase: String,
    pub figures: Option<String>,
    pub level: Level,
    /// It was the answer to a query or a call, which therefore failed.
    pub is_answer: bool,
    /// A later entry tells that it has ended.
    pub is_over: bool,
    pub template: String,
    /// The first line of the first entry, after its prefix.
    pub message: String,
    pub sample: String,
    pub chain: Vec<Link>,
    pub own_frame: Option<String>,
    pub system: Origin,
    pub named: Named,
    /// The pastes that have it.
    pub sources: Vec<String>,
    pub count: usize,
    pub span: Option<(i64, i64)>,
    /// Counts by the start of their stretch of time, in no order.
    pub ticks: Vec<(i64, u32)>,
}

pub fn level_of(entry: &Entry) -> Level {
    entry.level.unwrap_or(Level::Error).max(if entry.has_trace { Level::Warn } else { Level::Trace })
}

/// Entries are of one kind if they are of one known cause, or else have the same words and root cause.
pub fn key(entry: &Entry, found: Option<&Match>) -> u64 {
    let root = || {
        let root = entry.has_trace.then(|| trace::chain(&trace::unfolded(entry.text)).pop()).flatten();
        root.map(|root| (template::of(&root.message), root.class))
    };
    match found.map(|found| found.failure) {
        Some(failure) => fingerprint((&failure.id, failure.vague.then(root))),
        None => fingerprint((level_of(entry) as u8, template::of(entry.message), root())),
    }
}

impl Kind {
    pub fn new(entry: &Entry, found: Option<&Match>) -> Kind {
        let text = trace::unfolded(entry.text);
        let mut chain = trace::chain(&text);
        // Druid's console gives the class after its message.
        if let [only] = &mut chain[..]
            && let Some(before) = text.trim_end().strip_suffix(&only.class).filter(|_| entry.level.is_none())
        {
            only.message =
                format::clip(before.trim_end_matches([' ', '/', '\n']).lines().next_back().unwrap_or_default(), 400);
        }
        let in_chain = chain.iter().rev().find_map(|link| link.own_frame.clone());
        let mut named = Named::default();
        found.inspect(|found| named.see_holes(found));
        let told = found.map(|found| found.failure.system).filter(|system| *system != Origin::Any);
        Kind {
            failure: found.map(|found| found.failure),
            phrase: found.map(Match::phrase).unwrap_or_default(),
            figures: found.and_then(Match::figures),
            level: level_of(entry),
            is_answer: false,
            is_over: false,
            template: template::of(entry.message),
            message: format::clip(entry.message.trim().trim_matches('`'), 400),
            sample: trace::shortened(&text),
            own_frame: in_chain
                .or_else(|| text.lines().filter(|line| trace::is_frame(line)).find_map(trace::own_frame)),
            chain,
            system: told.unwrap_or_else(|| system_in(&text)),
            named,
            sources: Vec::new(),
            count: 0,
            span: None,
            ticks: Vec::new(),
        }
    }

    pub fn standing(&self) -> Standing {
        match self.failure {
            Some(failure) if failure.severity == Harm::Harmless => Standing::Harmless,
            Some(failure) if failure.severity == Harm::Info || self.is_over => Standing::Remark,
            Some(failure) if self.count < failure.repeats && !self.is_answer => Standing::Remark,
            Some(failure) if failure.severity == Harm::Error || self.is_answer => Standing::Error,
            Some(_) => Standing::Warning,
            None if self.level == Level::Error => Standing::Unknown,
            None if self.level == Level::Warn => Standing::Notice,
            None => Standing::Routine,
        }
    }

    pub fn is_alarm(&self) -> bool {
        self.standing() <= Standing::Unknown
    }

    /// Whether the catalogue tells its cause, and not only its symptom.
    pub fn is_explained(&self) -> bool {
        self.failure.is_some_and(|failure| !failure.vague) && self.is_alarm()
    }

    /// The innermost exception, without its package.
    pub fn root_cause(&self) -> Option<String> {
        self.chain.last().map(|root| root.under(root.simple_class()))
    }

    /// Without backticks.
    pub fn label(&self) -> String {
        let own = || self.root_cause().map(|root| template::of(&root)).unwrap_or_else(|| self.template.clone());
        self.failure.map_or_else(own, |failure| failure.title.clone()).replace('`', "")
    }

    /// The label for a sentence.
    pub fn mention(&self) -> String {
        self.failure
            .map_or_else(|| format::code(&format::clip(&self.label(), 80)), |failure| format!("“{}”", failure.title))
    }

    /// Gives whether it took a new tick.
    pub fn count(&mut self, entry: &Entry, source: &str, tick_width: i64) -> bool {
        self.count += 1;
        if self.count <= MOST_SEARCHED && (self.level >= Level::Warn || self.failure.is_some()) {
            self.named.see(entry.text);
        }
        if self.sources.len() < MOST_SEARCHED && self.sources.last().is_none_or(|last| last != source) {
            self.sources.push(source.to_owned());
        }
        let Some(time) = entry.time else { return false };
        self.span = Some(self.span.map_or((time, time), |(first, last)| (first.min(time), last.max(time))));
        let start = time - time.rem_euclid(tick_width);
        let last = self.ticks.last_mut().filter(|(last, _)| *last == start);
        let is_new = last.map(|(_, count)| *count += 1).is_none();
        self.ticks.extend(is_new.then_some((start, 1)));
        is_new
    }

    /// Its counts by wider stretches, in order.
    pub fn ticks_of(&self, width: i64) -> Vec<(i64, u32)> {
        let mut sums = std::collections::BTreeMap::new();
        for (start, count) in &self.ticks {
            *sums.entry(start - start.rem_euclid(width)).or_default() += count;
        }
        sums.into_iter().collect()
    }
}

pub fn system_in(text: &str) -> Origin {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    match (has(&["pinot", "Pinot", "Helix", "_OFFLINE", "_REALTIME"]), has(&["druid", "Druid"])) {
        (true, false) => Origin::Pinot,
        (false, true) => Origin::Druid,
        _ => Origin::Any,
    }
}
