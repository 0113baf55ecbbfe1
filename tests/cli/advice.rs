//! The calls and settings that findings offer, against what Pinot 1.5.1 and Druid take.

use std::collections::BTreeSet;

use segscope::{Case, Options};

use crate::support;

/// From the resource classes of Pinot's controller and broker, and Druid's API reference. In a path `*` is any name and
/// `*_` a table's name with its type. A parameter with `!` is required.
const ROUTES: &[&str] = &[
    "GET $CONTROLLER/tables",
    "GET $CONTROLLER/tables/*",
    "GET $CONTROLLER/tables/*/schema",
    "GET $CONTROLLER/tables/*/idealstate",
    "GET $CONTROLLER/tables/*/externalview",
    "GET $CONTROLLER/tables/*/instancePartitions",
    "GET $CONTROLLER/tables/*/pauseStatus",
    "GET $CONTROLLER/tables/*/consumingSegmentsInfo",
    "PUT $CONTROLLER/tables/*/state state! type!",
    "POST $CONTROLLER/tables/*/forceCommit partitions",
    "POST $CONTROLLER/tables/*/resumeConsumption",
    "POST $CONTROLLER/tables/*/rebalance type! dryRun! bootstrap reassignInstances includeConsuming",
    "GET $CONTROLLER/debug/tables/* type verbosity",
    "GET $CONTROLLER/segments/*/*/metadata",
    "POST $CONTROLLER/segments/*/reload",
    // The endpoint does not require it, but without it every replica of the table is taken down and up again.
    "POST $CONTROLLER/segments/*_/reset errorSegmentsOnly!",
    "GET $CONTROLLER/version",
    "POST $CONTROLLER/segments/*_/*/reset targetInstance!",
    "GET $CONTROLLER/periodictask/run taskname! tableName type",
    "GET $CONTROLLER/liveinstances",
    "GET $CONTROLLER/rebalanceStatus/*",
    "GET $CONTROLLER/instances/*",
    "PUT $CONTROLLER/instances/*",
    "PUT $CONTROLLER/instances/*/state state!",
    "POST $CONTROLLER/instances/*/state",
    "PUT $BROKER/routing/*_",
    "GET $ROUTER/druid/coordinator/v1/loadstatus full",
    "GET $ROUTER/druid/coordinator/v1/rules",
    "GET $ROUTER/druid/coordinator/v1/rules/* full",
    "GET $ROUTER/druid/coordinator/v1/config",
    "POST $ROUTER/druid/coordinator/v1/config/compaction",
    "POST $ROUTER/druid/indexer/v1/supervisor/*/resetOffsets",
    "GET $ROUTER/druid/indexer/v1/supervisor/*/status",
    "POST $ROUTER/druid/indexer/v1/supervisor/*/resume",
];

fn is_call_of(route: &str, method: &str, url: &str) -> bool {
    let words: Vec<&str> = route.split(' ').collect();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let fits = |(wanted, part): (&str, &str)| match wanted {
        "*" => true,
        "*_" => ["_OFFLINE", "_REALTIME", "_$TYPE"].iter().any(|suffix| part.ends_with(suffix)),
        _ => wanted == part,
    };
    let given: Vec<&str> = query.split_terminator('&').filter_map(|pair| pair.split('=').next()).collect();
    words[0] == method
        && words[1].split('/').count() == path.split('/').count()
        && words[1].split('/').zip(path.split('/')).all(fits)
        && given.iter().all(|name| words[2..].iter().any(|known| known.trim_end_matches('!') == *name))
        && words[2..].iter().filter_map(|known| known.strip_suffix('!')).all(|required| given.contains(&required))
}

/// Every fix and snippet of a case.
fn advice(case: &Case) -> String {
    let findings = case.report(&Options::new()).unwrap().findings.into_iter();
    let texts = findings.flat_map(|found| found.snippets.into_iter().map(|snippet| snippet.text).chain([found.fix]));
    texts.collect::<Vec<_>>().join("\n")
}

const NAMELESS_ERROR: &str =
    r#"{"s1": {"Server_a_1": "ERROR"}, "s2": {"Server_a_1": "ERROR", "Server_b_1": "ONLINE"}}"#;

#[test]
fn every_call_is_one_that_the_cluster_answers() {
    let mut all = advice(&support::pasted(&[NAMELESS_ERROR]));
    for name in ["captures/ingestion", "captures/pinot-routing", "captures/pinot-plans/runs", "pastes"] {
        for file in support::list(name, "") {
            let mut case = Case::new();
            if case.add(&file, std::fs::read(support::path(&file)).unwrap()).is_ok() {
                all = all + "\n" + &advice(&case);
            }
        }
    }
    let mut used = BTreeSet::new();
    for command in all.lines().map(str::trim).filter(|line| line.starts_with("curl")) {
        let method = command.split_once("-X ").map_or("GET", |(_, rest)| rest.split(' ').next().unwrap());
        let url = command.split('"').nth(1).unwrap();
        used.insert(ROUTES.iter().find(|route| is_call_of(route, method, url)).expect(command));
    }
    assert!(used.len() >= 10, "{used:?}");
    let of_tables = all.replace("/reset` with `targetInstance`", "").replace("hard reset (`/reset`)", "");
    assert!(!of_tables.contains("/reset`"), "a fix names the reset of a whole table");
}

#[test]
fn a_table_without_a_name_or_type_is_left_to_the_shell() {
    assert!(advice(&support::pasted(&[NAMELESS_ERROR])).contains("/segments/${TABLE}_$TYPE/s1/reset?"));
}

/// Every release reads `resolutions` under `properties`. Only `indexes`, from 1.0, has `resolution`.
#[test]
fn an_h3_index_gets_the_key_that_pinot_reads() {
    let plan = "BROKER_REDUCE(limit:10)\n  COMBINE_SELECT\n    DOC_ID_SET\n      \
                FILTER_EXPRESSION(operator:RANGE,predicate:stdistance(place,'80c05e') < '5000')";
    assert!(advice(&support::pasted(&[plan])).contains(r#""properties": {"resolutions": "5"}"#));
}

/// `AdaptiveServerSelectorFactory` throws without the second key.
#[test]
fn adaptive_selection_comes_with_the_statistics_that_it_needs() {
    let line = "requestId=1,table=t,timeMs=2000,exceptions=0,serverStats=(Server=SubmitDelayMs,ResponseDelayMs);\
                a_O=0,7;b_O=0,8;c_O=0,1990,query=SELECT a FROM t";
    let advice = advice(&support::pasted(&[line]));
    assert!(advice.contains("selector.type=HYBRID") && advice.contains("selector.enable.stats.collection=true"));
}
