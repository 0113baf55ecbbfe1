//! Joins what the pastes said into tiers.

mod queues;

use std::rc::Rc;

use foldhash::HashSet;

use super::catalog::Catalog;
use super::coordination::Coordination;
use super::cost::Chunk;
use super::inventory::{Inventory, Listing, ServerFacts};
use super::tier::{Replica, Server, System, Tier};
use crate::format::{names, plural};
use crate::names::natural_key;

/// The tier of servers whose tier no paste gives.
pub const UNKNOWN_TIER: &str = "unknown tier";

#[derive(Debug, Default)]
pub struct Cluster {
    /// In order of their names.
    pub tiers: Vec<Rc<Tier>>,
    pub notes: Vec<String>,
}

/// What did not add up when the pastes were joined.
#[derive(Debug, Default)]
pub(super) struct LooseEnds {
    /// Listed segments that are on no server.
    pub unplaced: Vec<u32>,
    /// Queued loads that were taken for moves.
    pub guessed_moves: usize,
    /// Historicals that held replicas, and that a later placement of their tier does not list.
    pub lost_servers: Vec<u32>,
    /// A placement was replaced by one that differs.
    pub has_other_placement: bool,
    /// By segment, the historicals that hold it now, whatever is queued.
    pub copies: Vec<u8>,
    pub is_on_task: HashSet<u32>,
    /// Historicals that are being decommissioned and hold nothing. They are in no tier.
    pub drained: Vec<String>,
}

impl Cluster {
    pub fn of(inventory: &Inventory, system: System) -> Cluster {
        Cluster::with_loose_ends(inventory, system, &Coordination::default()).0
    }

    pub(super) fn with_loose_ends(inventory: &Inventory, system: System, word: &Coordination) -> (Cluster, LooseEnds) {
        let (chunks, ranks) = inventory.catalog.ranked_chunks();
        let servers = (0..inventory.server_names.count()).map(|_| Draft::default()).collect();
        let mut join = Join {
            catalog: &inventory.catalog,
            ranks,
            servers,
            lost: Vec::new(),
            has_replaced: false,
            notes: Vec::new(),
        };
        inventory.listings.iter().for_each(|listing| join.take(listing, inventory));
        join.servers.iter_mut().for_each(Draft::settle);
        let (copies, is_on_task) = join.copies(inventory);
        let mut loose_ends = LooseEnds {
            lost_servers: join.still_lost(),
            has_other_placement: join.has_replaced && inventory.placements_differ(),
            unplaced: join.unplaced(inventory, &copies, &is_on_task),
            guessed_moves: join.project(&inventory.listings),
            copies,
            is_on_task,
            drained: Vec::new(),
        };
        let (mut members, notes) = join.into_servers(inventory);
        let is_cut = inventory.gap().is_some();
        let is_placed = !is_cut && members.iter().any(|(_, server)| !server.replicas.is_empty());
        let is_drained = |(_, server): &mut (String, Server)| {
            let is_empty = server.replicas.is_empty() && server.used.unwrap_or(0.0) == 0.0;
            is_placed && is_empty && word.is_decommissioning(&server.name)
        };
        loose_ends.drained.extend(members.extract_if(.., is_drained).map(|(_, server)| server.name));
        let datasources = &inventory.catalog.datasources;
        let broadcast: Rc<[u32]> = (0..datasources.count() as u32)
            .filter(|number| word.rules.is_broadcast(datasources.name(*number)))
            .collect();
        let chunks: Rc<[Chunk]> = chunks.into();
        let mut tiers: Vec<(String, Vec<Server>)> = Vec::new();
        for (tier, server) in members {
            match tiers.last_mut().filter(|(name, _)| *name == tier) {
                Some((_, servers)) => servers.push(server),
                None => tiers.push((tier, vec![server])),
            }
        }
        let tier = |(name, servers)| {
            let mut tier = Tier::new(name, system, servers, inventory.catalog.clone(), chunks.clone());
            (tier.is_cut, tier.broadcast) = (is_cut, broadcast.clone());
            Rc::new(tier)
        };
        (Cluster { tiers: tiers.into_iter().map(tier).collect(), notes }, loose_ends)
    }

    pub fn druid_tiers(&self) -> impl Iterator<Item = &Rc<Tier>> {
        self.tiers.iter().filter(|tier| tier.system == System::Druid)
    }

    /// On all historicals, which is what Druid derives its move budget from.
    pub fn replica_count(&self) -> usize {
        self.druid_tiers().map(|tier| tier.replica_count()).sum()
    }
}

struct Join<'a> {
    catalog: &'a Catalog,
    ranks: Vec<u32>,
    servers: Vec<Draft>,
    lost: Vec<u32>,
    has_replaced: bool,
    notes: Vec<String>,
}

