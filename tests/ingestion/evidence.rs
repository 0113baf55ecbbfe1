//! What a good verdict needs, and outputs that must not pass for it.

use segscope::figure::Control;
use segscope::{Case, Options};
use serde_json::json;

use super::{ingestion, lags, own_findings};
use crate::support::{self, case, pasted, text};

fn verdict(case: &Case) -> String {
    let verdict = &support::report(case, &Options::new())["verdict"];
    format!("{} {}", verdict["tone"].as_str().unwrap(), verdict["text"].as_str().unwrap())
}

/// The title of what fails `--fail-on error`.
fn gate(case: &Case) -> Option<String> {
    let findings = case.report(&Options::new().with("failOn", "error")).unwrap().findings;
    findings.into_iter().find(|finding| finding.severity.key() == "error").map(|finding| finding.title)
}

#[test]
fn only_fresh_figures_from_a_healthy_source_are_good() {
    let healthy = text("captures/druid-live/supervisor-healthy-1.json");
    assert!(verdict(&pasted(&[&healthy])).starts_with("good"));
    assert_eq!(gate(&pasted(&[&healthy])), None);

    let (stale, rpk) = ("captures/druid-live/supervisor-kafka-down-1.json", text("faults/rpk/short.json"));
    let cases = [
        (text(stale), "was last measured"),
        (support::json(stale)["payload"].to_string(), "was last measured"),
        (text("captures/druid-live/supervisor-starting.json"), "is `PENDING`"),
        (rpk.replace("52015", "15").replace("Stable", "PreparingRebalance"), "is `PreparingRebalance`"),
        (rpk, "Only part of the lag"),
        (text("faults/rpk/err.json"), "Partition 1 of `billing/orders` has no known lag"),
        (text("faults/forms/kafka.grep-no-header.txt"), "Only part of the lag"),
    ];
    for (paste, missing) in cases {
        let case = pasted(&[&paste]);
        assert!(gate(&case).is_some_and(|title| title.contains(missing)), "{missing}: {:?}", gate(&case));
        assert!(verdict(&case).starts_with("neutral"), "{missing}: {}", verdict(&case));
    }
}

#[test]
fn the_later_status_says_how_fresh_the_lag_is() {
    let [healthy, stale] =
        ["healthy-1", "kafka-down-2"].map(|name| text(&format!("captures/druid-live/supervisor-{name}.json")));
    assert!(gate(&pasted(&[&stale, &healthy])).is_some());
    assert_eq!(gate(&pasted(&[&stale, &healthy.replace("T09:47", "T10:47").replace("360,", "9360,")])), None);
}

#[test]
fn a_supervisors_error_is_the_headline() {
    let tasks = case(&["faults/reading/druid-supervisor-unhealthy-tasks.txt"]);
    assert_eq!(verdict(&tasks), "error Ingestion of `app_clicks/app_clicks_raw` reports `UNHEALTHY_TASKS`");
    let unreached =
        r#"{"dataSource":"d","activeTasks":[],"healthy":false,"detailedState":"UNABLE_TO_CONNECT_TO_STREAM"}"#;
    assert_eq!(verdict(&pasted(&[unreached])), "error Ingestion of `d` reports `UNABLE_TO_CONNECT_TO_STREAM`");
}

#[test]
fn offsets_past_the_end_are_not_caught_up() {
    for (name, partitions) in
        [("faults/reading/negative-lag.txt", 2), ("faults/reading/kafka-offset-checker-negative-lag.txt", 5)]
    {
        let case = case(&[name]);
        assert_eq!(own_findings(&case), ["error offsets-past-end"]);
        assert!(verdict(&case).ends_with("past the end of the log"));
        assert_eq!((lags(&case).len(), &ingestion(&case)["sources"][0]["lagRecords"]), (partitions, &json!(null)));
    }
}

