//! Findings that span views, on captures of real outages whose causes are known.
#![cfg(feature = "views")]

use segscope::figure::Paint;
use segscope::{Case, Finding, Options, Severity, Tone, View};

use crate::support;

const STOPPED: &str = "captures/pinot-routing/server-stopped";
/// `pinot-server-1` was killed, and `orders_2024-06-09` is in ERROR on `pinot-server-2`.
const INCIDENT: &str = "captures/pinot-incident";
const INCIDENT_STATES: [&str; 2] = ["3-idealstate.json", "3-externalview.json"];

fn case(folder: &str, names: &[&str]) -> Case {
    let paths: Vec<String> = names.iter().map(|name| format!("{folder}/{name}")).collect();
    support::case(&paths.iter().map(String::as_str).collect::<Vec<_>>())
}

fn findings(case: &Case, severity: Severity) -> Vec<Finding> {
    let all = case.report(&Options::new()).unwrap().findings;
    all.into_iter().filter(|finding| finding.severity == severity).collect()
}

fn ids(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.id.as_str()).collect()
}

/// Both states of a table `t` with four segments for each line of servers. Those in `dead` are not in the view.
fn with_states(mut case: Case, placement: &[&[&str]], dead: &[&str]) -> Case {
    for (name, missing) in [("ideal", &[][..]), ("external", dead)] {
        let replicas = |servers: &[&str]| -> serde_json::Map<_, _> {
            let live = servers.iter().filter(|server| !missing.contains(server));
            live.map(|server| (format!("Server_{server}_8098"), "ONLINE".into())).collect()
        };
        let segments = (0..placement.len() * 4).map(|at| (format!("t_{at}"), replicas(placement[at / 4]).into()));
        case.add(name, serde_json::json!({"OFFLINE": serde_json::Map::from_iter(segments)}).to_string()).unwrap();
    }
    case
}

fn failed(code: u32, message: &str, answered: u32) -> Case {
    let response = serde_json::json!({
        "exceptions": [{"errorCode": code, "message": message}], "tablesQueried": ["t"],
        "numServersQueried": 2, "numServersResponded": answered, "numRowsResultSet": answered,
    });
    support::pasted(&[&response.to_string()])
}

/// 40 queries on `t`, which `b` answers after `delay` milliseconds, or never at -1.
fn logged(delay: i32) -> Case {
    let line = |id| {
        let (answered, time) = (if delay < 0 { 2 } else { 3 }, delay.max(10));
        format!(
            "requestId={id},table=t,timeMs={time},docs=5/1000,servers={answered}/3,exceptions=0,serverStats=(Server=\
             SubmitDelayMs,ResponseDelayMs,ResponseSize);a_O=0,7,400;b_O=0,{delay},400;c_O=0,9,400,query=SELECT a FROM t\n"
        )
    };
    support::pasted(&[&(0..40).map(line).collect::<String>()])
}

#[test]
fn error_305_and_the_states_are_one_finding_that_names_the_dead_server() {
    let case = case(STOPPED, &["query.json", "ideal.json", "external.json"]);
    let errors = findings(&case, Severity::Error);
    assert_eq!(ids(&errors), ["lost-to-outage"]);
    let title =
        "The result is incomplete: `Server_pinot-server-2_8022` is down, which leaves 4 segments without a replica";
    assert_eq!(errors[0].title, title);
    assert!(
        !errors[0].fix.contains("Paste") && errors[0].snippets.iter().all(|call| !call.text.contains("idealstate"))
    );
    let verdict = case.full_report(&Options::new()).unwrap().verdict;
    assert_eq!((verdict.tone, verdict.text.as_str()), (Tone::Error, title));
    assert_eq!(case.screen(&Options::open(View::Routing)).unwrap().page.tone, Paint::Error);
}

#[test]
fn states_that_cannot_tell_leave_the_request_for_them() {
    let apart = |case: &Case| ids(&findings(case, Severity::Error)).join(" ");
    assert_eq!(apart(&case(STOPPED, &["query.json", "ideal.json"])), "result-incomplete");
    let of_another_table = with_states(case(STOPPED, &["query.json"]), &[&["a"], &["b"]], &["b"]);
    assert_eq!(apart(&of_another_table), "result-incomplete unavailable-segments");
}

#[test]
fn states_in_which_all_is_served_are_from_another_moment_and_no_all_clear() {
    let case = with_states(failed(305, "1 segments unavailable: [t_5]", 2), &[&["a"], &["b"]], &[]);
    let errors = findings(&case, Severity::Error);
    assert!(ids(&errors) == ["lost-to-outage"] && errors[0].evidence.contains("another moment"), "{errors:?}");
}

#[test]
fn an_outage_of_other_segments_is_not_blamed() {
    let case = with_states(failed(305, "1 segments unavailable: [t_0]", 2), &[&["a"], &["b"]], &["b"]);
    assert_eq!(ids(&findings(&case, Severity::Error)), ["result-incomplete", "unavailable-segments"]);
}

