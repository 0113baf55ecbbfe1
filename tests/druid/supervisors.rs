use super::{alarms, assert_has, case, report, text, told, verdict};
use crate::support::pasted;

#[test]
fn each_status_gets_its_one_cause() {
    for (name, tone, expected) in [
        ("starting", "neutral", &[][..]),
        ("healthy-2", "good", &[]),
        ("recovered", "good", &[]),
        ("suspended", "neutral", &[]),
        ("list", "neutral", &[]),
        ("kafka-down-1", "neutral", &[]),
        ("kafka-down-2", "error", &["supervisor-stream-unreachable"]),
        ("connecting", "warning", &["supervisor-stream-unreachable"]),
        ("unable-to-connect", "error", &["ingestion-unhealthy"]),
        ("no-slots-1", "warning", &["supervisor-tasks-waiting"]),
        ("offsets-expired-2", "error", &["supervisor-offsets-expired"]),
        ("unparseable.stats", "error", &["supervisor-rows-dropped"]),
    ] {
        let report = report(&case(&[&format!("supervisor-{name}.json")]));
        assert_eq!((report["verdict"]["tone"].as_str().unwrap(), &alarms(&report)[..]), (tone, expected), "{name}");
    }
}

#[test]
fn expired_offsets_get_the_reset_of_their_own_partitions() {
    let status = text("supervisor-offsets-expired-2.json");
    let advice = |status: &str| told(&report(&pasted(&[status])), "supervisor-offsets-expired");
    // The offsets at which the tasks started after the reset are in `supervisor-recovered.json`.
    assert_has(&advice(&status), &["0:6320 1:9320 2:6320 3:58700", "events/resetOffsets", "at most 3,400 records"]);
    assert!(!advice(&status.replace("\"stream\":\"events\"", "\"stream\":\"a'$(b)\"")).contains("kafka-get-offsets"));
    assert!(
        !advice(&status.replace("multiTopicPartition=false", "multiTopicPartition=true")).contains("kafka-get-offsets")
    );
}

#[test]
fn a_supervisors_outputs_are_of_one_source() {
    let all = report(&case(&[
        "supervisor-list.json",
        "supervisor-unparseable.stats.json",
        "supervisor-unparseable.status.json",
    ]));
    assert_eq!(verdict(&all), "error: `events` dropped 3,000 records as unparseable");
    assert_eq!(all["ingestion"]["sources"].as_array().unwrap().len(), 2);
    assert_has(
        &told(&report(&case(&["supervisor-no-slots-1.json"])), "supervisor-tasks-waiting"),
        &["2 of 4 tasks", "lower `taskCount`"],
    );
}

#[test]
fn a_healthy_status_does_not_hide_a_loss() {
    let (healthy, pasted) =
        (super::text("supervisor-healthy-1.json"), |pastes: &[&str]| report(&crate::support::pasted(pastes)));
    let reset =
        "Previous sequenceNumber [120] is no longer available for partition [0] - automatically resetting sequence";
    let skipped = healthy.replace(r#""recentErrors":[]"#, &format!(r#""recentErrors":[{{"message":"{reset}"}}]"#));
    assert_eq!(alarms(&pasted(&[&skipped])), ["supervisor-skipped-records"]);
    let list = r#"[{"id":"events","state":"UNHEALTHY_TASKS","detailedState":"UNHEALTHY_TASKS","healthy":false}]"#;
    assert_has(&verdict(&pasted(&[&healthy, list])), &["error", "UNHEALTHY_TASKS"]);
    let totals = r#"{"buildSegments":{"processed":0,"unparseable":0,"thrownAway":5000}}"#;
    let stats = format!(r#"{{"0":{{"index_kafka_events_a_b":{{"totals":{totals}}}}}}}"#);
    assert_has(&told(&pasted(&[&healthy, &stats]), "supervisor-rows-dropped"), &["thrown away all 5,000"]);
}

#[test]
fn a_lost_replica_is_not_green() {
    let mut status: serde_json::Value = serde_json::from_str(&text("supervisor-healthy-2.json")).unwrap();
    status["payload"]["replicas"] = 2.into();
    let tasks = status["payload"]["activeTasks"].as_array().unwrap().clone();
    let mut found = Vec::new();
    for mut twin in tasks {
        let report = report(&pasted(&[&status.to_string()]));
        assert_eq!(alarms(&report), ["supervisor-tasks-missing"]);
        assert!(
            report["ingestion"]["partitions"].as_array().unwrap().iter().any(|own| own["state"] == "under-replicated")
        );
        found.push(told(&report, "supervisor-tasks-missing"));
        status["payload"]["activeTasks"].as_array_mut().unwrap().push(twin.clone());
        assert_eq!(
            alarms(&super::report(&pasted(&[&status.to_string()]))),
            ["supervisor-tasks-missing"],
            "listed twice"
        );
        twin["id"] = format!("{}2", twin["id"].as_str().unwrap()).into();
        status["payload"]["activeTasks"].as_array_mut().unwrap().push(twin);
    }
    assert_has(&found[1], &["Partitions 1 and 3", "1 of 2 tasks"]);
    assert_eq!(report(&pasted(&[&status.to_string()]))["verdict"]["tone"], "good");
}

#[test]
fn no_gate_passes_on_tasks_that_are_silent_or_gone() {
    let healthy: serde_json::Value = serde_json::from_str(&text("supervisor-healthy-2.json")).unwrap();
    let (mut silent, mut gone) = (healthy.clone(), healthy);
    silent["payload"]["activeTasks"][0]["currentOffsets"] = serde_json::json!({});
    silent["payload"]["activeTasks"][0]["lag"] = serde_json::json!({});
    gone["payload"]["activeTasks"] = serde_json::json!([]);
    for status in [silent, gone] {
        let case = pasted(&[&status.to_string()]);
        assert_eq!(report(&case)["verdict"]["tone"], "neutral");
        assert_eq!(
            alarms(&crate::support::report(&case, &segscope::Options::new().with("failOn", "warning"))),
            ["lag-unproven"]
        );
    }
}
