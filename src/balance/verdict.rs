//! A tier's answer in one line, and what it rests on.

use foldhash::HashMap;

use super::balancer::{Balancer, SplitMix64, Strategy, Subject};
use super::measure::{BALANCED_SCORE, Disks, NEARLY_FULL};
use super::tier::{Replica, System, Tier};
use crate::format;

/// Enough to see any server that takes more than one move in a hundred.
const SAMPLE: usize = 600;
/// A listed total within this share of the reported one is the same; the two are read moments apart.
const SIZE_TOLERANCE: f64 = 0.02;

/// A tier is balanced, whatever its score, if all the moves that are left would lower the score by less than this.
const LITTLE_GAIN: f64 = 0.1;

#[derive(Debug)]
pub struct Verdict {
    pub cost: CostState,
    pub disks: Option<Disks>,
    pub outlook: Outlook,
    /// Servers that report more bytes than the segments listed for them add up to.
    pub short_servers: Vec<usize>,
    /// It is known that not every replica is listed.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostState {
    /// The paste does not say what the servers hold.
    Unknown,
    Balanced,
    /// Far from ideal, and no single move helps while disks are so full.
    Stuck,
    Uneven,
}

/// What the `cost` strategy would do with a sample of the replicas, each taken alone.
#[derive(Debug, Default)]
pub struct Outlook {
    pub sampled: usize,
    /// Those that have a cheaper server.
    pub movable: usize,
    /// For each server, how many would move there.
    pub arrivals: Vec<usize>,
}

impl Verdict {
    pub(super) fn of(tier: &Tier) -> Verdict {
        let (survey, (outlook, gain)) = (tier.survey(), Outlook::of(tier));
        let reachable = survey.yardstick.score(survey.cost - gain, tier.servers.len()).unwrap_or(0.0);
        // Druid's balancer does not run on Pinot, so what it could do is no yardstick there.
        let is_cramped =
            tier.system == System::Pinot || tier.servers.iter().any(|server| server.fullness() >= Some(NEARLY_FULL));
        let cost = match survey.score {
            _ if !tier.has_placement() => CostState::Unknown,
            Some(score) if score > BALANCED_SCORE && score - reachable >= LITTLE_GAIN => CostState::Uneven,
            Some(score) if score > BALANCED_SCORE && is_cramped => CostState::Stuck,
            _ => CostState::Balanced,
        };
        let is_short = |at: &usize| {
            let (server, listed) = (&tier.servers[*at], survey.servers[*at].listed_bytes);
            let is_summed = survey.unsized_replicas == 0 || server.replicas.is_empty();
            is_summed && server.used.is_some_and(|used| listed < used * (1.0 - SIZE_TOLERANCE))
        };
        let listed = if tier.has_placement() { tier.servers.len() } else { 0 };
        let short_servers: Vec<usize> = (0..listed).filter(is_short).collect();
        let is_partial = tier.is_cut || !short_servers.is_empty();
        Verdict { cost, disks: tier.disks(), outlook, short_servers, is_partial }
    }

    pub fn has_uneven_disks(&self) -> bool {
        self.disks.is_some_and(|disks| disks.is_uneven)
    }

    /// Balancing by cost has nothing left to do, and has left the disks uneven.
    pub fn is_disk_blind(&self) -> bool {
        self.has_uneven_disks() && !self.is_partial && matches!(self.cost, CostState::Balanced | CostState::Stuck)
    }