#[test]
fn the_server_that_did_not_answer_is_looked_up_for_a_response_and_for_a_log() {
    for told_by in ["1-response-just-after-crash.json", "2-broker.log"] {
        let errors = findings(&case(INCIDENT, &[told_by, INCIDENT_STATES[0], INCIDENT_STATES[1]]), Severity::Error);
        assert_eq!(errors[0].id, "lost-to-outage", "{told_by}");
        assert!(errors[0].title.contains("`Server_pinot-server-1_8021` is down"), "{told_by}: {}", errors[0].title);
    }
    let errors = findings(&with_states(logged(-1), &[&["a", "b"], &["b", "c"]], &["b"]), Severity::Error);
    assert_eq!(
        errors[0].title,
        "40 of 40 queries returned an incomplete result; in the pasted states `Server_b_8098` is down"
    );
}

#[test]
fn a_timeout_is_blamed_on_a_server_only_if_that_is_down() {
    let silent = || failed(427, "2 servers [a_O, b_O] not responded", 0);
    let errors = findings(&with_states(silent(), &[&["a", "b"]], &["b"]), Severity::Error);
    assert!(errors[0].title.ends_with("`Server_b_8098` is down") && errors[0].snippets.is_empty(), "{errors:?}");
    assert_eq!(ids(&findings(&with_states(silent(), &[&["a", "b"]], &[]), Severity::Error)), ["query-timed-out"]);
}

#[test]
fn a_name_that_fits_two_servers_blames_neither() {
    let case = with_states(failed(427, "1 servers [a_O] not responded", 1), &[&["a.east", "a.west"]], &["a.west"]);
    assert_eq!(ids(&findings(&case, Severity::Error)), ["result-incomplete"]);
}

#[test]
fn a_slow_server_is_held_against_its_share_of_the_segments() {
    let title = |placement: &[&[&str]], dead: &[&str]| {
        let warnings = findings(&with_states(logged(900), placement, dead), Severity::Warning);
        assert!(!ids(&warnings).contains(&"log-slow-server"));
        warnings.into_iter().find(|finding| finding.id == "slow-server-load").unwrap().title
    };
    assert_eq!(
        title(&[&["a"], &["b"], &["c"]], &[]),
        "`b_O` holds queries up, and its share of segments does not explain it"
    );
    assert_eq!(
        title(&[&["a"], &["b"], &["b"], &["b"], &["c"]], &[]),
        "`b_O` holds queries up, with 3 times its peers' segments"
    );
    assert_eq!(title(&[&["a", "b"], &["b", "c"]], &["b"]), "`b_O` held queries up, and is down in the pasted states");
}

#[test]
fn a_stopped_partition_spoils_only_the_queries_that_read_it() {
    let first = |sql: &str| {
        let mut case = case("captures/ingestion/after-name-outage", &["ideal.json", "external.json"]);
        case.add("run", format!("{sql}\n{{\"exceptions\": [], \"numDocsScanned\": 5}}")).unwrap();
        let plan = case.screen(&Options::open(View::Plan)).unwrap();
        (plan.findings[0].id.clone(), plan.page.tone)
    };
    assert_eq!(first("SELECT COUNT(*) FROM Pings"), ("result-lacks-partition".to_owned(), Paint::Error));
    for other in ["SELECT COUNT(*) FROM pings_OFFLINE", "SELECT COUNT(*) FROM pongs", ""] {
        assert_eq!(first(other), ("partition-stopped".to_owned(), Paint::Neutral), "{other}");
    }
}

#[test]
fn no_good_headline_stands_above_an_error() {
    let both =
        support::case(&["captures/pinot-plans/runs/healthy-one-day.json", "captures/pinot-plans/runs/timeout.json"]);
    let verdict = both.full_report(&Options::new().with("plan.query", 0)).unwrap().verdict;
    assert_eq!(verdict.tone, Tone::Neutral);
    assert!(
        verdict.text.ends_with("Elsewhere in this case: The query failed: it probably timed out."),
        "{}",
        verdict.text
    );
}

#[test]
fn a_failure_before_a_change_does_not_hide_the_same_one_in_a_log_after_it() {
    let failure = "java.lang.OutOfMemoryError: Java heap space";
    let run = |exceptions: &str| {
        format!(
            r#"{{"exceptions":[{exceptions}],"numServersQueried":1,"numServersResponded":1,"numDocsScanned":5,"totalDocs":9,"timeUsedMs":5}}"#
        )
    };
    let log = format!("2024/06/01 10:00:00.000 ERROR [BaseCombineOperator] [pqw-1] Caught exception\n{failure}\n");
    let case =
        crate::support::pasted(&[&run(&format!(r#"{{"errorCode":200,"message":"{failure}"}}"#)), &run(""), &log]);
    let report =
        crate::support::report(&case, &segscope::Options::new().with("compare", true).with("compare.split", 1));
    assert_eq!(report["findings"][0]["severity"], "error", "{}", report["verdict"]);
}
