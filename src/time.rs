//! UTC instants as milliseconds since the epoch.
//!
//! Written here because Druid's eternity spans years ±146 million, far outside what date libraries accept.

pub const HOUR: i64 = 3_600_000;
pub const DAY: i64 = 24 * HOUR;

/// Reads the timestamp that `text` starts with, and gives it with its length in bytes.
///
/// Takes `2024-06-01`, optionally followed by `T` or a space and `09`, `09:14`, `09:14:27` or `09:14:27.051`, then `Z`
/// or an offset. The date may use `/` and the fraction `,`, as logs do. Without an offset the time is taken as UTC.
pub fn parse_prefix(text: &str) -> Option<(i64, usize)> {
    let mut scan = Scan { bytes: text.as_bytes(), at: 0 };
    let sign = if scan.take(b"-") { -1 } else { 1 };
    let year = sign * scan.digits(4, 9)?;
    let (month, day) = (scan.field(b"-/", 1, 12)?, scan.field(b"-/", 1, 31)?);
    let days = days_from_civil(year, month, day);
    if civil_from_days(days).2 != day {
        return None;
    }
    let mut millis = 0;
    if let Some(hour) = scan.field(b"T ", 0, 24) {
        let (minute, second) = (scan.field(b":", 0, 59).unwrap_or(0), scan.field(b":", 0, 60).unwrap_or(0));
        millis = hour * HOUR + minute * 60_000 + second * 1000 + scan.fraction() - scan.offset();
    }
    Some((days.checked_mul(DAY)?.checked_add(millis)?, scan.at))
}

/// Reads a text that is one timestamp, in any form that [`parse_prefix`] takes.
pub fn parse(text: &str) -> Option<i64> {
    parse_prefix(text).filter(|(_, length)| *length == text.len()).map(|(millis, _)| millis)
}

/// `2024-06-01T09:14:27.051Z`, as Druid writes it.
pub fn iso(millis: i64) -> String {
    let (year, month, day) = civil_from_days(millis.div_euclid(DAY));
    let rest = millis.rem_euclid(DAY);
    let (hour, minute, second, fraction) = (rest / HOUR, rest / 60_000 % 60, rest / 1000 % 60, rest % 1000);
    let sign = if year < 0 { "-" } else { "" };
    format!("{sign}{:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{fraction:03}Z", year.abs())
}

/// `2024-06-01 09:14:27`, leaving out seconds and a time of day that are zero.
pub fn readable(millis: i64) -> String {
    let text = iso(millis).replace('T', " ");
    let text = &text[..text.len() - ".000Z".len()];
    text.strip_suffix(" 00:00:00").or(text.strip_suffix(":00")).unwrap_or(text).to_owned()
}

/// Days since 1970-01-01 in the proleptic Gregorian calendar, counting years from March so that leap days come last.
pub fn days_from_civil(year: i64, month: i64, day: i64) -> i64 {
    let year = year - i64::from(month <= 2);
    let (era, year_of_era) = (year.div_euclid(400), year.rem_euclid(400));
    let day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    era * 146_097 + year_of_era * 365 + year_of_era / 4 - year_of_era / 100 + day_of_year - 719_468
}

/// The inverse of [`days_from_civil`]: year, month and day.
pub fn civil_from_days(days: i64) -> (i64, i64, i64) {
    let (era, day_of_era) = ((days + 719_468).div_euclid(146_097), (days + 719_468).rem_euclid(146_097));
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let from_march = (5 * day_of_year + 2) / 153;
    let month = (from_march + 2) % 12 + 1;
    (era * 400 + year_of_era + i64::from(month <= 2), month, day_of_year - (153 * from_march + 2) / 5 + 1)
}

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Scan<'_> {
    fn take(&mut self, any_of: &[u8]) -> bool {
        let found = self.bytes.get(self.at).is_some_and(|byte| any_of.contains(byte));
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<i64> {
        let digits = self.bytes[self.at..].iter().take(most).take_while(|byte| byte.is_ascii_digit());
        let (value, length) =
            digits.fold((0, 0), |(value, length), digit| (value * 10 + i64::from(digit - b'0'), length + 1));
        (length >= least).then(|| {
            self.at += length;
            value
        })
    }

    /// A separator and two digits. Consumes nothing unless both are there.
    fn field(&mut self, separators: &[u8], least: i64, most: i64) -> Option<i64> {
        let start = self.at;
        let value =
            self.take(separators).then(|| self.digits(2, 2)).flatten().filter(|value| (least..=most).contains(value));
        if value.is_none() {
            self.at = start;
        }
        value
    }

    fn fraction(&mut self) -> i64 {
        let start = self.at;
        match self.take(b".,").then(|| self.digits(1, 9)).flatten() {
            Some(value) => value * 1000 / 10_i64.pow((self.at - start - 1) as u32),
            None => {
                self.at = start;
                0
            }
        }
    }

    fn offset(&mut self) -> i64 {
        let sign = if self.bytes.get(self.at) == Some(&b'-') { -1 } else { 1 };
        if self.take(b"Z") {
            return 0;
        }
        let Some(hours) = self.field(b"+-", 0, 18) else { return 0 };
        let minutes = self.field(b":", 0, 59).or_else(|| self.digits(2, 2)).unwrap_or(0);
        sign * (hours * HOUR + minutes * 60_000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn druids_eternity_is_half_the_range_of_a_long() {
        for (text, millis) in
            [("-146136543-09-08T08:23:32.096Z", i64::MIN / 2), ("146140482-04-24T15:36:27.903Z", i64::MAX / 2)]
        {
            assert_eq!((parse(text), iso(millis).as_str()), (Some(millis), text));
        }
    }

    #[test]
    fn log_timestamps_and_offsets() {
        // 2024-06-01T00:00:00Z is 1717200000000 in the Druid fixtures.
        assert_eq!(parse("2024-06-01"), Some(1_717_200_000_000));
        assert_eq!(parse("2024-06-01T02:00:00+02:00"), Some(1_717_200_000_000));
        assert_eq!(parse_prefix("2024/06/01 00:00:01,25 INFO"), Some((1_717_200_001_250, 22)));
        assert_eq!(parse("2023-02-29"), None);
        assert_eq!(readable(1_717_200_060_000), "2024-06-01 00:01");
    }
}
