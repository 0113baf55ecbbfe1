//! How many segments a coordinator run examines (`SegmentToMoveCalculator`). Every division rounds down, as there.

use foldhash::HashMap;

use crate::balance::tier::Tier;

/// Smart loading examines this many in a run, whatever its formula gives.
pub(crate) const LEAST_CAP: usize = 100;

/// The coordinator's settings that bear on the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinator {
    /// `balancerComputeThreads`: half the cores, by default.
    pub threads: u32,
    /// `druid.coordinator.period`.
    pub period_seconds: u32,
    /// `maxSegmentsToMove`, which counts only with `smartSegmentLoading` off.
    pub fixed_moves: Option<u32>,
}

impl Default for Coordinator {
    fn default() -> Coordinator {
        Coordinator { threads: 1, period_seconds: 60, fixed_moves: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Budget {
    /// The most that a run may examine in a tier.
    pub cap: usize,
    /// The moves that uneven counts or bytes call for.
    pub skew: usize,
    /// What a run examines on the tier's active servers.
    pub examined: usize,
}

/// What a server holds, as the budget sees it.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub replicas: usize,
    pub bytes: f64,
    by_datasource: HashMap<u32, usize>,
}

impl Tally {
    pub fn of(tier: &Tier) -> Vec<Tally> {
        let survey = tier.survey();
        let mut tallies = vec![Tally::default(); tier.servers.len()];
        for (at, (tally, server)) in tallies.iter_mut().zip(&tier.servers).enumerate() {
            tally.replicas = server.replicas.len();
            let listed = survey.servers[at].listed_bytes;
            tally.bytes = if survey.unsized_replicas == 0 { listed } else { server.used.unwrap_or(0.0) };
        }
        for spread in &survey.datasources {
            for (server, count) in &spread.servers {
                tallies[*server].by_datasource.insert(spread.datasource, *count);
            }
        }
        tallies
    }

    /// Counts a segment in (`change` 1) or out (−1).
    pub fn change(&mut self, datasource: u32, bytes: f64, change: isize) {
        self.replicas = self.replicas.saturating_add_signed(change);
        self.bytes += change as f64 * bytes;
        let count = self.by_datasource.entry(datasource).or_default();
        *count = count.saturating_add_signed(change);
    }
}

impl Coordinator {
    /// The cap for each tier of a cluster with this many replicas.
    pub fn cap(self, cluster_replicas: usize) -> usize {
        let replicas = cluster_replicas as u64;
        let fifth = replicas / 512 * 100;
        let cap = match self.fixed_moves {
            Some(moves) => u64::from(moves).min(replicas),
            None => {
                let affordable = u64::from(self.threads) * self.replicas_per_thread() / replicas.max(1) * 1000;
                fifth.min(affordable).max(replicas.min(LEAST_CAP as u64))
            }
        };
        cap as usize
    }

    /// The size of cluster that one thread is trusted to balance within a period.
    pub fn replicas_per_thread(self) -> u64 {
        u64::from((self.period_seconds / 30).min(4)) << 20
    }

    /// The budget of a tier's `active` servers, when `cap` is left for them.
    pub fn budget(self, cap: usize, active: &[&Tally]) -> Budget {
        let replicas: usize = active.iter().map(|tally| tally.replicas).sum();
        let skew = count_skew(active).max(byte_skew(active, replicas));
        let floor = replicas.min(100).max(replicas / 65_536 * 100);
        Budget { cap, skew, examined: if self.fixed_moves.is_some() { cap } else { cap.min(floor.max(skew)) } }
    }

    pub fn budget_of(self, tier: &Tier, cluster_replicas: usize) -> Budget {
        self.budget(self.cap(cluster_replicas), &Tally::of(tier).iter().collect::<Vec<_>>())
    }
}

fn count_skew(servers: &[&Tally]) -> usize {
    // Per datasource: the least and the most on a server that has an entry, and how many servers have one.
    let mut extremes: HashMap<u32, (usize, usize, usize)> = HashMap::default();
    for (datasource, count) in servers.iter().flat_map(|tally| &tally.by_datasource) {
        let (least, most, present) = extremes.entry(*datasource).or_insert((usize::MAX, 0, 0));
        (*least, *most, *present) = (*count.min(least), *count.max(most), *present + 1);
    }
    let gaps = extremes.values().map(|(least, most, present)| most - if *present < servers.len() { 0 } else { *least });
    gaps.max().unwrap_or(0) / 2
}

fn byte_skew(servers: &[&Tally], replicas: usize) -> usize {
    let bytes = || servers.iter().map(|tally| tally.bytes);
    let mean = (bytes().sum::<f64>() / replicas.max(1) as f64).floor();
    let gap = bytes().fold(0.0, f64::max) - bytes().fold(f64::INFINITY, f64::min);
    if mean > 0.0 { (gap / mean) as usize / 2 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(replicas: usize) -> Tally {
        Tally { replicas, bytes: 0.0, by_datasource: [(0, replicas)].into_iter().collect() }
    }

    /// The figures of Druid's `SegmentToMoveCalculatorTest`.
    #[test]
    fn caps_floors_and_skew() {
        let one = Coordinator::default();
        let caps = [50, 512, 1024, 10_000, 100_000, 200_000, 1_000_000].map(|replicas| one.cap(replicas));
        assert_eq!(caps, [50, 100, 200, 1900, 19_500, 10_000, 2000]);
        let eight = Coordinator { threads: 8, ..one };
        assert_eq!([500_000, 1_000_000, 10_000_000].map(|replicas| eight.cap(replicas)), [33_000, 16_000, 1000]);
        let floors = [131_071, 131_072, 1_000_000].map(|replicas| one.budget(usize::MAX, &[&tally(replicas)]).examined);
        assert_eq!(floors, [100, 200, 1500]);
        assert_eq!(one.budget(usize::MAX, &[&tally(10_000), &Tally::default()]).examined, 5000);
    }

    #[test]
    fn the_cap_has_a_floor() {
        assert_eq!(Coordinator::default().cap((1 << 21) + 1), 100);
        assert_eq!(Coordinator { period_seconds: 29, ..Coordinator::default() }.cap(512), 100);
    }
}
