//! Advice on a query log, and two logs compared. `npm run test:live -- advice` applies the advice on Pinot itself.
#![cfg(feature = "views")]

mod comparison;
mod ranking;
mod statements;

use segscope::{Case, Options};
use serde_json::Value;

use crate::support;

const TABLE: [&str; 3] = ["config.json", "schema.json", "table-metadata.json"];

fn captured(name: &str) -> String {
    support::text(&format!("captures/pinot-live/00-log/{name}"))
}

/// `log` beside the config, schema and column metadata of `orders`.
fn with_table(log: &str) -> Case {
    let table = TABLE.map(captured);
    support::pasted(&[log, &table[0], &table[1], &table[2]])
}

/// A broker's line for a query on the 24 segments and 1,560,000 rows of `orders`.
fn line(id: usize, millis: usize, [docs, in_filter, after]: [u32; 3], sql: &str) -> String {
    format!(
        "2026/01/01 10:{:02}:{:02}.000 INFO requestId={id},table=orders,timeMs={millis},docs={docs}/1560000,entries={in_filter}/{after},\
         segments(queried/processed/matched):24/24/24,servers=3/3,groupLimitReached=false,exceptions=0,query={sql}\n",
        id / 60 % 60,
        id % 60
    )
}

/// Five runs of each statement, which scan every row to match a few.
fn scanning(statements: &[&str]) -> String {
    (0..5 * statements.len()).map(|id| line(id, 200, [500, 1_560_000, 500], statements[id / 5])).collect()
}

fn advice(case: &Case, options: &Options) -> Vec<Value> {
    support::report(case, options)["advice"].as_array().unwrap().clone()
}

fn chosen(case: &Case, options: &Options) -> Vec<String> {
    let chosen = advice(case, options).into_iter().filter(|own| own["isChosen"] == true);
    chosen.map(|own| own["id"].as_str().unwrap().to_owned()).collect()
}

fn finding(report: &Value, id: &str) -> Option<Value> {
    report["findings"].as_array().unwrap().iter().find(|finding| finding["id"] == id).cloned()
}

#[test]
fn a_logged_statement_goes_on_after_an_empty_line_unless_prose_follows() {
    let read = |sql: &str| support::report(&support::pasted(&[&line(1, 5, [5, 9, 5], sql)]), &Options::new());
    for sql in [
        "SELECT a FROM t WHERE b = 1\n\n  and c = 2",
        "SELECT a,\n\n\nb\n\nFROM t",
        "SELECT a FROM t WHERE\nERROR = 1",
        "SELECT a\n-- 2026-12-26 09:00:00 ERROR seen\nFROM t",
    ] {
        let report = read(sql);
        assert_eq!((&report["queries"][0]["query"], &report["failures"]), (&sql.into(), &serde_json::json!([])));
    }
    for prose in ["any idea why", "And here is the server's line:"] {
        assert_eq!(read(&format!("SELECT a FROM t\n\n{prose}"))["queries"][0]["query"], "SELECT a FROM t");
    }
}

#[test]
fn a_number_in_a_logged_statement_is_anonymised() {
    let quota = "2026/12/26 09:45:06.000 INFO [B] [x] Request 2: SELECT a FROM t WHERE ssn = 777660033 exceeds query quota for table: t\n";
    let log = line(1, 5, [5, 9, 5], "SET zebrassn=777660001; SET timeoutMs=4321; SELECT a FROM t") + quota;
    let (pastes, _) = segscope::share::anonymise(&[("broker.log".into(), log.into())], &Options::new()).unwrap();
    let text = str::from_utf8(&pastes[0].1).unwrap();
    assert!(
        !text.contains("77766") && text.contains("timeoutMs=4321") && text.contains(" exceeds query quota"),
        "{text}"
    );
}