#[derive(Default)]
struct Draft {
    facts: ServerFacts,
    is_described: bool,
    /// A listing gave both the server and all that it holds.
    has_snapshot: bool,
    replicas: Vec<Replica>,
    groups: Vec<(Replica, u32)>,
}

impl Join<'_> {
    fn replica(&self, segment: u32) -> Replica {
        Replica::new(self.ranks[segment as usize], segment)
    }

    /// Listings add up, except that a later placement replaces an earlier one of the same servers.
    fn take(&mut self, listing: &Listing, inventory: &Inventory) {
        let is_snapshot = listing.has_placement() && !listing.is_one_datasource;
        let is_whole = is_snapshot && listing.lists_all_servers();
        if is_whole {
            self.drop_departed(listing, inventory);
        }
        let mut replaced = 0;
        if is_snapshot && listing.servers.is_empty() && self.is_mostly_known(listing) {
            replaced += self.servers.iter_mut().map(Draft::clear).filter(|held_any| *held_any).count();
        }
        for (server, facts) in &listing.servers {
            let draft = &mut self.servers[*server as usize];
            draft.facts.update(facts);
            draft.is_described = true;
            // Counts name no segments, so ids from elsewhere still add to them.
            if is_snapshot && std::mem::take(&mut draft.has_snapshot) || is_whole && listing.groups.is_empty() {
                replaced += usize::from(draft.clear());
            }
        }
        listing.servers.iter().for_each(|(server, _)| self.servers[*server as usize].has_snapshot |= is_snapshot);
        if replaced > 0 {
            self.has_replaced = true;
            self.notes.push(format!("Two pastes list {}: the later placement is used.", plural(replaced, "server")));
        }
        let mut counts = vec![0; if listing.replicas.len() > self.servers.len() { self.servers.len() } else { 0 }];
        if !counts.is_empty() {
            listing.replicas.iter().for_each(|(server, _)| counts[*server as usize] += 1);
            self.servers.iter_mut().zip(counts).for_each(|(draft, count)| draft.replicas.reserve(count));
        }
        for (server, segment) in &listing.replicas {
            let replica = self.replica(*segment);
            self.servers[*server as usize].replicas.push(replica);
        }
        for (server, group, count) in &listing.groups {
            let replica = self.replica(*group);
            self.servers[*server as usize].groups.push((replica, *count));
        }
    }

    /// Forgets the servers that a whole placement of their tier no longer lists.
    fn drop_departed(&mut self, listing: &Listing, inventory: &Inventory) {
        let listed: HashSet<u32> = listing.servers.iter().map(|(server, _)| *server).collect();
        let tiers: HashSet<&str> = listing.servers.iter().filter_map(|(_, facts)| facts.tier.as_deref()).collect();
        let mut departed = Vec::new();
        for (draft, server) in self.servers.iter_mut().zip(0..) {
            let is_covered = draft.facts.tier.as_deref().is_some_and(|tier| tiers.contains(tier));
            if is_covered && draft.has_snapshot && !listed.contains(&server) {
                if draft.facts.is_historical == Some(true) {
                    departed.push(inventory.server_names.name(server));
                    self.lost.extend(draft.clear().then_some(server));
                }
                *draft = Draft::default();
            }
        }
        if !departed.is_empty() {
            self.notes.push(format!("Left out {}, which the later placement does not list.", names(departed, 4)));
        }
    }

    /// Without those that a still later paste lists again.
    fn still_lost(&self) -> Vec<u32> {
        let mut lost: Vec<u32> =
            self.lost.iter().copied().filter(|server| !self.servers[*server as usize].has_snapshot).collect();
        lost.sort_unstable();
        lost.dedup();
        lost
    }

    /// Whether bare replicas are the known placement at another moment, rather than a further page of it.
    fn is_mostly_known(&mut self, listing: &Listing) -> bool {
        let known: usize = self.servers.iter().map(|draft| draft.replicas.len()).sum();
        let most = known.max(listing.replicas.len());
        if listing.is_partial || listing.is_one_server || known.min(listing.replicas.len()) * 2 <= most {
            return false;
        }
        self.servers.iter_mut().for_each(|draft| draft.replicas.sort_unstable());
        let is_known = |(server, segment): &&(u32, u32)| {
            self.servers[*server as usize].replicas.binary_search(&self.replica(*segment)).is_ok()
        };
        listing.replicas.iter().filter(is_known).count() * 2 > most
    }

    /// By segment, its replicas on historicals; and the segments that a task holds.
    fn copies(&self, inventory: &Inventory) -> (Vec<u8>, HashSet<u32>) {
        let (mut copies, mut on_tasks) = (vec![0_u8; self.catalog.count()], HashSet::default());
        for draft in &self.servers {
            let segments = draft.replicas.iter().map(|replica| replica.segment());
            if draft.is_historical(inventory) {
                segments.for_each(|segment| copies[segment as usize] = copies[segment as usize].saturating_add(1));
            } else {
                on_tasks.extend(segments);
            }
        }
        (copies, on_tasks)
    }

    /// Counts without ids stand for any segment of their interval.
    fn unplaced(&self, inventory: &Inventory, copies: &[u8], on_tasks: &HashSet<u32>) -> Vec<u32> {
        let mut is_settled: Vec<bool> = copies.iter().map(|copies| *copies > 0).collect();
        on_tasks.iter().for_each(|segment| is_settled[*segment as usize] = true);
        let counted: HashSet<usize> =
            self.servers.iter().flat_map(|draft| &draft.groups).map(|(group, _)| group.chunk()).collect();
        let listings = &inventory.listings;
        let latest = listings.iter().rposition(|listing| listing.has_placement() && listing.lists_all_servers());
        let current =
            listings.iter().enumerate().filter(|(at, listing)| Some(*at) >= latest || !listing.has_placement());
        let is_unplaced = |segment: &u32| {
            !std::mem::replace(&mut is_settled[*segment as usize], true)
                && !self.catalog.is_overshadowed(*segment)
                && !counted.contains(&self.replica(*segment).chunk())
        };
        current.flat_map(|(_, listing)| &listing.segments).copied().filter(is_unplaced).collect()
    }

    /// The historicals with their tiers, sorted.
    fn into_servers(mut self, inventory: &Inventory) -> (Vec<(String, Server)>, Vec<String>) {
        let (mut members, mut left_out, mut untiered) = (Vec::new(), 0, 0);
        for (draft, number) in self.servers.into_iter().zip(0..) {
            let is_historical = draft.is_historical(inventory);
            let Draft { facts, replicas, is_described, .. } = draft;
            if !is_historical || (!is_described && replicas.is_empty()) {
                left_out += replicas.len();
                continue;
            }
            untiered += usize::from(facts.tier.is_none());
            let summed = || replicas.iter().map(|replica| self.catalog.bytes(replica.segment())).sum::<Option<f64>>();
            let used = facts.used.or_else(|| summed().filter(|_| !replicas.is_empty()));
            let name = inventory.server_names.name(number).to_owned();
            let server = Server { name, capacity: facts.capacity, used, queue: facts.queue, replicas };
            members.push((facts.tier.unwrap_or_else(|| UNKNOWN_TIER.to_owned()), server));
        }
        members.sort_by_cached_key(|(tier, server)| (tier.clone(), natural_key(&server.name)));
        if left_out > 0 {
            let replicas = plural(left_out, "replica");
            self.notes
                .push(format!("Left out {replicas} on tasks or other servers that are not listed as historicals."));
        }
        if untiered > 0 {
            self.notes.push(format!(
                "No tier is given for {}: they are taken as the historicals of one tier. Add the result of \
                 `SELECT * FROM sys.servers` for tiers, disks and empty servers.",
                plural(untiered, "server")
            ));
        }
        (members, self.notes)
    }
}

