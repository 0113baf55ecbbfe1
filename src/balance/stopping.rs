//! May I stop this historical? A replica in any tier keeps a segment served; one on a task is not counted on.

use super::availability::{Availability, Standing};
use super::cluster::Cluster;
use crate::routing::lists::Interner;
use crate::routing::restart::RestartPlan;

/// The historicals, and the sets of them that hold a segment.
pub struct Holders {
    /// Those of the tiers in their order, then the drained ones.
    pub servers: Vec<String>,
    sets: Vec<Set>,
}

struct Set {
    servers: Vec<u32>,
    datasource: u32,
    segments: usize,
}

/// The segments of one datasource that would be on no server.
pub struct Loss {
    pub datasource: u32,
    pub segments: usize,
}

impl Holders {
    pub(super) fn of(cluster: &Cluster, drained: &[String], availability: &Availability) -> Holders {
        let servers = || cluster.druid_tiers().flat_map(|tier| &tier.servers);
        let held =
            servers().zip(0_u32..).flat_map(|(server, at)| server.replicas.iter().map(move |one| (one.segment(), at)));
        // A replaced segment answers no query.
        let mut held: Vec<(u32, u32)> =
            held.filter(|(segment, _)| availability.standings[*segment as usize] != Standing::Unlisted).collect();
        held.sort_unstable();
        held.dedup();
        let (mut known, mut sets, mut key) = (Interner::<u32>::default(), Vec::<Set>::new(), Vec::new());
        let catalog = cluster.tiers.first().map(|tier| &tier.catalog);
        for (segment, catalog) in held.chunk_by(|left, right| left.0 == right.0).zip(catalog.into_iter().cycle()) {
            let datasource = catalog.chunk(segment[0].0).datasource;
            key.clear();
            key.extend([datasource].into_iter().chain(segment.iter().map(|(_, server)| *server)));
            match sets.get_mut(known.intern(&key) as usize) {
                Some(set) => set.segments += 1,
                None => sets.push(Set { servers: key[1..].to_vec(), datasource, segments: 1 }),
            }
        }
        Holders { servers: servers().map(|server| &server.name).chain(drained).cloned().collect(), sets }
    }

    /// By its full name, or by its host if only one has it.
    pub fn find(&self, name: &str) -> Option<usize> {
        let is_on_host =
            |at: &usize| self.servers[*at].strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '.']));
        let mut on_host = (0..self.servers.len()).filter(is_on_host);
        let exact = self.servers.iter().position(|server| server == name);
        exact.or_else(|| on_host.next().filter(|_| on_host.next().is_none()))
    }

    /// The largest first.
    pub fn losses(&self, down: &[usize]) -> Vec<Loss> {
        let is_down = self.flags(down);
        let mut lost = std::collections::BTreeMap::<u32, usize>::new();
        for set in self.sets.iter().filter(|set| set.servers.iter().all(|server| is_down[*server as usize])) {
            *lost.entry(set.datasource).or_default() += set.segments;
        }
        let mut losses: Vec<Loss> =
            lost.into_iter().map(|(datasource, segments)| Loss { datasource, segments }).collect();
        losses.sort_by_key(|loss| std::cmp::Reverse(loss.segments));
        losses
    }

    /// The segments that lose a replica and are left with fewer than `keep`.
    pub fn left_with_fewer(&self, down: &[usize], keep: usize) -> usize {
        let is_down = self.flags(down);
        let up = |set: &Set| set.servers.iter().filter(|server| !is_down[**server as usize]).count();
        self.sets.iter().filter(|set| up(set) < keep.min(set.servers.len())).map(|set| set.segments).sum()
    }

    /// For each server, the segments whose last replica it holds while these are down.
    pub fn last_replicas(&self, down: &[usize]) -> Vec<usize> {
        let (is_down, mut counts) = (self.flags(down), vec![0; self.servers.len()]);
        for set in &self.sets {
            let mut up = set.servers.iter().filter(|server| !is_down[**server as usize]);
            if let Some(only) = up.next().filter(|_| up.next().is_none()) {
                counts[*only as usize] += set.segments;
            }
        }
        counts
    }

    /// A blocked server comes with the datasources that need it.
    pub fn restart_plan(&self, min_replicas: usize) -> RestartPlan {
        let sets = self.sets.iter().map(|set| (set.datasource as usize, &set.servers[..]));
        RestartPlan::of_holders(sets, self.servers.len(), min_replicas)
    }

    fn flags(&self, servers: &[usize]) -> Vec<bool> {
        let mut flags = vec![false; self.servers.len()];
        servers.iter().for_each(|server| flags[*server] = true);
        flags
    }
}
