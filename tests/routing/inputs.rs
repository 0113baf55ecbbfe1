//! Which paste goes where, and what damaged or unusual ones give.

use std::io::Write;

use super::*;

const IDEAL: &str = "s1: A, B; s2: A, B";
const LACKING: &str = "s1: A, B; s2: A";

fn percent(pastes: &[(&str, &str)], pairs: &[(&str, &str)]) -> Value {
    side(&named(pastes), pairs)["percentOfReplicas"].take()
}

fn tables(case: &Case, key: &str) -> Value {
    column(&support::report(case, &Options::new())["routing"], key)
}

#[test]
fn a_name_a_command_or_a_hint_chooses_the_slot() {
    let (ideal, lacking) = (&state(IDEAL), &state(LACKING));
    assert_eq!(percent(&[("my-ExternalView.json", lacking), ("IDEAL.txt", ideal)], &[]), 50);
    assert_eq!(percent(&[("external/ideal.json", lacking), ("paste", ideal)], &[]), 100);
    assert_eq!(percent(&[("paste", lacking), ("paste", ideal)], &[]), 50);
    assert_eq!(percent(&[("paste", &state("s1: A, B; s2: A, B ERROR")), ("paste", ideal)], &[]), 50);
    let session =
        format!("$ curl c:9000/tables/trips/externalview\n{ideal}\n$ curl c:9000/tables/trips/idealstate\n{lacking}\n");
    let report = side(&named(&[("paste", &session)]), &[]);
    assert_eq!(json!([report["table"], report["percentOfReplicas"]]), json!(["trips_OFFLINE", 100]));
}

#[test]
fn a_guess_is_noted_and_can_be_swapped() {
    let pastes = [("paste", &*state(IDEAL)), ("paste", &*state(LACKING))];
    assert!(notes(&named(&pastes)).contains("Swap them"));
    assert_eq!(percent(&pastes, &[("routing.swap", "OFFLINE")]), 100);
}

#[test]
fn an_external_view_alone_takes_error_replicas_for_wanted() {
    let case = named(&[("paste", &state("s1: A, B ERROR"))]);
    assert_eq!(support::findings(&case), ["warning error-replicas"]);
    assert!(notes(&case).contains("No ideal state"));
}

#[test]
fn unnamed_tables_pair_up_by_their_segments_in_any_order() {
    let case = named(&[
        ("ideal", &state("trips_1: A, B; trips_2: A, B")),
        ("external", &state("fares_1: C")),
        ("ideal", &state("fares_1: C, D")),
        ("external", &state("trips_1: A, B")),
    ]);
    assert_eq!(tables(&case, "table"), json!(["trips_OFFLINE", "fares_OFFLINE"]));
    assert_eq!(tables(&case, "percentOfReplicas"), json!([0, 50]));
}

#[test]
fn tables_with_like_named_segments_pair_up_by_file_name() {
    let (ideal, lacking) = (&state(IDEAL), &state(LACKING));
    let case = named(&[("a-ideal", ideal), ("b-ideal", ideal), ("a-external", lacking), ("b-external", ideal)]);
    assert_eq!(tables(&case, "percentOfReplicas"), json!([50, 100]));
}

#[test]
fn a_later_state_replaces_an_earlier_one() {
    let case = named(&[("ideal", &state(IDEAL)), ("external", &state(LACKING)), ("external (1)", &state(IDEAL))]);
    assert_eq!(tables(&case, "percentOfReplicas"), json!([100]));
    assert!(notes(&case).contains("takes the place"));
}

