//! Many short lists and names in few allocations: a table may have a million of each.

use std::hash::{BuildHasher, Hash};
use std::ops::{Index, Range};

use hashbrown::HashTable;

use super::order;

/// Lists laid end to end. Offsets are 32 bits, which input of up to 1 GiB cannot exceed.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    pub fn push(&mut self, list: &[T]) -> u32 {
        self.items.extend_from_slice(list);
        self.ends.push(self.items.len() as u32);
        self.ends.len() as u32 - 1
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Where a list lies among the items of all lists, so that a parallel vector can describe them.
    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        span(&self.ends, list)
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|list| &self[list])
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[span(&self.ends, list)]
    }
}

#[inline]
fn span(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[index] as usize
}

/// Keeps each distinct list once, numbered in order of arrival.
pub struct Interner<T> {
    pub lists: Lists<T>,
    /// A list's number and hash. Keeping the hash saves reading every list again whenever the table grows.
    known: HashTable<(u32, u32)>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Interner { lists: Lists::default(), known: HashTable::new() }
    }
}

impl<T: Copy + Eq + Hash> Interner<T> {
    pub fn intern(&mut self, list: &[T]) -> u32 {
        let hash = foldhash::fast::FixedState::default().hash_one(list) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |&(known, known_hash): &(u32, u32)| known_hash == hash && self.lists[known as usize] == *list;
        if let Some((known, _)) = self.known.find(widen(hash), is_same) {
            return *known;
        }
        let added = self.lists.push(list);
        self.known.insert_unique(widen(hash), (added, hash), |(_, hash)| widen(*hash));
        added
    }
}

/// Strings laid end to end.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<u32>,
}

impl Names {
    #[inline]
    pub fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
    }

    pub fn pop(&mut self) {
        self.ends.pop();
        self.text.truncate(self.ends.last().map_or(0, |end| *end as usize));
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.len()).map(|index| &self[index])
    }

    /// Up to 32 names, spread evenly: enough to tell whether two lists are of one table.
    pub fn sample(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).step_by(self.len() / 32 + 1).map(|index| &self[index])
    }

    /// Looks `name` up among names that are in Java's order.
    pub fn find(&self, name: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match order::compare(&self[middle], name) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// The indexes of the distinct names, in Java's order. Of equal names the last is kept, as in a JSON object.
    pub fn sorted_indexes(&self) -> Vec<u32> {
        let mut indexes: Vec<u32> = (0..self.len() as u32).collect();
        let name = |index: &u32| &self[*index as usize];
        indexes.sort_unstable_by(|left, right| order::compare(name(left), name(right)).then(right.cmp(left)));
        indexes.dedup_by(|left, right| order::compare(name(left), name(right)).is_eq());
        indexes
    }

    pub fn select(&self, indexes: &[u32]) -> Names {
        indexes.iter().map(|index| &self[*index as usize]).collect()
    }

    /// The distinct names, in Java's order.
    pub fn sorted(&self) -> Names {
        self.select(&self.sorted_indexes())
    }
}

impl<'a> FromIterator<&'a str> for Names {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Names {
        let mut all = Names::default();
        names.into_iter().for_each(|name| all.push(name));
        all
    }
}

impl Index<usize> for Names {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.text[span(&self.ends, index)]
    }
}
