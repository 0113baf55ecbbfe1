//! One run after another: load rules first, then `TierSegmentBalancer`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Ending, Move, Reason, Run, Scenario, Simulation};
use crate::balance::balancer::budget::Tally;
use crate::balance::balancer::{Balancer, Decision, Host, SplitMix64, Subject};
use crate::balance::tier::{Replica, Server, Tier};

/// Moves between ties count as progress until they have not narrowed the gap in free bytes for this many runs.
const PATIENCE_WITH_TIES: u32 = 10;

pub(super) struct State<'a> {
    tier: &'a Tier,
    scenario: &'a Scenario,
    balancer: Balancer,
    tallies: Vec<Tally>,
    /// Sorted, so that the replicas of one segment are neighbours.
    copies: Vec<Placed>,
    /// Indexes into `copies`: on active servers, on decommissioning ones, and on none.
    settled: Vec<u32>,
    draining: Vec<u32>,
    missing: Vec<u32>,
    is_removed: Vec<bool>,
    cap: usize,
    /// `replicationThrottleLimit`.
    throttle: usize,
    random: SplitMix64,
    /// The tier's cost, of finite segments.
    cost: f64,
    /// Where the search for a replica that could still move left off.
    witness: usize,
    /// The least that the free bytes have been spread, and the runs since.
    evenest: (f64, u32),
    moves: Vec<Move>,
    /// Servers weighed so far.
    pub effort: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Placed {
    replica: Replica,
    server: u32,
    /// Differs from `server` from a move until the end of its run: the source keeps the segment that long.
    source: u32,
}

impl<'a> State<'a> {
    pub fn new(tier: &'a Tier, cluster_replicas: usize, scenario: &'a Scenario) -> State<'a> {
        let (mut index, mut tallies) = (tier.new_index(), Tally::of(tier));
        // A new server gets its broadcast segments from the rules, not from the balancer.
        let held = tier.servers.iter().flat_map(|server| &server.replicas);
        let broadcast: BTreeSet<Replica> = held.copied().filter(|replica| tier.is_broadcast(*replica)).collect();
        let broadcast = Vec::from_iter(broadcast);
        let runs = broadcast.chunk_by(|left, right| left.chunk() == right.chunk());
        let holdings: Vec<_> = runs.map(|run| (tier.chunks[run[0].chunk()], run.len() as u32)).collect();
        (0..scenario.added).for_each(|_| index.add_server(&holdings));
        let mut balancer = Balancer::with_index(tier, scenario.strategy, Rc::new(index));
        let capacity = tier.servers.iter().filter_map(|server| server.capacity).reduce(f64::max);
        for number in 1..=scenario.added {
            let mut tally = Tally::default();
            for replica in &broadcast {
                tally.change(tier.chunks[replica.chunk()].datasource, tier.bytes_of(Some(replica.segment())), 1);
            }
            let (name, used, loaded) = (format!("added-{number}"), tally.bytes, tally.replicas);
            balancer.hosts.push(Host { name, capacity, used, loaded, is_active: true });
            tallies.push(tally);
        }
        let is_removed: Vec<bool> = balancer.hosts.iter().map(|host| scenario.removed.contains(&host.name)).collect();
        for (host, is_removed) in balancer.hosts.iter_mut().zip(&is_removed) {
            host.is_active = !is_removed && !scenario.decommissioned.contains(&host.name);
        }
        let held = tier.servers.iter().zip(0..).flat_map(|(held, server)| {
            held.replicas.iter().map(move |replica| Placed { replica: *replica, server, source: server })
        });
        let added = (tier.servers.len() as u32..balancer.hosts.len() as u32).flat_map(|server| {
            broadcast.iter().map(move |replica| Placed { replica: *replica, server, source: server })
        });
        let is_kept =
            |copy: &Placed| balancer.hosts[copy.server as usize].is_active || !tier.is_broadcast(copy.replica);
        let mut copies: Vec<Placed> = held.chain(added).filter(is_kept).collect();
        copies.sort_unstable();
        let (mut settled, mut draining, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for (copy, at) in copies.iter().zip(0..) {
            match copy.server as usize {
                _ if tier.is_broadcast(copy.replica) => {}
                server if is_removed[server] => missing.push(at),
                server if balancer.hosts[server].is_active => settled.push(at),
                _ => draining.push(at),
            }
        }
        // Load rules go through the newest segments first.
        missing.reverse();
        let costs = tier.survey().servers.iter().zip(&is_removed).filter(|(_, is_removed)| !**is_removed);
        let is_smart = scenario.coordinator.fixed_moves.is_none();
        State {
            cap: scenario.coordinator.cap(cluster_replicas),
            throttle: if is_smart { (tier.catalog.count() / 20).max(100) } else { 500 },
            cost: costs.map(|(server, _)| server.cost).sum(),
            random: SplitMix64(scenario.seed),
            witness: 0,
            evenest: (f64::INFINITY, 0),
            moves: Vec::new(),
            effort: 0,
            tier,
            scenario,
            balancer,
            tallies,
            copies,
            settled,
            draining,
            missing,
            is_removed,
        }
    }

