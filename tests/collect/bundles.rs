//! Bundles of the live clusters, as `tests/live/collect.mjs` left them.

use segscope::Options;
use segscope::share::anonymise;

use super::{alarms, alarms_under, notes, report, support};

fn bundle(name: &str) -> String {
    support::text(&format!("bundles/{name}.txt"))
}

fn anonymised(bundle: &str) -> String {
    let (mut pastes, _) = anonymise(&[("paste".to_owned(), bundle.into())], &Options::new()).unwrap();
    String::from_utf8(pastes.remove(0).1).unwrap()
}

#[test]
fn a_healthy_bundle_is_good_and_passes_a_gate() {
    for (name, read) in [
        ("pinot-healthy", "Pinot's release|live instances|instance configs|ideal state|external view|column metadata"),
        (
            "druid-healthy",
            "Druid's release|Druid placement|load status|coordinator config|coordinator duties|load rules",
        ),
    ] {
        let report = report(&bundle(name));
        assert_eq!(alarms(&bundle(name)), [""; 0], "{}", report["notes"]);
        assert_eq!(report["verdict"]["tone"], "good", "{name}");
        assert!(read.split('|').all(|label| report["pastes"].to_string().contains(label)), "{}", report["pastes"]);
    }
}

#[test]
fn pinot_names_the_killed_server_what_is_lost_and_what_may_still_stop() {
    let report = report(&bundle("pinot-killed"));
    assert_eq!(report["verdict"]["tone"], "error");
    let worst = report["findings"][0].to_string();
    assert!(worst.contains("Server_pinot-server-0_8020") && worst.contains("refunds_0"), "{worst}");
    let servers = &report["maintenance"]["servers"];
    assert_eq!([1, 2].map(|at| servers[at]["isSafeToStop"].as_bool()), [Some(false), Some(true)]);
}

#[test]
fn druid_is_not_good_while_segments_are_not_loaded() {
    let killed = bundle("druid-killed");
    assert_eq!(report(&killed)["verdict"]["text"], "All 2 segments of `invoices` are on no server");
    assert!(
        report(&killed)["findings"][0]["evidence"].as_str().unwrap().contains("`cold`, which has no active historical")
    );

    let short = bundle("druid-healthy").replace(r#""_default_tier":{"clicks":0"#, r#""_default_tier":{"clicks":1"#);
    assert_eq!(report(&short)["verdict"]["text"], "`clicks` lacks 1 replica in `_default_tier`");
    assert_eq!(alarms(&short), ["segments-short-of-replicas"]);
}

#[test]
fn a_bundle_that_lacks_any_lines_at_its_start_its_end_or_between_is_a_gap() {
    for whole in ["pinot-healthy", "druid-healthy"].map(bundle) {
        let starts: Vec<usize> = whole.match_indices("## ").map(|(at, _)| at).collect();
        for pair in starts.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let without_call = [&whole[..from], &whole[to..]].concat();
            for part in [&whole[..to], &whole[..(from + to) / 2 + 12], &whole[to..], &without_call] {
                assert!(notes(part).contains("The bundle is cut off"), "{part}");
                assert!(!alarms(part).is_empty() && report(part)["verdict"]["tone"] != "good", "{part}");
            }
        }
    }
}

#[test]
fn an_answer_that_is_cut_off_is_named() {
    let whole = bundle("druid-healthy");
    let cut = whole.replacen("]]\n", "],\n", 1);
    assert!(notes(&cut).contains("`POST /druid/v2/sql` gave status 200 and an answer that is cut off"));
    assert!(!alarms(&cut).is_empty());
}

#[test]
fn a_bundle_is_read_in_a_fence_a_quote_or_a_terminal() {
    let whole = bundle("pinot-killed");
    for dressed in [
        format!("Here it is:\n```text\n{whole}```\nThanks!\n"),
        format!("$ segscope collect pinot | sh\n{whole}$ "),
        whole.lines().map(|line| format!("> {line}\n")).collect(),
        whole.lines().map(|line| format!("    {line}\r\n")).collect(),
    ] {
        for key in ["verdict", "findings", "notes"] {
            assert_eq!(report(&dressed)[key], report(&whole)[key], "{}", &dressed[..40]);
        }
    }
}

#[test]
fn outputs_beside_a_bundle_are_read_or_noted() {
    let (whole, run) = (bundle("druid-healthy"), support::text("captures/pinot-plans/runs/healthy-one-day.json"));
    for both in [format!("{run}\n{whole}"), format!("{whole}{run}")] {
        assert!(report(&both)["queries"].as_array().unwrap().len() == 1 && alarms(&both).is_empty());
    }
    assert_eq!(alarms(&format!("{whole}{{\"gateway\": \"down\"}}\n")), ["paste-not-read"]);
}

#[test]
fn two_readings_take_their_clocks_from_their_labels() {
    let [first, second] = [1, 2].map(|at| support::text(&format!("../../www/samples/ingestion/backlog-{at}.json")));
    let label = |time| format!("## {time} 200 GET olap:9000/tables/t/consumingSegmentsInfo (needed)");
    let [start, end] = ["2026-03-02T10:00:00Z", "2026-03-02T10:00:40Z"];
    let by_hand = report(&format!("{start}\n{first}\n{end}\n{second}"));
    let (start, end) = (label(start), label(end));
    let bundle = format!("## segscope bundle 1\n{start}\n{first}\n{end}\n{second}\n## end of bundle: 2 calls\n");
    assert_eq!(report(&bundle)["ingestion"], by_hand["ingestion"]);
    assert_ne!(report(&format!("{first}\n{second}"))["ingestion"], by_hand["ingestion"]);
}

#[test]
fn anonymising_keeps_the_meaning_and_no_name() {
    let healthy = bundle("pinot-healthy");
    let refused = healthy.replace("200 GET localhost:9000/debug", "403 GET localhost:9000/debug");
    let cut = healthy[..healthy.rfind("## ").unwrap()].to_owned();
    assert!(notes(&anonymised(&refused)).contains("`GET /debug/tables/t1` gave status 403"));
    for whole in
        ["pinot-killed", "druid-healthy", "druid-killed"].map(bundle).into_iter().chain([healthy, refused, cut])
    {
        let shared = anonymised(&whole);
        assert_eq!(alarms(&shared), alarms(&whole), "{shared}");
        assert_eq!(alarms_under(&whole, Options::new().with("anonymise", true)), alarms(&whole));
        assert_eq!(report(&shared)["verdict"]["tone"], report(&whole)["verdict"]["tone"]);
        for name in "orders refunds clicks invoices cold pinot-server hist- localhost PinotCluster".split(' ') {
            assert!(!shared.contains(name), "{name} in {shared}");
        }
    }
}
