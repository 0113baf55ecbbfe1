//! Small tables worked out from the broker's rules.

use super::*;

const STRICT: (&str, &str) = ("selector", "strictReplicaGroup");
const REPLICA_GROUP: (&str, &str) = ("selector", "replicaGroup");

/// Every routed segment's candidates, in name order, between bars.
fn candidates(case: &Case, pairs: &[(&str, &str)]) -> String {
    let side = side(case, &[pairs, &[("verbose", "true")]].concat());
    let list =
        |list: &Value| list.as_array().unwrap().iter().map(|one| one.as_str().unwrap()).collect::<Vec<_>>().join(" ");
    side["candidates"].as_object().unwrap().values().map(list).collect::<Vec<_>>().join(" | ")
}

/// The three gauges.
fn health(case: &Case, pairs: &[(&str, &str)]) -> [u64; 3] {
    let side = side(case, pairs);
    ["percentOfReplicas", "segmentsAtMinPercentOfReplicas", "unavailableSegments"]
        .map(|key| side[key].as_u64().unwrap())
}

fn serving(case: &Case, pairs: &[(&str, &str)]) -> String {
    let side = side(case, pairs);
    let serving = side["servers"].as_array().unwrap().iter().filter(|server| server["isServing"] == true);
    serving.map(|server| server["name"].as_str().unwrap()).collect()
}

fn request(case: &Case, id: &str, pairs: &[(&str, &str)]) -> Value {
    side(case, &[pairs, &[("requestId", id)]].concat())["request"].take()
}

/// The server of each required segment, in the segments' name order.
fn picks(case: &Case, id: &str, pairs: &[(&str, &str)]) -> String {
    let mut picks = Vec::new();
    for (server, segments) in request(case, id, pairs)["segmentsByServer"].as_object().unwrap() {
        picks.extend(segments.as_array().unwrap().iter().map(|segment| (segment.to_string(), server.clone())));
    }
    picks.sort();
    picks.into_iter().map(|(_, server)| server).collect::<Vec<_>>().join(" ")
}

fn assert_load(case: &Case, pairs: &[(&str, &str)], expected: [f64; 3]) {
    let loads = column(&side(case, pairs)["servers"], "meanLoad");
    for (server, expected) in expected.iter().enumerate() {
        assert!((loads[server].as_f64().unwrap() - expected).abs() < 1e-12, "{loads}");
    }
}

fn list_bytes(case: &Case, pairs: &[(&str, &str)]) -> Value {
    let model = &side(case, pairs)["memoryModel"];
    json!([model["listBytesWithoutSharing"], model["listBytesWithSharing"]])
}

fn created_at(case: &mut Case, segments: &[&str], millis: u64) {
    let entries = segments.iter().map(|name| (name.to_string(), json!({"segment.creation.time": millis.to_string()})));
    case.add("metadata", Value::from(entries.collect::<Map<_, _>>()).to_string()).unwrap();
}

#[test]
fn unsorted_maps() {
    let orders = [[2, 9, 10], [10, 2, 9], [9, 10, 2], [2, 9, 10]];
    let map = |order: [u32; 3]| order.map(|server| format!("\"Server_{server}\":\"ONLINE\"")).join(",");
    let segments: Vec<_> =
        (8..).zip(orders).map(|(day, order)| format!("\"orders_{day}\":{{{}}}", map(order))).collect();
    let case = named(&[("ideal", &format!("{{{}}}", segments.join(",")))]);
    let report = side(&case, &[]);
    assert_eq!(json!([report["distinctPairs"], report["listsBuilt"], report["unsortedMaps"]]), json!([1, 1, 3]));
    assert_eq!(candidates(&case, &[]), ["Server_10#0 Server_2#1 Server_9#2"; 4].join(" | "));
    assert_eq!(health(&case, &[]), [100, 4, 0]);
    // In name order: orders_10, orders_11, orders_8, orders_9.
    assert_eq!(picks(&case, "0", &[]), "Server_10 Server_10 Server_2 Server_9");
    assert_eq!(picks(&case, "1", &[REPLICA_GROUP]), ["Server_2"; 4].join(" "));
    assert_eq!(
        picks(&case, "0", &[REPLICA_GROUP, ("numReplicaGroupsToQuery", "2")]),
        "Server_2 Server_10 Server_2 Server_10"
    );
    assert_eq!(picks(&case, "7", &[("useFixedReplica", "true")]), ["Server_9"; 4].join(" "));
}

fn troubled() -> Case {
    let external = "s1: A, B, C; s2: A OFFLINE, B, C; s3: A, B ERROR, C; s4: A, B, C";
    table("s1: A, B, C; s2: A, B, C; s3: A, B, C; s4: A, B, C", external)
}

