//! Every segment that a paste named, each stored once and known by a number.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;

use super::cost::{Chunk, Interval};
use super::segment_id;
use crate::routing::order::shared_prefix;

/// The partition of an entry that stands for several segments without ids, from an aggregated query.
const GROUP: u32 = u32::MAX;

const LOW_PARTITIONS: u32 = 128;
const NO_NUMBER: u32 = u32::MAX;

/// The partitions of one version share a *stem*, which is parsed and stored once.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub datasources: Names,
    stems: Names,
    stem_chunks: Vec<Chunk>,
    segments: Vec<Segment>,
    /// For each stem, the numbers of its low partitions. Far more compact than a hash map, whose cache misses
    /// dominated the reading of a large paste.
    low_numbers: Vec<Vec<u32>>,
    high_numbers: HashMap<(u32, u32), u32>,
    overshadowed: HashSet<u32>,
    /// By segment, as far as the last that has any.
    details: Vec<Detail>,
    /// A segment was given a lower replication factor than an earlier row gave it.
    pub(crate) has_lowered_factor: bool,
}

/// What `sys.segments` tells of a segment beyond its size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// `replication_factor`, once the coordinator has judged it.
    pub wanted: Option<u8>,
    /// `num_replicas`, with those on tasks.
    pub replicas: Option<u8>,
    /// 0 if unknown.
    pub rows: f32,
    /// It is on a task, and not published yet.
    pub is_realtime: bool,
    /// By hash or by range.
    pub is_partitioned: bool,
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    stem: u32,
    partition: u32,
    /// NaN when unknown.
    bytes: f64,
}

/// A segment whose id has been read, and that may have no number yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    stem: u32,
    partition: u32,
}

impl Catalog {
    /// The number of the segment with this Druid id, if it is one. A `datasource` settles an ambiguous id.
    pub fn add(&mut self, id: &str, datasource: Option<&str>) -> Option<u32> {
        self.key(id, datasource).map(|key| self.number(key.stem, key.partition))
    }

    /// The first half of [`Catalog::add`].
    pub(crate) fn key(&mut self, id: &str, datasource: Option<&str>) -> Option<Key> {
        let (text, partition) = segment_id::split_partition(id);
        Some(Key { stem: self.druid_stem(text, datasource)?, partition })
    }

    /// The second half, for many at once. The numbers lie all over memory, and in one short loop those waits overlap.
    pub(crate) fn numbers(&mut self, keys: &[Key]) -> Vec<u32> {
        let mut numbers: Vec<u32> =
            keys.iter().map(|key| self.low_number(key.stem, key.partition).unwrap_or(NO_NUMBER)).collect();
        for (number, key) in numbers.iter_mut().zip(keys).filter(|(number, _)| **number == NO_NUMBER) {
            *number = self.number(key.stem, key.partition);
        }
        numbers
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

    /// A newer version has replaced it, so it belongs on no server.
    pub(crate) fn set_overshadowed(&mut self, segment: u32) {
        self.overshadowed.insert(segment);
    }

    pub(crate) fn is_overshadowed(&self, segment: u32) -> bool {
        self.overshadowed.contains(&segment)
    }

    pub(crate) fn detail(&self, segment: u32) -> Detail {
        self.details.get(segment as usize).copied().unwrap_or_default()
    }

    pub(crate) fn detail_mut(&mut self, segment: u32) -> &mut Detail {
        if self.details.len() <= segment as usize {
            self.details.resize(segment as usize + 1, Detail::default());
        }
        &mut self.details[segment as usize]
    }

    pub(crate) fn tells_replicas(&self) -> bool {
        self.details.iter().any(|detail| detail.replicas.is_some())
    }

    /// Druid compares versions as text.
    pub(crate) fn version(&self, segment: u32) -> &str {
        let stem = self.segments[segment as usize].stem;
        let datasource = self.datasources.name(self.stem_chunks[stem as usize].datasource);
        self.stems.name(stem).get(datasource.len()..).and_then(|rest| rest.splitn(4, '_').nth(3)).unwrap_or_default()
    }

    pub fn find(&self, id: &str) -> Option<u32> {
        let (text, partition) = segment_id::split_partition(id);
        let find = |text, partition| self.known_number(self.stems.find(text)?, partition);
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

    #[inline]
    pub fn chunk(&self, segment: u32) -> Chunk {
        self.stem_chunks[self.segments[segment as usize].stem as usize]
    }

    #[inline]
    pub fn bytes(&self, segment: u32) -> Option<f64> {
        Some(self.segments[segment as usize].bytes).filter(|bytes| !bytes.is_nan())
    }

    #[inline]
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

    #[inline(always)]
    fn low_number(&self, stem: u32, partition: u32) -> Option<u32> {
        self.low_numbers.get(stem as usize)?.get(partition as usize).copied()
    }

    fn known_number(&self, stem: u32, partition: u32) -> Option<u32> {
        let high = || self.high_numbers.get(&(stem, partition)).copied();
        self.low_number(stem, partition).or_else(high).filter(|number| *number != NO_NUMBER)
    }

    fn number(&mut self, stem: u32, partition: u32) -> u32 {
        if let Some(number) = self.known_number(stem, partition) {
            return number;
        }
        let number = self.push(stem, partition);
        if partition < LOW_PARTITIONS {
            self.low_numbers.resize_with(self.stems.count(), Vec::new);
            let numbers = &mut self.low_numbers[stem as usize];
            numbers.resize(numbers.len().max(partition as usize + 1), NO_NUMBER);
            numbers[partition as usize] = number;
        } else {
            self.high_numbers.insert((stem, partition), number);
        }
        number
    }

    fn push(&mut self, stem: u32, partition: u32) -> u32 {
        self.segments.push(Segment { stem, partition, bytes: f64::NAN });
        self.segments.len() as u32 - 1
    }
}

/// Names, numbered in the order they were first seen.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// All of them in one piece, which keeps a lookup within few pages of memory.
    text: String,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
}

impl Names {
    pub fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.add_again(name))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.find(hash(name), |known| is_same(self.name(*known), name)).copied()
    }

    #[inline]
    pub fn name(&self, number: u32) -> &str {
        let number = number as usize;
        &self.text[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Gives `name` a new number, whether or not it has one.
    fn add_again(&mut self, name: &str) -> u32 {
        let (number, mut numbers) = (self.ends.len() as u32, std::mem::take(&mut self.numbers));
        numbers
            .entry(hash(name), |known| is_same(self.name(*known), name), |known| hash(self.name(*known)))
            .insert(number);
        self.numbers = numbers;
        self.text.push_str(name);
        self.ends.push(self.text.len());
        number
    }
}

fn hash(name: &str) -> u64 {
    foldhash::fast::FixedState::default().hash_one(name.as_bytes())
}

fn is_same(left: &str, right: &str) -> bool {
    left.len() == right.len() && shared_prefix(left.as_bytes(), right.as_bytes()) == left.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_and_high_partitions_keep_their_numbers() {
        let id = |partition: u32| format!("wiki_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_v1_{partition}");
        let mut catalog = Catalog::default();
        let partitions = [127, 3, 128, 32_768];
        assert_eq!(partitions.map(|partition| catalog.add(&id(partition), None)), [0, 1, 2, 3].map(Some));
        assert_eq!(partitions.map(|partition| catalog.add(&id(partition), None)), [0, 1, 2, 3].map(Some));
        assert_eq!([32_768, 3, 2, 129].map(|partition| catalog.find(&id(partition))), [Some(3), Some(1), None, None]);
    }
}