#[test]
fn a_typed_interval_belongs_to_its_two_snapshots() {
    let table = |end: u32| format!("TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG\nt 0 {} {end} 5\n", end - 5);
    let field = |case: &Case, options: &Options| -> Control {
        case.screen(options).unwrap().page.controls.into_iter().find(|control| control.key == "interval").unwrap()
    };
    let interval =
        |case: &Case, options: &Options| support::report(case, options)["ingestion"]["sources"][0]["intervalMs"].take();

    let mut case = pasted(&[&table(100), &table(200)]);
    let typed = field(&case, &Options::new()).action("10");
    assert_eq!(interval(&case, &typed), 10_000);
    assert_eq!(interval(&case, &typed.clone().with("anonymise", true)), 10_000);
    case.add("other", text("faults/rpk/short.json")).unwrap();
    assert_eq!((interval(&case, &typed), field(&case, &typed).value), (json!(10_000), "10".to_owned()));

    case.add("third", table(300)).unwrap();
    assert_eq!((interval(&case, &typed), field(&case, &typed).value), (json!(null), String::new()));
    assert_eq!(interval(&case, &field(&case, &typed).action("20")), 20_000);
    assert_eq!(interval(&case, &Options::new().with("interval", 30)), 30_000);
}

#[test]
fn other_kinds_of_group_and_table() {
    let cases: [(&str, &[&str]); 4] = [
        ("advice/17-share-group.txt", &["0 54000 behind"]),
        ("advice/17-streams-group.txt", &["0 54000 behind"]),
        ("advice/12-live-store.txt", &["0 240 ok", "1 190 ok"]),
        ("forms/kafka.grep-no-header.txt", &["5 20 ok", "7 10 ok", "8 null unmeasured", "4 0 ok", "6 0 ok", "9 0 ok"]),
    ];
    for (name, expected) in cases {
        assert_eq!(lags(&case(&[&format!("faults/{name}")])), expected, "{name}");
    }
    let deserted =
        "Share group 'sorters' has no active members.\n\n".to_owned() + &text("faults/advice/17-share-group.txt");
    assert_eq!(lags(&pasted(&[&deserted])), ["0 54000 unassigned"]);
}

#[test]
fn two_topics_each_have_a_partition_0() {
    let scrape = text("faults/advice/09-two-topics.prom");
    for scrape in [scrape.clone(), scrape.lines().rev().map(|line| format!("{line}\n")).collect()] {
        let case = pasted(&[&scrape]);
        assert_eq!(lags(&case), ["0 null silent", "0 null unmeasured"]);
        assert_eq!(ingestion(&case)["partitions"][0]["source"], "parcels/scans");
    }
}

#[test]
fn a_paused_topic_needs_no_consuming_segment() {
    let (ideal, pause) = ("faults/advice/21-ideal.json", "faults/advice/21-topic-paused.json");
    assert_eq!(own_findings(&case(&[ideal])), ["warning no-consuming-segment"]);
    assert_eq!(own_findings(&case(&[ideal, pause])), ["info ingestion-paused"]);
    let anonymised = case(&[ideal, pause]).report(&Options::new().with("anonymise", true)).unwrap();
    assert_eq!(anonymised.findings[0].id, "ingestion-paused");
}

#[test]
fn rpks_json_loses_records_only_by_its_offsets() {
    let expired = case(&["faults/advice/23-rpk.json"]);
    assert_eq!(
        (lags(&expired), &own_findings(&expired)[0]),
        (vec!["0 54000 behind".to_owned()], &"error offsets-expired".to_owned())
    );
    let failed = case(&["faults/rpk/err.json"]);
    assert_eq!(lags(&failed), ["0 15 ok", "1 null unmeasured"]);
    assert_eq!(own_findings(&failed), [""; 0]);

    let dead = r#"[{"group_name": "billing", "state": "Dead", "total_lag": 0, "partitions": []}]"#;
    assert!(Case::new().add("dead.json", dead).unwrap_err().message.contains("no partitions for `billing`"));
}

/// A run of the group tool at this minute, with each partition's number, offset and end.
fn run(minute: u32, rows: &[(u32, i64, i64)]) -> String {
    let row = |(id, at, end): &(u32, i64, i64)| format!("g t {id} {at} {end} {} c /10.0.0.1 c\n", end - at);
    let header = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
    format!("2026-01-01T10:{minute:02}:00Z\n\n{header}\n{}", rows.iter().map(row).collect::<String>())
}

