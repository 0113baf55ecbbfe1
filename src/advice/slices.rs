//! The queries that are examined. Each stands for a slice of the log: queries of one shape and like duration.

use super::work::Amount;
use crate::plan::log::{Field, Outcome, Queries, Query, Values};

/// Up to this many of the costliest shapes are all examined, and as many of the rest are drawn by their time.
const EXAMINED: usize = 400;
/// The literals of one shape can differ enough for other advice, as `LIKE 'a%'` does from `LIKE '%a'`.
const MOST_SLICES: usize = 4;
const AVERAGED: [Field; 9] = [
    Field::TimeUsedMs,
    Field::ReduceMs,
    Field::DocsScanned,
    Field::TotalDocs,
    Field::EntriesInFilter,
    Field::EntriesPostFilter,
    Field::SegmentsQueried,
    Field::SegmentsProcessed,
    Field::SegmentsMatched,
];
/// A mean is taken over at most this many queries, evenly spread.
const MOST_AVERAGED: usize = 64;

pub struct Slice<'a> {
    pub shape: u32,
    /// Slowest first.
    pub queries: &'a [&'a Query],
    /// Above 1 if it stands for other shapes too.
    pub weight: f64,
}

pub fn millis(queries: &[&Query]) -> f64 {
    queries.iter().filter_map(|query| query.time_ms).map(f64::from).sum()
}

/// `queries` are in order of shape, and then slowest first. The costliest shapes come first.
pub fn of<'a>(queries: &'a [&'a Query]) -> Vec<Slice<'a>> {
    let shapes = queries.chunk_by(|left, right| left.shape == right.shape);
    let mut shapes: Vec<_> = shapes.filter_map(|own| Some((own[0].shape?, own, millis(own)))).collect();
    shapes.sort_unstable_by(|left, right| right.2.total_cmp(&left.2).then(left.0.cmp(&right.0)));
    let (head, tail) = shapes.split_at(if shapes.len() > 2 * EXAMINED { EXAMINED } else { shapes.len() });
    let mut slices = Vec::new();
    for (rank, &(shape, own, _)) in head.iter().enumerate() {
        let length = own.len().div_ceil(if rank < EXAMINED / 10 { MOST_SLICES } else { 1 });
        slices.extend(own.chunks(length).map(|queries| Slice { shape, queries, weight: 1.0 }));
    }
    // A shape is drawn once for each step of time that ends within its own.
    let (step, mut passed) = (tail.iter().map(|own| own.2).sum::<f64>() / EXAMINED as f64, 0.0);
    for &(shape, queries, time) in tail {
        let draws = ((passed + time) / step).round() - (passed / step).round();
        slices.extend((draws > 0.0).then(|| Slice { shape, queries, weight: draws * step / time }));
        passed += time;
    }
    slices
}

impl<'a> Slice<'a> {
    pub fn amount(&self, log: &Queries) -> Amount {
        let entries: f64 = self.queries.iter().filter_map(|query| log.values(query).entries()).sum();
        Amount { millis: millis(self.queries) * self.weight, entries: entries * self.weight }
    }

    /// The figures of a query that failed count only a part of its work.
    pub fn whole(&self) -> Vec<&'a Query> {
        self.queries
            .iter()
            .copied()
            .filter(|query| !matches!(query.outcome, Outcome::Failed | Outcome::Incomplete))
            .collect()
    }
}

/// The figures of the first of `queries`, with the means of all for those that tell of its work.
pub fn mean_figures(log: &Queries, queries: &[&Query]) -> Values {
    let stride = queries.len().div_ceil(MOST_AVERAGED);
    let all: Vec<Values> = queries.iter().skip(stride / 2).step_by(stride).map(|query| log.values(query)).collect();
    let mut figures = log.values(queries[0]);
    for field in AVERAGED {
        let (count, sum) = all
            .iter()
            .filter_map(|own| own.get(field))
            .fold((0.0, 0.0), |(count, sum), own| (count + 1.0, sum + own as f64));
        if count > 0.0 {
            figures.set(field, (sum / count).round() as u64);
        }
    }
    figures
}
