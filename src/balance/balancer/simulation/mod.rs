//! Coordinator runs on one tier, with Druid's sampling and budgets.
//!
//! Druid samples at random, so this is one possible outcome, fixed by the seed. Every move is taken to finish before
//! the next run starts.

mod coordinator;

use std::rc::Rc;

use serde::Serialize;

use super::Strategy;
use super::budget::Coordinator;
use crate::balance::tier::Tier;
use coordinator::State;

/// Ten weeks of runs at the usual period.
pub const MOST_RUNS: u32 = 100_000;
/// Without a limit on runs, a simulation stops after weighing about this many servers: some seconds of work.
const DEFAULT_EFFORT: u64 = 40_000_000;
/// With a limit, it may take this many times as much, and weigh every server for every replica [`MOST_PASSES`] times.
/// `diskNormalized` can move segments back and forth for ever, and a link can set any limit.
const ASKED_EFFORT_FACTOR: u64 = 10;
const MOST_PASSES: u64 = 100;

/// What to try.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub strategy: Strategy,
    pub coordinator: Coordinator,
    /// Empty servers like the tier's largest.
    pub added: u32,
    /// Names of servers that vanish at once. The load rules replace their replicas.
    pub removed: Vec<String>,
    /// Names of servers that the balancer drains.
    pub decommissioned: Vec<String>,
    pub seed: u64,
    pub most_runs: Option<u32>,
    pub most_moves: Option<usize>,
}

#[derive(Debug)]
pub struct Simulation {
    pub ending: Ending,
    /// The state before the first run, then after each.
    pub runs: Vec<Run>,
    pub moves: Vec<Move>,
    /// The tier's servers and then the added ones, as moves number them.
    pub server_names: Vec<String>,
    /// Without removed servers and those that were drained.
    pub after: Rc<Tier>,
    /// Replicas of removed or decommissioning servers that found no other place.
    pub stranded: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SimulationEnding"))]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// No replica has a cheaper server, and moves between ties no longer even out the disks. They may go on for ever.
    Settled,
    /// The move budget is zero.
    NoBudget,
    RunLimit,
    MoveLimit,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "CoordinatorRun"))]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub examined: usize,
    pub moved: usize,
    /// Over the active servers. Undefined while replicas are missing or on their way off a server.
    pub score: Option<f64>,
    /// Of the active servers: shares of the disk where every capacity is known, else bytes.
    pub least_disk: Option<f64>,
    pub most_disk: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub run: u32,
    pub segment: u32,
    pub from: u32,
    pub to: u32,
    pub reason: Reason,
    /// The segment's cost where it was; unknown if that server is gone.
    pub cost_before: Option<f64>,
    pub cost_after: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Cheaper,
    /// It costs the same there, and that server had more free bytes.
    Tie,
    Decommissioning,
    /// Loaded by round robin in place of a replica on a removed server.
    Replacement,
}

impl Reason {
    pub fn key(self) -> &'static str {
        ["cheaper", "tie", "decommissioning", "replacement"][self as usize]
    }
}

impl Simulation {
    pub fn run(tier: &Tier, cluster_replicas: usize, scenario: &Scenario) -> Simulation {
        Simulation::run_within(tier, cluster_replicas, scenario, DEFAULT_EFFORT)
    }

    fn run_within(tier: &Tier, cluster_replicas: usize, scenario: &Scenario, usual_effort: u64) -> Simulation {
        let mut state = State::new(tier, cluster_replicas, scenario);
        let mut runs = vec![state.observe(0, 0)];
        let most_runs = scenario.most_runs.unwrap_or(MOST_RUNS).min(MOST_RUNS) as usize;
        let is_bounded = scenario.most_runs.is_some() || scenario.most_moves.is_some();
        let pass = tier.replica_count() as u64 * (tier.servers.len() as u64 + u64::from(scenario.added));
        let most_effort =
            if is_bounded { ASKED_EFFORT_FACTOR * usual_effort + MOST_PASSES * pass } else { usual_effort };
        let ending = loop {
            if state.is_out_of_moves() {
                break Ending::MoveLimit;
            }
            if let Some(ending) = state.standstill() {
                break ending;
            }
            if runs.len() > most_runs || state.effort > most_effort {
                break Ending::RunLimit;
            }
            runs.push(state.run(runs.len() as u32));
        };
        state.finish(ending, runs)
    }

    pub fn run_count(&self) -> usize {
        self.runs.len() - 1
    }

    pub fn count(&self, reason: Reason) -> usize {
        self.moves.iter().filter(|made| made.reason == reason).count()
    }

    /// `None` if the paste has no sizes.
    pub fn bytes_moved(&self, tier: &Tier) -> Option<f64> {
        tier.disks().map(|_| self.moves.iter().fold(0.0, |sum, made| sum + tier.bytes_of(Some(made.segment))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tier_that_never_settles_stops_whatever_the_limit_on_moves() {
        let id = "t_2020-01-01T00:00:00.000Z_2020-01-02T00:00:00.000Z_v";
        let rows =
            ["a", "a", "b"].iter().zip(1..).map(|(on, at)| format!("S,t,{id}_{at},10,0\nR,{on},{id}_{at},1,0\n"));
        let paste =
            format!("kind,server,item,n,max_size\nH,a,hot,10,1000\nH,b,hot,1,1000\n{}", String::from_iter(rows));
        let mut case = crate::Case::new();
        case.add("paste", paste).unwrap();
        let scenario =
            Scenario { strategy: Strategy::DiskNormalized, most_moves: Some(usize::MAX), ..Scenario::default() };
        let simulation = Simulation::run_within(&case.balance.druid().tiers[0], 3, &scenario, 1000);
        assert_eq!(simulation.ending, Ending::RunLimit);
        assert!((10..1000).contains(&simulation.run_count()), "{} runs", simulation.run_count());
    }
}
