use segscope::Options;
use serde_json::Value;

use super::{TABLE, captured, finding, line};
use crate::support;

const SQL: &str = "SELECT COUNT(*) FROM orders WHERE sku = 'a'";

fn compared(before: &str, after: &str) -> Value {
    support::report(&support::pasted(&[before, after]), &Options::new().with("compare", true).with("failOn", "warning"))
}

fn alarms(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["severity"] != "info").map(|finding| finding["id"].as_str().unwrap()).collect()
}

fn log(first: usize, times: impl IntoIterator<Item = usize>, sql: &str) -> String {
    times.into_iter().zip(first..).map(|(millis, id)| line(id, millis, [5, 9, 5], sql)).collect()
}

#[test]
fn the_hand_tuning_passes_the_gate_and_its_reverse_does_not() {
    let ([before, after], table) = (["broker.log", "after.broker.log"].map(captured), TABLE.map(captured));
    let case = support::pasted(&[&table[0], &table[1], &table[2], &before, &after]);
    let report = support::report(&case, &Options::new().with("compare", true).with("failOn", "warning"));
    assert_eq!((alarms(&report), &report["verdict"]["tone"]), (vec![], &"good".into()));
    let shapes = report["logComparison"]["shapes"].as_array().unwrap();
    let is_rewritten = |own: &&Value| own["before"]["shape"] != own["after"]["shape"];
    assert_eq!((shapes.len(), shapes.iter().filter(is_rewritten).count()), (22, 6));
    let outcome = |id: &str| {
        report["logComparison"]["estimates"].as_array().unwrap().iter().find(|own| own["id"] == id).unwrap()["outcome"]
            .clone()
    };
    // The hand made the first two and not the others, whose queries got faster as the caches warmed.
    assert_eq!(["json:attrs", "bloom:sessionId"].map(outcome), ["came true"; 2]);
    assert_eq!(["inverted:customerId", "column:ts_datetrunc_DAY"].map(outcome), ["not made, or without effect"; 2]);
    assert_eq!(alarms(&compared(&after, &before)), ["shapes-got-slower", "costly-shapes-are-new"]);
}

#[test]
fn a_regression_is_told_from_chance() {
    let usual = || (0..40).map(|at| 100 + at * 7 % 40);
    let gate = |after: String| alarms(&compared(&log(0, usual(), SQL), &after)).join(" ");
    assert_eq!(gate(log(100, usual().map(|millis| millis + 9), SQL)), "");
    assert_eq!(gate(log(100, usual().chain([900]), SQL)), "");
    assert_eq!(gate(log(100, usual().map(|millis| millis * 2), SQL)), "shapes-got-slower");
    assert_eq!(gate(log(100, usual().map(|millis| millis * 13 / 10), SQL)), "shapes-got-slower");
    assert_eq!(gate(log(100, usual().chain([900; 6]), SQL)), "shapes-got-slower");
    assert!(gate(log(100, [3; 40], SQL).replace("exceptions=0", "exceptions=1")).contains("shapes-fail-more"));
    assert_eq!(gate(log(100, usual(), "SELECT 1 FROM orders")), "logs-not-comparable");
    assert_eq!(gate(log(100, usual().take(15).chain([9_000; 4]), SQL)), "shapes-got-slower");
    assert_eq!(gate(log(100, [3; 40], SQL).replace("docs=5/", "docs=0/")), "shapes-find-less");
    assert_eq!(gate(log(100, [3; 40], SQL).replace("docs=5/1560000", "docs=3/936000")), "shapes-find-less");
    assert_eq!(gate(log(100, [110], SQL)), "logs-not-comparable");
}

#[test]
fn the_earlier_logs_failures_do_not_count() {
    let before = log(0, [100; 20], SQL).replacen("exceptions=0", "exceptions=1", 3);
    let report = compared(&before, &log(100, [100; 20], SQL));
    assert_eq!((alarms(&report), finding(&report, "log-incomplete-results")), (vec![], None));
}

#[test]
fn times_that_cannot_be_compared_are_not_good() {
    let report = compared(&log(1, [0; 12], "SELECT a FROM t"), &log(100, [9; 12], "SELECT a FROM t"));
    assert_ne!(report["verdict"]["tone"], "good");
}
