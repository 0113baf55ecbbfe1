//! A model: will an outage of the stream's name take a Pinot replica offline?
//!
//! The outage is one unbroken failure to construct the Kafka client. Times are whole milliseconds from attempt 1.

mod interruption;
mod policy;
mod scenario;

use serde::Serialize;

pub use interruption::{Ending, Interruption};
pub use policy::Policy;
pub use scenario::{Scenario, Situation, Version};

/// A failed constructor tells the controller this much later; a consumer thread tells it at once.
const CONSTRUCTOR_REPORT_DELAY: i64 = 30_000;

/// What becomes of one replica.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RetryOutcome"))]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub version: Version,
    /// `None`: the client already exists, so nothing is retried.
    pub policy: Option<Policy>,
    /// When each attempt starts, at the scenario's jitter.
    pub attempts_ms: Vec<i64>,
    pub resumed_at_ms: Option<i64>,
    pub gave_up_at_ms: Option<i64>,
    /// When the ideal state turns OFFLINE.
    pub offline_at_ms: Option<i64>,
    pub repair: Option<Repair>,
    /// The chance of outlasting the outage, over all jitters.
    pub survival: f64,
    /// The chance that each attempt is the one to succeed.
    pub success_by_attempt: Vec<f64>,
    /// With replicas that retry independently.
    pub any_replica_lost: f64,
    pub all_replicas_lost: f64,
    /// What a stop or an offload leads to, if the scenario has one.
    pub ending: Option<Ending>,
}

/// When an OFFLINE replica consumes again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Repair {
    /// By the validation task, as against the next flush.
    pub is_by_validation: bool,
    pub earliest_ms: i64,
    pub mean_ms: i64,
    pub latest_ms: i64,
}

/// The chance that a segment starts at a fatal moment of an outage as long as the scenario's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Exposure {
    pub one_partition: f64,
    pub any_partition: f64,
}

impl Scenario {
    /// Plays the scenario on `version`.
    ///
    /// ```
    /// use segscope::ingestion::retry::{Scenario, Version};
    /// let outcome = Scenario::default().run(Version::Proposed);
    /// assert_eq!(outcome.offline_at_ms, Some(38_000));
    /// ```
    pub fn run(&self, version: Version) -> Outcome {
        let policy = self.situation.policy(version);
        let (attempts_ms, success_by_attempt) = match policy {
            Some(policy) => (
                policy.attempts(self.outage_ms, self.attempt_ms, self.jitter),
                policy.success_by_attempt(self.outage_ms, self.attempt_ms),
            ),
            None => Default::default(),
        };
        let last = attempts_ms.last().copied();
        let survival = policy.map_or(1.0, |policy| policy.survival(self.outage_ms, self.attempt_ms));
        let mut outcome = Outcome {
            version,
            policy,
            attempts_ms,
            resumed_at_ms: last.filter(|start| *start >= self.outage_ms),
            gave_up_at_ms: last.filter(|start| *start < self.outage_ms).map(|start| start + self.attempt_ms),
            offline_at_ms: None,
            repair: None,
            survival,
            success_by_attempt,
            any_replica_lost: 1.0 - survival.powi(self.replicas),
            all_replicas_lost: (1.0 - survival).powi(self.replicas),
            ending: None,
        };
        if let Some(interruption) = self.interruption {
            interruption.apply(self, &mut outcome);
        }
        let report_delay = if self.situation == Situation::SegmentStart { CONSTRUCTOR_REPORT_DELAY } else { 0 };
        outcome.offline_at_ms = outcome.gave_up_at_ms.map(|at| at + report_delay);
        outcome.repair = outcome.offline_at_ms.filter(|_| outcome.ending.is_none()).map(|at| self.repair(version, at));
        outcome
    }

    fn repair(&self, version: Version, offline_at: i64) -> Repair {
        let earliest = offline_at.max(self.outage_ms);
        let flush = self.flush_ms.max(earliest);
        let is_whole_partition = self.hits_all_replicas || self.replicas == 1;
        if !(is_whole_partition || self.has_repair_flag && version != Version::Old) {
            return Repair { is_by_validation: false, earliest_ms: flush, mean_ms: flush, latest_ms: flush };
        }
        // The task's phase is uniform. A peer's flush cuts the wait short; with every replica OFFLINE none comes.
        let wait = if is_whole_partition { self.validation_ms } else { self.validation_ms.min(flush - earliest) };
        let mean = wait as f64 * (1.0 - wait as f64 / self.validation_ms as f64 / 2.0);
        Repair {
            is_by_validation: true,
            earliest_ms: earliest,
            mean_ms: earliest + mean as i64,
            latest_ms: earliest + wait,
        }
    }

    /// Segments start with the short policy in every version, and the partitions' phases are taken as independent.
    pub fn exposure(&self) -> Exposure {
        let fatal = self.outage_ms - Policy::Short.last_attempt_range(self.attempt_ms).0;
        let one_partition = (fatal as f64 / self.segment_ms as f64).clamp(0.0, 1.0);
        Exposure { one_partition, any_partition: 1.0 - (1.0 - one_partition).powi(self.partitions) }
    }
}
