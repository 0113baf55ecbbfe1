//! Log entries packed small: a repeated text is kept once, and a zero or an unknown figure takes one bit.

use std::ops::Range;
use std::rc::Rc;

use super::Field;
use super::request::Request;

#[derive(Clone, Debug, Default)]
pub struct Store {
    /// In the order they were pasted.
    pub entries: Vec<Entry>,
    /// Tables, brokers and servers.
    pub names: Texts,
    pub statements: Texts,
    pub(crate) hashes: Texts,
    /// From the `SQL query for request` lines: request ids and statements.
    pub(crate) announced: Vec<(i64, u32)>,
    pub(crate) replies: Vec<Reply>,
    /// Lines that Pinot says it left out.
    pub(crate) dropped: u64,
    /// Broker lines that end before their statement.
    pub(crate) cut: usize,
    /// Lines that report a failure, which are not read.
    pub(crate) errors: usize,
    pub(crate) requests: Vec<Request>,
    /// The statement that stands for each shape of native query.
    pub(super) outlines: foldhash::HashMap<u64, u32>,
    packed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Broker,
    Server,
}

/// One line. Texts are indexes into the store's.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub source: Source,
    pub request_id: i64,
    /// When it was written, which is when the query ended.
    pub at: Option<i64>,
    pub table: u32,
    pub statement: Option<u32>,
    /// On a server's line.
    pub broker: Option<u32>,
    pub is_multi_stage: bool,
    /// Its `queryHash`, if it has no statement.
    pub(crate) hash: Option<u32>,
    /// Druid's.
    pub(crate) request: Option<u32>,
    pub(crate) replies: Range<u32>,
    pub(crate) values: u32,
}

/// One server in a broker's `serverStats`. A negative figure is unknown.
#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub server: u32,
    pub(crate) figures: [i32; 5],
}

impl Reply {
    /// `SubmitDelayMs`, `ResponseDelayMs`, `ResponseSize`, `DeserializationTimeMs` and `RequestSentDelayMs`.
    pub fn figures(&self) -> [Option<u32>; 5] {
        self.figures.map(|figure| figure.try_into().ok())
    }

    /// `None` if the server never answered.
    pub fn delay_ms(&self) -> Option<u32> {
        self.figures[1].try_into().ok()
    }

    pub fn bytes(&self) -> Option<u32> {
        self.delay_ms().and(self.figures[2].try_into().ok())
    }
}

/// The figures of one entry.
#[derive(Clone)]
pub struct Values {
    known: u64,
    numbers: [u64; Field::ALL.len()],
}

impl Default for Values {
    fn default() -> Values {
        Values { known: 0, numbers: [0; Field::ALL.len()] }
    }
}

impl Values {
    pub fn get(&self, field: Field) -> Option<u64> {
        (self.known >> field as u8 & 1 == 1).then_some(self.numbers[field as usize])
    }

    pub fn is_positive(&self, field: Field) -> bool {
        self.numbers[field as usize] > 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Field, u64)> {
        Field::ALL.iter().filter_map(|&field| Some((field, self.get(field)?)))
    }

    /// Scanned in the filter and after it.
    pub(crate) fn entries(&self) -> Option<f64> {
        Some(self.get(Field::EntriesInFilter)? as f64 + self.get(Field::EntriesPostFilter)? as f64)
    }

    /// Of the servers' threads. Pinot logs 0 unless it is told to measure it.
    pub(crate) fn cpu_ms(&self) -> Option<f64> {
        let nanos =
            [Field::OfflineThreadCpu, Field::RealtimeThreadCpu].map(|field| self.get(field).unwrap_or(0) as f64);
        Some((nanos[0] + nanos[1]) / 1e6).filter(|millis| *millis > 0.0)
    }

    pub(crate) fn set(&mut self, field: Field, value: u64) {
        self.known |= 1 << field as u8;
        self.numbers[field as usize] = value;
    }
}

impl Store {
    /// Keeps `values` as varints: which are known, which are not zero, then those. Gives their place.
    pub(crate) fn pack(&mut self, values: &Values) -> u32 {
        let start = self.packed.len() as u32;
        let nonzero = values.numbers.iter().rev().fold(0, |mask, number| mask << 1 | u64::from(*number > 0));
        for mut number in
            [values.known, nonzero].into_iter().chain(values.numbers.into_iter().filter(|number| *number > 0))
        {
            while number >= 0x80 {
                self.packed.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.packed.push(number as u8);
        }
        start
    }

    pub fn values(&self, entry: &Entry) -> Values {
        let mut bytes = self.packed[entry.values as usize..].iter();
        let mut next = || {
            let mut number = 0;
            for (index, byte) in bytes.by_ref().enumerate() {
                number |= u64::from(byte & 0x7f) << (7 * index);
                if byte & 0x80 == 0 {
                    break;
                }
            }
            number
        };
        let mut values = Values { known: next(), ..Values::default() };
        let mut nonzero = next();
        while nonzero != 0 {
            values.numbers[nonzero.trailing_zeros() as usize] = next();
            nonzero &= nonzero - 1;
        }
        values
    }

    pub fn replies(&self, entry: &Entry) -> &[Reply] {
        &self.replies[entry.replies.start as usize..entry.replies.end as usize]
    }
}

/// Distinct texts, numbered in order of arrival.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    texts: Vec<Rc<str>>,
    numbers: foldhash::HashMap<Rc<str>, u32>,
}

impl Texts {
    pub fn add(&mut self, text: &str) -> u32 {
        self.find(text).unwrap_or_else(|| {
            let (text, number) = (Rc::<str>::from(text), self.texts.len() as u32);
            self.numbers.insert(text.clone(), number);
            self.texts.push(text);
            number
        })
    }

    pub fn find(&self, text: &str) -> Option<u32> {
        self.numbers.get(text).copied()
    }

    pub fn get(&self, number: u32) -> &Rc<str> {
        &self.texts[number as usize]
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_zero_apart_from_unknown() {
        let given = [(Field::TimeUsedMs, 0), (Field::TotalDocs, u64::MAX), (Field::ResponseSerializationMs, 128)];
        let (mut store, mut values) = (Store::default(), Values::default());
        given.iter().for_each(|(field, value)| values.set(*field, *value));
        let entry = Entry { values: store.pack(&values), ..Entry::default() };
        assert_eq!(store.values(&entry).iter().collect::<Vec<_>>(), given);
    }
}
