//! One ideal state or external view: segments, and the distinct state maps that they share.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;

use super::lists::{Interner, Lists, Names};
use super::order;

/// A replica's state in one of the two views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// The view does not list the replica.
    Absent,
    Online,
    Consuming,
    Offline,
    Error,
    Dropped,
    Other,
}

impl State {
    pub fn parse(text: &str) -> State {
        match text {
            "ONLINE" => State::Online,
            "CONSUMING" => State::Consuming,
            "OFFLINE" => State::Offline,
            "ERROR" => State::Error,
            "DROPPED" => State::Dropped,
            _ => State::Other,
        }
    }

    /// A broker makes no difference between ONLINE and CONSUMING.
    #[inline]
    pub fn is_online(self) -> bool {
        matches!(self, State::Online | State::Consuming)
    }

    pub fn label(self) -> &'static str {
        ["absent", "ONLINE", "CONSUMING", "OFFLINE", "ERROR", "DROPPED", "unknown state"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub server: u32,
    pub state: State,
}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.server << 3 | self.state as u32);
    }
}

#[derive(Debug, Default)]
pub struct Assignment {
    /// In Java's order.
    pub segments: Rc<Names>,
    /// Each segment's index in `maps`.
    pub map_of: Vec<u32>,
    /// Entries name servers by their index in `servers`, and are sorted by it.
    pub maps: Lists<Entry>,
    pub servers: Names,
    /// Segments whose map did not list its servers in Java's order.
    pub unsorted_maps: usize,
}

impl Assignment {
    /// From rows of segment, server and state, in any order.
    pub fn from_rows(rows: &[(&str, &str, State)]) -> Assignment {
        let segments = rows.iter().map(|row| row.0).collect::<Names>().sorted();
        let mut maps = vec![Vec::new(); segments.len()];
        for row in rows {
            maps[segments.find(row.0).unwrap_or_default()].push(row);
        }
        let mut builder = Builder::default();
        for (segment, map) in segments.iter().zip(maps) {
            map.iter().for_each(|(_, server, state)| builder.add_entry(server, *state));
            let map = builder.end_map();
            builder.add_segment(segment, StateMap { is_unsorted: false, ..map });
        }
        builder.finish()
    }

    pub fn map(&self, segment: usize) -> &[Entry] {
        &self.maps[self.map_of[segment] as usize]
    }

    pub fn has_errors(&self) -> bool {
        self.maps.items().iter().any(|entry| entry.state == State::Error)
    }

    pub fn replicas(&self) -> usize {
        self.map_of.iter().map(|map| self.maps.range(*map as usize).len()).sum()
    }
}

/// A state map that a [`Builder`] knows.
#[derive(Clone, Copy, Debug)]
pub struct StateMap {
    index: u32,
    is_unsorted: bool,
}

#[derive(Default)]
pub struct Builder {
    segments: Names,
    are_segments_unsorted: bool,
    map_of: Vec<u32>,
    maps: Interner<Entry>,
    servers: Names,
    server_table: HashTable<u32>,
    open_map: Vec<Entry>,
    unsorted_maps: usize,
}

impl Builder {
    /// Adds to the map that [`Builder::end_map`] will close.
    pub fn add_entry(&mut self, server: &str, state: State) {
        let hash = |name: &str| foldhash::fast::FixedState::default().hash_one(name.as_bytes());
        let is_same = |known: &u32| order::compare(&self.servers[*known as usize], server).is_eq();
        let server = self.server_table.find(hash(server), is_same).copied().unwrap_or_else(|| {
            let added = self.servers.len() as u32;
            self.servers.push(server);
            self.server_table.insert_unique(hash(server), added, |known| hash(&self.servers[*known as usize]));
            added
        });
        self.open_map.push(Entry { server, state });
    }

    pub fn end_map(&mut self) -> StateMap {
        let name = |entry: &Entry| &self.servers[entry.server as usize];
        let is_unsorted = !self.open_map.is_sorted_by(|left, right| order::compare(name(left), name(right)).is_le());
        // Of two entries for one server the last counts, as in any JSON object.
        self.open_map.reverse();
        self.open_map.sort_by_key(|entry| entry.server);
        self.open_map.dedup_by_key(|entry| entry.server);
        let index = self.maps.intern(&self.open_map);
        self.open_map.clear();
        StateMap { index, is_unsorted }
    }

    pub(crate) fn drop_open_map(&mut self) {
        self.open_map.clear();
    }

    #[inline]
    pub fn add_segment(&mut self, name: &str, map: StateMap) {
        let last = self.segments.iter().next_back();
        self.are_segments_unsorted |= last.is_some_and(|last| order::compare(last, name).is_ge());
        self.segments.push(name);
        self.map_of.push(map.index);
        self.unsorted_maps += usize::from(map.is_unsorted);
    }

    /// Leaves out the last segment if the end of the paste seems to have cut its map short.
    pub fn drop_cut_segment(&mut self) {
        let mut maps = self.map_of.iter().rev().map(|map| &self.maps.lists[*map as usize]);
        let Some(last) = maps.next() else { return };
        // With none before it there is no telling, and only a failure is worth the risk of a false alarm.
        let if_alone = if last.iter().any(|entry| entry.state == State::Error) { 0 } else { usize::MAX };
        if last.len() < maps.take(8).map(<[Entry]>::len).max().unwrap_or(if_alone) {
            self.segments.pop();
            self.map_of.pop();
        }
    }

    pub fn finish(self) -> Assignment {
        let Builder { mut segments, mut map_of, servers, unsorted_maps, .. } = self;
        if self.are_segments_unsorted {
            let indexes = segments.sorted_indexes();
            map_of = indexes.iter().map(|index| map_of[*index as usize]).collect();
            segments = segments.select(&indexes);
        }
        Assignment { segments: Rc::new(segments), map_of, maps: self.maps.lists, servers, unsorted_maps }
    }
}
