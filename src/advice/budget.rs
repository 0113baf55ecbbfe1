//! The option `advice.disk`.

use super::Workload;
use crate::options::key;
use crate::{Error, Options, format};

/// The disk that each table may gain in one replica.
#[derive(Clone, Copy)]
pub enum Budget {
    Bytes(f64),
    Share(f64),
}

impl Budget {
    pub fn of(options: &Options) -> Result<Option<Budget>, Error> {
        let Some(text) = options.get(key::ADVICE_DISK).map(str::trim) else { return Ok(None) };
        let (digits, unit) =
            text.split_at(text.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(text.len()));
        let unit = unit.trim().to_ascii_uppercase();
        let prefix = unit.trim_end_matches('B').trim_end_matches('I');
        let power = ["", "K", "M", "G", "T"]
            .iter()
            .position(|own| *own == prefix)
            .filter(|_| !unit.is_empty() || digits == "0");
        match (format::parse_number(digits), power) {
            (Some(percent), _) if unit == "%" => Ok(Some(Budget::Share(percent / 100.0))),
            (Some(count), Some(power)) => {
                Ok(Some(Budget::Bytes(count * if unit.contains('I') { 1024_f64 } else { 1000.0 }.powi(power as i32))))
            }
            _ => Err(Error::new(format!("the disk budget cannot be {}", format::code(text)))
                .with_hint("Give a size such as 500MB, or a share of the table such as 10%.")),
        }
    }

    pub fn bytes(self, workload: &Workload, table: &str) -> Option<f64> {
        match self {
            Budget::Bytes(bytes) => Some(bytes),
            Budget::Share(share) => Some(share * workload.sizes.get(table)?),
        }
    }
}
