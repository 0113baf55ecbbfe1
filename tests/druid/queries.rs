use serde_json::{Value, json};

use super::{alarms, assert_has, case, report, text, told, verdict};
use crate::support::{self, pasted};

fn explain(number: &str) -> String {
    let all = support::list("captures/druid-live", ".json");
    support::text(all.iter().find(|name| name.contains(&format!("/explain-{number}"))).unwrap())
}

#[test]
fn each_plan_gets_its_finding() {
    for (numbers, expected) in [
        ("01 03 05 11 13 16 17 18 20 21 25 27 29 09.decoupled", &[][..]),
        ("02 15 22 23", &["druid-no-time-filter"]),
        ("04 06 07 12 24", &["druid-time-filter-not-in-intervals"]),
        ("08 09- 09.calcite 10 28", &["druid-unbounded-subquery"]),
        ("19", &["druid-cross-join"]),
        ("26", &["druid-open-time-range"]),
        ("30", &["druid-window-over-scan"]),
    ] {
        for number in numbers.split(' ') {
            assert_eq!(alarms(&report(&pasted(&[&explain(number)]))), expected, "{number}");
        }
    }
    let csv = report(&case(&["explain-09.types.csv"]));
    assert_eq!((alarms(&csv), &csv["notes"]), (vec!["druid-unbounded-subquery"], &json!([])));
}

#[test]
fn a_plan_says_what_it_really_reads() {
    for (number, expected) in [
        ("03", "2 separate intervals, 2 days in all"),
        ("27", "2 separate intervals, 2 days in all"),
        ("04", r#"timestamp_format(\"__time\",'yyyy-MM-dd','UTC') = "#),
        ("12", "outside the LIMIT"),
        ("24", "a value from a subquery"),
        ("28", "Make the table itself the join's leftmost input"),
        ("29", "No index helps"),
        ("09.decoupled", "logical plan on `orders_eu` and `clicks`"),
    ] {
        assert_has(&report(&pasted(&[&explain(number)])).to_string(), &[expected]);
    }
}

#[test]
fn with_the_placement_it_counts_segments_and_bytes() {
    let rows: Vec<Value> = serde_json::from_str(&text("q1.object.json")).unwrap();
    let is_read = |row: &&Value| {
        ["01", "03"].iter().any(|day| row["item"].as_str().unwrap().starts_with(&format!("clicks_2025-04-{day}")))
    };
    let bytes: f64 =
        rows.iter().filter(is_read).filter(|row| row["kind"] == "S").map(|row| row["n"].as_f64().unwrap()).sum();
    let reads = told(&report(&pasted(&[&explain("27"), &text("q1.object.json")])), "druid-plan-reads");
    assert_has(&reads, &[&format!("2 of 120 segments of `clicks` ({})", segscope::format::bytes(bytes)), "on `hist-"]);

    let lacking = report(&pasted(&[&explain("02").replace("clicks", "archive"), &text("unloaded-datasource.csv")]));
    assert_has(&told(&lacking, "druid-plan-reads"), &["error", "would lack 96 segments"]);
}

#[test]
fn the_request_log_is_read_query_by_query_however_it_was_written() {
    let log = text("request-log-broker-file.log");
    let prefixed: String =
        log.lines().map(|line| format!("{} INFO [qtp-1] a.LoggingRequestLogger - {line}\n", &line[..23])).collect();
    let event = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        let [stats, body] = [2, 1].map(|back| serde_json::from_str::<Value>(cells[cells.len() - back]).unwrap());
        match body["query"].is_string() {
            true => {
                json!({"queryStats": stats, "timestamp": cells[0], "sql": body["query"], "sqlQueryContext": body["context"]})
            }
            false => json!({"queryStats": stats, "timestamp": cells[0], "query": body}),
        }
    };
    let emitted: String = log.lines().map(|line| format!("{}\n", event(line))).collect();
    for form in [&log, &prefixed, &log.replace('\t', "    "), &emitted] {
        let report = report(&pasted(&[form]));
        // 30 lines of SQL, and a native query that none of them gave rise to.
        assert_has(&verdict(&report), &["error: 31 queries", "slowest 6.95 s; 11 failed"]);
        assert_eq!(
            (report["queries"].as_array().unwrap().len(), &report["plans"], &report["notes"]),
            (48, &json!([]), &json!([]))
        );
        assert_eq!(
            report["failures"].as_array().unwrap().iter().map(|kind| kind["count"].as_u64().unwrap()).sum::<u64>(),
            11
        );
    }
    let one = report(&case(&["request-log-one-timeout.log"]));
    assert_eq!(
        (verdict(&one), alarms(&one)[1]),
        ("error: The query failed after 258 ms".to_owned(), "druid-query-timed-out")
    );
}
