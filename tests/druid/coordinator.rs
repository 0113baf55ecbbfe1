use segscope::Options;

use super::{alarms, assert_has, case, report, text, told, verdict};
use crate::support::{self, pasted};

const CONFIG: &str = "coordinator-config-decommissioning.json";

#[test]
fn each_answer_alone_says_what_it_holds_and_passes_no_gate() {
    for (name, expected) in [
        (CONFIG, "`hist-2:8092` is being decommissioned. Smart segment loading is on, with 1 balancer thread."),
        ("coordinator-duties.json", "runs every 30 s"),
        ("coordinator-rules.json", "2 replicas in `_default_tier`"),
        ("loadqueue-simple.json", "25 loads queued on `hist-4:8094`"),
    ] {
        assert_has(&verdict(&report(&case(&[name]))), &["neutral", expected]);
        assert_eq!(
            alarms(&support::report(&case(&[name]), &Options::new().with("failOn", "error"))),
            ["balance-unproven"]
        );
    }
    assert_has(
        &verdict(&report(&case(&["add-and-decommission.coordinator.log"]))),
        &["every 30 s", "28 logged runs", "86 at most"],
    );
    let mut refusing = segscope::Case::new();
    assert!(
        refusing.add("page", text("loadqueue-full.error.html")).unwrap_err().hint.unwrap().contains("Druid 33 itself")
    );
}

#[test]
fn the_budget_is_the_one_that_the_coordinator_logged() {
    let short = report(&case(&["two-tiers-period-5s.csv", "two-tiers-period-5s.coordinator.log"]));
    assert_eq!(
        (&short["balance"]["tiers"][0]["budget"]["cap"], told(&short, "zero-move-budget")),
        (&100.into(), String::new())
    );
    assert_eq!(report(&case(&["add-1-empty-server.csv"]))["balance"]["tiers"][0]["budget"]["skew"], 86);

    // 4 threads for 2 half minutes are 2^23 computations, which 2^20 replicas divide into 8 thousand moves.
    let large = "kind,server,item,n,max_size\nH,a:1,hot,0,1\nG,a:1,t_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z,1048576,0\n";
    let cap =
        |more: &[&str]| report(&pasted(&[&[large], more].concat()))["balance"]["tiers"][0]["budget"]["cap"].clone();
    let config = text(CONFIG).replace("Threads\":1", "Threads\":4");
    let line = "Need to move [9] segments in tier[hot] to attain balance. Allowed values are [min=1600, max=12000].\n";
    assert_eq!(
        [cap(&[]), cap(&[&config]), cap(&[&config, &text("coordinator-duties.json")]), cap(&[line])],
        [2000, 8000, 4000, 12_000]
    );
    assert_eq!(cap(&[&config.replace("Loading\":true", "Loading\":false")]), 100);
}

#[test]
fn a_drained_historical_is_empty_on_purpose() {
    assert_eq!(alarms(&report(&case(&["decommission-2-drained.csv"]))), ["empty-server"]);
    let drained = report(&case(&["decommission-2-drained.csv", CONFIG]));
    assert_has(&told(&drained, "historical-decommissioning"), &["`hist-2:8092` is drained and can be stopped"]);
    assert_eq!(told(&drained, "empty-server"), "");
    let draining = support::report(&case(&["add-1-empty-server.csv", CONFIG]), &Options::new().with("simulate", true));
    assert_has(&told(&draining, "historical-decommissioning"), &["is being drained", "2 runs or more"]);
    assert_eq!(draining["balance"]["tiers"][0]["simulation"]["servers"].as_array().unwrap().len(), 3);
}

#[test]
fn a_pause_takes_the_headline() {
    let paused =
        text(CONFIG).replace("pauseCoordination\":false", "pauseCoordination\":true").replace("\"hist-2:8092\"", "");
    assert_eq!(verdict(&report(&pasted(&[&text("q1.object.json"), &paused]))), "warning: Coordination is paused");
}

#[test]
fn balanced_means_that_the_balancer_can_do_little_better() {
    assert_has(&verdict(&report(&case(&["q1.object.json"]))), &["good", "cost is balanced (score 0.45"]);
    assert_has(&verdict(&report(&case(&["settled-3-servers.csv"]))), &["cost is balanced"]);
    assert_has(&verdict(&report(&case(&["single-move-1-before.csv"]))), &["cost is not balanced"]);
    let score = |name| report(&case(&[name]))["balance"]["tiers"][0]["score"].as_f64().unwrap();
    assert!((score("counts-by-join.csv") - score("q1.object.json")).abs() < 0.01);
}

/// The live cluster moved about 20 a run under that strategy, for as long as it ran.
#[test]
fn a_strategy_that_churns_is_advised_against() {
    let advice = told(&report(&case(&["unloaded-datasource.csv"])), "disk-skew");
    assert_has(&advice, &["\"fix\":\"Each server gets about as many", "Do not switch to"]);
}

#[test]
fn a_broadcast_segment_is_loaded_by_the_rules_and_never_moved() {
    let rules = r#"{"countries":[{"type":"broadcastForever"}]}"#;
    let case = pasted(&[&text("unloaded-datasource.csv"), rules, &text("unloaded-datasource.loadstatus.json")]);
    let report = support::report(&case, &Options::new().with("addServers", 1).with("decommission", "hist-1:8091"));
    let simulation = &report["balance"]["tiers"][0]["simulation"];
    assert!(simulation["strandedReplicas"] == 0 && !simulation["moves"].to_string().contains("countries"));
    assert_eq!(told(&report, "segments-short-of-replicas"), "");
}
