//! What the coordinator says of itself: its settings, rules, load status and logged runs.

pub mod load_status;
pub mod rules;

use super::balancer::budget::Coordinator;
use crate::options::key;
use crate::{Error, Options};
use load_status::LoadStatus;
use rules::Rules;

/// Druid allows no more.
const MOST_THREADS: u32 = 100;

#[derive(Debug, Default)]
pub struct Coordination {
    pub config: Option<Config>,
    /// That of `HistoricalManagementDuties`.
    pub period_seconds: Option<u32>,
    pub rules: Rules,
    pub load_status: LoadStatus,
    /// By tier, then in order of time.
    pub runs: Vec<LoggedRun>,
    /// The kind of output, in the plural, of which one was replaced by another that may show less trouble.
    pub replaced_worse: Option<&'static str>,
}

/// The dynamic config.
#[derive(Debug)]
pub struct Config {
    /// With smart loading Druid takes half its cores, which this shows unless someone has set it.
    pub threads: Option<u32>,
    /// `maxSegmentsToMove`, where `smartSegmentLoading` is off.
    pub fixed_moves: Option<u32>,
    pub is_paused: bool,
    pub decommissioning: Vec<String>,
}

/// One `Need to move` line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LoggedRun {
    pub tier: String,
    pub at: Option<i64>,
    pub skew: u32,
    pub floor: u32,
    /// What is left of the cap once decommissioning servers have had their part.
    pub cap: u32,
}

/// Where a setting's value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Option,
    Config,
    Duties,
    Log,
    Assumed,
}

/// The settings in force.
#[derive(Clone, Copy, Debug)]
pub struct InForce {
    pub coordinator: Coordinator,
    pub threads_from: Origin,
    pub period_from: Origin,
}

impl LoggedRun {
    pub fn examined(&self) -> u32 {
        self.cap.min(self.floor.max(self.skew))
    }
}

impl Origin {
    pub fn label(self) -> &'static str {
        ["as set here", "from the config", "from the duties", "from the log", "assumed"][self as usize]
    }
}

impl Coordination {
    pub fn is_empty(&self) -> bool {
        !self.has_settings() && self.load_status.is_empty() && self.runs.is_empty()
    }

    pub fn has_settings(&self) -> bool {
        self.config.is_some() || self.period_seconds.is_some() || !self.rules.is_empty()
    }

    pub fn is_paused(&self) -> bool {
        self.config.as_ref().is_some_and(|config| config.is_paused)
    }

    pub fn decommissioning(&self) -> &[String] {
        self.config.as_ref().map_or(&[], |config| &config.decommissioning)
    }

    pub fn is_decommissioning(&self, server: &str) -> bool {
        self.decommissioning().iter().any(|name| name == server)
    }

    pub fn set_config(&mut self, config: Config) {
        let is_leaving = |name: &String| config.decommissioning.contains(name);
        if self.is_paused() && !config.is_paused || !self.decommissioning().iter().all(is_leaving) {
            self.replaced_worse = Some("configs of the coordinator");
        }
        self.config = Some(config);
    }

    /// Those of the whole cluster replace all that are known.
    pub fn add_rules(&mut self, rules: impl IntoIterator<Item = (String, Vec<rules::Rule>)>, is_whole: bool) {
        let mut replaced: Vec<_> =
            if is_whole { std::mem::take(&mut self.rules.0).into_iter().collect() } else { Vec::new() };
        for (datasource, list) in rules {
            replaced.extend(self.rules.0.insert(datasource.clone(), list).map(|earlier| (datasource, earlier)));
        }
        if replaced.iter().any(|(datasource, list)| self.rules.0.get(datasource) != Some(list)) {
            self.replaced_worse = Some("lists of rules");
        }
    }

    /// A later answer replaces the earlier one's figures for its datasources.
    pub fn add_load_status(&mut self, status: LoadStatus) {
        for (datasource, newer) in status {
            let known = self.load_status.entry(datasource).or_default();
            let was_lacking = known.is_lacking();
            known.update(newer);
            if was_lacking && !known.is_lacking() {
                self.replaced_worse = Some("answers for the load status");
            }
        }
    }

    pub fn add_runs(&mut self, runs: Vec<LoggedRun>) {
        self.runs.extend(runs);
        self.runs.sort_by(|left, right| (&left.tier, left.at).cmp(&(&right.tier, right.at)));
        self.runs.dedup_by(|later, earlier| later.at.is_some() && later == earlier);
    }

    pub fn runs_by_tier(&self) -> impl Iterator<Item = &[LoggedRun]> {
        self.runs.chunk_by(|left, right| left.tier == right.tier)
    }

    /// The options, else what the pastes say, else Druid's defaults. `replicas` are those of the whole cluster.
    ///
    /// # Errors
    /// An option is not a number.
    pub fn in_force(&self, options: &Options, replicas: usize) -> Result<InForce, Error> {
        let first = |known: [(Option<u32>, Origin); 3], usual| {
            known.into_iter().find_map(|(value, from)| Some((value?, from))).unwrap_or((usual, Origin::Assumed))
        };
        let (asked, usual, config) = (super::settings::coordinator(options)?, Coordinator::default(), &self.config);
        let (period_seconds, period_from) = first(
            [
                (options.get(key::PERIOD).map(|_| asked.period_seconds), Origin::Option),
                (self.period_seconds, Origin::Duties),
                (self.logged_period(), Origin::Log),
            ],
            usual.period_seconds,
        );
        let logged = self.logged_threads(Coordinator { period_seconds, ..usual }, replicas);
        let (threads, threads_from) = first(
            [
                (options.get(key::THREADS).map(|_| asked.threads), Origin::Option),
                (logged, Origin::Log),
                (config.as_ref().and_then(|config| config.threads), Origin::Config),
            ],
            usual.threads,
        );
        let fixed_moves = asked.fixed_moves.or(config.as_ref().and_then(|config| config.fixed_moves));
        Ok(InForce { coordinator: Coordinator { threads, period_seconds, fixed_moves }, threads_from, period_from })
    }

    /// The median time between a tier's runs.
    fn logged_period(&self) -> Option<u32> {
        let pairs = self.runs_by_tier().flat_map(|runs| runs.windows(2));
        let mut gaps: Vec<u64> = pairs.filter_map(|pair| Some(pair[1].at?.abs_diff(pair[0].at?))).collect();
        gaps.sort_unstable();
        let median = gaps.get(gaps.len() / 2).filter(|_| gaps.len() > 1)?;
        u32::try_from(median.saturating_add(500) / 1000).ok().filter(|seconds| *seconds > 0)
    }

    /// The fewest threads that give the logged cap, where the number of threads decides it.
    fn logged_threads(&self, coordinator: Coordinator, replicas: usize) -> Option<u32> {
        let logged = self.runs_by_tier().filter_map(|runs| Some(runs.last()?.cap as usize)).max()?;
        let cap = |threads| Coordinator { threads, ..coordinator }.cap(replicas);
        (1..=MOST_THREADS).find(|threads| cap(*threads) == logged && logged < cap(MOST_THREADS))
    }
}
