//! Reading the numbers and choices that drive rates and models.

use crate::{Error, Options, format};

/// The longest duration that a model takes, in seconds: a year. It keeps sums of milliseconds far from overflow.
pub const MOST_SECONDS: f64 = 31_536_000.0;

/// The option `key`, which must lie between `least` and `most`.
pub fn bounded(options: &Options, key: &str, least: f64, most: f64) -> Result<Option<f64>, Error> {
    match options.number::<f64>(key)? {
        Some(value) if !(least..=most).contains(&value) => Err(Error::new(format!(
            "the option `{key}` should be between {} and {}, but it is `{}`",
            format::number(least),
            format::number(most),
            options.get(key).unwrap_or_default()
        ))),
        value => Ok(value),
    }
}

/// The option `key`, given in seconds, as whole milliseconds.
pub fn millis(options: &Options, key: &str, least_seconds: f64) -> Result<Option<i64>, Error> {
    Ok(bounded(options, key, least_seconds, MOST_SECONDS)?.map(to_millis))
}

pub fn to_millis(seconds: f64) -> i64 {
    (seconds * 1000.0).round() as i64
}

/// The position of the option `key` among `names`.
pub fn one_of(options: &Options, key: &str, names: &[&str]) -> Result<Option<usize>, Error> {
    let refuse =
        |value| Error::new(format!("the option `{key}` should be one of {}, but it is `{value}`", names.join(", ")));
    options.get(key).map(|value| names.iter().position(|name| *name == value).ok_or_else(|| refuse(value))).transpose()
}
