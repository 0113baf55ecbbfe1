//! Every segment that a paste named, each stored once and known by a number.

use std::rc::Rc;

use foldhash::HashMap;

use super::cost::{Chunk, Interval};
use super::segment_id;

/// The partition of an entry that stands for several segments without ids, from an aggregated query.
const GROUP: u32 = u32::MAX;

/// The partitions of one version share a *stem*, which is parsed and stored once.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub datasources: Names,
    stems: Names,
    stem_chunks: Vec<Chunk>,
    segments: Vec<Segment>,
    numbers: HashMap<(u32, u32), u32>,
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    stem: u32,
    partition: u32,
    /// NaN when unknown.
    bytes: f64,
}

impl Catalog {
    /// The number of the segment with this Druid id, if it is one. A `datasource` settles an ambiguous id.
    pub fn add(&mut self, id: &str, datasource: Option<&str>) -> Option<u32> {
        let (text, partition) = segment_id::split_partition(id);
        let stem = self.druid_stem(text, datasource)?;
        Some(self.number(stem, partition))
    }

    /// Adds a segment whose name does not tell its interval.
    pub fn add_named(&mut self, name: &str, datasource: &str, interval: Interval) -> u32 {
        let stem = self.stems.add_again(name);
        self.stem_chunks.push(Chunk { interval, datasource: self.datasources.add(datasource) });
        self.number(stem, 0)
    }

    /// Adds an entry for segments of which only the `datasource_start_end` is known.
    pub fn add_group(&mut self, chunk: &str, datasource: Option<&str>) -> Option<u32> {
        self.druid_stem(chunk, datasource).map(|stem| self.push(stem, GROUP))
    }

    pub fn set_bytes(&mut self, segment: u32, bytes: Option<f64>) {
        if let Some(bytes) = bytes {
            self.segments[segment as usize].bytes = bytes;
        }
    }

    pub fn find(&self, id: &str) -> Option<u32> {
        let (text, partition) = segment_id::split_partition(id);
        let find = |text, partition| self.numbers.get(&(self.stems.find(text)?, partition)).copied();
        find(id, 0).or_else(|| find(text, partition))
    }

    pub fn count(&self) -> usize {
        self.segments.len()
    }

    pub fn id(&self, segment: u32) -> String {
        match self.segments[segment as usize] {
            Segment { stem, partition: 0 | GROUP, .. } => self.stems.name(stem).to_owned(),
            Segment { stem, partition, .. } => format!("{}_{partition}", self.stems.name(stem)),
        }
    }

    pub fn chunk(&self, segment: u32) -> Chunk {
        self.stem_chunks[self.segments[segment as usize].stem as usize]
    }

    pub fn bytes(&self, segment: u32) -> Option<f64> {
        Some(self.segments[segment as usize].bytes).filter(|bytes| !bytes.is_nan())
    }

    pub fn is_group(&self, segment: u32) -> bool {
        self.segments[segment as usize].partition == GROUP
    }

    /// The distinct chunks in order of time, and each segment's index among them.
    pub fn ranked_chunks(&self) -> (Vec<Chunk>, Vec<u32>) {
        let mut order: Vec<(Chunk, u32)> = self.stem_chunks.iter().copied().zip(0..).collect();
        order.sort_unstable();
        let (mut chunks, mut ranks) = (Vec::new(), vec![0; order.len()]);
        for (chunk, stem) in order {
            if chunks.last() != Some(&chunk) {
                chunks.push(chunk);
            }
            ranks[stem as usize] = chunks.len() as u32 - 1;
        }
        (chunks, self.segments.iter().map(|segment| ranks[segment.stem as usize]).collect())
    }

    fn druid_stem(&mut self, text: &str, datasource: Option<&str>) -> Option<u32> {
        let known = self.stems.find(text);
        let is_read = |stem: &u32| {
            datasource.is_none_or(|name| name == self.datasources.name(self.stem_chunks[*stem as usize].datasource))
        };
        if let Some(stem) = known.filter(is_read) {
            return Some(stem);
        }
        let told = datasource.and_then(|name| Some((name, segment_id::interval_after(text, name)?)));
        let (name, interval) = told.or_else(|| segment_id::parse(text))?;
        let chunk = Chunk { interval, datasource: self.datasources.add(name) };
        match known {
            Some(stem) => self.stem_chunks[stem as usize] = chunk,
            None => self.stem_chunks.push(chunk),
        }
        Some(known.unwrap_or_else(|| self.stems.add_again(text)))
    }

    fn number(&mut self, stem: u32, partition: u32) -> u32 {
        let next = self.segments.len() as u32;
        let number = *self.numbers.entry((stem, partition)).or_insert(next);
        if number == next { self.push(stem, partition) } else { number }
    }

    fn push(&mut self, stem: u32, partition: u32) -> u32 {
        self.segments.push(Segment { stem, partition, bytes: f64::NAN });
        self.segments.len() as u32 - 1
    }
}

/// Names, numbered in the order they were first seen.
#[derive(Clone, Debug, Default)]
pub struct Names {
    names: Vec<Rc<str>>,
    numbers: HashMap<Rc<str>, u32>,
}

impl Names {
    pub fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.add_again(name))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub fn name(&self, number: u32) -> &str {
        &self.names[number as usize]
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// Gives `name` a new number, whether or not it has one.
    fn add_again(&mut self, name: &str) -> u32 {
        let (name, number) = (Rc::<str>::from(name), self.names.len() as u32);
        self.numbers.insert(name.clone(), number);
        self.names.push(name);
        number
    }
}
