//! One tier's servers and what each holds. Druid balances every tier on its own.

use std::cell::OnceCell;
use std::rc::Rc;

use super::catalog::Catalog;
use super::cost::{Chunk, CostIndex};
use super::inventory::Queue;
use super::measure::{Disks, Survey};
use super::verdict::Verdict;

#[derive(Debug)]
pub struct Tier {
    pub name: String,
    pub system: System,
    /// In order of their names, numbers in them read as numbers.
    pub servers: Vec<Server>,
    pub catalog: Rc<Catalog>,
    /// In order of time.
    pub chunks: Rc<[Chunk]>,
    /// The placement comes from a paste that was cut off, or that covers one datasource.
    pub is_cut: bool,
    /// The datasources that the rules put on every server. The balancer leaves them alone.
    pub(super) broadcast: Rc<[u32]>,
    /// Stands in for a size that the paste does not give.
    typical_bytes: OnceCell<f64>,
    index: OnceCell<Rc<CostIndex>>,
    survey: OnceCell<Survey>,
    verdict: OnceCell<Verdict>,
    pub(super) trial: OnceCell<Option<super::trial::Trial>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Druid,
    Pinot,
}

#[derive(Clone, Debug, Default)]
pub struct Server {
    pub name: String,
    /// Bytes.
    pub capacity: Option<f64>,
    /// Bytes in use, as reported or else as the sum of its segments.
    pub used: Option<f64>,
    pub queue: Option<Queue>,
    /// Sorted, so in order of time.
    pub replicas: Vec<Replica>,
}

/// A segment on a server, packed so that sorting by time is sorting integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Replica(u64);

impl Replica {
    pub fn new(chunk: u32, segment: u32) -> Replica {
        Replica(u64::from(chunk) << 32 | u64::from(segment))
    }

    /// Its index in [`Tier::chunks`].
    pub fn chunk(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn segment(self) -> u32 {
        self.0 as u32
    }
}

impl Server {
    /// The share of its disk in use.
    pub fn fullness(&self) -> Option<f64> {
        Some(self.used? / self.capacity.filter(|capacity| *capacity > 0.0)?)
    }

    /// Its replicas, those of one chunk together.
    pub fn by_chunk(&self) -> impl Iterator<Item = &[Replica]> {
        self.replicas.chunk_by(|left, right| left.chunk() == right.chunk())
    }
}

impl Tier {
    pub fn new(name: String, system: System, servers: Vec<Server>, catalog: Rc<Catalog>, chunks: Rc<[Chunk]>) -> Tier {
        let (broadcast, typical_bytes, index, survey, verdict, trial) = Default::default();
        Tier {
            name,
            system,
            servers,
            catalog,
            chunks,
            is_cut: false,
            broadcast,
            typical_bytes,
            index,
            survey,
            verdict,
            trial,
        }
    }

    pub fn replica_count(&self) -> usize {
        self.servers.iter().map(|server| server.replicas.len()).sum()
    }

    /// Whether the pastes say what its servers hold, and not only that they exist.
    pub fn has_placement(&self) -> bool {
        self.replica_count() > 0
    }

    pub fn server_named(&self, name: &str) -> Option<usize> {
        self.servers.iter().position(|server| server.name == name)
    }

    pub(crate) fn is_broadcast(&self, replica: Replica) -> bool {
        self.broadcast.contains(&self.chunks[replica.chunk()].datasource)
    }

    /// The servers that hold `segment`.
    pub fn holders(&self, segment: u32) -> Vec<usize> {
        let Ok(chunk) = self.chunks.binary_search(&self.catalog.chunk(segment)) else { return Vec::new() };
        let replica = Replica::new(chunk as u32, segment);
        (0..self.servers.len())
            .filter(|server| self.servers[*server].replicas.binary_search(&replica).is_ok())
            .collect()
    }

    /// A segment's size, or else the tier's mean, which is 0 if the paste has no sizes at all.
    pub fn bytes_of(&self, segment: Option<u32>) -> f64 {
        let mean = || {
            let sized = self.servers.iter().filter_map(|server| Some((server.used?, server.replicas.len())));
            let (bytes, count) = sized.fold((0.0, 0), |sum, (bytes, count)| (sum.0 + bytes, sum.1 + count));
            if count == 0 { 0.0 } else { (bytes / count as f64).floor() }
        };
        segment.and_then(|segment| self.catalog.bytes(segment)).unwrap_or_else(|| *self.typical_bytes.get_or_init(mean))
    }

    /// The segment that costs most where it is. Without a finite one, any.
    pub(crate) fn dearest_segment(&self) -> Option<u32> {
        let servers = self.survey().servers.iter().zip(&self.servers);
        let holdings =
            servers.flat_map(|(surveyed, server)| surveyed.holdings.iter().map(move |holding| (holding, server)));
        let each = |holding: &super::measure::Holding| holding.cost / f64::from(holding.count);
        let dearest = holdings.max_by(|left, right| each(left.0).total_cmp(&each(right.0)));
        let replica = dearest.and_then(|(holding, server)| {
            server.replicas.iter().find(|replica| self.chunks[replica.chunk()] == holding.chunk)
        });
        replica
            .or_else(|| self.servers.iter().find_map(|server| server.replicas.first()))
            .map(|replica| replica.segment())
    }

    pub fn datasource_name(&self, datasource: u32) -> &str {
        self.catalog.datasources.name(datasource)
    }

    pub fn index(&self) -> &Rc<CostIndex> {
        self.index.get_or_init(|| Rc::new(self.new_index()))
    }

    /// An index of its own, for one who will move segments.
    pub fn new_index(&self) -> CostIndex {
        let (mut index, mut holdings) = (CostIndex::default(), Vec::new());
        for server in &self.servers {
            holdings.clear();
            holdings.extend(server.by_chunk().map(|run| (self.chunks[run[0].chunk()], run.len() as u32)));
            index.add_server(&holdings);
        }
        index
    }

    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(self))
    }

    pub fn verdict(&self) -> &Verdict {
        self.verdict.get_or_init(|| Verdict::of(self))
    }

    pub fn disks(&self) -> Option<Disks> {
        Disks::of(self)
    }
}
