use super::super::words;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::Aside;
use crate::ingestion::source::{Source, State};
use crate::{Finding, Severity, View, call, format};

pub const RULE: Rule = Rule {
    id: "supervisor-tasks-waiting",
    view: View::Ingestion,
    rank: 24,
    fires: "A Druid supervisor lists active tasks without a `startTime`, which usually wait for a worker slot.",
    silent: "Every task has started, or the supervisor is suspended or unhealthy.",
};

pub(super) fn check(source: &Source, aside: &Aside) -> Option<Finding> {
    let tasks = &aside.tasks;
    if tasks.waiting.is_empty() || source.status.is_unhealthy || source.status.pause.is_some() {
        return None;
    }
    let (waiting, unread) = (tasks.waiting.len(), source.with_state(State::Unassigned));
    let all = format::plural(waiting + tasks.running, "task");
    let title = format!(
        "{} of {all} of `{}` {} not started",
        format::count(waiting),
        source.label,
        if waiting == 1 { "has" } else { "have" }
    );
    let lags = match unread.is_empty() {
        true => "Their replicas read the partitions meanwhile.".to_owned(),
        false => words::each(&unread, &|partition| match partition.lag_records().or(partition.lag_ms()) {
            Some(_) => format!("{}, with no running task", words::lag(source, partition)),
            None => "no running task".to_owned(),
        }),
    };
    let lower = if tasks.groups > 1 {
        ", or lower `taskCount` so that the tasks fit; raising it would only add tasks that wait"
    } else {
        ""
    };
    let finding = RULE
        .finding(Severity::Warning, title)
        .evidence(format!("{} no `startTime`. {lags}", if waiting == 1 { "It has" } else { "They have" }))
        .fix(format!(
            "A task takes some seconds to start, so ask again. If it is still pending, the workers have no free slot: add \
             slots (`druid.worker.capacity`, or another worker){lower}."
        ))
        .snippet("Tasks that wait for a slot", call::router("GET", "/druid/indexer/v1/pendingTasks"))
        .snippet("The workers' slots", call::router("GET", "/druid/indexer/v1/workers"));
    Some(unread.first().into_iter().fold(finding, |finding, partition| finding.at(source, partition)))
}
