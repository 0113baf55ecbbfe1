//! Percentiles and totals over any subset of a log's queries.

use super::{Queries, Query, Values};

/// Durations in milliseconds, longest first.
#[derive(Clone, Debug, Default)]
pub struct Latencies(pub(super) Vec<u32>);

impl Latencies {
    pub(super) fn sort(&mut self) {
        self.0.sort_unstable();
        self.0.reverse();
    }

    /// By nearest rank: the smallest duration that at least `percent` of them do not exceed.
    pub fn percentile(&self, percent: u8) -> Option<f64> {
        let rank = (self.0.len() as u64 * u64::from(percent)).div_ceil(100).max(1) as usize;
        Some(self.0[self.0.len().checked_sub(rank)?].into())
    }

    pub(crate) fn longest_first(&self) -> &[u32] {
        &self.0
    }

    pub fn total(&self) -> f64 {
        self.0.iter().map(|millis| f64::from(*millis)).sum()
    }
}

/// Some queries, added up.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// What they share: a table, a shape or a stretch of time.
    pub key: u32,
    pub count: usize,
    pub latencies: Latencies,
    pub problems: usize,
    /// Time in the queue and time running, over the queries that have server lines.
    pub split: Option<(f64, f64)>,
    /// The first and the last timestamp.
    pub span: Option<(i64, i64)>,
}

impl Group {
    /// `queries` must come slowest first.
    pub fn of(queries: &[&Query]) -> Group {
        let mut group = Group::default();
        queries.iter().for_each(|query| group.add(query));
        group
    }

    fn add(&mut self, query: &Query) {
        self.count += 1;
        self.latencies.0.extend(query.time_ms);
        self.problems += usize::from(query.outcome.is_problem());
        if let Some((waiting, running)) = query.split {
            let total = self.split.get_or_insert_default();
            *total = (total.0 + f64::from(waiting), total.1 + f64::from(running));
        }
        if let Some(at) = query.at {
            self.span = Some(self.span.map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
        }
    }

    /// The share of server time that was spent waiting for a thread.
    pub fn queue_share(&self) -> Option<f64> {
        self.split.map(|(waiting, running)| waiting / (waiting + running).max(1.0))
    }
}

/// Groups `queries` (slowest first) by a small number, leaving out those without one. In order of key.
pub fn group_by(queries: &[&Query], key: &dyn Fn(&Query) -> Option<u32>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for query in queries {
        let Some(key) = key(query) else { continue };
        if groups.len() <= key as usize {
            groups.resize_with(key as usize + 1, Group::default);
        }
        groups[key as usize].key = key;
        groups[key as usize].add(query);
    }
    groups.retain(|group| group.count > 0);
    groups
}

impl Queries {
    /// By key, the sum of each of `figures` over `queries`, where any line tells it.
    pub(crate) fn totals_by<const N: usize>(
        &self,
        queries: &[&Query],
        key: &dyn Fn(&Query) -> Option<u32>,
        figures: fn(&Values) -> [Option<f64>; N],
    ) -> Vec<[Option<f64>; N]> {
        let mut totals = Vec::new();
        for (query, key) in queries.iter().filter_map(|query| Some((query, key(query)? as usize))) {
            totals.resize(totals.len().max(key + 1), [None; N]);
            let values = self.values(query);
            for (total, own) in totals[key].iter_mut().zip(figures(&values)) {
                *total = own.map(|own| own + total.unwrap_or(0.0)).or(*total);
            }
        }
        totals
    }
}

/// As [`group_by`], but the groups that took the most time in all come first.
pub fn costliest(queries: &[&Query], key: &dyn Fn(&Query) -> Option<u32>) -> Vec<Group> {
    let mut groups = group_by(queries, key);
    groups.sort_by_cached_key(|group| std::cmp::Reverse(group.latencies.total() as u64));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let latencies = Latencies(vec![50, 40, 35, 20, 15]);
        assert_eq!(
            [5, 30, 40, 50, 100].map(|percent| latencies.percentile(percent).unwrap()),
            [15.0, 20.0, 20.0, 35.0, 50.0]
        );
        assert_eq!(Latencies::default().percentile(50), None);
    }
}
