//! Druid's cost model (`CostBalancerStrategy`).
//!
//! Two segments on one server cost `∫∫ e^(−λ|x−y|) dy dx` over their intervals, in hours², and twice that within one
//! datasource. λ gives a half-life of 24 hours. Inside this module lengths are in units of 1/λ.

mod boundaries;
mod index;
mod layer;

use std::cell::Cell;
use std::f64::consts::LN_2;

pub use index::{Cost, CostIndex};
pub(super) use layer::Layer;

use crate::time::{self, DAY};

/// Segments at least this far apart cost nothing.
pub const WINDOW: i64 = 45 * DAY;
/// Turns an integral in units of 1/λ into hours².
pub(super) const SCALE: f64 = (24.0 / LN_2) * (24.0 / LN_2);
const UNITS_PER_MILLI: f64 = LN_2 / DAY as f64;
/// No real data spans this long. A longer interval stands for "all time", or is a tombstone open at one end.
const LONGEST_FINITE: u64 = 200 * 365 * DAY as u64;

/// A half-open stretch of time in epoch milliseconds, never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    start: i64,
    end: i64,
}

impl Interval {
    pub const ETERNITY: Interval = Interval { start: i64::MIN / 2, end: i64::MAX / 2 };

    pub fn new(start: i64, end: i64) -> Option<Interval> {
        (start < end).then_some(Interval { start, end })
    }

    /// Reads `start/end`.
    pub fn parse(text: &str) -> Option<Interval> {
        let (start, end) = text.split_once('/')?;
        Interval::new(time::parse(start)?, time::parse(end)?)
    }

    pub fn start(self) -> i64 {
        self.start
    }

    pub fn end(self) -> i64 {
        self.end
    }

    #[inline(always)]
    pub fn millis(self) -> u64 {
        self.end.abs_diff(self.start)
    }

    #[inline(always)]
    pub fn is_unbounded(self) -> bool {
        self.millis() > LONGEST_FINITE
    }

    #[inline]
    pub fn overlap(self, other: Interval) -> Option<Interval> {
        Interval::new(self.start.max(other.start), self.end.min(other.end))
    }

    pub(crate) fn hull(self, other: Interval) -> Interval {
        Interval { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn widened(self, millis: i64) -> Interval {
        Interval { start: self.start.saturating_sub(millis), end: self.end.saturating_add(millis) }
    }

    /// `2024-06-01 to 2024-06-02`.
    pub fn readable(self) -> String {
        match self {
            Interval::ETERNITY => "all time".to_owned(),
            _ => format!("{} to {}", time::readable(self.start), time::readable(self.end)),
        }
    }
}

/// A datasource and an interval: all that a segment's cost depends on. Sorts by time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chunk {
    pub interval: Interval,
    pub datasource: u32,
}

/// The cost of two segments on one server in hours², without the 45-day window.
///
/// ```
/// use segscope::balance::cost::{Chunk, Interval, joint_cost};
/// let day = Chunk { interval: Interval::parse("2024-06-01/2024-06-02").unwrap(), datasource: 0 };
/// assert_eq!(joint_cost(day, day).round(), 926.0);
/// ```
pub fn joint_cost(x: Chunk, y: Chunk) -> f64 {
    let factor = if x.datasource == y.datasource { 2.0 } else { 1.0 };
    factor * SCALE * integral(x.interval, y.interval)
}

/// A sum of positive terms, so that it keeps its precision from a millisecond to eternity.
fn integral(x: Interval, y: Interval) -> f64 {
    let Some(shared) = x.overlap(y) else {
        let gap = Step::between(x.end.min(y.end), x.start.max(y.start));
        return Step::over(x).rise * Step::over(y).rise * gap.decay;
    };
    let (before, after) = (Step::between(x.start, y.start).rise, Step::between(x.end, y.end).rise);
    let shared = Step::over(shared);
    let is_staggered = (x.start < y.start) == (x.end < y.end);
    shared.within + shared.rise * (before + after) + if is_staggered { before * after * shared.decay } else { 0.0 }
}

/// What the kernel does over a length h.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// e^(−h).
    pub decay: f64,
    /// 1 − e^(−h).
    pub rise: f64,
    /// 2(h − 1 + e^(−h)): the integral of the length against itself.
    pub within: f64,
}

const MEMO_BITS: u32 = 12;

thread_local! {
    /// Segments come in few lengths and gaps, and exponentials are software in wasm. Keys are one more than the length.
    static MEMO: [Cell<(u64, Step)>; 1 << MEMO_BITS] =
        const { [const { Cell::new((0, Step { decay: 0.0, rise: 0.0, within: 0.0 })) }; 1 << MEMO_BITS] };
}

impl Step {
    #[inline(always)]
    pub fn over(interval: Interval) -> Step {
        Step::between(interval.start, interval.end)
    }

    #[inline(always)]
    pub fn between(from: i64, to: i64) -> Step {
        let millis = from.abs_diff(to);
        let key = millis.saturating_add(1);
        let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - MEMO_BITS)) as usize;
        match MEMO.with(|memo| memo[slot].get()) {
            (known, step) if known == key => step,
            _ => Step::remember(millis, key, slot),
        }
    }

    #[cold]
    fn remember(millis: u64, key: u64, slot: usize) -> Step {
        let length = units(millis as f64);
        let rise = -(-length).exp_m1();
        let series = || length * length * (3..=13).rev().fold(1.0, |sum, term| 1.0 - sum * length / f64::from(term));
        let within = if length < 0.1 { series() } else { 2.0 * (length - rise) };
        let step = Step { decay: (-length).exp(), rise, within };
        MEMO.with(|memo| memo[slot].set((key, step)));
        step
    }
}

pub(super) fn units(millis: f64) -> f64 {
    millis * UNITS_PER_MILLI
}
