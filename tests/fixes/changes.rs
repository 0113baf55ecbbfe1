use segscope::Options;
use serde_json::{Value, json};

use super::{LIVE, RELEASE_1_5, advice, finding, holds, live, report, report_with, scan};
use crate::support;

fn indexing(report: &Value) -> &Value {
    &report["fixes"][0]["config"]["tableIndexConfig"]
}

#[test]
fn the_changes_of_a_case_are_one_and_neither_it_nor_a_fragment_loses_anything() {
    let mut case = advice(&["04-config.json", "04-function.json", "04-like-listed.json"]);
    case.add("more", scan("town")).unwrap();
    case.add("version", RELEASE_1_5).unwrap();
    let (report, before) = (report(&case), support::json("faults/advice/04-config.json")["OFFLINE"].take());
    let [fix] = &report["fixes"].as_array().unwrap()[..] else { panic!("one table has one fix") };
    assert_eq!((&fix["table"], fix["findings"].as_array().unwrap().len()), (&json!("parcels"), 3));
    assert!(holds(&fix["config"], &before));
    assert_eq!(indexing(&report)["invertedIndexColumns"], json!(["depot", "carrier", "label", "town", "city_lower"]));
    // `label` has its inverted index in the list, and Pinot refuses one that is declared twice.
    assert_eq!(
        fix["config"]["fieldConfigList"][1],
        json!({"name": "label", "encodingType": "DICTIONARY", "indexTypes": ["FST"]})
    );

    let snippets = report["findings"].as_array().unwrap().iter().flat_map(|own| own["snippets"].as_array().unwrap());
    let fragments: Vec<_> = snippets.filter(|own| own["label"].as_str().unwrap().starts_with("Add to")).collect();
    assert_eq!(fragments.len(), 3);
    for fragment in fragments {
        let fragment: Value = serde_json::from_str(fragment["text"].as_str().unwrap()).unwrap();
        for list in ["/fieldConfigList", "/tableIndexConfig/invertedIndexColumns", "/ingestionConfig/transformConfigs"]
        {
            assert!(fragment.pointer(list).is_none_or(|own| Some(own) == fix["config"].pointer(list)), "{fragment}");
        }
    }
}

#[test]
fn a_change_can_be_left_out_and_one_that_alters_answers_must_be_asked_for() {
    let case = live("09-lower-email", &["config", "schema"]);
    assert_eq!(
        report(&case)["fixes"][0]["schema"]["dimensionFieldSpecs"][14],
        json!({"name": "email_lower", "dataType": "STRING", "maxLength": i32::MAX})
    );
    assert_eq!(report_with(&case, &Options::new().with("fix.without", "column:email_lower"))["fixes"], json!([]));

    let nulls = live("20-null-coupon", &["config"]);
    assert_eq!(report(&nulls)["fixes"], json!([]));
    assert_eq!(indexing(&report_with(&nulls, &Options::new().with("fix.with", "nulls")))["nullHandlingEnabled"], true);
}

#[test]
fn without_a_config_there_is_still_a_script_and_with_one_no_credential() {
    let fix = report(&live("01-customer", &[]))["fixes"][0].take();
    assert!(fix["config"].is_null() && fix["script"].as_str().unwrap().contains("customerId"));

    let config = json!({"tableName": "t", "tableType": "REALTIME", "tableIndexConfig": {"streamConfigs": {"ssl.key.password": "hunter2"}}});
    let said = report(&support::pasted(&[&scan("a"), &config.to_string()])).to_string();
    assert!(said.contains("ssl.key.password") && !said.contains("hunter2"));
}

