//! Some replicas of a partition have failed.

use super::words;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::{ReplicaState, System};
use crate::ingestion::source::{Partition, Source, State};
use crate::release::{Release, Releases};
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "partition-under-replicated",
    view: View::Ingestion,
    rank: 32,
    fires: "Some replicas of a consuming segment are OFFLINE, ERROR or NOT_CONSUMING, or fewer report than the table config or the other partitions call for.",
    silent: "Every replica has failed (`partition-stopped`), a server did not answer (`server-silent`), or the source is Druid's (`supervisor-tasks-missing`).",
};

const REPAIR_FLAG: &str = "controller.realtime.segment.partialOfflineReplicaRepairEnabled";

pub fn check(source: &Source, releases: Releases) -> Option<Finding> {
    let thin = source.with_state(State::UnderReplicated);
    let first = thin.first().filter(|_| source.id.system != System::Druid)?;
    let cause = words::cause(source, &thin);
    let describe = |partition: &Partition| {
        let ((working, wanted), failures) = (partition.replication(), words::failures(partition));
        let rest =
            if failures.is_empty() { "Pinot leaves OFFLINE replicas out of this output".to_owned() } else { failures };
        format!("{working} of {wanted} replicas consuming; {rest}")
    };
    let is_inferred = words::has_replica(&thin, ReplicaState::Absent);
    let mut evidence = words::each(&thin, &describe) + &words::root_cause(cause);
    if is_inferred {
        evidence +=
            " A partition with every replica OFFLINE would not be listed at all: only the ideal state shows it.";
    }
    let fix = format!(
        "{} call `forceCommit`: the healthy replicas commit, and the next segment starts on all of them. Left alone, an OFFLINE replica \
         waits for the next flush. From Pinot 1.5, `{REPAIR_FLAG}=true` makes the hourly validation restart it.",
        words::first_mend(cause)
    );
    let finding = RULE
        .finding(Severity::Warning, words::subject(source, &thin, ["is", "are"]) + " under-replicated")
        .evidence(evidence)
        .fix(fix)
        .snippet_if("See every replica's state", is_inferred.then(|| words::table_call(source, "GET", "idealstate")))
        .asking_why(source, cause)
        .committing(source, &thin, releases)
        .snippet_if(
            "Add to the controller's config (Pinot 1.5 and later); it holds for every table",
            (!releases.all_lack(Release(1, 5))).then(|| format!("{REPAIR_FLAG}=true")),
        );
    Some(finding.at(source, first))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn gives_the_flag_and_the_call() {
        let finding = found(RULE, &[capture!("after-name-outage/ideal.json")]).unwrap();
        assert_eq!(finding.title, "Partition 1 of `pings` is under-replicated");
        assert!(finding.fix.contains(REPAIR_FLAG));
        assert!(finding.snippets.iter().any(|snippet| snippet.text.contains("/tables/pings/forceCommit?partitions=1")));
    }

    #[test]
    fn peers_show_a_replica_that_is_left_out() {
        assert!(
            found(RULE, &[capture!("after-name-outage/consuming.json")])
                .unwrap()
                .evidence
                .contains("Partition 1: 1 of 2")
        );
    }

    #[test]
    fn a_server_that_did_not_answer_explains_the_gap() {
        let paste = capture!("after-name-outage/consuming.json").replace("ToRespond\":0", "ToRespond\":1");
        assert_eq!(found(RULE, &[&paste]), None);
    }
}