#[test]
fn a_whole_cluster_says_which_table_needs_a_server() {
    let record =
        |id, maps: Value| json!({"mapFields": maps, "simpleFields": {"REBALANCE_MODE": "CUSTOMIZED"}, "id": id});
    let cluster = json!([
        record("brokerResource", json!({"trips_OFFLINE": {"Broker_b_8099": "ONLINE"}})),
        record("empty_OFFLINE", json!({})),
        record("fares_OFFLINE", json!({"s": {"B": "ONLINE"}})),
        record("leadControllerResource", json!({"leadControllerResource_0": {"Controller_c_9000": "MASTER"}})),
        record("trips_OFFLINE", json!({"s": {"A": "ONLINE", "B": "ONLINE", "C": "ONLINE"}})),
    ]);
    let case = named(&[("ideal", &cluster.to_string()), ("external", &cluster.to_string())]);
    assert_eq!(tables(&case, "table"), json!(["empty_OFFLINE", "fares_OFFLINE", "trips_OFFLINE"]));
    let maintenance = &support::report(&case, &Options::new())["maintenance"];
    assert_eq!(column(&maintenance["servers"], "isSafeToStop"), json!([true, false, true]));
    assert_eq!(maintenance["servers"][1]["tables"], json!(["fares_OFFLINE", "trips_OFFLINE"]));
    assert_eq!(maintenance["restart"]["neverSafe"], json!({"B": ["fares_OFFLINE"]}));
    assert_eq!(maintenance["restart"]["batches"], json!([["A", "C"]]));
    let keeping_two = &support::report(&case, &options(&[("minReplicas", "2")]))["maintenance"];
    assert_eq!(keeping_two["restart"]["batches"], json!([["A"], ["C"]]));
}

#[test]
fn a_gzipped_record_is_read() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(support::text(&format!("{CAPTURES}/healthy-balanced/zk-ideal.json")).as_bytes()).unwrap();
    let mut case = Case::new();
    case.add("znode", gzip.finish().unwrap()).unwrap();
    assert_eq!(side(&case, &[])["segments"], 12);
}

#[test]
fn a_state_cut_at_any_length_raises_no_alarm() {
    for (cut_file, whole_file) in
        [("ideal", "external"), ("external", "ideal"), ("zk-external", "ideal"), ("zk-ideal", "external")]
    {
        let text = support::text(&format!("{CAPTURES}/healthy-balanced/{cut_file}.json"));
        let whole = support::text(&format!("{CAPTURES}/healthy-balanced/{whole_file}.json"));
        let end_of_maps = text.rfind("ONLINE").unwrap();
        for length in (1..end_of_maps).step_by(7) {
            let mut case = named(&[(whole_file, &whole)]);
            if case.add(cut_file, &text[..length]).is_err() {
                assert!(text[..length].matches("ONLINE\"").count() < 2, "{cut_file} is refused at {length}");
                continue;
            }
            let report = support::report(&case, &Options::new());
            assert_eq!(report["findings"], json!([]), "{cut_file} at {length}");
            assert_eq!(column(&report["routing"], "isPartial"), json!([true]), "{cut_file} at {length}");
        }
    }
}

#[test]
fn lineage_hides_replaced_segments_in_both_forms() {
    let record = json!({"id": "t_OFFLINE", "listFields": {"1": ["s1,s2", "s3", "COMPLETED", "1"], "2": ["s3", "s4", "REVERTED", "2"]}});
    let entries = json!({"lineageEntries": {
        "1": {"segmentsFrom": ["s1", "s2"], "segmentsTo": ["s3"], "state": "COMPLETED"},
        "2": {"segmentsFrom": ["s3"], "segmentsTo": ["s4"], "state": "IN_PROGRESS"},
    }});
    for lineage in [record, entries] {
        let case = named(&[("ideal", &state("s1: A; s2: A; s3: A; s4: A")), ("lineage", &lineage.to_string())]);
        assert_eq!(side(&case, &[("requestId", "0")])["request"]["segmentsByServer"], json!({"A": ["s3"]}));
    }
}

