use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use segscope::{Case, Options};
use serde_json::{Value, json};

use super::{assert_has, report, support};

pub const LOG: &str = "captures/pinot-plans/runs/queries.log";
const OLD_LOG: &str = "captures/pinot-plans/release-0.11/queries.log";

fn entries(case: &Case) -> Vec<Value> {
    report(case)["queries"].as_array().unwrap().clone()
}

/// The captured lines of the request whose id ends so.
fn lines_of(id: &str) -> String {
    support::text(LOG).split_inclusive('\n').filter(|line| line.contains(&format!("{id},table="))).collect()
}

fn broker_line(id: &str) -> String {
    lines_of(id).lines().find(|line| line.contains(",timeMs=")).unwrap().to_owned()
}

#[test]
fn every_line_is_an_entry() {
    for (name, brokers, servers) in [(LOG, 40, 75), (OLD_LOG, 7, 25)] {
        let entries = entries(&support::case(&[name]));
        let count = |source: &str| entries.iter().filter(|entry| entry["source"] == source).count();
        assert_eq!((count("broker"), count("server"), entries.len()), (brokers, servers, brokers + servers));
    }
}

#[test]
fn a_brokers_line_agrees_with_the_response_to_the_same_request() {
    let logged = entries(&support::case(&[LOG]));
    let mut compared = 0;
    for response in support::list("captures/pinot-plans/runs", ".json").iter().map(|name| support::json(name)) {
        let is_same = |entry: &&Value| entry["source"] == "broker" && entry["requestId"] == response["requestId"];
        let Some(entry) = logged.iter().find(is_same) else { continue };
        let shared =
            entry.as_object().unwrap().iter().filter(|(key, value)| !value.is_null() && response.get(key).is_some());
        let shared: Vec<_> =
            shared.filter(|(key, _)| !["exceptions", "tablesQueried"].contains(&key.as_str())).collect();
        assert!(shared.len() >= 25, "{shared:?}");
        shared
            .into_iter()
            .for_each(|(key, value)| assert_eq!(value, &response[key], "{key} of {}", entry["requestId"]));
        assert_eq!(entry["numExceptions"], response["exceptions"].as_array().unwrap().len());
        compared += 1;
    }
    assert!(compared >= 10, "{compared}");
}

#[test]
fn a_servers_minus_one_is_unknown() {
    let expected = json!({
        "requestId": "46", "timeUsedMs": 20, "schedulerWaitMs": 0, "totalExecMs": 19, "numSegmentsQueried": 4,
        "numSegmentsProcessed": null, "numDocsScanned": null, "numSegmentsPrunedByValue": 0, "totalDocs": null,
        "brokerId": "Broker_localhost_8010", "table": "trips_OFFLINE", "loggedAt": "2026-12-25T07:50:03.813Z",
    });
    assert_has(&entries(&support::case(&[OLD_LOG]))[0], expected);
}

#[test]
fn whole_logs_get_a_few_findings() {
    let expected = [
        "error log-incomplete-results",
        "error log-groups-dropped",
        "error log-failed-queries",
        "warning log-costly-shape",
    ];
    let case = support::case(&[LOG]);
    assert_eq!(support::findings(&case), expected);
    let findings = case.report(&Options::new()).unwrap().findings;
    assert!(findings[0].evidence.contains("4 segments had no server"));
    assert_eq!(findings[2].title, "2 of 40 queries failed");
    assert!(findings[3].evidence.contains("FROM riders r JOIN trips t"), "the join with its big side hashed");
    assert_eq!(support::findings(&support::case(&[OLD_LOG])), ["error log-incomplete-results", "info workload-advice"]);
}

#[test]
fn one_querys_lines_get_the_findings_of_its_response() {
    for name in ["group-limit", "lookup-before.run", "healthy-metadata-only"] {
        let response = format!("captures/pinot-plans/runs/{name}.json");
        let id = support::json(&response)["requestId"].as_str().unwrap().to_owned();
        let expected = support::findings(&support::case(&[&response]));
        for paste in [broker_line(&id), lines_of(&id)] {
            assert_eq!(support::findings(&support::pasted(&[&paste])), expected, "{name}");
        }
    }
    assert_eq!(support::findings(&support::pasted(&[&broker_line("068")])), ["error log-failed-queries"]);
    for id in ["080", "120"] {
        let found = support::findings(&support::pasted(&[&broker_line(id)]));
        assert!(found.len() == 1 && found[0].starts_with("error"), "{id}: {found:?}");
    }
}