impl Draft {
    /// Once the pastes list the historicals, any other holder is a task.
    fn is_historical(&self, inventory: &Inventory) -> bool {
        let is_listing =
            |listing: &Listing| listing.has_historicals() && !listing.is_one_datasource && !listing.is_one_server;
        self.facts.is_historical.unwrap_or_else(|| !inventory.listings.iter().any(is_listing))
    }

    /// Whether it held anything.
    fn clear(&mut self) -> bool {
        self.replicas.drain(..).len() + self.groups.drain(..).len() > 0
    }

    /// Sorts the replicas, drops repeats, and lets groups stand for the segments that no paste named.
    fn settle(&mut self) {
        self.replicas.sort_unstable();
        self.replicas.dedup();
        let named = self.replicas.len();
        self.groups.sort_unstable();
        for groups in self.groups.chunk_by(|left, right| left.0.chunk() == right.0.chunk()) {
            let up_to = |chunk: usize| self.replicas[..named].partition_point(|replica| replica.chunk() < chunk);
            let mut known = up_to(groups[0].0.chunk() + 1) - up_to(groups[0].0.chunk());
            for (group, count) in groups {
                self.replicas.extend(std::iter::repeat_n(*group, (*count as usize).saturating_sub(known)));
                known = known.saturating_sub(*count as usize);
            }
        }
        if named > 0 && self.replicas.len() > named {
            self.replicas.sort_unstable();
        }
    }
}
