//! Figures that are stale, absent, or from a source that does not call itself healthy.

use super::words;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::{Aside, LISTS_ALL, Reading, System};
use crate::ingestion::source::{Partition, Source, State};
use crate::{Finding, Severity, View, format};

pub const RULE: Rule = Rule {
    id: "lag-unproven",
    view: View::Ingestion,
    rank: 36,
    fires: "Only under a gate (`--fail-on`), and at its severity: a supervisor's lag is over 45 s old, a source's own \
            status is not a settled and healthy one, a Druid partition has no task, or an output that should give every partition's lag does not.",
    silent: "Another finding fails the gate already, or the source is paused.",
};

/// Druid fetches the stream's offsets every 30 s unless `offsetFetchPeriod` is set, so by then it has missed a turn.
const STALE_MS: i64 = 45_000;

/// Pinot's, Druid's and Kafka's. Other findings judge a group that is `Empty`.
const SETTLED: [&str; 4] = ["HEALTHY", "RUNNING", "Stable", "Empty"];

pub fn check(source: &Source, aside: Option<&Aside>) -> Option<Finding> {
    let age = aside.and_then(|aside| aside.lag_age_ms).filter(|age| *age > STALE_MS);
    let is_settled = |word: &&str| SETTLED.iter().any(|settled| settled.eq_ignore_ascii_case(word));
    let word = source.status.word.as_deref().filter(|word| !is_settled(word));
    let (label, should_list_all) = (&source.label, LISTS_ALL.iter().any(|list| source.has(*list)));
    let unmeasured = source.matching(&|partition| lacks_lag(source, partition));
    let unread = source.with_state(State::Unassigned);
    let gone = source.matching(&|partition| {
        partition.state == State::Missing && !partition.replicas.is_empty() && lacks_lag(source, partition)
    });
    let (listed, counted) = (source.partitions.len(), aside.and_then(|aside| aside.partition_count).unwrap_or(0));
    let (title, evidence) = match (age, word) {
        (Some(age), _) => (
            format!("The lag of `{label}` was last measured {} earlier", format::duration(age as f64)),
            "The supervisor fetches the stream's offsets every `offsetFetchPeriod`, 30 s by default. While it cannot \
             reach the stream, it goes on showing the old figures.",
        ),
        _ if source.status.pause.is_some() => return None,
        (_, Some(word)) => (
            format!("The status of `{label}` is {}", format::code(word)),
            "Only a source that is running steadily gives a lag to go by.",
        ),
        _ if !should_list_all => return None,
        _ if source.partitions.is_empty() => (format!("No partition of `{label}` is listed"), UNKNOWN),
        _ if !gone.is_empty() => {
            (words::subject(source, &gone, ["is", "are"]) + " missing from the later snapshot", UNKNOWN)
        }
        _ if listed < counted => (
            format!("`{label}` lists {} of its {}", format::count(listed), format::plural(counted, "partition")),
            UNKNOWN,
        ),
        _ if source.id.system == System::Druid && !unread.is_empty() => (
            words::subject(source, &unread, ["has", "have"]) + " no task",
            "Tasks are replaced at the end of each `taskDuration`. Until one runs, no new record is read.",
        ),
        _ if unmeasured.is_empty() => return None,
        _ => (words::subject(source, &unmeasured, ["has", "have"]) + " no known lag", UNKNOWN),
    };
    let call = match source.id.system {
        System::Druid => Some(words::supervisor_call(source, "GET", "status")),
        System::Pinot => Some(words::table_call(source, "GET", "consumingSegmentsInfo")),
        System::Kafka | System::Tempo => None,
    };
    let finding = RULE.finding(Severity::Warning, title).evidence(evidence).snippet_if("Ask again", call);
    Some(finding.fix("Ask again in a minute. If nothing has changed, check that the stream's brokers can be reached."))
}

const UNKNOWN: &str = "A lag that is not reported may be of any size.";

/// A number that Pinot skips may be a Kinesis shard that has ended.
fn lacks_lag(source: &Source, partition: &Partition) -> bool {
    match partition.state {
        State::Unmeasured => true,
        State::Silent | State::Unassigned => !partition.replicas.iter().any(Reading::has_lag),
        State::Missing => !source.is_pinot(),
        _ => false,
    }
}