#[test]
fn a_pruner_runs_only_if_configured_and_keeps_what_it_cannot_judge() {
    let metadata = json!({
        "empty": {"segment.total.docs": "0", "segment.start.time": "10", "segment.end.time": "10"},
        "hours": {"segment.start.time": "240", "segment.end.time": "263", "segment.time.unit": "HOURS"},
        "late": {"segment.start.time": "11", "segment.end.time": "12"},
        "open": {"segment.start.time": "-1", "segment.end.time": "-1"},
    });
    let picked = |pruners: Value| {
        let config = json!({"tableName": "t", "segmentsConfig": {}, "routing": {"segmentPrunerTypes": pruners}});
        let ideal = state("empty: A; hours: A; late: A; open: A; unknown: A");
        let case = named(&[("ideal", &ideal), ("config", &config.to_string()), ("metadata", &metadata.to_string())]);
        side(&case, &[("requestId", "0"), ("to", "1970-01-11")])["request"]["segmentsByServer"]["A"].take()
    };
    assert_eq!(picked(json!(["Time", "EMPTY"])), json!(["hours", "open", "unknown"]));
    assert_eq!(picked(json!(["time"])), json!(["empty", "hours", "open", "unknown"]));
    assert_eq!(picked(json!([])), json!(["empty", "hours", "late", "open", "unknown"]));
}

#[test]
fn odd_names_survive_the_shortcuts_of_the_reader() {
    let text = r#"{"a\"}": {"x}": "ONLINE", "y": "ONLINE"}, "é": {"x}": "ONLINE", "y": "OFFLINE"},
                   "b": {"y": "ERROR", "y": "ONLINE"}, "c": {"y": "OFFLINE"}, "c": {"y": "ONLINE"}, "d": null}"#;
    let candidates = side(&named(&[("ideal", text)]), &[("verbose", "true")])["candidates"].take();
    assert_eq!(candidates, json!({"a\"}": ["x}#0", "y#1"], "b": ["y#0"], "c": ["y#0"], "é": ["x}#0"]}));
}

#[test]
fn other_json_with_a_state_in_it_is_not_an_external_view() {
    assert!(Case::new().add("paste", r#"{"task": {"status": "ERROR"}}"#).is_err());
}

#[test]
fn metadata_of_another_table_is_noted() {
    let case = named(&[("ideal", &state(IDEAL)), ("metadata", r#"{"other": {"segment.total.docs": "1"}}"#)]);
    assert!(notes(&case).contains("none of the pasted tables"));
}

#[test]
fn a_misspelled_state_is_noted() {
    assert!(notes(&table("s1: A, B online", "s1: A, B")).contains("a state that Pinot does not know"));
}

#[test]
fn refusals_say_why() {
    let error =
        Case::new().add("ideal.json", support::text(&format!("{CAPTURES}/healthy-balanced/error-no-table.json")));
    assert!(error.unwrap_err().message.contains("404, not data: Table not found"));
    let error = Case::new().add("ideal.json", "{\"OFFLINE\": {\"a\": {\"A\": \"ONLINE\"},\n\"b\": [1]}}").unwrap_err();
    assert_eq!(
        (error.position.unwrap().line, error.message.as_str()),
        (2, "`b` should be an object, but it is a list")
    );
    for (key, value) in
        [("down", "Z"), ("selector", "fastest"), ("requestId", "x"), ("asOf", "soon"), ("minReplicas", "0")]
    {
        let error = table(IDEAL, IDEAL).report(&options(&[(key, value)])).unwrap_err();
        assert!(error.message.contains(&format!("`{value}`")), "{error}");
    }
}

#[test]
fn a_hundred_tables_without_names_pair_up_by_their_segments() {
    // Of the names of every third table nothing can be guessed, and those of the next all give one guess.
    let segment =
        |table: usize| [format!("s{table}"), format!("same_{table}"), format!("t{table}_0")][table % 3].clone();
    let ideal = (0..100).map(|table| state(&format!("{}: A, B", segment(table))));
    let external = (0..100).rev().map(|table| state(&format!("{}: {}", segment(table), ["A", "A, B"][table % 2])));
    let [ideal, external] = [Vec::from_iter(ideal), Vec::from_iter(external)].map(|states| states.join("\n"));
    let case = named(&[("ideal", &ideal), ("external", &external)]);
    assert_eq!(tables(&case, "percentOfReplicas"), json!([50, 100].repeat(50)));
}