    /// Follows the tier's name and a colon.
    pub fn clause(&self, tier: &Tier) -> String {
        let score = format::number(round_score(tier.survey().score.unwrap_or(0.0)));
        let cost = match self.cost {
            CostState::Unknown => {
                format!("{}cost is unknown without placement", waiting_loads(tier).unwrap_or_default())
            }
            _ if self.is_partial => format!(
                "the paste is partial, with {} on {}, so the score of {score} may mislead",
                format::plural(tier.replica_count(), "replica"),
                format::plural(tier.servers.len(), "server")
            ),
            _ if tier.servers.len() == 1 => {
                let fullness =
                    tier.servers[0].fullness().map(|share| format!("; its disk is {} full", format::percent(share)));
                return format!(
                    "only one server is listed, which says nothing on balance{}",
                    fullness.unwrap_or_default()
                );
            }
            CostState::Balanced if tier.survey().score > Some(BALANCED_SCORE) && !self.is_disk_blind() => {
                format!("cost is balanced (score {score}, which moves can hardly lower)")
            }
            CostState::Balanced => "cost is balanced".to_owned(),
            CostState::Stuck => "cost is as balanced as single moves can make it".to_owned(),
            CostState::Uneven => format!("cost is not balanced (score {score}, where random placement gives 1)"),
        };
        match self.disks {
            _ if tier.system == System::Pinot => format!("by Druid's cost model, {cost}"),
            Some(_) if self.is_disk_blind() => format!("{cost}, disk is not, and this strategy will not fix it"),
            Some(disks) if disks.is_uneven => format!("{cost}; disk use is uneven, at {}", disks.range()),
            Some(disks) => format!("{cost}; disk use is even, at {}", disks.range()),
            None => format!("{cost}; disk use is not reported"),
        }
    }
}

fn waiting_loads(tier: &Tier) -> Option<String> {
    let loading = || {
        tier.servers
            .iter()
            .filter_map(|server| Some((&server.name, server.queue?.loads)))
            .filter(|(_, loads)| *loads > 0)
    };
    let loads = loading().map(|(_, loads)| loads).reduce(u64::saturating_add)?;
    let servers = format::names(loading().map(|(name, _)| name), 2);
    Some(format!("{} queued on {servers}; ", format::plural(loads, "load")))
}

/// Two decimals: the score is no finer a tool than that.
pub fn round_score(score: f64) -> f64 {
    (score * 100.0).round() / 100.0
}

impl Outlook {
    /// With what the tier's cost would fall by, if each move gained as much as it would alone.
    fn of(tier: &Tier) -> (Outlook, f64) {
        let (balancer, total) = (Balancer::new(tier, Strategy::Cost), tier.replica_count());
        let replicas = || {
            let servers = tier.servers.iter().enumerate();
            servers.flat_map(|(source, server)| server.replicas.iter().map(move |replica| (source, *replica)))
        };
        let (mut random, mut sample) = (SplitMix64(0), Vec::new());
        for (seen, placed) in replicas().enumerate() {
            if random.below(total - seen) < SAMPLE - sample.len() {
                sample.push(placed);
            }
        }
        let mut holders: HashMap<Replica, Vec<usize>> =
            sample.iter().map(|(_, replica)| (*replica, Vec::new())).collect();
        let mut is_sampled = vec![false; tier.catalog.count()];
        sample.iter().for_each(|(_, replica)| is_sampled[replica.segment() as usize] = true);
        for (server, replica) in replicas().filter(|(_, replica)| is_sampled[replica.segment() as usize]) {
            holders.get_mut(&replica).into_iter().for_each(|own| own.push(server));
        }
        let mut outlook = Outlook { sampled: sample.len(), movable: 0, arrivals: vec![0; tier.servers.len()] };
        let mut gain = 0.0;
        for (source, replica) in sample {
            let (segment, chunk) = (replica.segment(), tier.chunks[replica.chunk()]);
            // No server is cheaper than nothing.
            if balancer.cost(source, chunk, true).total() == 0.0 {
                continue;
            }
            let holders = if tier.catalog.is_group(segment) { &[source] } else { &holders[&replica][..] };
            let subject = Subject { chunk, bytes: tier.bytes_of(Some(segment)), holders };
            if let Some(decision) = balancer
                .choose(&subject, Some(source))
                .filter(|made| !made.tied.contains(&source) && !tier.is_broadcast(replica))
            {
                if !chunk.interval.is_unbounded() {
                    gain += 2.0
                        * (balancer.cost(source, chunk, true).finite
                            - balancer.cost(decision.server, chunk, false).finite)
                            .max(0.0);
                }
                outlook.movable += 1;
                outlook.arrivals[decision.server] += 1;
            }
        }
        let scale = total as f64 / outlook.sampled.max(1) as f64;
        (outlook, gain * scale)
    }
}