#[test]
fn offline_and_error_replicas() {
    let case = troubled();
    assert_eq!(candidates(&case, &[]), "A#0 B#1 C#2 | B#1 C#2 | A#0 C#2 | A#0 B#1 C#2");
    assert_eq!((health(&case, &[]), serving(&case, &[]).as_str()), ([66, 2, 0], "ABC"));
    assert_load(&case, &[], [7.0 / 6.0, 7.0 / 6.0, 5.0 / 3.0]);
    assert_eq!(picks(&case, "1", &[REPLICA_GROUP]), "B C C B");
    assert_eq!(picks(&case, "0", &[]), "C C A B");
    assert_eq!(side(&case, &[])["listsBuilt"], 3);
    assert_eq!(side(&case, &[("cacheCap", "1")])["listsBuilt"], 4);
    assert_eq!(list_bytes(&case, &[]), json!([736, 392]));
}

#[test]
fn a_disabled_server_is_the_same_as_a_graceful_stop() {
    let mut disabled = troubled();
    disabled.add("instance", r#"{"instanceName": "C", "enabled": false}"#).unwrap();
    for (case, down) in [(disabled, ("down", "")), (troubled(), ("down", "C"))] {
        assert_eq!(candidates(&case, &[down]), "A#0 B#1 | B#1 | A#0 | A#0 B#1");
        assert_eq!((health(&case, &[down]), serving(&case, &[down]).as_str()), ([33, 2, 0], "AB"));
        assert_load(&case, &[down], [2.0, 2.0, 0.0]);
        assert_eq!(picks(&case, "1", &[down, REPLICA_GROUP]), "B B A B");
        assert_eq!(picks(&case, "0", &[down]), "A B A B");
        let report = side(&case, &[down]);
        assert_eq!(json!([report["distinctPairs"], report["listsBuilt"], report["filteredCopies"]]), json!([3, 3, 4]));
        assert_eq!(list_bytes(&case, &[down]), json!([736, 584]));
    }
}

#[test]
fn strict_exclusion() {
    let case = troubled();
    assert_eq!(candidates(&case, &[STRICT]), ["C#2"; 4].join(" | "));
    assert_eq!((health(&case, &[STRICT]), serving(&case, &[STRICT]).as_str()), ([33, 4, 0], "C"));
    assert_load(&case, &[STRICT], [0.0, 0.0, 4.0]);
    assert_eq!(picks(&case, "1", &[STRICT]), "C C C C");
    let report = side(&case, &[STRICT]);
    assert_eq!(json!([report["listsBuilt"], report["distinctLists"]]), json!([3, 1]));
    assert_eq!(health(&case, &[STRICT, ("down", "C")]), [0, 4, 4]);
    assert_eq!(health(&case, &[STRICT, ("crashed", "C")]), [0, 4, 4]);
}

#[test]
fn a_crash_merges_pairs_and_forces_no_copies() {
    let report = side(&troubled(), &[("crashed", "A")]);
    assert_eq!(json!([report["distinctPairs"], report["filteredCopies"]]), json!([2, 0]));
}

#[test]
fn missing_from_the_external_view() {
    let ideal = "s1: A, B; s2: A, B; s3: B, C; s4: A OFFLINE, B OFFLINE; s5: C";
    let mut case = table(ideal, "s1: A, B; s3: B, C, D; s4: A OFFLINE, B OFFLINE; s5: C");
    assert_eq!(candidates(&case, &[]), "A#0 B#1 |  | B#0 C#1 | C#0");
    assert_eq!((health(&case, &[]), serving(&case, &[]).as_str()), ([0, 1, 1], "ABC"));
    assert_eq!(candidates(&case, &[STRICT]), " |  | B#0 C#1 | C#0");
    assert_eq!((health(&case, &[STRICT]), serving(&case, &[STRICT]).as_str()), ([0, 2, 2], "BC"));
    assert_eq!(json!([side(&case, &[])["segments"], side(&case, &[])["distinctPairs"]]), json!([5, 3]));

    created_at(&mut case, &["s2"], 1_000_000);
    for selector in [STRICT, REPLICA_GROUP] {
        let pairs = [selector, ("asOf", "1060000")];
        assert_eq!(candidates(&case, &pairs), "A#0 B#1 | A#0? B#1? | B#0 C#1 | C#0");
        assert_eq!(health(&case, &pairs), [100, 2, 0]);
    }
}

#[test]
fn new_segments() {
    let ideal = "s1: A, B; s2: A CONSUMING, B CONSUMING; s3: C CONSUMING, D CONSUMING; s4: A CONSUMING, B CONSUMING";
    let mut case = table(ideal, "s1: A, B; s2: A CONSUMING; s4: A ERROR");
    created_at(&mut case, &["s2", "s3", "s4"], 1_000_000);
    for as_of in ["1060000", "1300000", "latest"] {
        let pairs = [REPLICA_GROUP, ("asOf", as_of)];
        assert_eq!(candidates(&case, &pairs), "A#0 B#1 | A#0 B#1? | C#0? D#1? | ");
        assert_eq!((health(&case, &pairs), serving(&case, &pairs).as_str()), ([0, 1, 1], "ABCD"));
        let sent = |id| {
            let request = request(&case, id, &pairs);
            json!([request["segmentsByServer"], request["optionalByServer"], request["discardedByServer"]])
        };
        assert_eq!(sent("0"), json!([{"A": ["s1", "s2"]}, {}, {"C": ["s3"]}]));
        assert_eq!(sent("1"), json!([{"B": ["s1"]}, {"B": ["s2"]}, {"D": ["s3"]}]));
    }
    for pairs in [[("asOf", "1301000")], [("asOf", "")]] {
        assert_eq!(candidates(&case, &pairs), "A#0 B#1 | A#0 |  | ");
        assert_eq!(health(&case, &pairs), [0, 2, 2]);
    }
    // A crashed server stays an optional candidate of a new segment; a stopped one does not.
    assert_eq!(candidates(&case, &[("asOf", "latest"), ("crashed", "A")]), "B#1 | A#0? B#1? | C#0? D#1? | ");
    assert_eq!(candidates(&case, &[("asOf", "latest"), ("down", "A")]), "B#1 | B#1? | C#0? D#1? | ");
}

#[test]
fn a_stopped_consumer() {
    let rest = "s2: A OFFLINE, B CONSUMING; s3: C, D";
    let case = table(&format!("s1: A, B; {rest}"), &format!("s1: A, B CONSUMING; {rest}"));
    assert_eq!((candidates(&case, &[]).as_str(), health(&case, &[])), ("A#0 B#1 | B#1 | C#0 D#1", [100, 2, 0]));
    assert_eq!((candidates(&case, &[STRICT]).as_str(), health(&case, &[STRICT])), ("B#1 | B#1 | C#0 D#1", [50, 1, 0]));
    assert_eq!([picks(&case, "0", &[STRICT]), picks(&case, "1", &[STRICT])], ["B B C", "B B D"]);
}

#[test]
fn multi_stage_replica_groups() {
    let selector = [("selector", "multiStageReplicaGroup")];
    let with_groups = |ideal: &str, external: &str| {
        let mut case = table(ideal, external);
        let groups = json!({"0_0": ["A"], "0_1": ["B"], "1_0": ["C"], "1_1": ["D"]});
        case.add("groups", json!({"OFFLINE": {"partitionToInstancesMap": groups}}).to_string()).unwrap();
        case
    };
    let (ideal, external) = ("s1: A, B; s2: A, B; s3: C, D", "s1: A, B; s2: A ERROR, B; s3: C, D");
    let case = with_groups(ideal, external);
    assert_eq!([picks(&case, "0", &selector), picks(&case, "1", &selector)], ["B B C", "B B D"]);
    assert_load(&case, &selector, [0.0, 2.0, 0.5]);

    let outside = with_groups(&format!("{ideal}; s4: E, F"), &format!("{external}; s4: E, F"));
    assert_eq!(
        (picks(&outside, "0", &selector).as_str(), &request(&outside, "0", &selector)["error"]),
        ("B B C", &Value::Null)
    );
    let failing = with_groups(ideal, "s1: A, B; s2: A ERROR, B ERROR; s3: C, D");
    assert!(request(&failing, "0", &selector)["error"].as_str().unwrap().contains("`s2`"));
}

#[test]
fn a_restart_keeps_one_replica_group_whole() {
    let ideal = "s1: A, C; s2: B, D";
    let mut case = table(ideal, ideal);
    case.add("groups", json!({"partitionToInstancesMap": {"0_0": ["A", "B"], "0_1": ["C", "D"]}}).to_string()).unwrap();
    let maintenance = |down| {
        support::report(&case, &options(&[("selector", "multiStageReplicaGroup"), ("down", down)]))["maintenance"]
            .take()
    };
    assert_eq!(maintenance("")["restart"]["batches"], json!([["A", "B"], ["C", "D"]]));
    // With A down, D's segment has another replica, but not in a whole group.
    assert_eq!(column(&maintenance("A")["servers"], "isSafeToStop"), json!([true, true, false, false]));
}
