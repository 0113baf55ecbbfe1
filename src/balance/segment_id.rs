//! Druid's segment ids: `datasource_start_end_version`, then `_partition` unless that is 0.

use super::cost::Interval;
use crate::time;

/// The datasource and interval of an id. The version may be missing, as in the aggregated query's rows.
///
/// A datasource may itself hold underscores and dates, so the interval is the leftmost pair of full timestamps. Where
/// two more follow, the first is taken to end the datasource: that is commoner than a version of two timestamps.
pub fn parse(id: &str) -> Option<(&str, Interval)> {
    memchr::memchr_iter(b'_', id.as_bytes()).filter(|at| *at > 0).find_map(|at| {
        let (interval, _) = interval_at(&id[at..])?;
        let next = at + timestamp_at(&id[at..])?.1;
        Some(match interval_at(&id[next..]) {
            Some((later, length)) if timestamp_at(&id[next + length..]).is_some() => (&id[..next], later),
            _ => (&id[..at], interval),
        })
    })
}

/// The interval of an id whose datasource is known.
pub fn interval_after(id: &str, datasource: &str) -> Option<Interval> {
    interval_at(id.strip_prefix(datasource)?).map(|(interval, _)| interval)
}

/// An id without its partition number, and that number. `_0` and `_01` belong to the version.
pub fn split_partition(id: &str) -> (&str, u32) {
    let digits = id.bytes().rev().take(9).take_while(u8::is_ascii_digit).count();
    let (stem, number) = id.split_at(id.len() - digits);
    match stem.strip_suffix('_') {
        Some(stem) if digits > 0 && !number.starts_with('0') => {
            (stem, number.bytes().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
        }
        _ => (id, 0),
    }
}

/// An id up to its version.
pub fn chunk_name(datasource: &str, interval: Interval) -> String {
    format!("{datasource}_{}_{}", time::iso(interval.start()), time::iso(interval.end()))
}

fn interval_at(text: &str) -> Option<(Interval, usize)> {
    let (start, first) = timestamp_at(text)?;
    let (end, second) = timestamp_at(&text[first..])?;
    Some((Interval::new(start, end)?, first + second))
}

/// An underscore and a timestamp with a time of day, which fills its token.
fn timestamp_at(text: &str) -> Option<(i64, usize)> {
    let token = text.strip_prefix('_')?;
    let (millis, length) = time::parse_prefix(token)?;
    let is_whole = matches!(token.as_bytes().get(length), None | Some(b'_'));
    (is_whole && length >= "2024-01-01T00:00Z".len()).then_some((millis, length + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: &str = "2025-01-10T00:00:00.000Z_2025-01-11T00:00:00.000Z";

    #[test]
    fn datasources_may_hold_underscores_dates_and_timestamps() {
        let day = Interval::parse("2025-01-10/2025-01-11").unwrap();
        for datasource in ["a", "_lead__trail_", "backup_2025-01-01", "snap_2024-12-31T00:00:00.000Z", "日本_2"] {
            let id = format!("{datasource}_{DAY}_2025-01-11T02:42:35.487Z_1");
            assert_eq!(parse(&id), Some((datasource, day)));
        }
        assert_eq!(parse(&format!("_{DAY}")), None);
        assert_eq!(parse("a_2025-01-10T01:00:00.000+01:00_2025-01-11T01:00:00.000+01:00_v"), Some(("a", day)));
    }

    #[test]
    fn eternity() {
        let id = "codes_-146136543-09-08T08:23:32.096Z_146140482-04-24T15:36:27.903Z_2024-02-20T08:15:02.114Z";
        assert_eq!(parse(id), Some(("codes", Interval::ETERNITY)));
    }

    #[test]
    fn only_a_positive_last_number_is_a_partition() {
        let ids = ["a_v_12", "a_v_0", "a_v_01", "a_v1", "a_12345678901"];
        assert_eq!(ids.map(split_partition), [("a_v", 12), (ids[1], 0), (ids[2], 0), (ids[3], 0), (ids[4], 0)]);
    }
}
