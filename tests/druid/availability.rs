use segscope::Options;
use serde_json::json;

use super::{alarms, assert_has, case, report, text, told, verdict};
use crate::support::{self, pasted};

/// The query's result for historicals `a`, `b` and `c`, and a segment of `t` for each day and its holders.
fn placement(kind: &str, wanted: i32, holders: &[&str]) -> String {
    let mut rows = "kind,server,item,n,max_size\nH,a:1,hot,,9000\nH,b:1,hot,,9000\nH,c:1,hot,,9000\n".to_owned();
    for (day, servers) in (10..).zip(holders) {
        let id = format!("t_2025-01-{day}T00:00:00.000Z_2025-01-{}T00:00:00.000Z_v1", day + 1);
        rows += &format!("{kind},t,{id},10,{wanted}\n");
        rows.extend(servers.chars().map(|server| format!("R,{server}:1,{id},1,0\n")));
    }
    rows
}

const RULES: &str = r#"{"_default":[{"type":"loadForever","tieredReplicants":{"hot":2}}]}"#;

#[test]
fn an_unloaded_datasource_is_the_headline_of_every_output_that_shows_it() {
    for name in ["unloaded-datasource.csv", "unloaded-datasource.sys-segments.csv"] {
        assert_eq!(verdict(&report(&case(&[name]))), "error: All 96 segments of `archive` are on no server");
    }
    let status = "unloaded-datasource.loadstatus.json";
    assert_has(&verdict(&report(&pasted(&[&text(status)]))), &["warning: `archive` lacks 96 replicas in `cold`"]);
    let both = report(&case(&["unloaded-datasource.csv", status]));
    assert_has(&told(&both, "segments-on-no-server"), &["names the tier `cold`, which has no active historical"]);
    assert!(!told(&both, "segments-on-no-server").contains("on purpose"));
}

#[test]
fn a_placement_that_cannot_show_a_missing_segment_is_not_good() {
    let servers = placement("S", 0, &["ab", "bc", "ac"]);
    let only_replicas: String =
        servers.lines().filter(|row| !row.starts_with('S')).map(|row| format!("{row}\n")).collect();
    assert_has(&verdict(&report(&pasted(&[&servers]))), &["good"]);
    assert_has(&verdict(&report(&pasted(&[&only_replicas]))), &["neutral", "would not show a segment"]);
}

#[test]
fn replicas_are_held_against_the_factor_the_rules_or_the_neighbours() {
    let holders = ["ab", "b", "ac", "c", "bc"];
    let short = "warning: 2 segments of `t` are short of replicas";
    assert_eq!(verdict(&report(&pasted(&[&placement("F", 2, &holders)]))), short);
    assert_eq!(verdict(&report(&pasted(&[&placement("S", 0, &holders), RULES]))), short);
    let gate = Options::new().with("failOn", "error");
    let guessed = support::report(&pasted(&[&placement("S", 0, &holders)]), &gate);
    assert_has(&told(&guessed, "segments-short-of-replicas"), &["2 segments of `t` may be short"]);
    // One replica for old data and two for new is a rule, not a loss.
    assert_eq!(alarms(&support::report(&pasted(&[&placement("S", 0, &["a", "b", "ac", "bc"])]), &gate)), [""; 0]);
    // One segment at either end is too few to be taken for a rule.
    for holders in [["a", "ab", "bc", "ac", "ab", "bc"], ["ab", "bc", "ac", "ab", "bc", "a"]] {
        let guessed = support::report(&pasted(&[&placement("S", 0, &holders)]), &gate);
        assert_has(&told(&guessed, "segments-short-of-replicas"), &["1 segment of `t` may be short"]);
    }
}

#[test]
fn a_paste_that_replaced_a_worse_one_proves_nothing() {
    let [well, lost] = [["ab", "bc", "ac"], ["ab", "bc", ""]].map(|holders| placement("F", 2, &holders));
    let config = |is_paused| json!({"pauseCoordination": is_paused, "smartSegmentLoading": true}).to_string();
    let status = |count| format!("GET /druid/coordinator/v1/loadstatus?full\n{}", json!({"hot": {"t": count}}));
    assert_has(&verdict(&report(&pasted(&[&well, &well]))), &["good"]);
    let (rules, short) = (RULES.to_owned(), placement("F", 3, &["ab", "bc", "ac"]));
    let full = well.replace(",,9000", ",8990,9000");
    let roomy = well.replace(",,9000", ",20,9000");
    for pastes in [
        [&lost, &well, &well],
        [&short, &well, &well],
        [&full, &roomy, &roomy],
        [&well, &rules.replace(":2", ":3"), &rules],
        [&well, &config(true), &config(false)],
        [&well, &status(2), &status(0)],
    ] {
        let case = pasted(&pastes.map(String::as_str));
        assert_has(&verdict(&report(&case)), &["neutral", "nothing says which is the newer"]);
        assert_eq!(alarms(&support::report(&case, &Options::new().with("down", "a"))), ["stop-unproven"]);
    }
}

