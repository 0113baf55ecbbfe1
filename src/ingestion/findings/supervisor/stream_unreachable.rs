use super::super::words;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::Aside;
use crate::ingestion::source::Source;
use crate::{Finding, Severity, View, format};

pub const RULE: Rule = Rule {
    id: "supervisor-stream-unreachable",
    view: View::Ingestion,
    rank: 7,
    fires: "A Druid supervisor calls itself healthy, but last fetched the stream's offsets three minutes or more ago (an \
            error), or is still connecting and knows no partition (a warning).",
    silent: "It is suspended or idle, or it reports the trouble itself.",
};

/// Six turns of the default `offsetFetchPeriod`.
const OUTAGE_MS: i64 = 180_000;

const CHECK: &str = "Check that the stream's brokers are up and can be reached from the overlord";

pub(super) fn check(source: &Source, aside: &Aside) -> Option<Finding> {
    if source.status.is_unhealthy || source.status.pause.is_some() {
        return None;
    }
    let finding = if let Some(age) = aside.lag_age_ms.filter(|age| *age >= OUTAGE_MS) {
        let is_negative = source.partitions.iter().any(|partition| partition.lag_records().is_some_and(|lag| lag < 0));
        let lags = if is_negative { " The negative lags come of those old end offsets." } else { "" };
        RULE.finding(
            Severity::Error,
            format!("`{}` has not reached its stream for {}", source.label, format::duration(age as f64)),
        )
        .evidence(format!(
            "Druid calls the supervisor healthy, but `offsetsLastUpdated` is that much older than the status, and it \
                 fetches offsets every 30 s unless `offsetFetchPeriod` is set.{lags} The real lag is unknown."
        ))
        .fix(format!("{CHECK} and the tasks. Ingestion resumes by itself, so do not reset the supervisor."))
    } else if source.status.word.as_deref() == Some("CONNECTING_TO_STREAM") && source.partitions.is_empty() {
        RULE.finding(Severity::Warning, format!("`{}` has not reached its stream since it started", source.label))
            .evidence("It is `CONNECTING_TO_STREAM` and knows no partition. That takes a few seconds when all is well; Druid calls it healthy until several attempts have timed out.")
            .fix(format!("Ask again in a minute. If nothing has changed: {CHECK}, then the spec's `consumerProperties`."))
    } else {
        return None;
    };
    Some(finding.snippet("Check again", words::supervisor_call(source, "GET", "status")))
}
