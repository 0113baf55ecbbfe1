//! What Pinot 1.5.1's brokers and selectors answered.

use super::*;

fn capture(name: &str) -> Value {
    support::json(&format!("{CAPTURES}/{name}"))
}

#[test]
fn every_answer_of_the_selectors() {
    for path in support::list(CAPTURES, "answers.json") {
        let case = support::case(&[&path.replace("answers", "ideal"), &path.replace("answers", "external")]);
        for answer in support::json(&path).as_array().unwrap() {
            let text = |value: &Value| value.as_str().unwrap().to_owned();
            let options = Options::new()
                .with("selector", text(&answer["selector"]))
                .with("requestId", text(&answer["requestId"]))
                .with_list("down", answer["down"].as_array().unwrap().iter().map(text));
            let report = &support::report(&case, &options)["routing"][0];
            assert_eq!(
                report["request"]["segmentsByServer"],
                sorted(&answer["segmentsByServer"]),
                "{path} {options:?}"
            );
            assert_eq!(report["unavailable"], answer["unavailable"], "{path} {options:?}");
        }
    }
}

#[test]
fn every_routing_table_of_a_broker() {
    let mut paths = support::list(CAPTURES, ".json");
    paths.retain(|path| path.contains("/routing-"));
    assert_eq!(paths.len(), 19);
    for path in paths {
        let [.., folder, file] = path.split('/').collect::<Vec<_>>()[..] else { unreachable!() };
        let [query, request_id, _] = file.split('.').collect::<Vec<_>>()[..] else { unreachable!() };
        let extra = if folder == "new-segment" { "segment-zk-metadata" } else { "table-config" };
        let mut files = vec!["ideal", "external", extra];
        let pairs: &[_] = match query {
            _ if folder == "new-segment" => &[("asOf", "latest")],
            "routing-sql-two-groups" => &[("numReplicaGroupsToQuery", "2")],
            "routing-sql-fixed" => &[("useFixedReplica", "true")],
            "routing-sql-partition" => &[("partition", "2,3")],
            // Days 20806 to 20809, which are the segments that the broker kept.
            "routing-sql-time" => &[("from", "2026-12-19"), ("to", "2026-12-22")],
            _ => &[],
        };
        files.extend(["routing-sql-partition", "routing-sql-time"].contains(&query).then_some("segment-zk-metadata"));
        let report = support::report(&captured(folder, &files), &options(pairs).with("requestId", &request_id[1..]));
        let sides = report["routing"].as_array().unwrap();
        let mut expected = support::json(&path);
        if query.starts_with("routing-sql") {
            expected = json!({sides.last().unwrap()["table"].as_str().unwrap(): expected});
        }
        for (table, servers) in expected.as_object().unwrap() {
            let request = &sides.iter().find(|side| side["table"] == *table).expect(table)["request"];
            let lists = |key| {
                let lists =
                    servers.as_object().unwrap().iter().map(|(server, lists)| (server.clone(), lists[key].clone()));
                sorted(&lists.filter(|(_, list)| *list != json!([])).collect::<Map<_, _>>().into())
            };
            if query.ends_with("optional") {
                assert_eq!(request["segmentsByServer"], lists("segments"), "{path}");
                assert_eq!(request["optionalByServer"], lists("optionalSegments"), "{path}");
            } else {
                assert_eq!(request["segmentsByServer"], sorted(servers), "{path}");
            }
        }
    }
}

#[test]
fn a_stopped_server_leaves_the_segments_that_the_query_reported() {
    let case = captured("server-stopped", &["ideal", "external", "instance-configs", "live-instances"]);
    let unavailable = side(&case, &[])["unavailable"].take();
    let message = capture("server-stopped/query.json")["exceptions"][0]["message"].to_string();
    assert!(message.contains("4 segments unavailable"), "{message}");
    assert!(unavailable.as_array().unwrap().iter().all(|name| message.contains(name.as_str().unwrap())));
    assert_eq!(unavailable.as_array().unwrap().len(), 4);
    assert_eq!(support::findings(&case), ["error unavailable-segments", "warning single-point-of-failure"]);
    let evidence = &case.report(&Options::new()).unwrap().findings[0].evidence;
    assert!(evidence.contains("`Server_pinot-server-2_8022` is not live"), "{evidence}");
}

