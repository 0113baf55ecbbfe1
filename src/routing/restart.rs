//! A rolling restart in few batches, none of which leaves a served segment with too few replicas.
//!
//! The fewest is a graph colouring, so this is a heuristic: first fit from several orders, each then refitted.

use super::analysis::Analysis;
use super::lists::{Interner, Lists};
use super::rebuild::{Routing, Standing};
use super::settings::Outage;

/// Roughly how many checks the search for a shorter plan may cost.
const SEARCH_BUDGET: usize = 2_000_000;
const MOST_TRIES: usize = 60;

#[derive(Debug, Default)]
pub struct RestartPlan {
    /// Of the cluster's servers. Each batch must be back and serving before the next goes down.
    pub batches: Vec<Vec<usize>>,
    /// No plan has fewer batches.
    pub lower_bound: usize,
    /// Servers that cannot be stopped even alone, each with the sides that need it.
    pub blocked: Vec<(usize, Vec<usize>)>,
}

/// Sets of servers, of each of which only so many may be down at once.
#[derive(Default)]
struct Limits {
    /// Each is the allowed number, then the servers.
    sets: Interner<u32>,
    /// By server, the sides for which it may not go down at all.
    needed_by: Vec<Vec<usize>>,
    /// The set being written.
    set: Vec<u32>,
}

impl RestartPlan {
    /// Servers that the what-if has down stay down, and are not part of the plan. There are no batches unless the pastes
    /// can prove them safe, which a cut-off state cannot.
    pub fn of(analysis: &Analysis, min_replicas: usize) -> RestartPlan {
        let mut limits = Limits { needed_by: vec![Vec::new(); analysis.outages.len()], ..Limits::default() };
        let is_provable = analysis.any_doubt().is_none();
        for (side, routing) in analysis.routings.iter().enumerate() {
            // Batches must hold whatever the selector is.
            let routing = analysis.if_strict(side).filter(|_| is_provable).unwrap_or(routing);
            limits.add_side(routing, side, &analysis.cluster.server_of[side], min_replicas);
        }
        let mut is_free = vec![false; analysis.outages.len()];
        for server in analysis.cluster.server_of.iter().flatten().filter(|_| is_provable) {
            is_free[*server] = limits.needed_by[*server].is_empty() && analysis.outages[*server] == Outage::None;
        }
        limits.plan(&is_free)
    }

    /// For `servers` that hold segments in these sets. Each set comes with the number of what it serves.
    #[cfg(feature = "balance")]
    pub(crate) fn of_holders<'a>(
        sets: impl Iterator<Item = (usize, &'a [u32])>,
        servers: usize,
        min_replicas: usize,
    ) -> RestartPlan {
        let mut limits = Limits { needed_by: vec![Vec::new(); servers], ..Limits::default() };
        for (served, holders) in sets {
            limits.add(served, holders.len().saturating_sub(min_replicas), holders.iter().copied());
        }
        limits.needed_by.iter_mut().for_each(|served| {
            served.sort_unstable();
            served.dedup();
        });
        let is_free: Vec<bool> = limits.needed_by.iter().map(Vec::is_empty).collect();
        limits.plan(&is_free)
    }
}

impl Limits {
    fn plan(self, is_free: &[bool]) -> RestartPlan {
        let packer = Packer::new(self.sets.lists, is_free);
        let blocked = self.needed_by.into_iter().enumerate().filter(|(_, sides)| !sides.is_empty()).collect();
        RestartPlan { batches: packer.search(), lower_bound: packer.lower_bound, blocked }
    }

    fn add(&mut self, side: usize, allowed: usize, servers: impl Iterator<Item = u32>) {
        if allowed > 0 {
            self.set.clear();
            self.set.extend([allowed as u32].into_iter().chain(servers));
            self.sets.intern(&self.set);
            return;
        }
        for server in servers {
            let sides = &mut self.needed_by[server as usize];
            sides.extend((sides.last() != Some(&side)).then_some(side));
        }
    }

