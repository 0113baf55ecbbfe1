//! Simulated coordinator runs, replayed against the rules they must keep.

use std::collections::{BTreeMap, BTreeSet};

use segscope::balance::cost::Chunk;
use segscope::{Case, Options};
use serde_json::Value;

use super::generate::{self, GIGABYTE, first_tier, pairwise};
use super::{assert_close, capture, items, number, tiers};
use crate::support;

fn simulate(case: &Case, options: Options) -> Value {
    tiers(case, &options.with("simulate", true)).pop().unwrap()["simulation"].take()
}

fn replicas(simulation: &Value) -> Vec<u64> {
    items(&simulation["servers"]).iter().map(|server| server["replicas"].as_u64().unwrap()).collect()
}

#[test]
fn every_move_is_legal_and_priced_as_the_pairwise_sum() {
    let case = capture("mixed-granularity");
    let (tier, simulation) = (first_tier(&case), simulate(&case, Options::new()));
    let held =
        |server: &segscope::balance::tier::Server| server.replicas.iter().map(|replica| replica.segment()).collect();
    let mut servers: BTreeMap<&str, BTreeSet<u32>> =
        tier.servers.iter().map(|server| (&*server.name, held(server))).collect();
    assert!(items(&simulation["moves"]).len() > 100);
    for made in items(&simulation["moves"]) {
        let segment = tier.catalog.find(made["segment"].as_str().unwrap()).unwrap();
        let [from, to] = ["from", "to"].map(|key| made[key].as_str().unwrap());
        assert!(servers.get_mut(from).unwrap().remove(&segment));
        for (server, key) in [(from, "costBefore"), (to, "costAfter")] {
            let others: Vec<Chunk> = servers[server].iter().map(|other| tier.catalog.chunk(*other)).collect();
            assert_close(number(&made[key]), pairwise(tier.catalog.chunk(segment), &others), 1e-9);
        }
        assert!(number(&made["costAfter"]) <= number(&made["costBefore"]) * (1.0 + 1e-11));
        assert!(servers.get_mut(to).unwrap().insert(segment), "two replicas on one server");
    }
    assert_eq!(simulation["ending"], "settled");
    // The score that was carried along equals that of the final placement, measured afresh.
    assert_close(number(&items(&simulation["runs"]).last().unwrap()["score"]), number(&simulation["score"]), 1e-7);
}

#[test]
fn converges_repeatably_within_the_budget() {
    let case = || generate::case(&[9999; 6], &generate::scattered(6, 60, 8));
    let simulation = simulate(&case(), Options::new());
    assert!(number(&simulation["score"]) < 0.2 && number(&simulation["runs"][0]["score"]) > 0.7);
    assert!(items(&simulation["runs"])[1..].iter().all(|run| run["examined"] == 100));
    assert_eq!(number(&simulation["bytesMoved"]), (items(&simulation["moves"]).len() as u64 * GIGABYTE) as f64);
    assert_eq!(simulation, simulate(&case(), Options::new()));
    assert_ne!(simulation["moves"], simulate(&case(), Options::new().with("seed", 2))["moves"]);
    let first = simulate(&case(), Options::new().with("moves", 7));
    assert_eq!((items(&first["moves"]), &first["ending"]), (&items(&simulation["moves"])[..7], &"moveLimit".into()));
    let slow = simulate(&case(), Options::new().with("maxSegmentsToMove", 5).with("runs", 3));
    assert_eq!(
        (items(&slow["runs"]).len(), &slow["runs"][3]["examined"], &slow["ending"]),
        (4, &5.into(), &"runLimit".into())
    );
    assert_eq!(simulate(&case(), Options::new().with("maxSegmentsToMove", 0))["ending"], "noBudget");
}

#[test]
fn servers_are_added_drained_and_lost() {
    let case = generate::case(&[999; 4], &generate::daily(20, 12, |number| (number % 4, GIGABYTE)));
    assert_eq!(simulate(&case, Options::new())["moves"], serde_json::json!([]));
    assert!(
        replicas(&simulate(&case, Options::new().with("addServers", 2))).iter().all(|count| count.abs_diff(40) <= 2)
    );
    for (key, reason) in [("decommission", "decommissioning"), ("remove", "replacement")] {
        let simulation = simulate(&case, Options::new().with(key, "h1:8083"));
        let moves = items(&simulation["moves"]);
        assert_eq!(moves.iter().filter(|made| made["from"] == "h1:8083" && made["reason"] == reason).count(), 60);
        assert!(moves.iter().all(|made| made["to"] != "h1:8083"));
        assert_eq!((replicas(&simulation).len(), replicas(&simulation).iter().sum::<u64>()), (3, 240));
        assert_close(number(&items(&simulation["runs"]).last().unwrap()["score"]), number(&simulation["score"]), 1e-7);
    }
}

#[test]
fn replicas_without_room_are_stranded() {
    let case = generate::case(&[12; 2], &generate::daily(10, 2, |number| (number % 2, GIGABYTE)));
    for key in ["decommission", "remove"] {
        assert_eq!(simulate(&case, Options::new().with(key, "h0:8083"))["strandedReplicas"], 8);
        assert_eq!(simulate(&case, Options::new().with_list(key, ["h0:8083", "h1:8083"]))["strandedReplicas"], 20);
    }
}

#[test]
fn disk_normalized_evens_out_disks_that_cost_leaves_uneven() {
    let case = generate::case(&[200, 200, 400, 400], &generate::daily(60, 8, |number| (number % 4, GIGABYTE)));
    let fullest = |strategy| {
        let simulation = simulate(&case, Options::new().with("strategy", strategy).with("runs", 40));
        number(&items(&simulation["runs"]).last().unwrap()["mostDisk"])
    };
    assert_eq!((fullest("cost"), fullest("cachingCost")), (0.6, 0.6));
    assert!(fullest("diskNormalized") < 0.5 && fullest("diskNormalizedNewest") < 0.5);
}

#[test]
fn moves_between_ties_are_called_out() {
    // Lone segments cost nothing anywhere. One real move keeps the balancer running long enough to shuffle them.
    let mut segments = generate::daily(1, 2, |_| (0, GIGABYTE));
    segments.extend((1..9).map(|at| generate::Segment {
        datasource: "a",
        interval: generate::days(at * 100, 1),
        bytes: GIGABYTE,
        servers: vec![0],
    }));
    let simulation = simulate(&generate::case(&[99; 2], &segments), Options::new());
    assert_eq!(items(&simulation["moves"]).iter().filter(|made| made["reason"] == "cheaper").count(), 1);
    // A source's bytes are freed only when the run ends, so all eight go back and forth.
    assert!(number(&simulation["tieMoves"]) >= 16.0 && simulation["ending"] == "settled");
}

/// Months cost the same on any server that has no neighbouring one, so only ties can fill a new server.
#[test]
fn ties_fill_a_new_server() {
    let simulation = simulate(&support::case(&["faults/balance/monthly.csv"]), Options::new().with("addServers", 2));
    let added =
        items(&simulation["servers"]).iter().filter(|server| server["name"].as_str().unwrap().starts_with("added"));
    assert_eq!(added.filter(|server| number(&server["replicas"]) > 0.0).count(), 2);
}

#[test]
fn wrong_flags_are_refused() {
    for (key, value) in [
        ("remove", "nobody:1"),
        ("strategy", "best"),
        ("moves", "-1"),
        ("place", "x"),
        ("tier", "warm"),
        ("threads", "0"),
    ] {
        let error = capture("far-apart").report(&Options::new().with(key, value)).unwrap_err();
        assert!(error.message.contains(value), "{error}");
    }
}
