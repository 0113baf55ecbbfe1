//! Round values along an axis, and their labels.

use super::extent::Extent;
use crate::format::{self, Unit};
use crate::time::{self, DAY, HOUR};

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MINUTE: i64 = 60_000;
const MEAN_MONTH: f64 = 30.436_875 * DAY as f64;
/// Just past Druid's eternity, and well inside a long.
const FARTHEST_INSTANT: f64 = 4.7e18;

#[derive(Debug, Default)]
pub struct Tick {
    pub value: f64,
    pub label: String,
    /// The date of a time, or the year of a date, where it differs from the tick before.
    pub context: String,
}

/// At most about `most` ticks within `range`. With `is_whole`, none falls between whole numbers.
pub fn ticks(range: Extent, unit: Unit, most: f32, is_whole: bool) -> Vec<Tick> {
    if unit == Unit::Instant {
        return instants(range, most);
    }
    let (step, size, suffix) = spacing(range, unit, most, is_whole);
    let first = (range.0 / step - 1e-9).ceil();
    let values = (0..=most as u32 + 1).map(|index| (first + f64::from(index)) * step);
    let tick = |value: f64| {
        let suffix = if value == 0.0 && unit != Unit::Share { "" } else { suffix };
        Tick { value, label: decimal(value / size, step / size) + suffix, context: String::new() }
    };
    values.take_while(|value| *value <= range.1 + step * 1e-9).map(tick).collect()
}

/// `range` widened to the nearest ticks.
pub fn rounded(range: Extent, unit: Unit, most: f32, is_whole: bool) -> Extent {
    if unit == Unit::Instant {
        return range;
    }
    let (step, ..) = spacing(range, unit, most, is_whole);
    ((range.0 / step + 1e-9).floor() * step, (range.1 / step - 1e-9).ceil() * step)
}

/// The distance between ticks, and the one multiple of the unit that all labels use, with its suffix.
fn spacing((start, end): Extent, unit: Unit, most: f32, is_whole: bool) -> (f64, f64, &'static str) {
    const KIB: f64 = 1024.0;
    const GIB: f64 = KIB * KIB * KIB;
    let multiples: &[(f64, &str)] = match unit {
        Unit::Share => &[(0.01, "%")],
        Unit::Bytes => &[(1.0, " B"), (KIB, " KiB"), (KIB * KIB, " MiB"), (GIB, " GiB"), (GIB * KIB, " TiB")],
        Unit::Millis => &[(1.0, " ms"), (1e3, " s"), (60e3, " min"), (3600e3, " h"), (86_400e3, " d")],
        Unit::Number | Unit::Instant => &[(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "B"), (1e12, "T")],
    };
    let least = ((end - start) / f64::from(most.max(1.0))).max(f64::from(is_whole && unit != Unit::Share));
    // Nobody reads `0.2 h`.
    let is_split = |size: f64| unit == Unit::Millis && size > 1e3 && least <= size / 2.0;
    let fitting = multiples.iter().rfind(|(size, _)| end - start >= 2.0 * size && !is_split(*size));
    let (size, suffix) = *fitting.unwrap_or(&multiples[0]);
    let on_the_clock: &[f64] = match suffix {
        " s" | " min" if least > 10.0 * size => &[15.0, 20.0, 30.0, 60.0],
        " h" => &[1.0, 2.0, 3.0, 6.0, 12.0, 24.0],
        _ => &[],
    };
    let step = on_the_clock.iter().copied().find(|step| step * size >= least).unwrap_or(round_step(least / size));
    (step * size, size, suffix)
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let least = least.clamp(1e-15, 1e31) * (1.0 - 1e-9);
    let mut power = 1.0;
    while power > least {
        power /= 10.0;
    }
    while power * 5.0 < least {
        power *= 10.0;
    }
    power * [1.0, 2.0].into_iter().find(|factor| power * factor >= least).unwrap_or(5.0)
}

