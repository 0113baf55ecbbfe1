//! Advice in sentences, for the page and the command line alike.

use super::work::Amount;
use super::{Ranked, Ranking, Sample};
use crate::diagnosis::{Conclusion, Rewrite};
use crate::format::{self, code, percent, plural};
use crate::hashing::OrderedMap;
use crate::pinot::change::Change;
use crate::plan::log::Field;

/// A shape that nothing helps is named from this share of the time.
const LEAST_LEFT: f64 = 0.02;
const MOST_LEFT: usize = 8;

/// What a finding without a change is still worth saying of a shape.
pub fn remark(found: &Conclusion) -> Option<String> {
    match found.remedy.changes.contains(&Change::Reload) {
        true => Some("The config has what it needs, but the segments may not. Paste its EXPLAIN.".to_owned()),
        false => (found.rank < 90).then(|| format!("{}. {}", found.title, found.fix)),
    }
}

/// What keeps the rules from advising on a query.
pub fn obstacle(query: &crate::plan::Query) -> Option<String> {
    let option = ["skipIndexes", "useStarTree"].into_iter().find(|option| query.option(option).is_some());
    let is_upsert = query.configs.iter().any(|config| config.is_upsert);
    let by_option = option.map(|option| format!("It sets `{option}`, which can turn indexes off."));
    by_option.or_else(|| {
        is_upsert.then(|| "No index would spare its work, and an upsert table can have no star-tree.".to_owned())
    })
}

pub fn how_to_sort(column: &str, is_realtime: bool) -> String {
    match is_realtime {
        true => format!(
            "Set the realtime table's `sortedColumn` to {}. Only segments that commit after that are sorted.",
            code(column)
        ),
        false => format!("Sort the input by {}, and build the segments again.", code(column)),
    }
}

impl Ranking {
    fn of_time(&self, millis: f64) -> String {
        percent(millis / self.workload.total.millis)
    }

    fn of_entries(&self, entries: f64) -> String {
        percent(entries / self.workload.total.entries)
    }

    /// That of the queries which a chosen change helps.
    pub(super) fn concerned(&self) -> Amount {
        self.workload.reach(self.chosen().map(|item| &item.proposal))
    }

    pub fn headline(&self) -> String {
        match self.chosen().count() {
            0 if self.items.is_empty() => {
                "No change was found that would save time. That does not show that there is none".to_owned()
            }
            0 => "No change is ticked".to_owned(),
            count if self.chosen().any(|item| item.proposal.is_estimated()) => {
                let bytes = self
                    .chosen()
                    .filter(|item| item.proposal.is_estimated())
                    .map(|item| item.proposal.bytes)
                    .sum::<Option<f64>>();
                let disk =
                    bytes.filter(|bytes| *bytes > 0.0).map(|bytes| format!(", for {} of disk", format::bytes(bytes)));
                format!(
                    "{} would remove about {} of the time in this log{}",
                    plural(count, "change"),
                    self.of_time(self.gain().millis),
                    disk.unwrap_or_default()
                )
            }
            count => format!(
                "Queries with {} of the time in this log have {}",
                self.of_time(self.concerned().millis),
                plural(count, "plan finding")
            ),
        }
    }

    /// What limits all of the advice.
    pub fn caveat(&self) -> Option<String> {
        let tables = self
            .workload
            .unconfigured
            .iter()
            .filter(|table| self.items.iter().any(|item| item.proposal.table == **table));
        let tables = Some(format::names(tables, 3)).filter(|tables| !tables.is_empty())?;
        Some(format!(
            "Without the config of {tables}, an index may be there already or may not suit its column: add the bundle of `segscope collect pinot --table T`."
        ))
    }

    pub(super) fn share(&self, item: &Ranked) -> String {
        self.of_time(item.millis())
    }

