//! A server that should be consuming gave no report.

use super::words;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::{Reading, ReplicaState, System};
use crate::ingestion::source::{Partition, Source};
use crate::release::Releases;
use crate::{Finding, Severity, View, format};

pub const RULE: Rule = Rule {
    id: "server-silent",
    view: View::Ingestion,
    rank: 34,
    fires: "The controller got no usable reply from a server, a consuming replica is missing from `consumingSegmentsInfo`, or its consuming gauge reads 0.",
    silent: "The external view lacks the replica too: the Routing view reports that. A silent Druid task only leaves its lag unproven.",
};

pub fn check(source: &Source, releases: Releases) -> Option<Finding> {
    let is_quiet = |replica: &&Reading| matches!(replica.state, ReplicaState::Silent | ReplicaState::Resting);
    let quiet = source.matching(&|partition| partition.replicas.iter().any(|replica| is_quiet(&replica)));
    let is_explained = words::has_replica(&source.partitions.iter().collect::<Vec<_>>(), ReplicaState::Down);
    let failed = source.status.failed_servers;
    // A Druid task that has just started is silent too, so that only leaves its lag unproven.
    if quiet.is_empty() && (failed <= 0 || is_explained) || source.id.system == System::Druid {
        return None;
    }
    let describe = |partition: &Partition| {
        let said = |replica: &Reading| match replica.state {
            ReplicaState::Resting => {
                format!("`llcPartitionConsuming` is 0 on {}, as it also is around a commit", words::consumer(replica))
            }
            _ => format!("no report from {}", words::consumer(replica)),
        };
        format::list(&partition.replicas.iter().filter(is_quiet).map(said).collect::<Vec<_>>(), 2)
    };
    let title = match failed {
        1.. => format!(
            "{} of `{}` did not answer, so the lag is incomplete",
            format::plural(failed, "server"),
            source.label
        ),
        _ => words::subject(source, &quiet, ["has", "have"]) + " a replica that does not report consuming",
    };
    let evidence = words::each(&quiet, &describe) + " What a silent replica lags is unknown, not zero.";
    let finding = RULE
        .finding(Severity::Warning, title)
        .evidence(evidence.trim_start())
        .fix("Ask again, in case it was a commit or a pause for garbage collection. If it stays silent, check that the server is alive and can reach the stream: one that cannot fetch the end offset may fail its whole reply.")
        .asking_who_is_alive(releases)
        .asking_why(source, words::cause(source, &quiet));
    Some(quiet.iter().take(1).fold(finding, |finding, first| finding.at(source, first)))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn the_counter_an_empty_list_and_the_ideal_state_each_show_it() {
        let counted = capture!("healthy/consuming.json").replace("ToRespond\":0", "ToRespond\":1");
        assert!(found(RULE, &[&counted]).unwrap().title.starts_with("1 server of `pings` did not answer"));
        assert!(found(RULE, &[&consuming(&[&[(5, 5)], &[]])]).unwrap().title.starts_with("Partition 1 "));
        let placed = ideal(&[(0, 0, 1, &["CONSUMING", "CONSUMING"])]);
        assert!(found(RULE, &[&consuming(&[&[(5, 5)]]), &placed]).unwrap().evidence.contains("`Server_1`"));
    }

    #[test]
    fn an_offline_replica_is_not_expected_to_answer() {
        assert_eq!(
            found(RULE, &[capture!("after-name-outage/consuming.json"), capture!("after-name-outage/ideal.json")]),
            None
        );
    }
}