/// With as many decimals as tell it from a value `step` away.
fn decimal(value: f64, step: f64) -> String {
    let mut unit: i128 = 1;
    while step * (unit as f64) < 0.99 {
        unit *= 10;
    }
    let digits = (value.abs() * unit as f64).round() as i128;
    let sign = if value < 0.0 && digits > 0 { "-" } else { "" };
    let text = format!("{sign}{}.{}", format::count(digits / unit), &(digits % unit + unit).to_string()[1..]);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn instants((start, end): Extent, most: f32) -> Vec<Tick> {
    const STEPS: [(i64, &[i64]); 4] = [
        (1000, &[1, 2, 5, 10, 15, 30]),
        (MINUTE, &[1, 2, 5, 10, 15, 30]),
        (HOUR, &[1, 2, 3, 6, 12]),
        (DAY, &[1, 2, 4, 7, 14]),
    ];
    let [start, end] = [start, end].map(|at| at.clamp(-FARTHEST_INSTANT, FARTHEST_INSTANT));
    let least = (end - start) / f64::from(most.max(1.0));
    let mut steps = STEPS.iter().flat_map(|(unit, counts)| counts.iter().map(move |count| count * unit));
    let step =
        if least <= 500.0 { Some(round_step(least.max(1.0)) as i64) } else { steps.find(|step| *step as f64 >= least) };
    let months = least / MEAN_MONTH;
    let months =
        [1, 2, 3, 6].into_iter().find(|step| *step as f64 >= months).unwrap_or(12 * round_step(months / 12.0) as i64);
    let (year, month, _) = time::civil_from_days((start as i64).div_euclid(DAY));
    let (mut ticks, mut last_context) = (Vec::new(), String::new());
    for index in 0..most as i64 + 3 {
        let at = match step {
            Some(step) => {
                // Weeks start on Monday, four days into the epoch.
                let origin = if step >= 7 * DAY { 4 * DAY } else { 0 };
                ((start as i64 - origin).div_euclid(step) + index) * step + origin
            }
            None => {
                let month = ((year * 12 + month - 1).div_euclid(months) + index) * months;
                time::days_from_civil(month.div_euclid(12), month.rem_euclid(12) + 1, 1).saturating_mul(DAY)
            }
        };
        if (start..=end).contains(&(at as f64)) {
            let (label, context) = instant_label(at, step, months);
            let shown = if context == last_context { String::new() } else { context.clone() };
            ticks.push(Tick { value: at as f64, label, context: shown });
            last_context = context;
        }
    }
    ticks
}

fn instant_label(at: i64, step: Option<i64>, months: i64) -> (String, String) {
    let (year, month, day) = time::civil_from_days(at.div_euclid(DAY));
    let (month, iso) = (MONTHS[month as usize - 1], time::iso(at));
    let (date, clock) = iso.split_once('T').unwrap_or_default();
    match step {
        Some(..1000) => (clock[..12].to_owned(), date.to_owned()),
        Some(..MINUTE) => (clock[..8].to_owned(), date.to_owned()),
        Some(..DAY) => (clock[..5].to_owned(), date.to_owned()),
        Some(_) => (format!("{month} {day}"), year.to_string()),
        None if months < 12 => (month.to_owned(), year.to_string()),
        None => (year.to_string(), String::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(range: Extent, unit: Unit, is_whole: bool) -> String {
        let label = |tick: &Tick| format!("{} {}", tick.label, tick.context).trim().to_owned();
        ticks(range, unit, 5.0, is_whole).iter().map(label).collect::<Vec<_>>().join("|")
    }

    fn between(start: &str, end: &str) -> String {
        labels((time::parse(start).unwrap() as f64, time::parse(end).unwrap() as f64), Unit::Instant, false)
    }

    #[test]
    fn one_axis_uses_one_unit() {
        assert_eq!(labels((0.0, 2400.0), Unit::Number, false), "0|0.5k|1k|1.5k|2k");
        assert_eq!(labels((0.0, 0.3), Unit::Share, false), "0%|10%|20%|30%");
        assert_eq!(labels((0.0, 3.0 * 1024.0 * 1024.0), Unit::Bytes, true), "0|1 MiB|2 MiB|3 MiB");
        assert_eq!(labels((0.0, 1_800_000.0), Unit::Millis, true), "0|10 min|20 min|30 min");
        assert_eq!(labels((0.0, 7_200_000.0), Unit::Millis, true), "0|30 min|60 min|90 min|120 min");
        assert_eq!(labels((-0.02, 0.02), Unit::Number, false), "-0.02|-0.01|0|0.01|0.02");
    }

    #[test]
    fn counts_are_not_split_and_close_values_stay_apart() {
        assert_eq!(labels((0.0, 2.0), Unit::Number, true), "0|1|2");
        assert_eq!(labels((1e6, 1e6 + 2.0), Unit::Number, true), "1,000,000|1,000,001|1,000,002");
    }

    #[test]
    fn time_follows_the_calendar() {
        assert_eq!(
            between("2024-06-01T23:59:50", "2024-06-02T00:00:20"),
            "23:59:50 2024-06-01|00:00:00 2024-06-02|00:00:10|00:00:20"
        );
        assert_eq!(between("2024-06-01T09:10", "2024-06-01T13:00"), "10:00 2024-06-01|11:00|12:00|13:00");
        assert_eq!(between("2024-06-01", "2024-06-25"), "Jun 3 2024|Jun 10|Jun 17|Jun 24");
        assert_eq!(between("2023-09-15", "2024-09-15"), "Oct 2023|Jan 2024|Apr|Jul");
        assert_eq!(between("2011-03-01", "2026-01-01"), "2015|2020|2025");
        assert_eq!(labels((-4.6e18, 4.6e18), Unit::Instant, false), "-100000000|0|100000000");
    }
}