    pub fn run(&mut self, run: u32) -> Run {
        let (first_move, mut arrivals) = (self.moves.len(), Vec::new());
        self.replace_missing(run, &mut arrivals);
        let mut sample = self.random.sample(&mut self.draining, self.cap).to_vec();
        let active = self.active().map(|server| &self.tallies[server]).collect::<Vec<_>>();
        if active.len() > 1 {
            let budget = self.scenario.coordinator.budget(self.cap - sample.len(), &active);
            sample.extend(self.random.sample(&mut self.settled, budget.examined));
        }
        let mut examined = 0;
        for at in sample {
            if self.is_out_of_moves() {
                break;
            }
            examined += 1;
            if let Some((decision, reason)) = self.decide(at as usize) {
                self.relocate(run, at, decision.server, reason);
                arrivals.push(at);
            }
        }
        self.complete(&arrivals);
        self.observe(examined, self.moves.len() - first_move)
    }

    pub fn is_out_of_moves(&self) -> bool {
        self.scenario.most_moves.is_some_and(|most| self.moves.len() >= most)
    }

    /// Why no further run can improve anything, if that is so.
    pub fn standstill(&mut self) -> Option<Ending> {
        let can_be_loaded = |at: &u32| {
            let holders = self.holders(*at as usize);
            self.active().any(|server| self.balancer.can_load(server, &self.subject(*at as usize, &holders)))
        };
        if self.missing.iter().any(can_be_loaded) {
            return None;
        }
        if self.cap == 0 {
            return Some(Ending::NoBudget);
        }
        // Replicas that cannot leave a decommissioning server still use up the budget.
        let is_starved = self.draining.len() >= self.cap;
        let do_ties_count = self.is_still_evening_out();
        for _ in 0..self.copies.len() {
            let Placed { replica, server, .. } = self.copies[self.witness];
            let server = server as usize;
            let is_sampled = if self.balancer.hosts[server].is_active { !is_starved } else { !self.is_removed[server] };
            if is_sampled
                && !self.tier.is_broadcast(replica)
                && let Some((decision, reason)) = self.decide(self.witness)
            {
                let gap = self.balancer.hosts[decision.server].free() - self.balancer.hosts[server].free();
                if reason != Reason::Tie || do_ties_count && gap > 2.0 * self.tier.bytes_of(Some(replica.segment())) {
                    return None;
                }
            }
            self.witness = (self.witness + 1) % self.copies.len();
        }
        Some(Ending::Settled)
    }

    /// A tie goes to the server with most free bytes, which fills a new server although no cost falls.
    fn is_still_evening_out(&mut self) -> bool {
        let free: Vec<f64> = self.active().map(|server| self.balancer.hosts[server].free()).collect();
        let mean = free.iter().sum::<f64>() / free.len() as f64;
        let spread: f64 = free.iter().map(|own| (own - mean).abs()).sum();
        self.evenest = if spread < self.evenest.0 { (spread, 0) } else { (self.evenest.0, self.evenest.1 + 1) };
        self.evenest.1 < PATIENCE_WITH_TIES
    }

    pub fn observe(&self, examined: usize, moved: usize) -> Run {
        let is_whole = self.missing.is_empty() && self.draining.is_empty();
        let score = self.tier.survey().yardstick.score(self.cost, self.active().count()).filter(|_| is_whole);
        let unit = self.tier.disks().map(|disks| disks.unit);
        let uses = self.active().filter_map(|server| {
            let host = &self.balancer.hosts[server];
            Some(if unit? == crate::format::Unit::Share { host.used / host.capacity? } else { host.used })
        });
        let uses: Vec<f64> = uses.collect();
        let extreme = |pick| uses.iter().copied().reduce(pick);
        Run { examined, moved, score, least_disk: extreme(f64::min as fn(_, _) -> _), most_disk: extreme(f64::max) }
    }

    pub fn finish(self, ending: Ending, runs: Vec<Run>) -> Simulation {
        let (tier, hosts, has_sizes) = (self.tier, &self.balancer.hosts, self.tier.disks().is_some());
        let server = |host: &Host| Server {
            name: host.name.clone(),
            capacity: host.capacity,
            used: has_sizes.then_some(host.used),
            ..Server::default()
        };
        let mut servers: Vec<Server> = hosts.iter().map(server).collect();
        self.copies.iter().for_each(|copy| servers[copy.server as usize].replicas.push(copy.replica));
        let remains = |(at, server): &(usize, Server)| {
            hosts[*at].is_active || !(self.is_removed[*at] || server.replicas.is_empty())
        };
        let servers = servers.into_iter().enumerate().filter(remains).map(|(_, server)| server).collect();
        Simulation {
            after: Rc::new(Tier::new(
                tier.name.clone(),
                tier.system,
                servers,
                tier.catalog.clone(),
                tier.chunks.clone(),
            )),
            server_names: hosts.iter().map(|host| host.name.clone()).collect(),
            stranded: self.missing.len() + self.draining.len(),
            moves: self.moves,
            ending,
            runs,
        }
    }

