//! Changes, rewrites and their script. `npm run test:live -- fixes` runs them on Pinot itself.

mod changes;
mod rewrites;
#[cfg(unix)]
mod script;

use segscope::{Case, Options};
use serde_json::Value;

use crate::support;

/// The answer of `GET /version`.
const RELEASE_1_5: &str = r#"{"pinot-common": "1.5.1", "pinot-distribution": "1.5.1"}"#;

const LIVE: &str = "captures/pinot-live";

/// The SQL, plan and run of one of the live table's queries, then `more` outputs about the table.
fn live(shape: &str, more: &[&str]) -> Case {
    let own = ["before.sql", "before.explain.json", "before.run.json"].map(|file| format!("{LIVE}/{shape}/{file}"));
    let names: Vec<String> =
        own.into_iter().chain(more.iter().map(|name| format!("{LIVE}/00-log/{name}.json"))).collect();
    support::case(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

fn advice(names: &[&str]) -> Case {
    let names: Vec<String> = names.iter().map(|name| format!("faults/advice/{name}")).collect();
    support::case(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

fn report(case: &Case) -> Value {
    report_with(case, &Options::new())
}

fn report_with(case: &Case, options: &Options) -> Value {
    serde_json::to_value(case.full_report(options).unwrap()).unwrap()
}

fn finding(report: &Value, id: &str) -> Value {
    let mut findings = report["findings"].as_array().unwrap().iter();
    findings.find(|finding| finding["id"] == id).unwrap_or_else(|| panic!("no {id} in {}", report["findings"])).clone()
}

/// An EXPLAIN in which nine segments have this one filter.
fn plan(filter: &str) -> String {
    let rows = serde_json::json!([
        ["BROKER_REDUCE(limit:10)", 1, 0],
        ["COMBINE_AGGREGATE", 2, 1],
        ["PLAN_START(numSegmentsForThisPlan:9)", -1, -1],
        [filter, 3, 2]
    ]);
    format!(r#"{{"resultTable":{{"rows":{rows}}},"numSegmentsQueried":9,"numSegmentsPrunedByServer":0}}"#)
}

fn scan(column: &str) -> String {
    plan(&format!("FILTER_FULL_SCAN(operator:EQ,predicate:{column} = '1')"))
}

/// Whether `whole` has every member, item and value of `part`. A flag that was off may be on.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(all), Value::Object(some)) => {
            some.iter().all(|(key, value)| all.get(key).is_some_and(|own| holds(own, value)))
        }
        (Value::Array(all), Value::Array(some)) => some.iter().all(|item| all.iter().any(|own| holds(own, item))),
        _ => whole == part || *part == false || part.is_null(),
    }
}
