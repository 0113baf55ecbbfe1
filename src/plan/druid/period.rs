//! Stretches of time, as `intervals` and filters on `__time` give them.

use crate::{format, time};

/// From `start` up to but excluding `end`, in epoch milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: i64,
    pub end: i64,
}

impl Period {
    /// What Druid writes when there is no time filter.
    pub const ETERNITY: Period = Period { start: i64::MIN / 2, end: i64::MAX / 2 };
    pub const NEVER: Period = Period { start: Period::ETERNITY.end, end: Period::ETERNITY.start };

    /// Reads `start/end`. An end given as a duration (`P1D`) is not read.
    pub fn parse(text: &str) -> Option<Period> {
        let (start, end) = text.split_once('/')?;
        Some(Period { start: instant(start)?, end: instant(end)? })
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Eternity, or one of the spans that people write for it, such as `1000/3000` or `1970/2100`.
    pub fn is_all_time(self) -> bool {
        self.start <= 0 && self.end >= time::days_from_civil(2100, 1, 1) * time::DAY
    }

    /// It starts before 1970, as those do that have only an upper bound.
    pub(crate) fn has_no_start(self) -> bool {
        self.start <= 0 && !self.is_empty()
    }

    pub fn intersect(self, other: Period) -> Period {
        let common = Period { start: self.start.max(other.start), end: self.end.min(other.end) };
        if common.is_empty() { Period::NEVER } else { common }
    }

    /// The shortest period that holds both.
    pub fn hull(self, other: Period) -> Period {
        Period { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The shortest period that holds all other times.
    pub fn outside(self) -> Period {
        match (self.start <= Period::ETERNITY.start, self.end >= Period::ETERNITY.end) {
            (true, true) => Period::NEVER,
            (true, false) => Period { start: self.end, ..Period::ETERNITY },
            (false, true) => Period { end: self.start, ..Period::ETERNITY },
            (false, false) => Period::ETERNITY,
        }
    }

    /// As an item of `intervals`.
    pub fn iso(self) -> String {
        format!("{}/{}", time::iso(self.start), time::iso(self.end))
    }

    pub fn describe(self) -> String {
        let (start, end) = (time::readable(self.start), time::readable(self.end));
        match (self.start <= Period::ETERNITY.start, self.end >= Period::ETERNITY.end) {
            _ if self.is_empty() => "no time at all".to_owned(),
            (true, true) => "all of time".to_owned(),
            (true, false) => format!("the time before {end} UTC"),
            (false, true) => format!("the time from {start} UTC on"),
            (false, false) => format!("{start} to {end} UTC"),
        }
    }

    /// How much it reads, in a few words, for a badge.
    pub fn extent(self) -> String {
        match self {
            _ if self.is_empty() => "empty".to_owned(),
            _ if self.is_all_time() => "every segment".to_owned(),
            _ if self.outside() != Period::ETERNITY => "open-ended".to_owned(),
            _ => format::duration(self.end as f64 - self.start as f64),
        }
    }
}

/// An ISO instant, which Druid lets stop at the year or the month.
fn instant(text: &str) -> Option<i64> {
    ["", "-01", "-01-01"].iter().find_map(|rest| time::parse(&format!("{}{rest}", text.trim())))
}
