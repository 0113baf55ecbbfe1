use segscope::Options;
use serde_json::json;

use super::{advice, captured, chosen, finding, line, scanning, with_table};
use crate::support;

#[test]
fn the_captured_log_gets_the_hand_tuning_with_the_json_scan_first() {
    let report = support::report(&with_table(&captured("broker.log")), &Options::new());
    let first = &report["advice"][0];
    assert_eq!(
        (&first["kind"], &first["columns"], &first["table"]),
        (&json!("json"), &json!(["attrs"]), &json!("orders"))
    );
    // Summed from the log's `timeMs` and `entries`.
    assert!((first["timeShare"].as_f64().unwrap() - 14_327.0 / 71_853.0).abs() < 1e-9);
    assert!((first["entriesShare"].as_f64().unwrap() - 8.0 * 1_575_559.0 / 756_654_120.0).abs() < 1e-9);
    assert_eq!(finding(&report, "workload-advice").unwrap()["severity"], "warning");

    let (ours, by_hand) = (
        &report["fixes"][0]["config"],
        serde_json::from_str::<serde_json::Value>(&captured("after.config.json")).unwrap(),
    );
    for list in ["invertedIndexColumns", "jsonIndexColumns", "bloomFilterColumns"] {
        let has = |column| ours["tableIndexConfig"][list].as_array().unwrap().contains(column);
        assert!(by_hand["OFFLINE"]["tableIndexConfig"][list].as_array().unwrap().iter().all(has), "{list}");
    }
    let trees = ours["tableIndexConfig"]["starTreeIndexConfigs"].as_array().unwrap();
    let dimensions: Vec<_> = trees.iter().map(|tree| &tree["dimensionsSplitOrder"]).collect();
    assert_eq!(dimensions, [&json!(["channel"]), &json!(["country", "status", "channel"])]);
    let gains = report["advice"].as_array().unwrap().iter().map(|own| own["estimatedGain"].as_f64().unwrap());
    assert!(gains.is_sorted_by(|better, worse| better >= worse));
}

#[test]
fn what_can_change_an_answer_is_made_only_on_request() {
    let (case, id) = (with_table(&captured("broker.log")), "star-tree:channel:approximate");
    let has_sketch =
        |options: &Options| support::report(&case, options)["fixes"].to_string().contains("PERCENTILETDIGEST");
    assert!(!has_sketch(&Options::new()) && has_sketch(&Options::new().with("fix.with", id)));
    let without = support::report(&case, &Options::new().with("fix.without", "json:attrs"))["fixes"].to_string();
    assert!(!without.contains("JSON_MATCH") && !without.contains("jsonIndexColumns"));
}

#[test]
fn one_gain_is_bought_once() {
    let case = with_table(&scanning(&["SELECT COUNT(*) FROM orders WHERE status = 'FAILED' AND customerId = 7"]));
    assert_eq!(chosen(&case, &Options::new()), ["inverted:customerId"]);
    assert_eq!(chosen(&case, &Options::new().with("fix.without", "inverted:customerId")), ["inverted:status"]);
    assert_eq!(chosen(&case, &Options::new().with("fix.with", "sorted:customerId")), ["sorted:customerId"]);
    assert_eq!(advice(&case, &Options::new()).iter().filter(|own| own["kind"] == "sorted").count(), 1);

    let either = with_table(&scanning(&["SELECT COUNT(*) FROM orders WHERE sku = 'a' OR customerId = 7"]));
    assert_eq!(chosen(&either, &Options::new()).len(), 2);
}

#[test]
fn a_budget_holds() {
    let case = with_table(&captured("broker.log"));
    let within = |budget: &str| {
        let chosen = advice(&case, &Options::new().with("advice.disk", budget))
            .into_iter()
            .filter(|own| own["isChosen"] == true);
        chosen.fold((0.0, 0.0), |(bytes, gain), own| {
            (bytes + own["estimatedBytes"].as_f64().unwrap(), gain + own["estimatedGain"].as_f64().unwrap())
        })
    };
    let [none, little, tenth] = ["0", "5 MB", "10%"].map(within);
    assert!(none.0 == 0.0 && little.0 <= 5e6 && tenth.0 <= 20_353_339.0);
    assert!(0.0 < none.1 && none.1 < little.1 && little.1 < tenth.1);
    assert!(case.full_report(&Options::new().with("advice.disk", "lots")).is_err());
    let unpriced = support::pasted(&[&scanning(&["SELECT 1 FROM orders WHERE sku = 'a'"])]);
    assert_eq!(chosen(&unpriced, &Options::new().with("advice.disk", "1GB")), [""; 0]);
}

