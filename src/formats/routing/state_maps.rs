//! `{"segment": {"server": "STATE"}}`, the bulk of an ideal state or external view.
//!
//! A large table repeats a few state maps, byte for byte. So a map is parsed once and afterwards only recognised, and
//! since assignment follows a pattern, mostly by comparing with the map that came next the last time.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::paste::ReadError;
use crate::paste::json::Cursor;
use crate::routing::assignment::{Builder, State, StateMap};
use crate::routing::order::shared_prefix;

/// Past this many distinct texts, placement is scattered and remembering more would cost more than it saves.
const MOST_TEXTS: usize = 16_384;
const BATCH_SEGMENTS: usize = 1000;
/// How many empty maps detection looks past.
const MOST_EMPTY_MAPS: usize = 64;

/// Reads the object at the cursor.
pub fn read(cursor: &mut Cursor) -> Result<Builder, ReadError> {
    let mut reader = Reader::default();
    cursor.enter_object()?;
    reader.read_on(cursor).map(|()| reader.builder)
}

#[derive(Default)]
pub struct Reader {
    pub builder: Builder,
    seen: SeenMaps,
}

impl Reader {
    /// Reads the rest of the open object. After an error, the cursor stands behind the last segment that was read.
    pub fn read_on(&mut self, cursor: &mut Cursor) -> Result<(), ReadError> {
        while self.read_batch(cursor).inspect_err(|_| self.builder.drop_open_map())? {}
        Ok(())
    }

    /// Tells whether more may follow. Browsers swap in optimised wasm only between calls, so one long loop would stay
    /// slow.
    #[inline(never)]
    fn read_batch(&mut self, cursor: &mut Cursor) -> Result<bool, ReadError> {
        let mut ahead = cursor.clone();
        for _ in 0..BATCH_SEGMENTS {
            let Some(segment) = ahead.next_key()? else {
                *cursor = ahead;
                return Ok(false);
            };
            ahead.peek();
            let rest = ahead.rest().as_bytes();
            let map = if let Some((length, map)) = self.seen.recognise(rest) {
                ahead.advance(length);
                map
            } else {
                let map = parse_map(&mut ahead, &segment, &mut self.builder)?;
                self.seen.remember(&rest[..rest.len() - ahead.rest().len()], map);
                map
            };
            self.builder.add_segment(&segment, map);
            *cursor = ahead.clone();
        }
        Ok(true)
    }
}

/// Whether the value at the cursor holds state maps; `None` if it is an object with nothing to tell by.
pub fn detect(mut cursor: Cursor) -> Option<bool> {
    let mut look = || -> Result<Option<bool>, ReadError> {
        cursor.enter_object()?;
        for _ in 0..MOST_EMPTY_MAPS {
            if cursor.next_key()?.is_none() {
                break;
            }
            cursor.enter_object()?;
            if let Some(server) = cursor.next_key()? {
                let is_null = cursor.peek() == Some(b'n');
                let state = if is_null { State::Other } else { State::parse(&cursor.string()?) };
                // Other documents have an ERROR or OFFLINE too, under keys such as `status` and `tableType`.
                let key = server.to_ascii_lowercase();
                let is_field = ["state", "status", "type", "level", "view"].iter().any(|word| key.ends_with(word));
                return Ok(Some(server.starts_with("Server_") || state != State::Other && !is_field));
            }
        }
        Ok(None)
    };
    look().unwrap_or(Some(false))
}

fn parse_map(cursor: &mut Cursor, segment: &str, builder: &mut Builder) -> Result<StateMap, ReadError> {
    if cursor.peek() != Some(b'{') {
        let value = cursor.value()?;
        return if value.is_null() { Ok(builder.end_map()) } else { Err(value.mismatch(segment, "an object")) };
    }
    cursor.enter_object()?;
    while let Some(server) = cursor.next_key()? {
        let state = if cursor.peek() == Some(b'"') {
            State::parse(&cursor.string()?)
        } else {
            let value = cursor.value()?;
            if !value.is_null() {
                return Err(value.mismatch(&format!("{segment}.{server}"), "a state such as \"ONLINE\""));
            }
            State::Other
        };
        builder.add_entry(&server, state);
    }
    Ok(builder.end_map())
}

struct SeenMap {
    text: Box<[u8]>,
    map: StateMap,
    /// The text that came after this one the last time.
    next: usize,
}

#[derive(Default)]
struct SeenMaps {
    maps: Vec<SeenMap>,
    by_text: HashTable<u32>,
    last: usize,
    /// Lookups that found nothing, less those that found something.
    misses: usize,
}

impl SeenMaps {
    /// The known map that `rest` starts with, and its length. A known text is a whole value, so a match is exact.
    #[inline]
    fn recognise(&mut self, rest: &[u8]) -> Option<(usize, StateMap)> {
        let starts_rest = |seen: &SeenMap| shared_prefix(&seen.text, rest) == seen.text.len();
        let mut found = self.maps.get(self.last)?.next;
        if !starts_rest(&self.maps[found]) {
            if self.misses > MOST_TEXTS {
                return None;
            }
            self.misses += 1;
            let text = &rest[..=memchr::memchr(b'}', rest).filter(|_| rest[0] == b'{')?];
            found = *self.by_text.find(hash(text), |known| starts_rest(&self.maps[*known as usize]))? as usize;
            self.misses = self.misses.saturating_sub(2);
            self.maps[self.last].next = found;
        }
        self.last = found;
        Some((self.maps[found].text.len(), self.maps[found].map))
    }

    fn remember(&mut self, text: &[u8], map: StateMap) {
        let added = self.maps.len();
        // Only a text that ends at its first brace can be found again.
        if added < MOST_TEXTS && memchr::memchr(b'}', text) == Some(text.len() - 1) {
            self.maps.push(SeenMap { text: text.into(), map, next: added });
            self.by_text.insert_unique(hash(text), added as u32, |known| hash(&self.maps[*known as usize].text));
            self.maps[self.last].next = added;
            self.last = added;
        }
    }
}

fn hash(text: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(text)
}
