//! What a query spends its time on, and how much of that a set of changes would spare. The plan says how the work is
//! divided, and the log how much there is.

use crate::plan::Query;
use crate::plan::findings::scans::{columns_in, is_raw};
use crate::plan::outline::Outline;
use crate::plan::single_stage::{Method, Operator};

// Work is counted in entries of a plain scan. The weights are rounded from a live cluster's CPU times.
const RAW_SCAN: f64 = 3.0;
const PATTERN: f64 = 10.0;
const EXPRESSION: f64 = 20.0;
/// For each row that an index finds.
const LOOKUP: f64 = 0.1;
/// For each row of the segment: a range index reads a bitmap for each bit of a dictionary id, or of a raw number.
const RANGE_LOOKUP: f64 = 0.6;
const RAW_RANGE_LOOKUP: f64 = 0.95;
/// For each entry read after the filter, where a key is computed and where every value is kept.
const COMPUTED_KEY: f64 = 2.0;
const KEPT_VALUES: f64 = 4.0;
const OPENED_SEGMENT: f64 = 5_000.0;
const PRUNED_SEGMENT: f64 = 500.0;
/// Time beyond this for each unit of work has another cause, which no index removes.
const MOST_MS_PER_UNIT: f64 = 200e-6;
const MOST_FILTER_ROWS: usize = 100;

/// What a change does to one query.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// An index answers the tests of this column or expression: its ranges, its other tests, or all.
    Lookup(String, Option<bool>),
    /// They become a plain scan.
    PlainScan(String),
    /// Segments without the value that this column must have are not opened.
    Skip(String),
    /// The broker does not send what the servers would prune.
    Prune,
    StoredKey,
    /// It reads a star-tree with this many records for each row.
    Tree(f64),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Amount {
    pub millis: f64,
    pub entries: f64,
}

impl std::ops::AddAssign for Amount {
    fn add_assign(&mut self, more: Amount) {
        *self = Amount { millis: self.millis + more.millis, entries: self.entries + more.entries };
    }
}

enum Filter {
    Test { subject: String, is_range: bool, is_raw: bool, weight: f64, passes: f64 },
    And(Vec<Filter>),
    Or(Vec<Filter>),
    Not(Box<Filter>),
}

/// For each row that a filter is given.
#[derive(Clone, Copy, Default)]
struct Reading {
    units: f64,
    entries: f64,
    passes: f64,
}

/// Of one query.
pub struct Work {
    filter: Filter,
    /// Each test's guessed share of the rows is raised to this, so that the whole filter passes what it did in the log.
    exponent: f64,
    /// The rows that, by the plan, give the entries that were scanned in the filter.
    rows: f64,
    read_after: f64,
    key_weight: f64,
    value_weight: f64,
    /// Queried, processed and matched.
    segments: [f64; 3],
    /// The column or the keys that most of it goes to.
    pub main_subject: String,
    busy_ms: f64,
}

