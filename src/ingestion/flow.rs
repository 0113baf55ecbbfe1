//! Two snapshots of one source: what arrived, what was consumed, and when the backlog will be gone.

use foldhash::HashMap;

use super::snapshot::{Reading, Snapshot, System, distance};

/// What changed for one consumer, in records. Rates need the interval as well.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    pub arrived: Option<i64>,
    pub consumed: Option<i64>,
    pub lag_before: Option<i64>,
    pub lag_change: Option<i64>,
    pub lag_ms_change: Option<i64>,
    /// An offset fell, so no rate can be given.
    pub is_reset: bool,
}

/// How two snapshots relate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    pub interval_ms: Option<i64>,
    /// Both snapshots say when they were taken.
    pub has_clock: bool,
    /// The interval is not from a clock or the user, but from when rows were last indexed.
    pub is_estimated: bool,
    /// No figure differs, as when one output is pasted twice.
    pub is_identical: bool,
    /// The one pasted last is the earlier.
    pub is_swapped: bool,
}

/// Soonest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum CatchUp {
    Done,
    In(f64),
    /// The backlog shrinks, but the interval is unknown.
    Someday,
    /// At these rates.
    Never,
}

/// The later of two snapshots, with a [`Flow`] on each reading that both have.
pub fn compare(first: &Snapshot, second: &Snapshot, given_interval: Option<i64>) -> (Snapshot, Comparison) {
    let is_swapped = match first.taken_at.zip(second.taken_at).filter(|(first, second)| first != second) {
        Some((first, second)) => first > second,
        None => runs_backwards(first, second),
    };
    let (earlier, later) = if is_swapped { (second, first) } else { (first, second) };
    let mut later = later.clone();
    let before = partners(earlier, &later);
    let mut is_identical = true;
    let mut was_busy = false;
    for (reading, before) in later.readings.iter_mut().zip(before) {
        reading.flow = before.map(|before| Flow::between(before, reading));
        is_identical &= reading.flow.map_or(!reading.has_lag(), Flow::is_still);
        was_busy |= reading.flow.is_some_and(|flow| flow.lag_before > Some(0) && flow.consumed > Some(0))
            && reading.lag_records > Some(0);
    }
    let elapsed = |from: Option<i64>, to: Option<i64>| to?.checked_sub(from?).filter(|millis| *millis > 0);
    let clocked = elapsed(earlier.taken_at, later.taken_at);
    let known = clocked.or(given_interval);
    // A consumer with a backlog indexes rows all the time, so its last row dates the snapshot.
    let estimated = elapsed(last_indexed(earlier), last_indexed(&later)).filter(|_| was_busy && known.is_none());
    (
        later,
        Comparison {
            interval_ms: known.or(estimated),
            has_clock: clocked.is_some(),
            is_estimated: estimated.is_some(),
            is_identical,
            is_swapped,
        },
    )
}

/// A stream's end and the time of the last indexed row only ever rise.
fn runs_backwards(first: &Snapshot, second: &Snapshot) -> bool {
    let pairs = partners(first, second).into_iter().zip(&second.readings);
    let rises: i64 = pairs.filter_map(|(before, after)| Some(distance(&before?.end, &after.end)?.signum())).sum();
    rises < 0
        || rises == 0 && last_indexed(first).zip(last_indexed(second)).is_some_and(|(first, second)| first > second)
}

fn last_indexed(snapshot: &Snapshot) -> Option<i64> {
    snapshot.readings.iter().filter_map(|reading| reading.last_consumed).max()
}

/// For each later reading, the earlier one. Offsets run on across segments, group members and tasks, but each Pinot
/// server has its own.
fn partners<'a>(earlier: &'a Snapshot, later: &Snapshot) -> Vec<Option<&'a Reading>> {
    let mut known: HashMap<(&str, Option<&str>), &Reading> = HashMap::default();
    for reading in earlier.readings.iter().filter(|reading| reading.has_lag() || reading.current.is_some()) {
        known.insert((&reading.partition, reading.consumer.as_deref()), reading);
        if earlier.source.system != System::Pinot {
            known.entry((&reading.partition, None)).or_insert(reading);
        }
    }
    let find = |reading: &Reading| {
        let by = |consumer| known.get(&(reading.partition.as_str(), consumer)).copied();
        by(reading.consumer.as_deref()).or(by(None))
    };
    later.readings.iter().map(find).collect()
}

impl Flow {
    fn between(before: &Reading, after: &Reading) -> Flow {
        let change = |from: Option<i64>, to: Option<i64>| to?.checked_sub(from?);
        let lag_change = change(before.lag_records, after.lag_records);
        let consumed = distance(&before.current, &after.current).or(change(before.fetched, after.fetched));
        let arrived = distance(&before.end, &after.end);
        if consumed.is_some_and(i64::is_negative) || arrived.is_some_and(i64::is_negative) {
            return Flow { lag_before: before.lag_records, is_reset: true, ..Flow::default() };
        }
        let arrived = arrived.or_else(|| consumed?.checked_add(lag_change?).filter(|arrived| *arrived >= 0));
        let lag_ms_change = change(before.lag_ms, after.lag_ms);
        Flow { arrived, consumed, lag_before: before.lag_records, lag_change, lag_ms_change, is_reset: false }
    }

    fn is_still(self) -> bool {
        !self.is_reset
            && [self.arrived, self.consumed, self.lag_change, self.lag_ms_change]
                .iter()
                .all(|change| change.unwrap_or(0) == 0)
    }
}

impl CatchUp {
    pub fn slower(self, other: CatchUp) -> CatchUp {
        if other > self { other } else { self }
    }
}

impl Comparison {
    /// `records` over the interval, a second.
    pub fn rate(self, records: Option<i64>) -> Option<f64> {
        Some(records? as f64 * 1000.0 / self.interval_ms? as f64)
    }

    pub fn catch_up(self, reading: &Reading) -> Option<CatchUp> {
        let flow = reading.flow?;
        let (lag, change) = reading.lag_records.zip(flow.lag_change).or(reading.lag_ms.zip(flow.lag_ms_change))?;
        Some(match self.interval_ms {
            _ if lag <= 0 => CatchUp::Done,
            _ if change >= 0 => CatchUp::Never,
            Some(interval) => CatchUp::In(lag as f64 / -(change as f64) * interval as f64),
            None => CatchUp::Someday,
        })
    }
}
