//! The system itself reports that ingestion is failing.

use super::words;
use crate::diagnosis::Rule;
use crate::ingestion::source::{Source, State};
use crate::release::Releases;
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "ingestion-unhealthy",
    view: View::Ingestion,
    rank: 6,
    fires: "A Druid supervisor is not healthy, or Pinot's table debug says UNHEALTHY.",
    silent: "A stopped or under-replicated partition says the same more exactly.",
};

pub fn check(source: &Source, _: Releases) -> Option<Finding> {
    let is_explained =
        source.partitions.iter().any(|partition| matches!(partition.state, State::Stopped | State::UnderReplicated));
    if !source.status.is_unhealthy || is_explained {
        return None;
    }
    let (word, cause) = (source.status.word.as_deref().unwrap_or("unhealthy"), source.status.cause.as_ref());
    let meaning = match word {
        "UNABLE_TO_CONNECT_TO_STREAM" => {
            "The supervisor has not reached the stream since it or the overlord last started. The stream may be down, or the settings wrong."
        }
        "LOST_CONTACT_WITH_STREAM" => "The supervisor reached the stream earlier, so the lag that it shows is stale.",
        "UNHEALTHY_TASKS" => "The supervisor's latest tasks all failed.",
        _ => "This is the system's own verdict.",
    };
    let finding = RULE
        .finding(Severity::Error, format!("Ingestion of `{}` reports `{word}`", source.label))
        .evidence(meaning.to_owned() + &words::root_cause(cause));
    let remedy = cause.and_then(|cause| cause.remedy);
    Some(match source.is_pinot() {
        true => finding
            .fix(format!(
                "{}, then run `RealtimeSegmentValidationManager`.",
                remedy.unwrap_or("Read the servers' logs and remove the cause")
            ))
            .validating(source),
        false => finding
            .fix(format!(
                "{}. The supervisor retries by itself. A `reset` discards its offsets, and helps only where an error says that one is no longer available.",
                remedy.unwrap_or("Read `recentErrors` and the failed tasks' logs, and remove the cause")
            ))
            .snippet("Check again", words::supervisor_call(source, "GET", "status")),
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn a_supervisor_names_its_last_error() {
        let status = r#"{"dataSource":"d","activeTasks":[],"healthy":false,"detailedState":"LOST_CONTACT_WITH_STREAM",
            "recentErrors":[{"exceptionClass":"org.apache.kafka.common.errors.TimeoutException","message":"no metadata"}]}"#;
        assert!(found(RULE, &[status]).unwrap().evidence.contains("`TimeoutException: no metadata`"));
        assert_eq!(found(RULE, &[&status.replace("false", "true")]), None);
    }

    #[test]
    fn a_stopped_partition_says_more() {
        let unhealthy = |debug: &str| debug.replace("HEALTHY", "UNHEALTHY");
        assert!(found(RULE, &[&unhealthy(capture!("healthy/debug.json"))]).is_some());
        assert_eq!(found(RULE, &[&unhealthy(capture!("after-name-outage/debug.json"))]), None);
    }
}
