//! How well a tier is balanced: in total, by disk, and along time.

mod cells;
mod disks;
mod imbalance;
mod score;
mod timeline;

use std::cell::RefCell;

pub use cells::{Measure, cells};
pub use disks::{Disks, NEARLY_FULL};
pub use score::{BALANCED_SCORE, Yardstick};
pub use timeline::Timeline;

use super::cost::{Chunk, CostIndex, Interval, joint_cost};
use super::tier::Tier;

/// A tier's costs where its segments are now. Segments that span all time are counted apart.
#[derive(Debug, Default)]
pub struct Survey {
    pub servers: Vec<ServerSurvey>,
    /// The sum of all servers' costs.
    pub cost: f64,
    pub yardstick: Yardstick,
    /// 0 is ideal and 1 is random placement. Undefined where placement can make no difference.
    pub score: Option<f64>,
    /// From the first finite segment to the last.
    pub span: Option<Interval>,
    /// In order of their names.
    pub datasources: Vec<Spread>,
    /// Replicas whose size is unknown.
    pub unsized_replicas: usize,
    pub has_groups: bool,
    /// One imaginary server that holds every replica.
    pooled: CostIndex,
    daily_imbalance: RefCell<Option<imbalance::Daily>>,
}

#[derive(Debug, Default)]
pub struct ServerSurvey {
    /// Of finite segments, in order of time.
    pub holdings: Vec<Holding>,
    /// The sum of its finite segments' costs against each other, so that each pair counts twice.
    pub cost: f64,
    pub unbounded_replicas: usize,
    /// What its unbounded segments add to `cost`.
    pub unbounded_cost: f64,
    /// The sum of the sizes that are known.
    pub listed_bytes: f64,
}

/// A server's segments of one chunk.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    pub chunk: Chunk,
    pub count: u32,
    pub bytes: f64,
    /// Of all `count` together.
    pub cost: f64,
}

/// Where one datasource's replicas are.
#[derive(Debug, Default)]
pub struct Spread {
    pub datasource: u32,
    pub replicas: usize,
    pub unbounded_replicas: usize,
    /// The servers that hold any, each with its count.
    pub servers: Vec<(usize, usize)>,
}

impl Survey {
    pub(super) fn of(tier: &Tier) -> Survey {
        let mut survey = Survey::default();
        let mut spreads: foldhash::HashMap<u32, Spread> = Default::default();
        for server in 0..tier.servers.len() {
            let surveyed = survey.visit(tier, server, &mut spreads);
            survey.cost += surveyed.cost;
            survey.servers.push(surveyed);
        }
        survey.datasources = spreads.into_values().collect();
        survey.datasources.sort_unstable_by_key(|spread| tier.datasource_name(spread.datasource));
        survey.yardstick = survey.pool(tier);
        survey.score = survey.yardstick.score(survey.cost, tier.servers.len());
        survey
    }

    /// Browsers swap in optimised wasm only between calls, so this is one for each server.
    #[inline(never)]
    fn visit(&mut self, tier: &Tier, server: usize, spreads: &mut foldhash::HashMap<u32, Spread>) -> ServerSurvey {
        let (index, mut surveyed) = (tier.index(), ServerSurvey::default());
        surveyed.holdings.reserve_exact(tier.servers[server].by_chunk().count());
        // Segments lie all over memory. This short loop fetches them with the waits overlapping.
        let segments = || tier.servers[server].replicas.iter().map(|replica| replica.segment());
        self.has_groups |= segments().any(|segment| tier.catalog.is_group(segment));
        let mut sizes = segments().map(|segment| tier.catalog.bytes(segment));
        for run in tier.servers[server].by_chunk() {
            let (chunk, count) = (tier.chunks[run[0].chunk()], run.len());
            let mut bytes = 0.0;
            for size in sizes.by_ref().take(count) {
                bytes += size.unwrap_or_else(|| tier.bytes_of(None));
                surveyed.listed_bytes += size.unwrap_or(0.0);
                self.unsized_replicas += usize::from(size.is_none());
            }
            let spread = spreads.entry(chunk.datasource).or_default();
            spread.datasource = chunk.datasource;
            spread.replicas += count;
            match spread.servers.last_mut() {
                Some((last, held)) if *last == server => *held += count,
                _ => spread.servers.push((server, count)),
            }
            if chunk.interval.is_unbounded() {
                let cost = index.cost(server, chunk, true);
                surveyed.unbounded_cost += count as f64 * (2.0 * cost.finite + cost.unbounded);
                surveyed.unbounded_replicas += count;
                spread.unbounded_replicas += count;
            } else {
                let cost = count as f64 * index.cost_within(server, chunk, chunk.interval);
                surveyed.holdings.push(Holding { chunk, count: count as u32, bytes, cost });
                surveyed.cost += cost;
            }
        }
        surveyed
    }

