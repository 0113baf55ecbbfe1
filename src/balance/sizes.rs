//! Segments that are too small, and what compaction would make of them.

use super::availability::{Availability, Standing};
use super::catalog::Catalog;
use super::cost::{Chunk, Interval};
use crate::time::{self, DAY};

/// Druid's guide asks for 300 to 700 MB, or about five million rows.
const TARGET_BYTES: f64 = 500e6;
pub const TARGET_ROWS: f64 = 5e6;
/// A segment under this share of both is tiny.
const TINY: f64 = 0.1;

#[derive(Debug)]
pub struct Sizes {
    pub datasource: u32,
    pub segments: usize,
    pub bytes: f64,
    pub median_bytes: f64,
    pub tiny: usize,
    /// The intervals that compaction would merge, the most crowded first.
    pub crowded: Vec<Crowded>,
    /// The segments left once each interval is compacted.
    pub compacted: usize,
    /// A coarser granularity that would at least halve that again, with what it leaves.
    pub coarser: Option<(&'static str, usize)>,
    /// Some are partitioned by hash or range, which a default compaction would undo.
    pub is_partitioned: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Crowded {
    pub chunk: Chunk,
    pub segments: usize,
    pub bytes: f64,
    pub compacted: usize,
}

#[derive(Clone, Copy)]
struct Pile {
    interval: Interval,
    segments: usize,
    bytes: f64,
    /// In segments of the target size.
    weight: f64,
}

/// For each datasource whose published segments have known sizes, the one with most to gain first.
pub fn of(catalog: &Catalog, availability: &Availability) -> Vec<Sizes> {
    let mut by_datasource = vec![Vec::new(); catalog.datasources.count()];
    let is_judged = availability.standings.iter().any(|standing| *standing != Standing::Unlisted);
    for segment in (0..catalog.count() as u32).filter(|segment| !catalog.is_group(*segment)) {
        let is_current = !is_judged || availability.standings[segment as usize] != Standing::Unlisted;
        // A segment on a task has no size yet, and a tombstone has one byte.
        if is_current && catalog.bytes(segment) > Some(1.0) && !catalog.is_overshadowed(segment) {
            by_datasource[catalog.chunk(segment).datasource as usize].push(segment);
        }
    }
    let sized = by_datasource.into_iter().zip(0..).filter(|(segments, _)| !segments.is_empty());
    let mut all: Vec<Sizes> = sized.map(|(segments, datasource)| Sizes::of(catalog, datasource, &segments)).collect();
    all.sort_by_key(|sizes| std::cmp::Reverse(sizes.segments - sizes.fewest()));
    all
}

impl Sizes {
    fn of(catalog: &Catalog, datasource: u32, segments: &[u32]) -> Sizes {
        let pile = |segment: &u32| {
            let (bytes, rows) = (catalog.bytes(*segment).unwrap_or(0.0), catalog.detail(*segment).rows);
            let weight = (bytes / TARGET_BYTES).max(f64::from(rows) / TARGET_ROWS);
            Pile { interval: catalog.chunk(*segment).interval, segments: 1, bytes, weight }
        };
        let (mut sizes, mut tiny) = (Vec::with_capacity(segments.len()), 0);
        let intervals = merged(segments.iter().map(pile).inspect(|pile| {
            sizes.push(pile.bytes);
            tiny += usize::from(pile.weight < TINY);
        }));
        let median_bytes = *sizes.select_nth_unstable_by(segments.len() / 2, f64::total_cmp).1;
        let crowded = intervals.iter().filter(|pile| pile.compacted() < pile.segments).map(|pile| Crowded {
            chunk: Chunk { interval: pile.interval, datasource },
            segments: pile.segments,
            bytes: pile.bytes,
            compacted: pile.compacted(),
        });
        let mut crowded: Vec<Crowded> = crowded.collect();
        crowded.sort_by_key(|one| std::cmp::Reverse(one.segments - one.compacted));
        let compacted = intervals.iter().map(Pile::compacted).sum();
        Sizes {
            datasource,
            segments: segments.len(),
            bytes: intervals.iter().map(|pile| pile.bytes).sum(),
            median_bytes,
            tiny,
            crowded,
            compacted,
            coarser: coarser(&intervals).filter(|(_, left)| 2 * left <= compacted),
            is_partitioned: segments.iter().any(|segment| catalog.detail(*segment).is_partitioned),
        }
    }

    pub fn fewest(&self) -> usize {
        self.coarser.map_or(self.compacted, |(_, left)| left)
    }
}

impl Pile {
    /// Segments of half the target and more gain too little from merging.
    fn compacted(&self) -> usize {
        let needed = self.weight.ceil().max(1.0) as usize;
        if 2 * needed <= self.segments { needed } else { self.segments }
    }
}

/// One for each interval, in order of time.
fn merged(piles: impl IntoIterator<Item = Pile>) -> Vec<Pile> {
    let mut by_interval = foldhash::HashMap::<(i64, i64), Pile>::default();
    for pile in piles {
        let add = |known: &mut Pile| {
            known.segments += pile.segments;
            known.bytes += pile.bytes;
            known.weight += pile.weight;
        };
        by_interval.entry((pile.interval.start(), pile.interval.end())).and_modify(add).or_insert(pile);
    }
    let mut piles: Vec<Pile> = by_interval.into_values().collect();
    piles.sort_unstable_by_key(|pile| pile.interval);
    piles
}

/// One step up, where most intervals are tiny as a whole and each lies within a day or a month of UTC.
fn coarser(intervals: &[Pile]) -> Option<(&'static str, usize)> {
    let day = |start: i64| Interval::new(start.div_euclid(DAY) * DAY, (start.div_euclid(DAY) + 1) * DAY);
    let month = |start: i64| {
        let (year, month, _) = time::civil_from_days(start.div_euclid(DAY));
        let next = time::days_from_civil(year + month / 12, month % 12 + 1, 1);
        Interval::new(time::days_from_civil(year, month, 1) * DAY, next * DAY)
    };
    if 2 * intervals.iter().filter(|pile| pile.weight < TINY).count() <= intervals.len() {
        return None;
    }
    let is_hourly = intervals.iter().all(|pile| pile.interval.millis() <= DAY as u64)
        && intervals.iter().any(|pile| pile.interval.millis() < DAY as u64);
    let widened = intervals.iter().map(|pile| {
        let start = Some(pile.interval.start()).filter(|_| !pile.interval.is_unbounded())?;
        let interval = if is_hourly { day(start) } else { month(start) }?;
        (interval.overlap(pile.interval) == Some(pile.interval)).then_some(Pile { interval, ..*pile })
    });
    let left = merged(widened.collect::<Option<Vec<_>>>()?).iter().map(Pile::compacted).sum();
    Some((if is_hourly { "DAY" } else { "MONTH" }, left))
}
