//! `segscope balance`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Input, Request};
use crate::options::key;
use crate::{Options, View};

#[derive(Args)]
pub struct Arguments {
    /// Druid's placement, or Pinot's with segment times; `-` or no file reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Show this segment's cost on every server, and where each strategy would put it
    #[arg(long, value_name = "SEGMENT_ID", allow_hyphen_values = true, value_parser = super::name())]
    place: Option<String>,
    /// Place and simulate only in this tier
    #[arg(long, value_name = "NAME")]
    tier: Option<String>,
    /// What if this historical is stopped; repeatable
    #[arg(long, value_name = "SERVER", value_parser = super::name())]
    down: Vec<String>,
    /// Plan a rolling restart that keeps this many replicas of every segment served
    #[arg(long, value_name = "N")]
    min_replicas: Option<u32>,
    #[command(flatten)]
    simulation: Simulation,
}

#[derive(Args)]
#[command(next_help_heading = "Simulation")]
struct Simulation {
    /// Simulate coordinator runs until the tier settles
    #[arg(long)]
    simulate: bool,
    /// Simulate, and stop after this many moves in a tier
    #[arg(long, value_name = "N")]
    moves: Option<u32>,
    /// Simulate, and stop after this many runs
    #[arg(long, value_name = "N")]
    runs: Option<u32>,
    /// Simulate with cost, diskNormalized (Druid 37's) or diskNormalizedNewest (Druid 38's)
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
    /// Simulate with this many more servers
    #[arg(long, value_name = "N")]
    add_servers: Option<u32>,
    /// Simulate the sudden loss of this server
    #[arg(long, value_name = "SERVER", value_parser = super::name())]
    remove: Vec<String>,
    /// Simulate draining this server
    #[arg(long, value_name = "SERVER", value_parser = super::name())]
    decommission: Vec<String>,
    /// Which of the possible random outcomes to show [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The coordinator's balancer threads, in place of the pastes' [default: 1]
    #[arg(long, value_name = "N")]
    threads: Option<u32>,
    /// The coordinator's period, in place of the pastes' [default: 60]
    #[arg(long, value_name = "SECONDS")]
    period: Option<u32>,
    /// A fixed budget for each run, as with smartSegmentLoading off
    #[arg(long, value_name = "N")]
    max_segments_to_move: Option<u32>,
}

impl Arguments {
    pub(super) fn request(self) -> Request {
        let Arguments { files, place, tier, down, min_replicas, simulation } = self;
        let numbers = [
            (key::MIN_REPLICAS, min_replicas),
            (key::MOVES, simulation.moves),
            (key::RUNS, simulation.runs),
            (key::ADD_SERVERS, simulation.add_servers),
            (key::SEED, simulation.seed),
            (key::THREADS, simulation.threads),
            (key::PERIOD, simulation.period),
            (key::MAX_SEGMENTS_TO_MOVE, simulation.max_segments_to_move),
        ];
        let texts = [
            (key::PLACE, place),
            (key::TIER, tier),
            (key::DOWN, Some(down.join("\n"))),
            (key::STRATEGY, simulation.strategy),
            (key::SIMULATE, simulation.simulate.then(|| true.to_string())),
            (key::REMOVE, Some(simulation.remove.join("\n"))),
            (key::DECOMMISSION, Some(simulation.decommission.join("\n"))),
        ];
        let numbers = numbers.map(|(key, number)| (key, number.map(|number| number.to_string())));
        let mut options = Options::open(View::Balance);
        for (key, value) in numbers.into_iter().chain(texts) {
            value.into_iter().filter(|value| !value.is_empty()).for_each(|value| options.set(key, value));
        }
        Request { inputs: Input::files(files), options }
    }
}
