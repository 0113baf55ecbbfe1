use super::super::words;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::{Aside, ReplicaState};
use crate::ingestion::source::{Partition, Source};
use crate::{Finding, Severity, View, call, format};

pub const RULE: Rule = Rule {
    id: "supervisor-tasks-missing",
    view: View::Ingestion,
    rank: 32,
    fires: "A Druid supervisor has fewer active tasks that report on a partition than its `replicas`.",
    silent: "No task reads the partition, a task has not started, or the supervisor is suspended or unhealthy.",
};

pub(super) fn check(source: &Source, aside: &Aside) -> Option<Finding> {
    let wanted = aside.tasks.replicas;
    let tasks =
        |partition: &Partition| partition.replicas.iter().filter(|task| task.state == ReplicaState::Consuming).count();
    let thin: Vec<&Partition> = source.partitions.iter().filter(|own| (1..wanted).contains(&tasks(own))).collect();
    let first = thin.first().filter(|_| !source.status.is_unhealthy && source.status.pause.is_none())?;
    let finding = RULE
        .finding(Severity::Warning, words::subject(source, &thin, ["has", "have"]) + " fewer tasks than `replicas`")
        .evidence(words::each(&thin, &|own| format!("{} of {} reporting", format::count(tasks(own)), format::plural(wanted, "task"))))
        .fix(
            "A supervisor replaces a lost task at its next run, so ask again after its `period` (30 s by default). If it is \
             still short, read why the last task failed in the console's Tasks view, and see that a worker has a free slot.",
        )
        .snippet("The workers' slots", call::router("GET", "/druid/indexer/v1/workers"));
    Some(finding.at(source, first))
}
