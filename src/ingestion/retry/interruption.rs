//! A stop or an offload that reaches a replica while it is still starting.

use serde::Serialize;

use super::{Outcome, Policy, Scenario};

/// The segment is told to go ONLINE, because a peer committed it, or is taken off the server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Interruption {
    pub is_offload: bool,
    pub at_ms: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "InterruptionEnding"))]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// When the server acts on it.
    pub at_ms: i64,
    /// `catch up`, `download` or `offload`.
    pub action: &'static str,
    pub reason: &'static str,
}

impl Interruption {
    pub const KEYS: [&str; 3] = ["none", "stop", "offload"];

    pub(super) fn apply(self, scenario: &Scenario, outcome: &mut Outcome) {
        let settled_at = outcome.resumed_at_ms.or(outcome.gave_up_at_ms).unwrap_or(0);
        let cuts_retry = outcome.policy == Some(Policy::Long) && self.at_ms < settled_at;
        if cuts_retry {
            outcome.attempts_ms.retain(|start| *start <= self.at_ms);
            (outcome.resumed_at_ms, outcome.gave_up_at_ms) = (None, None);
        }
        // Short sleeps cannot be interrupted.
        let at_ms = if cuts_retry { self.at_ms } else { self.at_ms.max(settled_at) };
        let (action, reason) = match (self.is_offload, cuts_retry) {
            (true, true) => (
                "offload",
                "The retry is interrupted without an ERROR or a report, and a client that was just made is closed.",
            ),
            (true, false) => ("offload", "The segment is dropped from this server, whether or not it had a consumer."),
            (false, true) => (
                "download",
                "The retry is interrupted without an ERROR or a report. There is no live consumer to catch up with, so the committed segment is downloaded.",
            ),
            _ if outcome.gave_up_at_ms.is_some() => {
                ("download", "The replica had given up, so the committed segment is downloaded.")
            }
            _ if at_ms < scenario.outage_ms => (
                "download",
                "The client exists, but the stream is still away: catching up fails after at most 31 s and the committed segment is downloaded.",
            ),
            _ => (
                "catch up",
                "The consumer is kept. It catches up on the Helix thread for at most 31 s and builds the segment, or else downloads it.",
            ),
        };
        outcome.ending = Some(Ending { at_ms, action, reason });
    }
}