/// A supervisor's status at this minute, with one partition.
fn supervisor(minute: u32, offset: i64, end: i64) -> String {
    let now = format!("2026-01-01T10:{minute:02}:00.000Z");
    let payload = json!({"dataSource": "d", "partitions": 1, "activeTasks": [{"id": "a", "currentOffsets": {"0": offset}}],
        "latestOffsets": {"0": end}, "offsetsLastUpdated": now, "healthy": true, "state": "RUNNING", "recentErrors": []});
    json!({"id": "d", "generationTime": now, "payload": payload}).to_string()
}

/// Also once anonymised.
#[track_caller]
fn assert_held_back(case: &Case, why: &str) {
    assert!(gate(case).is_some_and(|title| title.contains(why)), "{why}: {:?}", gate(case));
    for options in [Options::new(), Options::new().with("anonymise", true)] {
        assert_ne!(support::report(case, &options)["verdict"]["tone"], "good", "{why}");
    }
}

#[test]
fn a_partition_that_the_later_snapshot_lacks_is_missing() {
    let (first, later) = (run(0, &[(0, 9, 9), (1, 5, 500_005)]), run(10, &[(0, 19, 19)]));
    for case in [pasted(&[&first, &later]), pasted(&[&later, &first]), pasted(&[&(first.clone() + &later)])] {
        assert_eq!(lags(&case), ["1 null missing", "0 0 ok"]);
        assert_eq!(own_findings(&case), [""; 0]);
        assert_held_back(&case, "Partition 1 of `g/t` is missing from the later snapshot");
    }
    let added = pasted(&[&(later + &run(20, &[(1, 3, 3), (0, 29, 29)]))]);
    assert_eq!((lags(&added), gate(&added)), (vec!["0 0 ok".to_owned(), "1 0 ok".to_owned()], None));
}

#[test]
fn a_failed_call_or_a_rebalance_beside_a_table_is_not_good() {
    let (table, warning) = (run(0, &[(0, 9, 9)]), "Warning: Consumer group 'g' is rebalancing.\n");
    let failed = "Error: Executing consumer group command failed due to TimeoutException: Timed out.\n";
    for line in [failed, "Error: Consumer group 'other' does not exist.\n", warning] {
        assert_held_back(&pasted(&[&format!("{table}\n{line}")]), "not read");
    }
    assert_held_back(&pasted(&[&format!("{failed}\n{table}")]), "not read");
    assert_held_back(&pasted(&[&format!("{warning}{table}")]), "is `rebalancing`");
    assert_eq!(gate(&pasted(&[&format!("{warning}{table}{}", run(1, &[(0, 19, 19)]))])), None);
}

#[test]
fn a_druid_task_past_the_end_takes_two_snapshots_to_tell() {
    for (first_end, later_end) in [(12, 5000), (9100, 12), (12, 12)] {
        let case = pasted(&[&supervisor(0, 9100, first_end), &supervisor(10, 9100, later_end)]);
        assert_eq!(own_findings(&case), ["error offsets-past-end"]);
        assert_eq!(ingestion(&case)["partitions"][0]["flow"]["catchesUp"], json!(null));
    }
    assert_held_back(&pasted(&[&supervisor(0, 9100, 12)]), "no known lag");
    let busy = pasted(&[&supervisor(0, 91_000, 89_000), &supervisor(1, 97_000, 95_000)]);
    assert!(verdict(&busy).starts_with("good"), "{}", verdict(&busy));
}

#[test]
fn pinots_lag_of_0_is_checked_against_its_offsets() {
    let consuming = |end: &str| {
        let offsets = json!({"currentOffsetsMap": {"0": "300"}, "latestUpstreamOffsetMap": {"0": end},
            "recordsLagMap": {"0": "0"}, "availabilityLagMsMap": {"0": "40"}});
        let replica = json!({"serverName": "s", "consumerState": "CONSUMING", "partitionOffsetInfo": offsets});
        pasted(&[&json!({"_segmentToConsumingInfoMap": {"t__0__0__20260101T0000Z": [replica]}}).to_string()])
    };
    assert_eq!(own_findings(&consuming("5")), ["warning offsets-past-end"]);
    assert_held_back(&consuming("-1"), "no known lag");
    assert!(verdict(&consuming("295")).starts_with("good"));
}

