//! How many candidate lists a broker builds once it shares them between segments (apache/pinot#19785, after 1.5.1).

use super::assignment::State;
use super::classes::{Class, Status};
use super::lists::Interner;
use super::prune;
use super::rebuild::{Routing, Standing};
use super::settings::Outage;
use super::{order, side::Replica};

#[derive(Debug, Default)]
pub struct Sharing {
    /// The distinct pairs among old segments with an external view entry, in order of their first segments.
    pub pairs: Vec<SharedList>,
    /// The segments of those pairs.
    pub segments: usize,
    /// One for each cached pair, and one for each segment of the others.
    pub lists_built: usize,
    /// Segments whose pair found no room in the cache.
    pub past_cap: usize,
    /// Which pairs are cached could be reproduced, or does not matter.
    pub is_exact: bool,
    /// Segments that get a filtered list of their own, because a candidate is disabled.
    pub copies: usize,
    pub bytes: Memory,
}

#[derive(Clone, Copy, Debug)]
pub struct SharedList {
    /// One class with this pair.
    pub class: u32,
    pub segments: u32,
    pub is_cached: bool,
}

/// A model of the bytes that a broker retains, on 64-bit HotSpot with compressed references.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub unshared: u64,
    pub shared: u64,
    /// The two maps from segment to list, which sharing does not shrink.
    pub maps: u64,
}

const CANDIDATE_BYTES: u64 = 32;

fn list_bytes(capacity: u64) -> u64 {
    if capacity == 0 { 24 } else { 24 + (16 + 4 * capacity).next_multiple_of(8) }
}

impl Sharing {
    pub fn of(routing: &Routing, cap: usize) -> Sharing {
        let (pairs, pair_of_class) = distinct_pairs(routing);
        let mut sharing = Sharing { pairs, is_exact: true, ..Sharing::default() };
        if sharing.pairs.len() > cap {
            sharing.fill_cache(routing, &pair_of_class, cap);
        }
        for pair in &sharing.pairs {
            let (class, segments) = (&routing.classes.list[pair.class as usize], pair.segments as usize);
            let built = if pair.is_cached { 1 } else { segments };
            sharing.segments += segments;
            sharing.lists_built += built;
            sharing.past_cap += if pair.is_cached { 0 } else { segments };
            let (assigned, stored, _) = lengths(routing, class);
            sharing.bytes.unshared += segments as u64 * (list_bytes(stored) + CANDIDATE_BYTES * stored);
            sharing.bytes.shared += built as u64 * (list_bytes(assigned) + CANDIDATE_BYTES * stored);
        }
        routing
            .classes()
            .filter(|(_, class)| class.is_routed())
            .for_each(|(_, class)| sharing.add_own_lists(routing, class));
        let buckets = order::buckets_for(routing.side.segments.len()) as u64;
        sharing.bytes.maps = 2 * (32 * routing.health.routed as u64 + 4 * buckets);
        sharing
    }

    /// The cache keeps the first pairs that the walk meets, and evicts nothing.
    fn fill_cache(&mut self, routing: &Routing, pair_of_class: &[Option<u32>], cap: usize) {
        let walk = prune::walk(routing);
        let is_order_moot = self.pairs.iter().all(|pair| pair.segments == self.pairs[0].segments) || cap == 0;
        self.is_exact = is_order_moot || walk.is_exact && !routing.side.is_partial();
        self.pairs.iter_mut().for_each(|pair| pair.is_cached = false);
        let mut met =
            walk.segments.iter().filter_map(|at| pair_of_class[routing.classes.index_of(&routing.side, *at as usize)]);
        let mut room = cap;
        while room > 0
            && let Some(pair) = met.next()
        {
            room -= usize::from(!std::mem::replace(&mut self.pairs[pair as usize].is_cached, true));
        }
    }

    /// The lists that are never shared: those of new segments, and those that the enabled filter makes.
    fn add_own_lists(&mut self, routing: &Routing, class: &Class) {
        let (segments, (assigned, stored, enabled)) = (u64::from(class.segments), lengths(routing, class));
        if class.status == Status::New {
            let bytes = segments * (list_bytes(assigned) + CANDIDATE_BYTES * stored + 24);
            self.bytes.unshared += bytes;
            self.bytes.shared += bytes;
        }
        if enabled > 0 {
            self.bytes.unshared += segments * list_bytes(stored);
        }
        if (1..stored).contains(&enabled) {
            self.copies += class.segments as usize;
            self.bytes.shared += segments * list_bytes(stored - 1);
        }
    }

    /// How many different lists there are. Several pairs may give equal ones.
    pub fn distinct_contents(&self, routing: &Routing) -> usize {
        let (mut contents, mut content) = (Interner::default(), Vec::new());
        for pair in &self.pairs {
            let assigned = routing
                .replicas(&routing.classes.list[pair.class as usize])
                .filter(|(replica, _)| replica.is_assigned());
            let stored = assigned.zip(0..).filter(|((_, standing), _)| is_stored(*standing));
            content.clear();
            content.extend(stored.flat_map(|((replica, _), replica_id)| [replica.server, replica_id]));
            contents.intern(&content);
        }
        contents.lists.len()
    }
}

/// Whether the replica is in the list before the enabled filter.
fn is_stored(standing: Standing) -> bool {
    standing.is_candidate() || standing == Standing::Disabled
}

/// The lengths of a class's ideal map, stored list and filtered list.
fn lengths(routing: &Routing, class: &Class) -> (u64, u64, u64) {
    routing.replicas(class).fold((0, 0, 0), |(assigned, stored, enabled), (replica, standing)| {
        let count = |is_counted: bool| u64::from(is_counted);
        (
            assigned + count(replica.is_assigned()),
            stored + count(is_stored(standing)),
            enabled + count(standing.is_candidate()),
        )
    })
}

/// The pairs, and each class's index among them. A crash makes one pair of those that differed only in that server.
fn distinct_pairs(routing: &Routing) -> (Vec<SharedList>, Vec<Option<u32>>) {
    let has_crash = routing.states.iter().any(|state| state.outage == Outage::Crashed);
    let after_crash = |replica: &Replica| {
        let is_crashed = routing.states[replica.server as usize].outage == Outage::Crashed;
        let external = if is_crashed { State::Absent } else { replica.external };
        (replica.is_assigned() || !is_crashed)
            .then_some([replica.server, (replica.ideal as u32) << 8 | external as u32])
    };
    let (mut pairs, mut keys) = (Vec::<SharedList>::new(), Interner::default());
    let mut pair_of_class = vec![None; routing.classes.list.len()];
    for (index, class) in routing.classes() {
        let replicas = &routing.side.pairs[class.pair as usize];
        if class.status != Status::Old || !routing.side.is_listed[class.pair as usize] {
            continue;
        }
        let mut pair = pairs.len();
        if has_crash {
            let key: Vec<u32> = replicas.iter().filter_map(after_crash).flatten().collect();
            // Helix drops the entry of a segment that no live server has.
            if key.chunks(2).all(|entry| entry[1] as u8 == State::Absent as u8) {
                continue;
            }
            pair = keys.intern(&key) as usize;
        }
        if pair == pairs.len() {
            pairs.push(SharedList { class: index as u32, segments: 0, is_cached: true });
        }
        pairs[pair].segments += class.segments;
        pair_of_class[index] = Some(pair as u32);
    }
    (pairs, pair_of_class)
}