impl Work {
    /// `own_ms` is its time without queueing and what every query takes. `None` without the figures, or for a filter of very many tests.
    pub fn of(query: &Query, own_ms: f64) -> Option<Work> {
        let figure = |key| query.count(key).map(|count| count as f64);
        let scans = |operators: &[Operator]| {
            operators.iter().filter(|row| matches!(row.method(), Method::Scan | Method::Expression)).count()
        };
        let variants = query.plan()?.variants.iter().filter(|variant| !variant.is_empty() && !variant.is_pruned());
        let operators = &variants.max_by_key(|variant| (scans(&variant.operators), variant.segments))?.operators;
        let rows: Vec<&Operator> = operators.iter().filter(|row| row.is_filter()).collect();
        if rows.len() > MOST_FILTER_ROWS {
            return None;
        }
        let outline = Outline::new(&mut rows.iter().map(|row| row.depth));
        let roots = (0..rows.len()).filter(|at| outline.parent(*at).is_none());
        let listed = |key| operators.iter().flat_map(move |row| row.list(key));
        let keeps_values =
            listed("aggregations").any(|call| call.starts_with("distinctcount(") || call.starts_with("percentile("));
        // The broker's part stays, unless it is the merging of all those values.
        let reduce_ms = figure("brokerReduceTimeMs").filter(|_| !keeps_values).unwrap_or(0.0);
        let segments =
            ["numSegmentsQueried", "numSegmentsProcessed", "numSegmentsMatched"].map(|key| figure(key).unwrap_or(0.0));
        let mut work = Work {
            filter: Filter::And(roots.map(|at| Filter::at(at, &rows, &outline, query)).collect()),
            exponent: 1.0,
            rows: 0.0,
            read_after: figure("numEntriesScannedPostFilter")?,
            key_weight: if listed("groupKeys").any(|key| key.contains('(')) { COMPUTED_KEY } else { 1.0 },
            value_weight: if keeps_values { KEPT_VALUES } else { 1.0 },
            segments,
            main_subject: String::new(),
            busy_ms: (own_ms - reduce_ms).max(0.0),
        };
        let offered = figure("totalDocs")? * segments[1].max(1.0) / segments[0].max(1.0);
        work.fit(figure("numDocsScanned")?.max(1.0) / offered.max(1.0));
        let plain = work.filter.read(work.exponent, &[]);
        work.rows = if plain.entries > 0.0 { figure("numEntriesScannedInFilter")? / plain.entries } else { 0.0 };
        let order = query.plan()?.head.first().into_iter().flat_map(|reduce| reduce.list("sort"));
        let after = listed("groupKeys").chain(listed("aggregations")).chain(order).next();
        let is_filtering = work.rows * plain.units >= work.read_after;
        let tested = work.filter.costliest(work.exponent).map(|(_, subject)| subject);
        let subject = if is_filtering { tested.or(after) } else { after.or(tested) }.unwrap_or_default();
        work.main_subject = columns_in(&format!("({subject})")).next().unwrap_or_default().to_owned();
        Some(work)
    }

    fn fit(&mut self, passes: f64) {
        let (mut low, mut high) = (0.0, 16.0);
        let falls = self.filter.read(high, &[]).passes < self.filter.read(0.5, &[]).passes;
        for _ in 0..14 {
            self.exponent = (low + high) / 2.0;
            *(if (self.filter.read(self.exponent, &[]).passes > passes) == falls { &mut low } else { &mut high }) =
                self.exponent;
        }
    }

    /// Its time is below zero where an index is slower than the scan of the few rows that others leave.
    pub fn saving(&self, effects: &[&Effect]) -> Amount {
        let ((units, entries), (units_left, entries_left)) = (self.left(&[]), self.left(effects));
        let millis_per_unit = (self.busy_ms / units.max(1.0)).min(MOST_MS_PER_UNIT);
        Amount { millis: (units - units_left) * millis_per_unit, entries: (entries - entries_left).max(0.0) }
    }

    /// The units of work, and the entries scanned.
    fn left(&self, effects: &[&Effect]) -> (f64, f64) {
        let [queried, processed, matched] = self.segments;
        let (mut opened, mut pruned) = (processed, (queried - processed).max(0.0));
        let (mut rows, mut records_per_row, mut key_weight) = (self.rows, 1.0_f64, self.key_weight);
        for effect in effects {
            match effect {
                Effect::Skip(column) if let Some(weight) = self.filter.required(column) => {
                    opened = matched.max(1.0).min(processed);
                    // A dictionary has spared the scan of those segments already.
                    rows = if weight > 1.0 { self.rows * opened / processed.max(1.0) } else { rows };
                }
                Effect::Prune => pruned = 0.0,
                Effect::StoredKey => key_weight = 1.0,
                Effect::Tree(share) => records_per_row = records_per_row.min(*share),
                _ => {}
            }
        }
        let filter = self.filter.read(self.exponent, effects);
        let units = rows * filter.units + self.read_after * key_weight * self.value_weight;
        let entries = rows * filter.entries + self.read_after;
        (units * records_per_row + opened * OPENED_SEGMENT + pruned * PRUNED_SEGMENT, entries * records_per_row)
    }
}