#[test]
fn a_small_lag_that_outruns_its_consumer_is_behind() {
    let after =
        |minute, offset, end| own_findings(&pasted(&[&run(0, &[(0, 50, 50)]), &run(minute, &[(0, offset, end)])]));
    assert_eq!(after(10, 51, 1000), ["warning inflow-above-capacity"]);
    assert_eq!([after(10, 9000, 9900), after(10, 51, 90)].concat(), [""; 0]);
}

#[test]
fn a_supervisors_count_of_partitions_and_its_fresh_errors() {
    let status = supervisor(30, 9, 9);
    assert_held_back(&pasted(&[&status.replace(r#""partitions":1"#, r#""partitions":3"#)]), "1 of its 3 partitions");
    let is_noted = |at: &str| {
        let errors = json!([{"timestamp": format!("2026-01-01T{at}.000Z"), "exceptionClass": "a.TimeoutException"}]);
        let notes = pasted(&[&status.replace("[]", &errors.to_string())]).report(&Options::new()).unwrap().notes;
        notes.iter().any(|note| note.message.contains("lists an error"))
    };
    assert_eq!((is_noted("10:29:58"), is_noted("09:00:00")), (true, false));
}

#[test]
fn trouble_is_not_over_because_its_output_was_pasted_first() {
    let group = |clock: &str, offset: u32| {
        let header = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
        format!("{clock}\n{header}\ng t 0 {offset} 9000 {} c-1-abc /10.0.0.1 c-1\n", 9000 - offset)
    };
    let undated = pasted(&[&group("", 0), &group("", 9000)]);
    assert!(verdict(&undated).starts_with("neutral") && gate(&undated).unwrap().contains("shows a backlog"));
    let dated = pasted(&[&group("2026-01-05T10:00:00Z", 0), &group("2026-01-05T10:01:00Z", 9000)]);
    assert!(verdict(&dated).starts_with("good"), "{}", verdict(&dated));

    let pause = |flag| json!({"pauseFlag": flag, "consumingSegments": ["t__0__1__20260105T1000Z"]}).to_string();
    assert!(gate(&pasted(&[&pause(true), &pause(false)])).unwrap().contains("shows a pause"));
}

#[test]
fn series_of_two_clusters_do_not_overwrite_each_other() {
    let series = |cluster, lag| {
        format!(
            "kafka_consumergroup_lag{{cluster=\"{cluster}\",consumergroup=\"g\",partition=\"0\",topic=\"t\"}} {lag}\n"
        )
    };
    for scrape in [series("prod", 5_000_000) + &series("stage", 0), series("stage", 0) + &series("prod", 5_000_000)] {
        let case = pasted(&[&scrape]);
        assert_eq!(ingestion(&case)["partitions"][0]["lagRecords"], 5_000_000);
        assert!(verdict(&case).starts_with("warning"));
    }
}

#[test]
fn a_table_that_was_visibly_shortened_is_not_good() {
    let table = |partitions: [u32; 2]| {
        let rows = partitions.map(|partition| format!("g t {partition} 90 90 0 c-1-abc /10.0.0.1 c-1\n")).concat();
        format!("GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n{rows}")
    };
    assert!(verdict(&pasted(&[&table([0, 1])])).starts_with("good"));
    let piped = format!("$ kafka-consumer-groups.sh --describe --group g | head -3\n{}", table([0, 1]));
    for text in [table([0, 1]) + "...\n", table([0, 1]) + "(8 more rows)\n", table([0, 63]), piped] {
        let case = pasted(&[&text]);
        assert!(verdict(&case).starts_with("neutral") && gate(&case).is_some(), "{text}");
    }
}
