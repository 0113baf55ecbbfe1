//! Druid's choice of a server for a segment (`StrategicSegmentAssigner` and the balancer strategies).

pub mod budget;
pub mod placement;
mod random;
pub mod simulation;
mod strategy;

use std::cmp::Ordering;
use std::rc::Rc;

pub use random::SplitMix64;
pub use strategy::Strategy;

use super::cost::{Chunk, Cost, CostIndex, joint_cost};
use super::tier::Tier;

/// Costs this close, relatively, are tied: Druid's own rounding is about as large, and decides them.
const TIE: f64 = 1e-12;
/// The rounding of one sum in Druid. It adds a segment's own cost on its holder and takes it off again.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// Stands in for an unknown capacity, so that the server that holds least has most room.
const AMPLE_BYTES: f64 = 4e15;

/// A tier as the coordinator sees it during a run.
#[derive(Clone, Debug)]
pub struct Balancer {
    pub strategy: Strategy,
    pub hosts: Vec<Host>,
    index: Rc<CostIndex>,
}

#[derive(Clone, Debug)]
pub struct Host {
    pub name: String,
    pub capacity: Option<f64>,
    /// Bytes, with what is on its way in. What is on its way out is freed only when the run ends.
    pub used: f64,
    /// Segments at the start of the run.
    pub loaded: usize,
    /// Neither decommissioning nor gone.
    pub is_active: bool,
}

/// The segment to be placed.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub chunk: Chunk,
    pub bytes: f64,
    /// Servers that have it or have an action queued on it.
    pub holders: &'a [usize],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub server: usize,
    /// The servers that were as cheap, the chosen one among them. Free bytes and then the name decided.
    pub tied: Vec<usize>,
}

impl Host {
    pub fn free(&self) -> f64 {
        self.capacity.unwrap_or(AMPLE_BYTES) - self.used
    }

    /// Druid's order among equals: most free bytes, then the greater name.
    pub fn precedence(&self, other: &Host) -> Ordering {
        other.free().total_cmp(&self.free()).then_with(|| other.name.cmp(&self.name))
    }
}

impl Balancer {
    /// Shares the tier's index until the first change.
    pub fn new(tier: &Tier, strategy: Strategy) -> Balancer {
        Balancer::with_index(tier, strategy, tier.index().clone())
    }

    pub fn with_index(tier: &Tier, strategy: Strategy, index: Rc<CostIndex>) -> Balancer {
        let hosts = tier.servers.iter().map(|server| Host {
            name: server.name.clone(),
            capacity: server.capacity,
            used: server.used.unwrap_or(0.0),
            loaded: server.replicas.len(),
            is_active: true,
        });
        Balancer { strategy, hosts: hosts.collect(), index }
    }

    #[inline]
    pub fn can_load(&self, server: usize, subject: &Subject) -> bool {
        let host = &self.hosts[server];
        host.is_active && host.free() >= subject.bytes && !subject.holders.contains(&server)
    }

    /// Where a new replica goes (without a `source`), or where the replica on `source` belongs, which may be there.
    /// `None` if no other server can load it.
    pub fn choose(&self, subject: &Subject, source: Option<usize>) -> Option<Decision> {
        let staying = source.filter(|source| self.hosts[*source].is_active);
        let weigh = self.weigher(subject, staying);
        // A server, and the range in which Druid's arithmetic may put its weighted cost.
        let bid = |server: usize, weight: f64, own: f64| {
            let cost = self.cost(server, subject.chunk, own > 0.0);
            let doubt = TIE / 2.0 * cost.finite + ROUNDING * (cost.unbounded + own);
            // On a holder with nothing else in the window, Druid's subtraction gives exactly 0.
            let doubt = if cost.total() == 0.0 { 0.0 } else { doubt };
            (server, weight * (cost.total() - doubt), weight * (cost.total() + doubt))
        };
        let own = |source| bid(source, weigh(source), joint_cost(subject.chunk, subject.chunk));
        let mut bids = Vec::with_capacity(16);
        bids.extend(staying.map(own));
        let (mut ceiling, mut has_candidate) = (bids.first().map_or(f64::INFINITY, |bid| bid.2), false);
        for server in (0..self.hosts.len()).filter(|server| self.can_load(*server, subject)) {
            has_candidate = true;
            let weight = weigh(server);
            // An empty server may weigh 0. The limit is then infinite or not a number, and nothing exceeds it.
            if !self.index.exceeds(server, subject.chunk, ceiling / weight * (1.0 + 2.0 * TIE)) {
                let bid = bid(server, weight, 0.0);
                ceiling = ceiling.min(bid.2);
                bids.push(bid);
            }
        }
        let tied: Vec<usize> = bids.iter().filter(|bid| bid.1 <= ceiling).map(|bid| bid.0).collect();
        let server = *tied.iter().min_by(|left, right| self.hosts[**left].precedence(&self.hosts[**right]))?;
        has_candidate.then_some(Decision { server, tied })
    }

    pub fn cost(&self, server: usize, chunk: Chunk, is_held: bool) -> Cost {
        self.index.cost(server, chunk, is_held)
    }

    /// What the strategy multiplies each server's cost by.
    pub fn weigher(&self, subject: &Subject, source: Option<usize>) -> impl Fn(usize) -> f64 {
        let (holders, bytes) = (subject.holders, subject.bytes);
        let fullness = move |server: usize| {
            let host = &self.hosts[server];
            let arriving = if holders.contains(&server) { 0.0 } else { bytes };
            host.capacity.filter(|capacity| *capacity > 0.0).map(|capacity| (host.used + arriving) / capacity)
        };
        let candidates = (0..self.hosts.len()).filter(|server| self.can_load(*server, subject)).chain(source);
        let is_relative = self.strategy == Strategy::DiskThreshold;
        let lowest = if is_relative { candidates.filter_map(fullness).fold(f64::INFINITY, f64::min) } else { 0.0 };
        move |server| match self.strategy {
            Strategy::Cost => 1.0,
            Strategy::DiskNormalized => strategy::mean_segment_share(&self.hosts[server]),
            Strategy::DiskThreshold => {
                fullness(server).map_or(1.0, |share| strategy::threshold_penalty(share - lowest))
            }
        }
    }

    /// The active servers in the order that round robin starts each run with.
    pub fn round_robin_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.hosts.len()).filter(|server| self.hosts[*server].is_active).collect();
        order.sort_unstable_by(|left, right| self.hosts[*left].precedence(&self.hosts[*right]));
        order
    }

    /// Queues a load on `to`, and the matching drop if it is a move.
    pub fn assign(&mut self, subject: &Subject, from: Option<usize>, to: usize) {
        let index = Rc::make_mut(&mut self.index);
        from.into_iter().for_each(|from| index.unload(from, subject.chunk));
        index.load(to, subject.chunk);
        self.hosts[to].used += subject.bytes;
    }
}
