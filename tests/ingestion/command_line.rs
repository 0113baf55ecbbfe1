//! `segscope retry`, `segscope schedule` and `--interval`.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn segscope(arguments: &str) -> Output {
    let fixtures = crate::support::path("");
    Command::new(env!("CARGO_BIN_EXE_segscope")).args(arguments.split(' ')).current_dir(fixtures).output().unwrap()
}

fn ingestion(arguments: &str) -> Value {
    serde_json::from_slice::<Value>(&segscope(arguments).stdout).unwrap()["ingestion"].take()
}

#[test]
fn retry() {
    let retry = &ingestion("retry --situation recreate --pinot 1.4 --outage 600 --json")["retry"];
    assert_eq!(json!([retry["before"]["offlineAtMs"], retry["after"]["resumedAtMs"]]), json!([8000, 766_500]));
    assert!(String::from_utf8(segscope("retry").stdout).unwrap().contains("goes OFFLINE after 38 s"));
}

#[test]
fn schedule() {
    let runs = &ingestion("schedule --backlog 60:5000 --backlog 2400:100 --json")["schedule"]["runs"];
    assert_eq!(
        json!([runs[0]["policy"], runs[0]["caughtUpMs"], runs[1]["caughtUpMs"]]),
        json!(["sequential", 54_000, 264_000])
    );
    let text = String::from_utf8(segscope("schedule captures/ingestion/kafka/three-members.txt").stdout).unwrap();
    assert!(text.contains("Offset requests"), "{text}");
}

#[test]
fn the_interval_gives_rates() {
    assert_eq!(
        ingestion("--json --interval 100 pastes/kafka-two-snapshots.txt")["partitions"][0]["flow"]["inflow"],
        76.0
    );
}

#[test]
fn wrong_values_are_wrong_usage() {
    for arguments in [
        "retry --jitter 2",
        "schedule --backlog 60",
        "schedule --capacity 0",
        "schedule --worker nobody pastes/kafka-two-snapshots.txt",
        "--interval 0 pastes/kafka-two-snapshots.txt",
    ] {
        let output = segscope(arguments);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
    }
}
