use super::super::words;
use crate::diagnosis::{Rule, shell_word, url_part};
use crate::ingestion::snapshot::{Aside, ReplicaState};
use crate::ingestion::source::{Partition, Source};
use crate::ingestion::supervisor::Expired;
use crate::{Finding, Severity, View, call, format};

pub const RULE: Rule = Rule {
    id: "supervisor-offsets-expired",
    view: View::Ingestion,
    rank: 3,
    fires: "A Druid supervisor's last error says that a stored offset is no longer in the stream, and no task reads that \
            partition. Retrying never helps.",
    silent: "A task reads the partition again, the supervisor resets offsets by itself, or it is suspended.",
};

pub(super) fn check(source: &Source, aside: &Aside) -> Option<Finding> {
    let expired = aside.expired.as_ref().filter(|_| source.status.pause.is_none())?;
    let own = source.partitions.iter().find(|partition| partition.id == expired.partition);
    if own.is_some_and(|partition| !is_idle(partition)) || own.is_none() && !source.status.is_unhealthy {
        return None;
    }
    let (partition, offset) = (format::clip(&expired.partition, 80), format::code(&expired.offset));
    let title = format!("Ingestion of `{}` is stuck on an offset that the stream no longer has", source.label);
    let most = own
        .and_then(Partition::lag_records)
        .map(|lag| format!(": at most {} of this partition", format::plural(lag, "record")));
    let finding = RULE
        .finding(Severity::Error, title)
        .evidence(format!(
            "Partition {partition} is stored at {offset}, which is below the stream's earliest offset. Druid names only the \
             first such partition. The records in between are deleted, and a reset skips them{}.",
            most.unwrap_or_default()
        ))
        .fix(
            "Retrying never helps. Make sure that the spec still points at the same topic, then move only the expired \
             partitions to their earliest offset with `resetOffsets`, and backfill the gap from another source. A plain \
             `reset` discards the offsets of every partition, and so skips or repeats records; Druid 27 has no other.",
        )
        .snippet_if(
            "Skip the deleted records and say how many (Druid 28 and later); it does nothing once tasks run again",
            reset(source, expired),
        )
        .snippet("Check again", words::supervisor_call(source, "GET", "status"));
    Some(own.into_iter().fold(finding, |finding, partition| finding.at(source, partition)))
}

fn is_idle(partition: &Partition) -> bool {
    partition.replicas.iter().all(|replica| replica.state != ReplicaState::Consuming)
}

/// Without a task, the lag is counted from the stored offset.
fn stored(partition: &Partition) -> Option<(u32, u64)> {
    let reading = partition.worst().filter(|_| is_idle(partition))?;
    let offset = reading.end.as_ref()?.parse::<u64>().ok()?.checked_sub(reading.lag_records?.try_into().ok()?)?;
    Some((partition.id.parse().ok()?, offset))
}

/// The status lacks the earliest offsets, so the command asks Kafka. Run late, it would read records twice, so it first
/// asks whether the supervisor is still stuck at that offset.
fn reset(source: &Source, expired: &Expired) -> Option<String> {
    let topic = Some(&source.id.topic).filter(|topic| expired.is_plain_kafka && is_topic(topic))?;
    let told: (u32, u64) = (expired.partition.parse().ok()?, expired.offset.parse().ok()?);
    let mut offsets: Vec<(u32, u64)> = source.partitions.iter().filter_map(stored).collect();
    if !offsets.contains(&told) {
        offsets = vec![told];
    }
    offsets.sort_unstable();
    let offsets: Vec<String> = offsets.iter().map(|(partition, offset)| format!("{partition}:{offset}")).collect();
    let path = format!("/druid/indexer/v1/supervisor/{}/resetOffsets", url_part(&source.id.name));
    let body = format!(
        r#"'{{"type": "kafka", "partitions": {{"type": "end", "stream": "{topic}", "partitionOffsetMap": {{'"$expired"'}}}}}}'"#
    );
    Some(format!(
        r#"{status} | jq -e '.payload | (.recentErrors[-1].message | contains("[{offset}]")) and
  ([.activeTasks[].startingOffsets | has("{partition}")] | any | not)' >/dev/null &&
expired=$(kafka-get-offsets.sh --bootstrap-server "$KAFKA" --topic {pattern} --time -2 | awk -F: -v stored='{offsets}' '
  BEGIN {{ n = split(stored, word, "[ :]"); for (i = 1; i < n; i += 2) at[word[i]] = word[i + 1] }}
  $2 in at && $3 > at[$2] + 0 {{ printf "%s\"%s\": %s", comma, $2, $3; comma = ", "
    printf "Partition %s skips %.0f records\n", $2, $3 - at[$2] > "/dev/stderr" }}') && [ -n "$expired" ] &&
{post}"#,
        status = words::supervisor_call(source, "GET", "status"),
        partition = told.0,
        offset = told.1,
        // The flag takes a regular expression.
        pattern = shell_word(&topic.replace('.', r"\.")),
        offsets = offsets.join(" "),
        post = call::router_post(&path, &format!("\\\n  {body}")),
    ))
}

fn is_topic(name: &str) -> bool {
    name.starts_with(|first: char| first != '-')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}
