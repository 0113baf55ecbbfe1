//! Pinot's other spellings, Druid's supervisor, and metrics.

use segscope::{Case, Options};
use serde_json::json;

use super::{capture, ingestion, lags, own_findings};
use crate::support::{self, pasted};

fn one_replica(fields: &str) -> Case {
    pasted(&[&format!(r#"{{"segmentToConsumingInfoMap":{{"t__3__41__20260821T0915Z":[{{{fields}}}]}}}}"#)])
}

#[test]
fn pinot_0_8_underscores_and_gives_no_lag() {
    let case = one_replica(
        r#""_serverName":"s","_consumerState":"CONSUMING","_lastConsumedTimestamp":-1,"_partitionToOffsetMap":{"3":"900"}"#,
    );
    assert_eq!(lags(&case), ["3 null unmeasured"]);
    let replica = &ingestion(&case)["partitions"][0]["replicas"][0];
    assert_eq!(json!([replica["name"], replica["currentOffset"]]), json!(["s", "900"]));
}

#[test]
fn placeholders_kinesis_offsets_and_epoch_sized_lags_are_unknown() {
    let case = one_replica(
        r#""consumerState":"CONSUMING","partitionOffsetInfo":{"currentOffsetsMap":{"3":"{\"shardId-3\":\"4959\"}"},
        "latestUpstreamOffsetMap":{"3":"UNKNOWN"},"recordsLagMap":{"3":"NOT_CALCULATED"},"availabilityLagMsMap":{"3":"1787304000001"}}"#,
    );
    let row = &ingestion(&case)["partitions"][0];
    let found =
        json!([row["lagRecords"], row["lagMs"], row["replicas"][0]["currentOffset"], row["replicas"][0]["endOffset"]]);
    assert_eq!(found, json!([null, null, r#"{"shardId-3":"4959"}"#, null]));
}

#[test]
fn not_consuming_is_stopped_whatever_the_lag() {
    let case = pasted(&[&capture("healthy/consuming.json").replace("\"CONSUMING\"", "\"NOT_CONSUMING\"")]);
    assert_eq!(own_findings(&case), ["error partition-stopped"]);
}

#[test]
fn a_servers_own_list() {
    let list = r#"[{"segmentName":"t__0__1__20260821T0915Z","consumerState":"CONSUMING","partitionOffsetInfo":{"recordsLag":{"0":"7"}}},
                   {"segmentName":"t__2__1__20260821T0915Z","consumerState":"CONSUMING","partitionOffsetInfo":{"recordsLag":{"2":"9"}}}]"#;
    assert_eq!(
        (lags(&pasted(&[list])), own_findings(&pasted(&[list]))),
        (vec!["2 9 ok".into(), "0 7 ok".into()], vec![])
    );
}

#[test]
fn an_empty_map_points_to_the_ideal_state() {
    let error = Case::new().add("paste", r#"{"_segmentToConsumingInfoMap":{}}"#).unwrap_err();
    assert!(error.hint.unwrap().contains("idealstate"));
}

#[test]
fn a_commit_between_two_pastes_is_not_a_fault() {
    let ideal = capture("healthy/ideal.json").replace("pings__1__0__", "pings__1__1__");
    let case = pasted(&[&capture("healthy/consuming.json"), &ideal]);
    assert!(own_findings(&case).is_empty());
}

#[test]
fn a_newer_segment_in_the_ideal_state_overrules_old_debug_output() {
    let ideal = capture("healthy/ideal.json").replace("__0__2026", "__1__2026");
    assert!(own_findings(&pasted(&[&capture("after-name-outage/debug.json"), &ideal])).is_empty());
}

fn supervisor(at: &str, end: u32, [fast, slow]: [u32; 2]) -> String {
    let task = |id, offset: u32| json!({"id": id, "currentOffsets": {"0": offset}, "lag": {"0": end - offset}});
    let payload = json!({
        "dataSource": "wiki", "stream": "edits", "activeTasks": [task("a", fast), task("b", slow)], "publishingTasks": [task("old", 1)],
        "latestOffsets": {"0": end, "1": 9_007_199_254_740_993_i64}, "minimumLag": {"0": end - fast, "1": 0},
        "offsetsLastUpdated": at, "healthy": true, "state": "RUNNING",
    });
    json!({"id": "wiki", "generationTime": "2026-01-01T00:01:20.000Z", "payload": payload}).to_string()
}

#[test]
fn druid_is_read_by_task_and_has_its_own_clock() {
    let case = pasted(&[
        &supervisor("2026-01-01T00:01:00.000Z", 90_000, [89_990, 30_000]),
        &supervisor("2026-01-01T00:00:00.000Z", 84_000, [83_990, 18_000]),
    ]);
    assert_eq!(lags(&case), ["0 60000 behind", "1 0 unassigned"]);
    assert_eq!(own_findings(&case), ["warning replica-behind"]);
    let rows = &ingestion(&case)["partitions"];
    let found = json!([
        rows[0]["flow"]["inflow"],
        rows[0]["flow"]["outflow"],
        rows[0]["flow"]["catchUpMs"],
        rows[1]["replicas"][0]["endOffset"]
    ]);
    assert_eq!(found, json!([100.0, 200.0, 600_000.0, "9007199254740993"]));
}

#[test]
fn druid_on_kinesis_has_only_time_and_resting_is_no_fault() {
    let status = r#"{"dataSource":"d","stream":"s","activeTasks":[],"minimumLagMillis":{"shardId-000000000001":900000},"state":"IDLE"}"#;
    let row = &ingestion(&pasted(&[status]))["partitions"][0];
    assert_eq!(
        json!([row["partition"], row["lagRecords"], row["lagMs"]]),
        json!(["shardId-000000000001", null, 900_000])
    );
    assert!(own_findings(&pasted(&[status])).is_empty());
    assert_eq!(own_findings(&pasted(&[&status.replace("IDLE", "SUSPENDED")])), ["info ingestion-paused"]);
}

#[test]
fn kafka_exporter() {
    let case = pasted(&[r#"# TYPE kafka_consumergroup_lag gauge
kafka_consumergroup_current_offset{consumergroup="g",partition="0",topic="t"} 1.2e+06
kafka_consumergroup_current_offset{consumergroup="g",partition="1",topic="t"} -1
kafka_consumergroup_lag{topic="t",note="a\",partition=\"7",partition="0",consumergroup="g",} 50
kafka_consumergroup_lag{consumergroup="g",partition="1",topic="t"} -1
kafka_consumergroup_lag{consumergroup="g",partition="2",topic="t"} NaN
kafka_consumergroup_lag_sum{consumergroup="g",topic="t"} 50
kafka_topic_partition_current_offset{partition="0",topic="t"} 1200050
kafka_topic_partition_under_replicated_partition{partition="0",topic="t"} 1"#]);
    assert_eq!(lags(&case), ["0 50 ok", "1 null unmeasured", "2 null unmeasured"]);
    let replica = &ingestion(&case)["partitions"][0]["replicas"][0];
    assert_eq!(json!([replica["currentOffset"], replica["endOffset"]]), json!(["1200000", "1200050"]));
}

#[test]
fn pinots_metrics_and_their_zeros() {
    let metric = |name: &str, partition: u32, value: u32| {
        format!("pinot_server_{name}_Value{{table=\"t\",tableType=\"REALTIME\",partition=\"{partition}\"}} {value}.0\n")
    };
    let offsets = |partition, [lag, current, end]: [u32; 3]| {
        metric("realtimeIngestionOffsetLag", partition, lag)
            + &metric("realtimeIngestionConsumingOffset", partition, current)
            + &metric("REALTIMEINGESTIONUPSTREAMOFFSET", partition, end)
    };
    let text = offsets(0, [0, 0, 500])
        + &offsets(1, [70_000, 0, 70_000])
        + &offsets(2, [0, 400, 0])
        + &metric("realtimeIngestionDelayMs", 3, 3_600_000)
        + &metric("llcPartitionConsuming", 3, 0)
        + &metric("llcPartitionConsuming", 4, 0);
    assert_eq!(
        lags(&pasted(&[&text])),
        ["3 null stopped", "4 null silent", "1 null unmeasured", "2 null unmeasured", "0 0 ok"]
    );
    assert_eq!(lags(&pasted(&["pinot_controller_maxRecordsLag_Value{table=\"t\",partition=\"5\"} 12"])), ["5 12 ok"]);
}

#[test]
fn a_starved_tempo_partition_keeps_its_old_time_lag() {
    let scrape = |at: i64, rows: [(u32, u32); 2]| -> String {
        let lines = |(partition, (records, seconds))| {
            let labels = format!("{{group=\"block-builder\",partition=\"{partition}\"}}");
            format!(
                "tempo_ingest_group_partition_lag{labels} {records} {at}\ntempo_ingest_group_partition_lag_seconds{labels} {seconds} {at}\n"
            )
        };
        rows.into_iter().enumerate().map(lines).collect()
    };
    let after = |millis: i64| {
        pasted(&[&(scrape(1_787_304_000_000, [(5000, 40), (9000, 90)])
            + &scrape(1_787_304_000_000 + millis, [(4000, 30), (99_000, 90)]))])
    };
    assert_eq!(own_findings(&after(900_000)), ["warning partition-starved"]);
    assert!(own_findings(&after(60_000)).is_empty());
    assert_eq!(support::report(&after(900_000), &Options::new())["ingestion"]["sources"][0]["intervalMs"], 900_000);
}

#[test]
fn a_consumer_threads_trace_gives_the_cause_and_the_segment() {
    let log = "[pod/server-0] 2026/08/21 09:15:00.000 ERROR [RealtimeSegmentDataManager_t__3__41__20260821T0915Z] [t__3__41__20260821T0915Z] Exception while in work
org.apache.pinot.spi.utils.retry.AttemptsExceededException: Operation failed after 10 attempts
\tat org.apache.pinot.A.b(A.java:1)
Caused by: org.apache.kafka.common.errors.TopicAuthorizationException: Not authorized to access topics: [t]";
    let finding = &pasted(&[log]).report(&Options::new()).unwrap().findings[0];
    assert!(
        finding.evidence.contains("`t__3__41__20260821T0915Z`. Root cause: `TopicAuthorizationException"),
        "{finding:?}"
    );
    assert!(finding.fix.contains("ACLs"));
}