    /// Round robin, as Druid loads by default. Only a segment's first copy escapes the throttle.
    fn replace_missing(&mut self, run: u32, arrivals: &mut Vec<u32>) {
        if self.missing.is_empty() {
            return;
        }
        let order = self.balancer.round_robin_order();
        let (mut cursor, mut allowance) = (0, self.throttle);
        for at in std::mem::take(&mut self.missing) {
            let holders = self.holders(at as usize);
            let is_first = holders.iter().all(|holder| self.is_removed[*holder]);
            let subject = self.subject(at as usize, &holders);
            let next = |from: usize| {
                (from..from + order.len()).find(|turn| self.balancer.can_load(order[turn % order.len()], &subject))
            };
            let is_allowed = (is_first || allowance > 0) && !self.is_out_of_moves();
            match is_allowed.then(|| next(cursor)).flatten() {
                Some(turn) => {
                    cursor = next(turn + 1).unwrap_or(turn + 1) % order.len();
                    allowance -= usize::from(!is_first);
                    self.relocate(run, at, order[turn % order.len()], Reason::Replacement);
                    arrivals.push(at);
                }
                None => self.missing.push(at),
            }
        }
        self.effort += self.missing.len() as u64;
    }

    /// Where the balancer sends a replica, unless it stays.
    fn decide(&mut self, at: usize) -> Option<(Decision, Reason)> {
        self.effort += self.balancer.hosts.len() as u64;
        let (source, holders) = (self.copies[at].server as usize, self.holders(at));
        let decision = self.balancer.choose(&self.subject(at, &holders), Some(source))?;
        let reason = match self.balancer.hosts[source].is_active {
            true if decision.tied.contains(&source) => Reason::Tie,
            true => Reason::Cheaper,
            false => Reason::Decommissioning,
        };
        (decision.server != source).then_some((decision, reason))
    }

    fn relocate(&mut self, run: u32, at: u32, to: usize, reason: Reason) {
        let (Placed { replica, server: from, .. }, subject) =
            (self.copies[at as usize], self.subject(at as usize, &[]));
        let source = (reason != Reason::Replacement).then_some(from as usize);
        let before = source.map(|source| self.balancer.cost(source, subject.chunk, true));
        let after = self.balancer.cost(to, subject.chunk, false);
        if !subject.chunk.interval.is_unbounded() {
            self.cost += 2.0 * (after.finite - before.unwrap_or_default().finite);
        }
        self.balancer.assign(&subject, source, to);
        self.tallies[from as usize].change(subject.chunk.datasource, subject.bytes, -1);
        self.tallies[to].change(subject.chunk.datasource, subject.bytes, 1);
        self.copies[at as usize].server = to as u32;
        let (cost_before, cost_after) = (before.map(|cost| cost.total()), after.total());
        self.moves.push(Move { run, segment: replica.segment(), from, to: to as u32, reason, cost_before, cost_after });
        // Updating the layers takes about as long as weighing this many servers.
        self.effort += 100;
    }

    /// The loads finish and the sources drop their copies.
    fn complete(&mut self, arrivals: &[u32]) {
        for at in arrivals {
            let copy = &mut self.copies[*at as usize];
            let source = &mut self.balancer.hosts[std::mem::replace(&mut copy.source, copy.server) as usize];
            source.used = (source.used - self.tier.bytes_of(Some(copy.replica.segment()))).max(0.0);
            if !source.is_active {
                self.settled.push(*at);
            }
        }
        self.balancer.hosts.iter_mut().zip(&self.tallies).for_each(|(host, tally)| host.loaded = tally.replicas);
        self.draining.retain(|at| !self.balancer.hosts[self.copies[*at as usize].server as usize].is_active);
    }

    fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.balancer.hosts.len()).filter(|server| self.balancer.hosts[*server].is_active)
    }

    /// Segments without ids are taken to have one replica each.
    fn holders(&self, at: usize) -> Vec<usize> {
        let own = &self.copies[at];
        let is_group = self.tier.catalog.is_group(own.replica.segment());
        let is_sibling = |copy: &&Placed| !is_group && copy.replica == own.replica;
        let earlier = self.copies[..at].iter().rev().take_while(is_sibling);
        let siblings = earlier.chain(self.copies[at + 1..].iter().take_while(is_sibling));
        siblings.chain([own]).flat_map(|copy| [copy.server as usize, copy.source as usize]).collect()
    }

    fn subject<'b>(&self, at: usize, holders: &'b [usize]) -> Subject<'b> {
        let replica = self.copies[at].replica;
        Subject {
            chunk: self.tier.chunks[replica.chunk()],
            bytes: self.tier.bytes_of(Some(replica.segment())),
            holders,
        }
    }
}