#[test]
fn a_raw_column_gets_what_the_controller_accepts() {
    let key = report(&live("03-session-raw", &["config"]));
    assert_eq!(
        (&indexing(&key)["bloomFilterColumns"], &indexing(&key)["invertedIndexColumns"]),
        (&json!(["sessionId"]), &json!(["channel"]))
    );
    let text = report(&live("10-like-note", &["config"]));
    assert_eq!(
        text["fixes"][0]["config"]["fieldConfigList"],
        json!([{"name": "note", "encodingType": "RAW", "indexTypes": ["TEXT"]}])
    );
    assert_eq!(report(&advice(&["25-config-dictionary-disabled.json", "04-like-listed.json"]))["fixes"], json!([]));

    let mut config = support::json(&format!("{LIVE}/00-log/config.json"));
    config["OFFLINE"]["tableIndexConfig"]["noDictionaryColumns"] = json!(["country"]);
    let mut rollup = live("06-rollup", &[]);
    rollup.add("config", config.to_string()).unwrap();
    assert_eq!(report(&rollup)["fixes"], json!([]));
}

#[test]
fn a_json_index_goes_where_the_table_has_its_others() {
    assert_eq!(indexing(&report(&live("12-json", &["config"])))["jsonIndexColumns"], json!(["attrs"]));
    let mut case = live("12-json", &[]);
    case.add("config", r#"{"tableName": "orders", "tableIndexConfig": {"jsonIndexConfigs": {"tags": {}}}}"#).unwrap();
    assert_eq!(*indexing(&report(&case)), json!({"jsonIndexConfigs": {"attrs": {}, "tags": {}}}));
}

#[test]
fn like_needs_an_ifst_index_from_release_1_5() {
    let types = |report: Value| report["fixes"][0]["config"]["fieldConfigList"][0]["indexTypes"].clone();
    let by_release = report_with(&live("11-like-sku", &["config"]), &Options::new().with("release", "1.5.1"));
    assert_eq!(types(by_release), json!(["IFST"]));
    let after_fst = [format!("{LIVE}/11-like-sku/11-after.explain.json"), format!("{LIVE}/11-like-sku/11.config.json")];
    let by_plan = report(&support::case(&[&after_fst[0], &after_fst[1]]));
    assert_eq!((by_plan["findings"][0]["id"].clone(), types(by_plan)), (json!("pattern-scan"), json!(["IFST"])));
}

#[test]
fn a_star_tree_is_refused_where_it_would_not_pay() {
    for more in [&["config"][..], &["config", "table-metadata"], &["two-columns"]] {
        let report = report(&live("19-top-customers", more));
        assert_eq!(report["fixes"], json!([]));
        assert_eq!(finding(&report, "top-groups-may-be-trimmed")["severity"], "warning");
    }
    let rollup = report(&live("06-rollup", &["config", "table-metadata"]));
    assert_eq!(indexing(&rollup)["starTreeIndexConfigs"][0]["dimensionsSplitOrder"], json!(["country", "channel"]));
    assert_eq!(rollup["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn the_price_is_near_what_the_index_took_on_the_live_table() {
    // It grew the table's 203,533,391 bytes by 15%.
    let bytes = report(&live("01-customer", &["table-metadata"]))["fixes"][0]["changes"][0]["estimatedBytes"].as_f64();
    assert!((0.14..0.16).contains(&(bytes.unwrap() / 203_533_391.0)));
}

#[test]
fn nothing_is_reloaded_while_the_config_lacks_the_segments_star_trees() {
    let mut case = advice(&["05-config.json", "05-star-some.json"]);
    let said = finding(&report(&case), "star-tree-not-loaded");
    assert!(said["snippets"] == json!([]) && !said["title"].as_str().unwrap().contains("reload"));
    case.add("more", scan("town")).unwrap();
    assert_eq!(report(&case)["fixes"], json!([]));
}

#[test]
fn a_reload_that_was_tried_is_not_advised_again() {
    let stuck =
        ["after-prose.config.json", "after-prose.explain.json"].map(|file| format!("{LIVE}/03-session-raw/{file}"));
    let with = |status: &str| {
        let mut case = support::case(&[&stuck[0], &stuck[1]]);
        case.add("status", status).unwrap();
        report(&case)
    };
    assert!(with(r#"{"needReload": true}"#)["findings"][0]["title"].as_str().unwrap().ends_with(": reload"));
    let status = |done, more: &str| {
        format!(
            r#"{{"totalSegmentCount": 48, "successCount": {done}, {more} "metadata": {{"tableName": "orders_OFFLINE"}}}}"#
        )
    };
    for (status, words) in [
        (r#"{"needReload": false, "serverToSegmentsCheckReloadList": {}}"#.to_owned(), "would do nothing"),
        (status(48, ""), "has finished"),
        (status(7, ""), "7 of 48"),
        (status(7, r#""failureCount": 2,"#), "failed for 2"),
    ] {
        let report = with(&status);
        assert!(report["findings"][0]["fix"].as_str().unwrap().contains(words), "{words}");
        assert_eq!((&report["fixes"], &report["findings"][0]["snippets"]), (&json!([]), &json!([])));
    }
    // The segment's own metadata shows that the column never got its dictionary.
    let raw = with(&support::text(&format!("{LIVE}/00-log/two-columns.json")));
    assert_eq!(indexing(&raw)["bloomFilterColumns"], json!(["sessionId"]));
}

#[test]
fn a_stream_is_never_given_a_partition_pruner_unwarned() {
    let report = report(&advice(&["03-config.json", "03-lookup.sql", "03-lookup.json"]));
    let said = finding(&report, "partition-pruning-candidate");
    assert!(said["fix"].as_str().unwrap().contains("newest rows go missing"));
    assert_eq!((&said["snippets"], &report["fixes"]), (&json!([]), &json!([])));
}

#[test]
fn a_partial_upsert_table_is_not_told_to_reload_whole_before_1_5() {
    let mut config = support::json("faults/advice/08-config.json");
    config["REALTIME"]["tableIndexConfig"]["invertedIndexColumns"] = json!(["depot"]);
    let case = support::pasted(&[&support::text("faults/advice/08-scan.json"), &config.to_string()]);
    let snippets = |options| finding(&report_with(&case, &options), "index-not-loaded")["snippets"].to_string();
    assert_eq!(snippets(Options::new()), "[]");
    assert!(snippets(Options::new().with("release", "1.5.1")).contains("commits consuming segments"));
}

/// The fixes and the worst severity for scans of `table.column`, each in a table of so many documents.
fn of_scans(scans: &[(&str, &str, u64)], config: Option<&str>) -> (Vec<String>, String) {
    let explain = |(table, column, docs): &(&str, &str, u64)| {
        let plan = super::plan(&format!("FILTER_FULL_SCAN(operator:EQ,predicate:{column} = 'DE')"));
        let plan = plan.replacen('{', &format!(r#"{{"totalDocs":{docs},"#), 1);
        format!("EXPLAIN PLAN FOR SELECT COUNT(*) FROM {table} WHERE {column} = 'DE'\n{plan}")
    };
    let pastes: Vec<String> = scans.iter().map(explain).chain(config.map(str::to_owned)).collect();
    let report = super::report(&crate::support::pasted(&pastes.iter().map(String::as_str).collect::<Vec<_>>()));
    let tables = report["fixes"].as_array().unwrap().iter().map(|fix| fix["table"].as_str().unwrap().to_owned());
    (tables.collect(), report["findings"][0]["severity"].as_str().unwrap().to_owned())
}

#[test]
fn each_table_gets_one_fix_under_its_own_name() {
    const LARGE: u64 = 900_000_000;
    let (tables, worst) = of_scans(&[("small", "land", 1000), ("big", "land", LARGE)], None);
    assert_eq!((tables, &*worst), (vec!["big".to_owned(), "small".to_owned()], "warning"));
    assert_eq!(
        of_scans(&[("sales.orders", "land", LARGE), ("default.orders", "town", LARGE)], None).0,
        ["sales.orders", "orders"]
    );
    let config = r#"{"tableName":"orders_OFFLINE","tableType":"OFFLINE","segmentsConfig":{},"tableIndexConfig":{}}"#;
    assert_eq!(of_scans(&[("Orders", "land", LARGE), ("ORDERS", "town", LARGE)], Some(config)).0, ["orders"]);
}
