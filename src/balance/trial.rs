//! What `diskNormalized` would do to a tier, so that advice need not guess.

use super::balancer::Strategy;
use super::balancer::simulation::{Ending, Scenario, Simulation};
use super::measure::Disks;
use super::tier::Tier;

/// Up to this many replicas times servers, a simulation is about as quick as a click.
pub const INSTANT: u64 = 60_000;
pub const RUNS: u32 = 60;
/// The last runs, over which its moves are counted.
const TAIL: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// The mean of its last runs, if it does not settle.
    pub endless_moves: Option<usize>,
    pub disks: Option<Disks>,
}

impl Tier {
    /// `None` for a tier that is too large to try unasked.
    pub(super) fn with_disk_normalized(&self) -> Option<Trial> {
        *self.trial.get_or_init(|| {
            (self.replica_count() as u64 * self.servers.len() as u64 <= INSTANT).then(|| {
                let scenario = Scenario {
                    strategy: Strategy::DiskNormalized,
                    most_runs: Some(RUNS),
                    seed: 1,
                    ..Scenario::default()
                };
                let simulation = Simulation::run(self, self.replica_count(), &scenario);
                let moves = simulation.runs.iter().rev().take(TAIL).map(|run| run.moved).sum::<usize>() / TAIL;
                let endless_moves = Some(moves).filter(|moves| *moves > 0 && simulation.ending == Ending::RunLimit);
                Trial { endless_moves, disks: simulation.after.disks() }
            })
        })
    }
}