#[test]
fn a_rule_that_drops_loaded_segments_is_a_warning() {
    let found = |rule| {
        let rules = json!({"t": [rule], "_default": [{"type": "loadForever", "tieredReplicants": {"hot": 2}}]});
        verdict(&report(&pasted(&[&placement("F", 2, &["ab", "bc", "ac"]), &rules.to_string()])))
    };
    assert_eq!(found(json!({"type": "dropForever"})), "warning: The load rules drop 3 loaded segments of `t`");
    // The second day is only partly in it.
    assert_has(
        &found(json!({"type": "dropByInterval", "interval": "2025-01-01/2025-01-11T12:00"})),
        &["drop 1 loaded"],
    );
    assert_has(&found(json!({"type": "dropBeforeByPeriod", "period": "P1Y"})), &["good"]);
    let none = json!({"type": "loadForever", "tieredReplicants": {}, "useDefaultTierForNull": false});
    assert_has(&found(none), &["drop 3 loaded"]);
}

#[test]
fn an_old_version_is_needed_until_the_new_one_is_loaded_whole() {
    let day = "t_2025-01-10T00:00:00.000Z_2025-01-11T00:00:00.000Z";
    let newer = format!("F,t,{day}_v2,10,2\nF,t,{day}_v2_1,10,2\nR,b:1,{day}_v2,1,0\nR,c:1,{day}_v2,1,0\n");
    let case = pasted(&[&(placement("F", 2, &["a", "bc"]) + &newer)]);
    assert_has(&told(&support::report(&case, &Options::new().with("down", "a")), "stop-loses-data"), &["1 segment"]);
    assert!(case.report(&Options::new().with("remove", "a")).is_ok(), "a host's name will do");
}

#[test]
fn a_segment_that_belongs_on_no_server_raises_no_alarm() {
    let served = placement("S", 0, &["ab", "bc", "ac"]);
    let older = "S,t,t_2025-01-10T12:00:00.000Z_2025-01-12T00:00:00.000Z_v0,10,0\n";
    assert_eq!(alarms(&report(&pasted(&[&(served.clone() + older)]))), [""; 0]);
    let half_covered = older.replace("01-10T12", "01-09T12");
    assert_eq!(alarms(&report(&pasted(&[&(served.clone() + &half_covered)]))), ["segments-on-no-server"]);
    let cold = r#"{"t":[{"type":"loadByInterval","interval":"2025-01-01/2025-01-10","tieredReplicants":{},"useDefaultTierForNull":false}]}"#;
    assert_eq!(alarms(&report(&pasted(&[&(served.clone() + &half_covered), cold]))), [""; 0]);
    assert_eq!(alarms(&report(&pasted(&[&(served + &half_covered.replace("S,", "F,"))]))), [""; 0]);
}

