//! The options of the Balance view that are also flags.

use super::balancer::Strategy;
use super::balancer::budget::Coordinator;
use super::balancer::placement::Question;
use super::balancer::simulation::Scenario;
use super::cluster::Cluster;
use super::tier::Tier;
use crate::options::key;
use crate::{Error, Options, format};

const MOST_ADDED_SERVERS: u32 = 1000;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Limits placement and simulation to this tier.
    pub tier: Option<String>,
    /// The segment to place.
    pub place: Option<String>,
    pub scenario: Scenario,
    /// A simulation was asked for, by name or by any of its flags.
    pub wants_simulation: bool,
}

impl Settings {
    /// # Errors
    /// A value is out of range, or names a tier, server or segment that cannot be found.
    pub fn read(options: &Options, cluster: &Cluster) -> Result<Settings, Error> {
        let tier = options.get(key::TIER).map(str::to_owned);
        if let Some(name) = tier.as_ref().filter(|name| cluster.tiers.iter().all(|tier| tier.name != **name)) {
            return Err(unknown("tier", name, cluster.tiers.iter().map(|tier| &tier.name).collect()));
        }
        let place = options.get(key::PLACE).map(str::to_owned);
        if let Some(text) = &place {
            let mut answers = cluster.tiers.iter().map(|tier| Question::parse(text, &tier.catalog));
            answers.clone().find(Result::is_ok).or(answers.next()).transpose()?;
        }
        let servers = |key: &str| {
            let known = || cluster.druid_tiers().flat_map(|tier| &tier.servers).map(|server| &server.name);
            match options.list(key).find(|name| known().all(|known| known != name)) {
                Some(name) => Err(unknown("historical", name, known().collect())),
                None => Ok(options.list(key).map(str::to_owned).collect()),
            }
        };
        let scenario = Scenario {
            strategy: options.get(key::STRATEGY).map_or(Ok(Strategy::Cost), strategy)?,
            coordinator: coordinator(options)?,
            added: options.number(key::ADD_SERVERS)?.unwrap_or(0),
            removed: servers(key::REMOVE)?,
            decommissioned: servers(key::DECOMMISSION)?,
            seed: options.number(key::SEED)?.unwrap_or(1),
            most_runs: options.number(key::RUNS)?,
            most_moves: options.number(key::MOVES)?,
        };
        if scenario.added > MOST_ADDED_SERVERS {
            return Err(Error::new(format!("at most {} servers can be added", format::count(MOST_ADDED_SERVERS))));
        }
        let flags = [key::MOVES, key::RUNS, key::STRATEGY, key::ADD_SERVERS, key::REMOVE, key::DECOMMISSION];
        let wants_simulation = options.flag(key::SIMULATE) || flags.iter().any(|key| options.get(key).is_some());
        Ok(Settings { tier, place, scenario, wants_simulation })
    }

    pub fn covers(&self, tier: &Tier) -> bool {
        tier.has_placement() && self.tier.as_ref().is_none_or(|name| *name == tier.name)
    }
}

fn strategy(key: &str) -> Result<Strategy, Error> {
    let known = format::list(&Strategy::ALL.map(Strategy::key), usize::MAX);
    Strategy::from_key(key).ok_or_else(|| Error::new(format!("`{key}` is not a strategy: there are {known}")))
}

pub(super) fn coordinator(options: &Options) -> Result<Coordinator, Error> {
    let usual = Coordinator::default();
    Ok(Coordinator {
        threads: options
            .number::<std::num::NonZeroU16>("threads")?
            .map_or(usual.threads, |threads| threads.get().into()),
        period_seconds: options.number(key::PERIOD)?.unwrap_or(usual.period_seconds),
        fixed_moves: options.number(key::MAX_SEGMENTS_TO_MOVE)?,
    })
}

pub(super) fn unknown(kind: &str, name: &str, known: Vec<&String>) -> Error {
    let error = Error::new(format!("no paste names the {kind} `{name}`"));
    if known.is_empty() { error } else { error.with_hint(format!("The pastes name {}.", format::list(&known, 8))) }
}