    fn add_side(&mut self, routing: &Routing, side: usize, server_of: &[usize], min_replicas: usize) {
        let mut add = |allowed: usize, servers: &mut dyn Iterator<Item = u32>| {
            self.add(side, allowed, servers.map(|server| server_of[server as usize] as u32));
        };
        for (_, class) in routing.classes() {
            let serving = routing.replicas(class).filter(|(_, standing)| *standing == Standing::Serving);
            add(serving.clone().count().saturating_sub(min_replicas), &mut serving.map(|(replica, _)| replica.server));
        }
        // A whole replica group must stay up, so a batch takes servers from only one group of each partition.
        let Some(coverage) = &routing.coverage else { return };
        for partition in &coverage.partitions {
            let groups = partition.whole_groups.iter().enumerate();
            let members = groups.flat_map(|(group, (_, servers))| servers.iter().map(move |server| (group, *server)));
            let members: Vec<_> = members.filter(|(_, server)| coverage.is_serving(*server)).collect();
            for (group, server) in &members {
                if partition.whole_groups.len() == 1 {
                    add(0, &mut [*server].into_iter());
                }
                for (_, other) in members.iter().filter(|(other_group, other)| other_group > group && other != server) {
                    add(1, &mut [*server, *other].into_iter());
                }
            }
        }
    }
}

struct Packer {
    sets: Lists<u32>,
    /// The servers to place.
    servers: Vec<usize>,
    sets_of: Vec<Vec<u32>>,
    lower_bound: usize,
}

impl Packer {
    fn new(sets: Lists<u32>, is_free: &[bool]) -> Packer {
        let servers: Vec<usize> = (0..is_free.len()).filter(|server| is_free[*server]).collect();
        let (mut sets_of, mut lower_bound) = (vec![Vec::new(); is_free.len()], servers.len().min(1));
        for (set, index) in sets.iter().zip(0..) {
            let free = set[1..].iter().filter(|server| is_free[**server as usize]);
            lower_bound = lower_bound.max(free.clone().count().div_ceil(set[0] as usize));
            free.for_each(|server| sets_of[*server as usize].push(index));
        }
        Packer { sets, servers, sets_of, lower_bound }
    }

    fn search(&self) -> Vec<Vec<usize>> {
        let tries = (SEARCH_BUDGET / (self.sets.items().len() + 1)).clamp(1, MOST_TRIES);
        let mut best = self.first_fit(self.neighbours_first());
        let mut current = best.clone();
        for turn in 1..tries {
            if best.len() <= self.lower_bound {
                break;
            }
            // Refitting whole batches in another order never needs more of them, and often fewer.
            match turn % 3 {
                _ if turn == 1 => current = vec![self.servers.clone()],
                0 => current.reverse(),
                _ => {
                    let by = turn % current.len();
                    current.rotate_left(by);
                    current.iter_mut().for_each(|batch| batch.reverse());
                }
            }
            current = self.first_fit(current.concat());
            if current.len() < best.len() {
                best = current.clone();
            }
        }
        best.iter_mut().for_each(|batch| batch.sort_unstable());
        best
    }

    /// Breadth first through shared segments, an order in which first fit finds two batches whenever two will do.
    fn neighbours_first(&self) -> Vec<usize> {
        let (mut order, mut next) = (Vec::new(), 0);
        let mut is_waiting = vec![false; self.sets_of.len()];
        self.servers.iter().for_each(|server| is_waiting[*server] = true);
        for start in &self.servers {
            order.extend(std::mem::take(&mut is_waiting[*start]).then_some(*start));
            while next < order.len() && order.len() < self.servers.len() {
                for set in &self.sets_of[order[next]] {
                    let members = self.sets[*set as usize][1..].iter().map(|server| *server as usize);
                    order.extend(members.filter(|server| std::mem::take(&mut is_waiting[*server])));
                }
                next += 1;
            }
        }
        order
    }

    fn first_fit(&self, mut waiting: Vec<usize>) -> Vec<Vec<usize>> {
        let mut batches = Vec::new();
        let mut room: Vec<u32> = self.sets.iter().map(|set| set[0]).collect();
        while !waiting.is_empty() {
            let mut batch = Vec::new();
            waiting.retain(|server| {
                let fits = self.sets_of[*server].iter().all(|set| room[*set as usize] > 0);
                if fits {
                    self.sets_of[*server].iter().for_each(|set| room[*set as usize] -= 1);
                    batch.push(*server);
                }
                !fits
            });
            batch.iter().flat_map(|server| &self.sets_of[*server]).for_each(|set| room[*set as usize] += 1);
            batches.push(batch);
        }
        batches
    }
}