#[test]
fn a_rule_may_name_a_tier_that_is_empty_or_too_small() {
    let paste = placement("F", 2, &["ab", "bc", "ac"]);
    let with = |tiers: &str| {
        let rules = format!(r#"{{"new":[{{"type":"loadForever","tieredReplicants":{tiers}}}]}}"#);
        told(&report(&pasted(&[&paste, &rules])), "rule-tier-too-small")
    };
    assert_has(&with(r#"{"hto":1}"#), &["`hto`, which has no historical"]);
    assert_has(&with(r#"{"hot":4}"#), &["wants 4 replicas in `hot`, which has 3", "start 1 historical"]);
    assert_eq!(with(r#"{"hot":3,"cold":0}"#), "");
}

#[test]
fn a_historical_may_be_stopped_only_on_evidence() {
    let paste = placement("F", 1, &["ab", "bc", "c", "ab"]);
    let stop =
        |paste: &str, down: &str| verdict(&support::report(&pasted(&[paste]), &Options::new().with("down", down)));
    assert_has(&stop(&paste, "a"), &["good: `a:1` can be stopped"]);
    assert_eq!(stop(&paste, "c:1"), "error: 1 segment becomes unavailable with `c:1` down");
    assert_eq!(stop(&paste, "a\nb"), "error: 2 segments become unavailable with `a:1` and `b:1` down");
    assert_has(&stop(&text("counts-by-join-kinds.csv"), "hist-1"), &["error: The pastes cannot show"]);
    assert_has(&stop(&paste[..paste.len() - 20], "a"), &["error: The pastes cannot show"]);
    assert!(pasted(&[&paste]).full_report(&Options::new().with("down", "d")).is_err());

    let plan = &report(&pasted(&[&paste]))["availability"];
    assert_eq!((&plan["restartBatches"], &plan["neverSafe"]), (&json!([["a:1"], ["b:1"]]), &json!(["c:1"])));
}

#[test]
fn compaction_is_proposed_for_what_it_would_merge() {
    let sizes = |count: usize, bytes: u64, shard: &str| {
        let rows = (1..=count).map(|at| format!("t_2025-01-01T00:00:00.000Z_2025-01-02T00:00:00.000Z_v_{at},{bytes},\"{{\"\"type\"\":\"\"{shard}\"\"}}\"\n"));
        told(
            &report(&pasted(&[&format!("segment_id,size,shard_spec\n{}", rows.collect::<String>())])),
            "segments-need-compaction",
        )
    };
    assert_has(
        &sizes(2000, 1_000_000, "numbered"),
        &["warning", "2,000 segments of `t` into 4", "maxRowsPerSegment", "= 404"],
    );
    assert!(!sizes(2000, 1_000_000, "numbered").contains("segmentGranularity"));
    assert!(!sizes(2000, 1_000_000, "range").contains("curl"));
    assert_eq!(sizes(2000, 300_000_000, "numbered"), "");
}

#[test]
fn pastes_that_disagree_prove_nothing() {
    let paste = placement("F", 2, &["ab", "bc", "ca"]).replace(":1,", ":8083,");
    let id = "t_2025-01-10T00:00:00.000Z_2025-01-11T00:00:00.000Z_v1";
    let segments =
        format!("segment_id,datasource,size,num_replicas,is_available,replication_factor\n{id},t,10,1,1,2\n");
    let servers =
        "server,server_type,tier,curr_size,max_size\na:8083,historical,hot,20,9000\nc:8083,historical,hot,20,9000\n";
    let stop = |pastes: &[&str]| support::report(&pasted(pastes), &Options::new().with("down", "a"));
    assert_has(&verdict(&stop(&[&paste])), &["good"]);
    assert_has(&told(&stop(&[&paste, &segments]), "stop-unproven"), &["gives 1 segment fewer replicas"]);
    assert_has(
        &told(&stop(&[&paste, servers]), "stop-unproven"),
        &["`b:8083` is in the placement but not in the list"],
    );
    assert_has(&told(&stop(&[r#"{"_default_tier":{"t":0}}"#]), "stop-unproven"), &["No placement was pasted"]);
}

#[test]
fn the_replicas_to_keep_reach_the_verdict() {
    let (case, keep) = (pasted(&[&placement("F", 2, &["ab", "bc", "ca"])]), Options::new().with("minReplicas", 2));
    assert_eq!(
        verdict(&support::report(&case, &keep)),
        "warning: No rolling restart keeps 2 replicas of every segment"
    );
    let stopped = support::report(&case, &keep.with("down", "a"));
    assert_eq!(verdict(&stopped), "warning: With `a:1` down, 2 segments would have fewer than 2 replicas");
    let all = support::report(&case, &Options::new().with("down", "a\nb\nc"));
    assert!(!told(&all, "stop-loses-data").contains("curl"));
}

#[test]
fn enough_replicas_in_the_wrong_place_are_too_few() {
    let short = |pastes: &[&str]| told(&report(&pasted(pastes)), "segments-short-of-replicas");
    assert_has(&short(&[&placement("F", 2, &["ab", "bc", "p"])]), &["1 segment of `t`", "only on a task"]);
    let paste = placement("F", 2, &["ab", "ab"]);
    assert_has(&short(&[&paste, &RULES.replace('2', "3")]), &["2 segments of `t`"]);
    let two_tiers = [paste.replace("c:1,hot", "c:1,cold"), RULES.replace('2', r#"1,"cold":1"#)];
    assert_has(&short(&[&two_tiers[0], &two_tiers[1]]), &["`t` lacks 2 replicas in `cold`"]);
    assert_has(&short(&[&paste, r#"{"_default":[{"type":"broadcastForever"}]}"#]), &["2 segments of `t`"]);
}