#[test]
fn everything_captured_of_a_healthy_table_adds_up_to_that_table() {
    for (folder, tables) in [
        ("healthy-balanced", json!(["orders_OFFLINE"])),
        ("replica-groups", json!(["clicks_OFFLINE"])),
        ("hybrid", json!(["events_OFFLINE", "events_REALTIME"])),
    ] {
        let mut paths = support::list(&format!("{CAPTURES}/{folder}"), ".json");
        paths.retain(|path| !path.contains("/error-"));
        let case = support::case(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        let report = case.report(&Options::new()).unwrap();
        assert!(report.findings.iter().all(|finding| finding.view != segscope::View::Routing), "{:?}", report.findings);
        assert_eq!(column(&json!(report.routing), "table"), tables);
    }
}

#[test]
fn every_form_of_the_states_routes_alike() {
    let routed = |files: &[&str]| {
        let report = side(&captured("healthy-balanced", files), &[("verbose", "true"), ("requestId", "5")]);
        json!([report["table"], report["candidates"], report["request"]])
    };
    let expected = routed(&["ideal", "external"]);
    for files in [
        &["zk-ideal", "zk-external"][..],
        &["external", "zk-ideal"],
        &["table-debug-verbose"],
        &["servers-to-segments"],
    ] {
        assert_eq!(routed(files), expected, "{files:?}");
    }
}

#[test]
fn one_bad_replica_is_one_finding_with_its_exception() {
    let case = captured("strict-one-bad-replica", &["ideal", "external", "table-config", "table-debug"]);
    assert_eq!(support::findings(&case), ["warning strict-exclusion"]);
    assert!(case.report(&Options::new()).unwrap().findings[0].evidence.contains("Cannot create directory"));
    // At verbosity 0 the healthy replica is not listed, so nothing may be called unavailable.
    assert_eq!(support::findings(&captured("strict-one-bad-replica", &["table-debug"])), ["warning error-replicas"]);
}

#[test]
fn the_time_boundary_is_the_brokers() {
    let case = captured("hybrid", &["ideal", "external", "segment-zk-metadata-offline"]);
    let day: i64 = capture("hybrid/time-boundary.json")["timeValue"].as_str().unwrap().parse().unwrap();
    assert_eq!(side(&case, &[])["timeBoundary"], day * segscope::time::DAY);
    // Day 20811 is in the offline side too, but is answered by the realtime side.
    assert_eq!(side(&case, &[("requestId", "0"), ("from", "2026-12-23")])["request"]["prunedSegments"], 4);
}

#[test]
fn load_by_documents_and_bytes_adds_up_to_the_table() {
    let total = |file, key| {
        let loads = column(&side(&captured("healthy-balanced", &["ideal", file]), &[])["servers"], key);
        loads.as_array().unwrap().iter().map(Value::as_f64).sum::<Option<f64>>()
    };
    let docs = |file: &str, key: &str| {
        let metadata = capture(&format!("healthy-balanced/{file}.json"));
        metadata
            .as_object()
            .unwrap()
            .values()
            .map(|segment| segment[key].to_string().replace('"', "").parse::<f64>().ok())
            .sum()
    };
    for file in ["segment-zk-metadata", "zk-segment-metadata"] {
        assert_eq!(total(file, "meanDocs"), docs("segment-zk-metadata", "segment.total.docs"), "{file}");
    }
    assert_eq!(total("segment-server-metadata", "meanDocs"), docs("segment-server-metadata", "totalDocs"));
    assert_eq!(
        total("size", "meanBytes"),
        capture("healthy-balanced/size.json")["reportedSizePerReplicaInBytes"].as_f64()
    );
    assert_eq!(total("size", "meanDocs"), None);
}

#[test]
fn a_rebalance_ends_as_its_own_summary_says() {
    let file = "rebalance-dry-run-remove-server-3";
    let summary = &capture(&format!("healthy-balanced/{file}.json"))["rebalanceSummaryResult"]["serverInfo"];
    for server in side(&captured("healthy-balanced", &[file, "ideal"]), &[])["servers"].as_array().unwrap() {
        let expected = &summary["serverSegmentChangeInfo"][server["name"].as_str().unwrap()];
        assert_eq!(server["segments"], expected["totalSegmentsBeforeRebalance"]);
        assert_eq!(server["segmentsAfterRebalance"], expected["totalSegmentsAfterRebalance"]);
    }
}

#[test]
fn a_record_in_a_fence_under_prose() {
    let case = support::case(&["pastes/idealstate-znode-stuck-partitions.txt"]);
    let report = side(&case, &[]);
    assert_eq!(
        json!([report["table"], report["segments"], report["unavailableSegments"]]),
        json!(["doorEvents_REALTIME", 10, 0])
    );
    assert_eq!(column(&report["servers"], "segments"), json!([4, 6]));
    assert!(notes(&case).contains("No external view"));
}

#[test]
fn one_segments_debug_output() {
    let case = support::case(&["pastes/segment-debug-error-state.txt"]);
    let report = side(&case, &[]);
    assert_eq!(
        json!([report["table"], report["segments"], report["unavailableSegments"]]),
        json!(["loyaltyCards_OFFLINE", 1, 1])
    );
    assert_eq!(support::findings(&case), ["error unavailable-segments"]);
    assert!(case.report(&Options::new()).unwrap().findings[0].evidence.contains("Failed to get partition id"));
}
