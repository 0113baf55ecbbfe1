//! What the pastes said, before it is joined into tiers.

use std::rc::Rc;

use foldhash::HashSet;

use super::catalog::{Catalog, Names};
use crate::hashing::fingerprint;

/// Aggregated rows can claim any count in a few bytes. The largest clusters known hold about 20 million segments.
pub const MOST_GROUPED_REPLICAS: u64 = 30_000_000;

#[derive(Debug, Default)]
pub struct Inventory {
    pub catalog: Rc<Catalog>,
    pub server_names: Names,
    /// One for each document, oldest first.
    pub listings: Vec<Listing>,
}

/// What one document said. Servers and segments are numbers in the inventory's tables.
#[derive(Debug, Default)]
pub struct Listing {
    pub servers: Vec<(u32, ServerFacts)>,
    /// Server and segment.
    pub replicas: Vec<(u32, u32)>,
    /// Server, group and how many segments the group stands for.
    pub groups: Vec<(u32, u32, u32)>,
    pub queued_loads: Vec<(u32, u32)>,
    pub queued_drops: Vec<(u32, u32)>,
    /// Segments that were named without a server.
    pub segments: Vec<u32>,
    /// Those with a `replication_factor` of 0.
    pub unassigned: Vec<u32>,
    /// It was cut off or shortened.
    pub is_partial: bool,
    /// It comes from an endpoint that covers one datasource or one segment.
    pub is_one_datasource: bool,
    /// It comes from an endpoint that covers one server.
    pub is_one_server: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ServerFacts {
    pub tier: Option<String>,
    pub is_historical: Option<bool>,
    /// Bytes.
    pub used: Option<f64>,
    pub capacity: Option<f64>,
    pub queue: Option<Queue>,
}

/// A server's load queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Queue {
    pub loads: u64,
    pub drops: u64,
    pub load_bytes: Option<f64>,
}

/// Why the pasted placement is known to be incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    CutOff,
    OneDatasource,
}

impl Inventory {
    /// Each segment once.
    pub fn distinct(&self, of: fn(&Listing) -> &Vec<u32>) -> Vec<u32> {
        let mut segments: Vec<u32> = self.listings.iter().flat_map(of).copied().collect();
        segments.sort_unstable();
        segments.dedup();
        segments
    }

    /// The datasources of the listed segments, sorted.
    pub fn datasources(&self) -> Vec<&str> {
        let mut is_used = vec![false; self.catalog.datasources.count()];
        (0..self.catalog.count() as u32)
            .for_each(|segment| is_used[self.catalog.chunk(segment).datasource as usize] = true);
        let used = (0..).zip(is_used).filter(|(_, is_used)| *is_used);
        let mut names: Vec<&str> = used.map(|(datasource, _)| self.catalog.datasources.name(datasource)).collect();
        names.sort_unstable();
        names
    }

    pub(super) fn lists_all_servers(&self) -> bool {
        self.listings.iter().any(Listing::lists_all_servers)
    }

    /// Whether any two differ in more than the order of their rows, or in whether they list the segments and disks too.
    pub(super) fn placements_differ(&self) -> bool {
        let placements = || self.listings.iter().filter(|listing| listing.has_placement());
        let held = |listing: &Listing| {
            let rows = listing.replicas.iter().map(fingerprint).chain(listing.groups.iter().map(fingerprint));
            rows.fold(0, u64::wrapping_add)
        };
        let listed = placements().map(|listing| listing.segments.len()).filter(|count| *count > 0);
        let disks = |listing: &Listing| {
            let bits = |bytes: Option<f64>| bytes.map(f64::to_bits);
            let known = listing.servers.iter().filter(|(_, facts)| facts.used > Some(0.0));
            let disks = known.map(|(server, facts)| fingerprint((server, bits(facts.used), bits(facts.capacity))));
            disks.reduce(u64::wrapping_add)
        };
        self.catalog.has_lowered_factor
            || placements().filter_map(disks).collect::<HashSet<_>>().len() > 1
            || placements().map(held).collect::<HashSet<_>>().len() > 1
            || listed.collect::<HashSet<_>>().len() > 1
    }

    /// A later, whole listing of the cluster makes up for any before it.
    pub fn gap(&self) -> Option<Gap> {
        let placements = || self.listings.iter().rev().filter(|listing| listing.has_placement());
        if placements().next()?.is_partial && !placements().next()?.is_one_datasource {
            return Some(Gap::CutOff);
        }
        placements().all(|listing| listing.is_one_datasource).then_some(Gap::OneDatasource)
    }
}

impl ServerFacts {
    /// Takes over whatever `newer` knows.
    pub fn update(&mut self, newer: &ServerFacts) {
        self.tier = newer.tier.clone().or(self.tier.take());
        self.is_historical = newer.is_historical.or(self.is_historical);
        self.used = newer.used.or(self.used);
        self.capacity = newer.capacity.or(self.capacity);
        self.queue = newer.queue.or(self.queue);
    }
}

impl Listing {
    pub fn has_placement(&self) -> bool {
        !self.replicas.is_empty() || !self.groups.is_empty()
    }

    /// It names every historical of the tiers that it covers, the empty ones too.
    pub(super) fn lists_all_servers(&self) -> bool {
        self.has_historicals() && !(self.is_partial || self.is_one_datasource || self.is_one_server)
    }

    pub(super) fn has_historicals(&self) -> bool {
        self.servers.iter().any(|(_, facts)| facts.is_historical == Some(true))
    }

    pub fn is_empty(&self) -> bool {
        !self.has_placement() && self.servers.is_empty() && self.segments.is_empty()
    }

    pub fn grouped_replicas(&self) -> u64 {
        self.groups.iter().map(|(.., count)| u64::from(*count)).sum()
    }
}