#[test]
fn the_pasted_line_with_a_slow_reduce() {
    let case = support::case(&["pastes/broker-log-slow-reduce.txt"]);
    let expected = json!({
        "requestId": "8802417735000000912", "table": "rideFares_REALTIME", "timeUsedMs": 6240, "brokerReduceTimeMs": 3310,
        "numDocsScanned": 15_400_212, "totalDocs": 15_400_205, "numEntriesScannedInFilter": 0,
        "numEntriesScannedPostFilter": 15_400_212, "numSegmentsMatched": 36, "numConsumingSegmentsQueried": 4,
        "numUnavailableSegments": 0, "numServersResponded": 2, "numExceptions": 0,
        "query": "select percentile(tip_cents,90), count(*) from rideFares_REALTIME limit 10 OPTION(timeoutMs=4000)",
    });
    assert_has(&entries(&case)[0], expected);
    let screen = case.screen(&Options::new()).unwrap();
    assert!(screen.findings[0].id.contains("reduce"), "{:?}", screen.findings);
    let servers = super::table(&screen.page, "Servers of this query");
    assert_eq!(super::texts(servers, 0)[..3], ["olap-srv-1_R", "2.84 s", "58.7 MiB"]);
}

#[test]
fn the_legend_decides_what_a_number_is() {
    let old = "requestId=7,table=t,timeMs=12,docs=5/1000,entries=900/10,\n\
        segments(queried/processed/matched/consuming/unavailable):4/3/2/1/9,servers=1/2,newKey=[1, 2],query=SELECT 1";
    let expected = json!({
        "numConsumingSegmentsQueried": 1, "numConsumingSegmentsProcessed": null, "numUnavailableSegments": 9,
        "numServersResponded": 1, "numServersQueried": 2, "query": "SELECT 1", "loggedAt": null,
    });
    assert_has(&entries(&support::pasted(&[old]))[0], expected);
    let realtime =
        "Processed requestId=7,table=t_REALTIME,totalTimeMs=3,threadCpuTimeNs(total/thread/sysActivity/resSer)=9/5/3/1";
    let expected = json!({"realtimeThreadCpuTimeNs": 5, "offlineThreadCpuTimeNs": null});
    assert_has(&entries(&support::pasted(&[realtime]))[0], expected);
}

#[test]
fn a_statement_may_span_lines_or_come_from_its_announcement() {
    let log = "2024/06/01 00:00:00.000 INFO [Q] [t] requestId=1,table=t,timeMs=5,query=SELECT a\r\nFROM t\r\n\
        WHERE level = 'ERROR' AND ts > '2024-06-01 00:00:00'\r\n\
        2024/06/01 00:00:01.000 WARN [Q] [t] 120 logs were dropped. (log max rate per second: 10.0)\r\n\
        2024/06/01 00:00:02.000 INFO [Q] [t] SQL query for request 2: SELECT b FROM whole\r\n\
        2024/06/01 00:00:02.000 ERROR [Q] [t] Failed requestId=2,table=t,reason=x\r\n\
        2024/06/01 00:00:03.000 INFO [Q] [t] requestId=2,table=t,timeMs=9,query=SELECT b FR\r\n";
    let case = support::pasted(&[log]);
    let entries = entries(&case);
    assert_eq!(entries.len(), 2);
    assert!(entries[0]["query"].as_str().unwrap().ends_with("ts > '2024-06-01 00:00:00'"));
    let screen = case.screen(&Options::new()).unwrap();
    assert!(super::texts(super::table(&screen.page, "Queries"), 0).contains(&"SELECT b FROM whole".to_owned()));
    assert!(screen.notes[0].starts_with("120 lines were kept out"), "{:?}", screen.notes);
}

#[test]
fn collectors_prefixes_and_records_change_nothing() {
    let log = support::text(LOG);
    let wrapped = |wrap: &dyn Fn(&str) -> String| {
        entries(&support::pasted(&[&log.lines().map(wrap).collect::<Vec<_>>().join("\n")]))
    };
    let plain = wrapped(&str::to_owned);
    assert!(wrapped(&|line| format!("[pod/pinot-broker-0/broker] {line}")) == plain);
    assert!(wrapped(&|line| json!({"log": format!("{line}\n"), "stream": "stdout"}).to_string()) == plain);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_lines_never_panic(cut in 0..2700_usize, length in 0..400_usize, noise in "[-é,;=/()9\\[\\]'\"\n]{0,6}|9{25}") {
        let mut log = lines_of("041") + &lines_of("071");
        log.replace_range(cut..cut + length, &noise);
        let mut case = Case::new();
        if case.add("log", log).is_ok() {
            prop_assert!(case.report(&Options::new()).is_ok());
            prop_assert!(case.screen(&Options::new().with("plan.log.entry", 3)).is_ok());
        }
    }
}