    /// Pools the finite replicas of all servers, and derives from them what ideal and random placement would cost.
    fn pool(&mut self, tier: &Tier) -> Yardstick {
        // Per chunk: its replicas, and the sum over its segments of their replicas squared.
        let mut chunks = vec![(0_u32, 0.0); tier.chunks.len()];
        let mut copies = vec![0_u32; tier.catalog.count()];
        for replica in tier.servers.iter().flat_map(|server| &server.replicas) {
            let (copies, (replicas, squares)) = (&mut copies[replica.segment() as usize], &mut chunks[replica.chunk()]);
            *replicas += 1;
            *squares += 2.0 * f64::from(*copies) + 1.0;
            *copies += u32::from(!(self.has_groups && tier.catalog.is_group(replica.segment())));
        }
        if self.has_groups {
            guess_siblings(tier, &mut chunks);
        }
        let (mut yardstick, mut holdings) = (Yardstick::default(), Vec::new());
        for (chunk, (replicas, squares)) in tier.chunks.iter().zip(chunks) {
            if replicas > 0 && !chunk.interval.is_unbounded() {
                let own = joint_cost(*chunk, *chunk);
                yardstick.own += f64::from(replicas) * own;
                yardstick.siblings += squares * own;
                holdings.push((*chunk, replicas));
            }
        }
        let end = holdings.iter().map(|(chunk, _)| chunk.interval.end()).max();
        self.span = holdings.first().zip(end).and_then(|((first, _), end)| Interval::new(first.interval.start(), end));
        self.pooled.add_server(&holdings);
        Yardstick { pooled: self.pooled.energy(0), ..yardstick }
    }
}

/// Counts name no segments. A datasource is taken to have Druid's default of two replicas, or else three, if nearly all
/// its intervals could be made of such.
fn guess_siblings(tier: &Tier, chunks: &mut [(u32, f64)]) {
    let mut most_on_one = vec![0; chunks.len()];
    for run in tier.servers.iter().flat_map(|server| server.by_chunk()) {
        if run.iter().all(|replica| tier.catalog.is_group(replica.segment())) {
            most_on_one[run[0].chunk()] = most_on_one[run[0].chunk()].max(run.len() as u32);
        }
    }
    let mut counted: Vec<usize> = (0..chunks.len()).filter(|chunk| most_on_one[*chunk] > 0).collect();
    counted.sort_by_key(|chunk| tier.chunks[*chunk].datasource);
    for own in counted.chunk_by(|left, right| tier.chunks[*left].datasource == tier.chunks[*right].datasource) {
        let fits = |copies: u32, chunk: usize| {
            chunks[chunk].0.is_multiple_of(copies) && chunks[chunk].0 / copies >= most_on_one[chunk]
        };
        let is_usual = |copies: &u32| 10 * own.iter().filter(|chunk| fits(*copies, **chunk)).count() >= 9 * own.len();
        if let Some(copies) = [2, 3].into_iter().find(is_usual) {
            own.iter().for_each(|chunk| chunks[*chunk].1 = f64::from(chunks[*chunk].0) * f64::from(copies));
        }
    }
}