#[test]
fn time_that_no_scan_explains_is_not_promised() {
    let sql = "SELECT COUNT(*) FROM orders WHERE customerId = 7";
    let stalled: String = (0..20).map(|id| line(id, 5_000, [5, 30_000, 5], sql)).collect();
    assert!(
        advice(&with_table(&stalled), &Options::new()).iter().all(|own| own["estimatedGain"].as_f64() < Some(0.01))
    );
    assert_eq!(
        chosen(&with_table(&scanning(&[sql]).replace("exceptions=0", "exceptions=1")), &Options::new()),
        [""; 0]
    );
    let indexed: String = (0..20).map(|id| line(id, 300, [5, 0, 5], sql)).collect();
    assert_eq!(chosen(&with_table(&indexed), &Options::new()), [""; 0]);
}

#[test]
fn a_pasted_explain_shows_what_the_config_cannot() {
    let sql = "SELECT COUNT(*) FROM orders WHERE channel = 'api'";
    let mut case = with_table(&scanning(&[sql]));
    assert_eq!(chosen(&case, &Options::new()), [""; 0]);
    let rows = json!([
        ["BROKER_REDUCE(limit:10)", 1, 0],
        ["COMBINE_AGGREGATE", 2, 1],
        ["PLAN_START(numSegmentsForThisPlan:24)", -1, -1],
        ["FILTER_FULL_SCAN(operator:EQ,predicate:channel = 'web')", 3, 2]
    ]);
    case.add(
        "plan",
        format!("EXPLAIN PLAN FOR {}\n{}", sql.replace("api", "web"), json!({"resultTable": {"rows": rows}})),
    )
    .unwrap();
    assert!(advice(&case, &Options::new())[0]["title"].as_str().unwrap().contains("reload"));
}

#[test]
fn an_unused_index_is_named_and_kept() {
    let log = |sql: &str| (0..20).map(|id| line(id, 200, [500, 1_560_000, 500], sql)).collect::<String>();
    let report = support::report(
        &with_table(&log("SELECT channel, COUNT(*) FROM orders WHERE sku = 'channel' GROUP BY channel")),
        &Options::new(),
    );
    let unused = finding(&report, "index-unused-in-log").unwrap();
    assert_eq!(unused["severity"], "info");
    assert!(
        ["the inverted index of `channel`", "10:00:19", "19 s"]
            .iter()
            .all(|part| unused["evidence"].as_str().unwrap().contains(part)),
        "{unused}"
    );
    assert_eq!(report["fixes"][0]["config"]["tableIndexConfig"]["invertedIndexColumns"], json!(["channel", "sku"]));
    for sql in [
        "SELECT 1 FROM orders WHERE \"Channel\" = 'a'",
        "SELECT COUNT(*) FILTER (WHERE channel = 'a') FROM orders",
        "REDACTED",
    ] {
        assert_eq!(
            finding(&support::report(&with_table(&log(sql)), &Options::new()), "index-unused-in-log"),
            None,
            "{sql}"
        );
    }
}

#[test]
fn a_long_tail_of_shapes_counts_in_full() {
    let sql = |id: usize| {
        format!(
            "SELECT sku AS c{id} FROM orders WHERE {} = 7 ORDER BY sku",
            ["merchantId", "customerId"][usize::from(id % 10 < 7)]
        )
    };
    let log: String = (0..3_000).map(|id| line(id, 100 + id % 7, [5, 1_560_000, 5], &sql(id))).collect();
    let first = &advice(&with_table(&log), &Options::new())[0];
    assert_eq!(first["id"], "inverted:customerId");
    assert!((first["timeShare"].as_f64().unwrap() - 0.7).abs() < 0.06, "{}", first["timeShare"]);
}

#[test]
fn druids_findings_are_ranked_by_the_time_of_their_queries() {
    let ranked = advice(&support::case(&["captures/druid-live/request-log-broker-file.log"]), &Options::new());
    assert!(ranked[0]["title"].as_str().unwrap().starts_with("No time filter"));
    assert!(ranked.iter().all(|own| own["estimatedGain"].is_null()));
    assert!(ranked.is_sorted_by(|better, worse| better["timeShare"].as_f64() >= worse["timeShare"].as_f64()));
}

#[test]
fn an_index_that_a_result_or_a_subquery_may_need_is_not_called_unused() {
    let config = captured("config.json").replace("invertedIndexColumns", "jsonIndexColumns");
    for sql in [
        "SELECT JSON_EXTRACT_INDEX(channel, '$.a', 'INT') FROM orders",
        "SELECT 1 FROM orders WHERE IN_SUBQUERY(a, 'x') = 1",
    ] {
        let report = support::report(&support::pasted(&[&scanning(&[sql; 4]), &config]), &Options::new());
        assert_eq!(finding(&report, "index-unused-in-log"), None, "{sql}");
    }
}
