//! The scheduling model against examples that were worked out independently.

use proptest::prelude::*;
use segscope::Options;
use segscope::ingestion::schedule::{Backlog, EXAMPLES, Policy, Run, Service, Setup, Workload};
use segscope::ingestion::{Overview, Part};
use serde_json::json;

use crate::support;

fn workload(backlogs: &str) -> Workload {
    Setup::new(&Overview::default(), &Options::new().with("backlog", backlogs)).unwrap().workload
}

/// Checks the start of the order of sections, then in seconds `waits | peaks | cleared | caught up`.
#[track_caller]
fn check(example: usize, policy: Policy, order: &str, figures: &str) -> Run {
    let run = workload(EXAMPLES[example].1).run(policy);
    let served: String = run.sections.iter().map(|visit| visit.partition.to_string()).collect();
    assert!(order.strip_suffix("...").map_or(served == order, |start| served.starts_with(start)), "{served}");
    let seconds =
        |millis: Option<i64>| millis.map_or("never".to_owned(), |millis| (millis as f64 / 1000.0).to_string());
    let each = |part: fn(&Service) -> Option<i64>| {
        run.partitions.iter().map(|service| seconds(part(service))).collect::<Vec<_>>().join(" ")
    };
    let found = [
        each(|own| Some(own.longest_wait_ms)),
        each(|own| Some(own.peak_lag_ms)),
        each(|own| own.cleared_ms),
        seconds(run.caught_up_ms),
    ];
    assert_eq!(found.join(" | "), figures);
    run
}

#[test]
fn b1_fairness_shortens_waits_but_adds_no_throughput() {
    let fair = check(0, Policy::Fair, "012000202012012", "60 240 90 | 1830 660 1290 | 300 330 360 | 450");
    let sequential =
        check(0, Policy::Sequential, "000000112222001122", "480 480 420 | 1830 810 1470 | 180 240 360 | 840");
    // Two look-ups for the one round, against two for each of 18 sections.
    assert_eq!((fair.offset_requests, sequential.offset_requests, fair.starved()), (2, 36, Some((1, 240_000))));
}

#[test]
fn b2_following_a_tail_makes_fair_the_slower() {
    check(1, Policy::Fair, "011111111", "0 240 | 300 2643 | 240 264 | 264");
    check(1, Policy::Sequential, "011111111", "0 30 | 90 2433 | 30 54 | 54");
}

#[test]
fn b3_one_idle_partition_holds_back_tempo_2_8() {
    check(2, Policy::Fair, "010000000000000", "10 0 | 3660 0 | 730 0 | 850");
    check(2, Policy::Fair28, "0101010101...", "302 0 | 4900 0 | 4042 0 | never");
}

#[test]
fn b4_overload_is_only_shared() {
    check(3, Policy::Fair, "0101010101...", "180 180 | 2220 2400 | 900 1080 | never");
    check(3, Policy::Sequential, "00011100001111...", "1380 1740 | 2760 4200 | 540 1080 | never");
    assert_eq!(workload(EXAMPLES[3].1).load(), 1.2);
}

#[test]
fn starts_from_the_measured_rates_of_the_laggiest_consumer() {
    let case = support::case(&["pastes/kafka-two-snapshots.txt"]);
    let workload =
        &support::report(&case, &Part::Schedule.open().with("interval", 100))["ingestion"]["schedule"]["workload"];
    // On `charges` 0, 7,600 records arrived and 2,800 were read; 20,600 wait.
    assert_eq!(workload["partitions"], json!([{"name": "0", "lagMs": 271_053, "rate": 76.0, "isLive": true}]));
    assert_eq!(workload["capacity"], 28.0);
}

#[test]
fn a_consumer_that_falls_behind_does_so_in_the_model_too_without_a_clock() {
    let case = support::case(&["pastes/kafka-two-snapshots.txt"]);
    let workload = &support::report(&case, &Part::Schedule.open())["ingestion"]["schedule"]["workload"];
    // It read 2,800 of 7,600 records: 36.8 of the 100 a second that are assumed.
    assert_eq!((&workload["partitions"][0]["rate"], &workload["capacity"]), (&json!(100.0), &json!(37.0)));
}

#[test]
fn a_run_without_end_is_cut_short_and_bad_backlogs_are_refused() {
    assert!(Workload { cycle_ms: 1000, ..workload("31536000:0") }.run(Policy::Fair).is_cut_short);
    for backlogs in ["60", "60:x", "-1:5", "1:1:paused", ",", "1:inf"] {
        assert!(Setup::new(&Overview::default(), &Options::new().with("backlog", backlogs)).is_err(), "{backlogs}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// The model samples lag lazily; here every partition is sampled after every section.
    #[test]
    fn peaks_are_those_of_a_replay(backlogs in prop::collection::vec((0..4000_i64, 0..5000_u32, any::<bool>()), 1..6), overhead in 0..20_i64) {
        let backlog = |&(lag, rate, is_live): &(i64, u32, bool)| Backlog { name: String::new(), lag_ms: lag * 1000, rate: rate.into(), is_live };
        let workload = Workload { partitions: backlogs.iter().map(backlog).collect(), overhead_ms: overhead * 1000, ..workload("0:0") };
        for run in Policy::ALL.map(|policy| workload.run(policy)) {
            prop_assert!(run.sections.is_sorted_by(|earlier, later| earlier.end_ms <= later.start_ms));
            for (index, backlog) in workload.partitions.iter().enumerate() {
                let (mut position, mut peak) = (-backlog.lag_ms, backlog.lag_ms);
                for visit in &run.sections {
                    peak = peak.max(if backlog.is_live || position < 0 { visit.end_ms - position } else { 0 });
                    position += if visit.partition == index { visit.span_ms } else { 0 };
                }
                prop_assert_eq!(run.partitions[index].peak_lag_ms, peak);
            }
        }
    }
}