impl Filter {
    fn at(at: usize, rows: &[&Operator], outline: &Outline, query: &Query) -> Filter {
        let parts = || outline.children(at).map(|child| Filter::at(child, rows, outline, query)).collect();
        let Some(test) = rows[at].predicate() else {
            return match rows[at].name() {
                "FILTER_OR" => Filter::Or(parts()),
                "FILTER_NOT" => Filter::Not(Box::new(Filter::And(parts()))),
                _ => Filter::And(parts()),
            };
        };
        let is_raw = is_raw(query, test.subject);
        let weight = match rows[at].method() {
            Method::Expression => EXPRESSION,
            Method::Scan if test.kind == "REGEXP_LIKE" => PATTERN,
            Method::Scan if is_raw && test.kind != "RANGE" => RAW_SCAN,
            Method::Scan => 1.0,
            _ => 0.0,
        };
        let values = query.catalog().and_then(|catalog| catalog.cardinality(test.subject));
        let guessed = if crate::plan::findings::scans::is_named_like_key(test.subject) { 1_000.0 } else { 10.0 };
        let listed = ((test.text.matches("','").count() + 1) as f64 / values.unwrap_or(guessed)).min(0.9);
        let is_time = match query.config() {
            Some(config) => config.time_column.as_deref() == Some(test.subject),
            None => crate::plan::findings::time_pruning::is_named_like_time(test.subject),
        };
        let passes = match test.kind {
            "EQ" | "IN" => listed,
            "NOT_EQ" | "NOT_IN" => 1.0 - listed,
            // The segments outside the range are not among those processed.
            "RANGE" if is_time => 0.9,
            "RANGE" => 0.3,
            _ => 0.1,
        };
        Filter::Test { subject: test.subject.to_owned(), is_range: test.kind == "RANGE", is_raw, weight, passes }
    }

    fn read(&self, exponent: f64, effects: &[&Effect]) -> Reading {
        let each = |parts: &[Filter]| parts.iter().map(|part| part.read(exponent, effects)).collect::<Vec<_>>();
        match self {
            Filter::Test { subject, is_range, is_raw, weight, passes } => {
                let passes = passes.powf(exponent);
                let by_index = |units| Reading { units, entries: 0.0, passes };
                let by_scan = |units| Reading { units, entries: 1.0, passes };
                let with = |effect: &&Effect| match effect {
                    Effect::Lookup(own, Some(true)) if own == subject && *is_range => {
                        Some(by_index(if *is_raw { RAW_RANGE_LOOKUP } else { RANGE_LOOKUP }))
                    }
                    Effect::Lookup(own, ranges)
                        if own == subject && ranges.is_none_or(|ranges| ranges == *is_range) =>
                    {
                        Some(by_index(LOOKUP * passes))
                    }
                    Effect::PlainScan(own) if own == subject => Some(by_scan(weight.min(1.0))),
                    _ => None,
                };
                let best = effects.iter().filter_map(with).min_by(|left, right| left.units.total_cmp(&right.units));
                if *weight > 0.0 { best.unwrap_or(by_scan(*weight)) } else { by_index(LOOKUP * passes) }
            }
            // Indexes come first and expressions last. Each part is given what those before it passed.
            Filter::And(parts) => {
                let mut parts = each(parts);
                let turn = |part: &Reading| u8::from(part.entries > 0.0) + u8::from(part.units >= EXPRESSION);
                parts.sort_by_key(turn);
                parts.iter().fold(Reading { passes: 1.0, ..Reading::default() }, |all, part| Reading {
                    units: all.units + part.units * if part.entries > 0.0 { all.passes } else { 1.0 },
                    entries: all.entries + part.entries * all.passes,
                    passes: all.passes * part.passes,
                })
            }
            Filter::Or(parts) => each(parts).iter().fold(Reading::default(), |all, part| Reading {
                units: all.units + part.units,
                entries: all.entries + part.entries,
                passes: all.passes + (1.0 - all.passes) * part.passes,
            }),
            Filter::Not(part) => {
                let part = part.read(exponent, effects);
                Reading { passes: 1.0 - part.passes, ..part }
            }
        }
    }

    /// The weight of a test of `column` that every matching row passes.
    fn required(&self, column: &str) -> Option<f64> {
        match self {
            Filter::Test { subject, weight, .. } => (subject == column).then_some(*weight),
            Filter::And(parts) => parts.iter().find_map(|part| part.required(column)),
            Filter::Or(_) | Filter::Not(_) => None,
        }
    }

    /// The test that is slowest for each row and rules out most.
    fn costliest(&self, exponent: f64) -> Option<(f64, &str)> {
        match self {
            Filter::Test { subject, weight, passes, .. } => Some((weight + 1.0 - passes.powf(exponent), subject)),
            Filter::And(parts) | Filter::Or(parts) => parts
                .iter()
                .filter_map(|part| part.costliest(exponent))
                .max_by(|left, right| left.0.total_cmp(&right.0)),
            Filter::Not(part) => part.costliest(exponent),
        }
    }
}