    /// The shapes that it helps, the costliest first, each with the first of its samples.
    pub fn shapes(&self, item: &Ranked) -> Vec<(&str, usize)> {
        let mut samples: Vec<usize> = item.proposal.helps.iter().map(|help| help.sample).collect();
        samples.sort_unstable();
        samples.dedup_by_key(|sample| self.workload.samples[*sample].shape);
        samples
            .into_iter()
            .map(|at| (self.workload.log.shapes[self.workload.samples[at].shape as usize].as_str(), at))
            .collect()
    }

    /// One for each shape that needs it.
    pub fn rewrites<'a>(&self, item: &'a Ranked) -> Vec<&'a Rewrite> {
        let mut rewrites: Vec<_> = item.proposal.rewrites().collect();
        rewrites.sort_by_key(|(sample, _)| *sample);
        rewrites.dedup_by_key(|(sample, _)| self.workload.samples[*sample].shape);
        rewrites.into_iter().map(|(_, rewrite)| rewrite).collect()
    }

    pub fn evidence(&self, item: &Ranked) -> String {
        let (shapes, time) = (self.shapes(item).len(), self.of_time(item.reach.millis));
        let cause = item.proposal.cause.trim_end_matches('.');
        let samples = || item.proposal.helps.iter().map(|help| &self.workload.samples[help.sample]);
        let whose = match samples().any(|sample| sample.is_drawn) {
            true => "Its shapes have about".to_owned(),
            false if shapes == 1 => "Its shape has".to_owned(),
            false => format!("Its {shapes} shapes have"),
        };
        if !item.proposal.is_estimated() {
            return format!("{cause}. {whose} {time} of the time.");
        }
        let queries: f64 = samples().map(|sample| sample.queries).sum();
        let mean = |field| {
            samples().map(|own: &Sample| own.figures.get(field).unwrap_or(0) as f64 * own.queries).sum::<f64>()
                / queries
        };
        format!(
            "{cause}. {whose} {time} of the time and {} of the entries scanned. On average a query takes {}, scans {} in the filter and matches {}.",
            self.of_entries(item.reach.entries),
            format::duration(mean(Field::TimeUsedMs).round()),
            plural(mean(Field::EntriesInFilter).round() as u64, "entry"),
            plural(mean(Field::DocsScanned).round() as u64, "doc"),
        )
    }

    /// `None` if nothing can be estimated.
    pub fn estimate(&self, item: &Ranked) -> Option<String> {
        let size = self.workload.sizes.get(&item.proposal.table);
        let disk = match item.proposal.bytes {
            Some(0.0) => "no disk".to_owned(),
            Some(bytes) => {
                let share = size.map(|size| format!(" ({} of the table)", percent(bytes / size)));
                format!("{} of disk in each replica{}", format::bytes(bytes), share.unwrap_or_default())
            }
            None => "disk that only the table's column metadata can tell".to_owned(),
        };
        let (time, entries) = (self.of_time(item.gain.millis), self.of_entries(item.gain.entries));
        item.proposal
            .is_estimated()
            .then(|| format!("By estimate it saves {time} of the log's time and {entries} of its entries, for {disk}."))
    }

    /// The costly shapes that no advice is for, each with its time and what is known of it.
    pub fn left(&self) -> Vec<(u32, f64, &str)> {
        let helped: foldhash::HashSet<usize> =
            self.items.iter().flat_map(|item| &item.proposal.helps).map(|help| help.sample).collect();
        let mut left: OrderedMap<u32, (f64, Option<&str>)> = Default::default();
        for (_, sample) in
            self.workload.samples.iter().enumerate().filter(|(at, own)| !helped.contains(at) && !own.is_drawn)
        {
            let (millis, remark) = left.entry(sample.shape).or_default();
            (*millis, *remark) = (*millis + sample.amount.millis, remark.or(sample.remark.as_deref()));
        }
        left.retain(|_, (millis, _)| *millis > LEAST_LEFT * self.workload.total.millis);
        let entry = |(shape, (millis, remark)): (u32, (f64, Option<_>))| {
            (shape, millis, remark.unwrap_or("No rule finds work that a change would spare."))
        };
        left.into_iter().map(entry).take(MOST_LEFT).collect()
    }
}
