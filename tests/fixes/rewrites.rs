//! The instants here were worked out with `date -u`.

use segscope::{Case, Options};

use super::{live, plan, report_with};
use crate::support;

/// Its label and its text.
fn rewrite(case: &Case) -> Option<(String, String)> {
    let report = report_with(case, &Options::new());
    let mut snippets = report["findings"].as_array()?.iter().flat_map(|own| own["snippets"].as_array().unwrap());
    let snippet = snippets.find(|own| own["label"].as_str().unwrap().contains("rewritten"))?;
    Some((snippet["label"].as_str()?.to_owned(), snippet["text"].as_str()?.to_owned()))
}

/// The filter of the rewritten statement, if that is the user's own.
fn filter(written: &str, operator: &str, more: &[&str]) -> Option<String> {
    let (sql, plan) = (format!("SELECT COUNT(*) FROM t WHERE {written}"), plan(operator));
    let (_, text) = rewrite(&support::pasted(&[&[sql.as_str(), &plan], more].concat()))?;
    text.strip_prefix("SELECT COUNT(*) FROM t WHERE ").map(str::to_owned)
}

fn of_expression(written: &str, planned: &str) -> Option<String> {
    filter(written, &format!("FILTER_EXPRESSION(operator:EQ,predicate:{planned} = '1')"), &[])
}

#[test]
fn the_live_queries_get_the_rewrites_that_were_measured() {
    for (shape, label, part) in [
        ("08-day-filter", "(exact)", "WHERE ts >= 1717977600000 AND ts < 1718064000000"),
        ("11-like-sku", "(approximate: the range heeds case", "WHERE sku >= 'SKU-123' AND sku < 'SKU-124'"),
        ("12-json", "after the change (exact)", r#"WHERE JSON_MATCH(attrs, '"$.pay"=''klarna''')"#),
        ("10-like-note", "(approximate", "WHERE TEXT_MATCH(note, '/.*refund.*/')"),
        ("16-distinct", "(exact)", "SELECT channel, DISTINCTCOUNTBITMAP(customerId) FROM"),
        ("09-lower-email", "(exact if", "WHERE email_lower = 'user4711@example.com' ORDER"),
        ("07-daily", "(exact if", "SELECT ts_datetrunc_DAY, SUM(quantity) FROM orders GROUP BY ts_datetrunc_DAY"),
        ("19-top-customers", "(other rows", "SET minServerGroupTrimSize=-1;"),
        ("20-null-coupon", "(other rows", "WHERE couponCode = 'null'"),
    ] {
        let (said, text) = rewrite(&live(shape, &["config", "schema"])).expect(shape);
        assert!(said.contains(label) && text.contains(part), "{shape}: {said}: {text}");
    }
    assert!(rewrite(&live("16-distinct", &[])).unwrap().0.contains("approximate"), "its type is unknown");
}

#[test]
fn a_test_of_a_time_bucket_becomes_its_range() {
    let day = "datetrunc('DAY',ts)";
    for (written, planned, expected) in [
        ("DATETRUNC('DAY', ts) > 1717977600000", day, "ts >= 1718064000000"),
        ("DATETRUNC('DAY', ts) >= 1717977600001", day, "ts >= 1718064000000"),
        ("date_trunc('DAY', t.\"ts\") < 1717977600000", day, "\"ts\" < 1717977600000"),
        ("DATETRUNC('DAY', ts) <= 1717977600000", day, "ts < 1718064000000"),
        ("NOT DATETRUNC('DAY', ts) = 1717977600000", day, "NOT (ts >= 1717977600000 AND ts < 1718064000000)"),
        (
            "DATETRUNC('DAY', ts) BETWEEN 1717977600000 AND 1718064000000",
            day,
            "ts >= 1717977600000 AND ts < 1718150400000",
        ),
        ("DATETRUNC('week', ts) = 1717977600000", "datetrunc('week',ts)", "ts >= 1717977600000 AND ts < 1718582400000"),
        (
            "DATETRUNC('DAY', s, 'SECONDS') = 1717977600",
            "datetrunc('DAY',s,'SECONDS')",
            "s >= 1717977600 AND s < 1718064000",
        ),
        (
            "ToDateTime(ts, 'yyyy-MM') = '2024-02'",
            "todatetime(ts,'yyyy-MM')",
            "ts >= 1706745600000 AND ts < 1709251200000",
        ),
        ("toEpochDays(ts) = 19884", "toepochdays(ts)", "ts >= 1717977600000 AND ts < 1718064000000"),
        ("YEAR(ts) = 2024", "year(ts)", "ts >= 1704067200000 AND ts < 1735689600000"),
    ] {
        assert_eq!(of_expression(written, planned).as_deref(), Some(expected));
    }
}

#[test]
fn no_range_stands_for_what_it_would_not_equal() {
    for (written, planned) in [
        ("DATETRUNC('DAY', ts) = 1717977600001", "datetrunc('DAY',ts)"),
        ("DATETRUNC('DAY', ts) = 1717977600000 + 86400000", "datetrunc('DAY',ts)"),
        ("1 + DATETRUNC('DAY', ts) = 1717977600000", "datetrunc('DAY',ts)"),
        ("DATETRUNC('DAY', ts) = '2024-06-10 00:00:00'", "datetrunc('DAY',ts)"),
        ("DATETRUNC('DAY', ts) > 9223372036854775807", "datetrunc('DAY',ts)"),
        ("ToDateTime(ts, 'yyyy-MM-dd', 'Asia/Tokyo') = '2024-06-10'", "todatetime(ts,'yyyy-MM-dd','Asia/Tokyo')"),
        ("ToDateTime(ts, 'yyyy-MM-dd') = '2024/06/10'", "todatetime(ts,'yyyy-MM-dd')"),
    ] {
        assert!(of_expression(written, planned).is_none_or(|text| !text.contains("ts >=")), "{written}");
    }
    let like = |flags: &str| format!("FILTER_FULL_SCAN(operator:REGEXP_LIKE,predicate:regexp_like(a,'^ab'{flags}))");
    let many = r#"{"schemaName": "t", "dimensionFieldSpecs": [{"name": "a", "dataType": "STRING", "singleValueField": false}]}"#;
    assert_eq!(filter("a LIKE 'o''b%'", &like(""), &[]).unwrap(), "a >= 'o''b' AND a < 'o''c'");
    assert_eq!(filter("a LIKE 'ab%'", &like(",'i'"), &[]), None);
    assert_eq!(filter("a LIKE 'ab%'", &like(""), &[many]), None);
    assert_eq!(filter("a LIKE 'a_%'", &like(""), &[]), None);
    assert_eq!(filter("a LIKE 'ab%' ESCAPE 'b'", &like(""), &[]), None);
    let json = "jsonextractscalar(j,'$.a','STRING','x')";
    assert_eq!(of_expression("JSON_EXTRACT_SCALAR(j, '$.a', 'STRING', 'x') = 'x'", json), None);
    // On Pinot 1.5.1, `JSON_MATCH` finds no row by these, or fails.
    for (path, value) in [("a[-1]", "x"), ("a", "[]"), ("a", r#"{"k":1}"#), ("a", "O''Brien"), ("a", "")] {
        let written = format!("JSON_EXTRACT_SCALAR(j, '$.{path}', 'STRING') = '{value}'");
        assert_eq!(of_expression(&written, &format!("jsonextractscalar(j,'$.{path}','STRING')")), None, "{written}");
    }
}

#[test]
fn the_statement_keeps_its_settings_and_layout_but_not_its_explain() {
    let sql = "SET explainPlanVerbose=true;\nSET timeoutMs=50;\nEXPLAIN PLAN FOR SELECT a -- why\n  FROM t\n  WHERE YEAR(ts) < 2024";
    let case = support::pasted(&[sql, &plan("FILTER_EXPRESSION(operator:RANGE,predicate:year(ts) < '2024')")]);
    assert_eq!(rewrite(&case).unwrap().1, "SET timeoutMs=50;\nSELECT a -- why\n  FROM t\n  WHERE ts < 1704067200000");
}

/// All that `segscope fix` would use of a statement, the operators under one `FILTER_OR` or `FILTER_NOT`, and `more`.
fn advised(written: &str, [logic, first, second]: [&str; 3], more: &[&str], release: &str) -> String {
    let sql = format!("SELECT COUNT(*) FROM t WHERE {written}");
    let plan = format!("BROKER_REDUCE(limit:10)\n  COMBINE_AGGREGATE\n    {logic}\n      {first}\n      {second}");
    let report = report_with(
        &support::pasted(&[&[sql.as_str(), &plan], more].concat()),
        &Options::new().with("release", release),
    );
    format!("{} {}", report["findings"], report["fixes"][0]["changes"])
}

fn pattern(arguments: &str) -> String {
    format!("FILTER_FULL_SCAN(operator:REGEXP_LIKE,predicate:regexp_like(sku,{arguments}))")
}

#[test]
fn every_pattern_of_a_column_and_a_not_above_it_count() {
    let (upper, any_case) = (pattern("'^AB'"), pattern("'^cd.*','i'"));
    let mixed = advised("REGEXP_LIKE(sku,'^AB') OR sku LIKE 'cd%'", ["FILTER_OR", &upper, &any_case], &[], "1.5.1");
    assert!(mixed.contains("pattern-scan") && !mixed.contains(">= 'cd'"), "{mixed}");
    let upgrading = advised("sku LIKE 'cd%'", ["FILTER_OR", &pattern("'^cd.*'"), ""], &[], "1.4..1.5");
    assert!(upgrading.contains("pattern-scan") && !upgrading.contains(">= 'cd'") && !upgrading.contains("IFST"));
    let (plain, either) = (pattern("'^a.*c$'"), pattern("'^ab|c$'"));
    let both =
        advised("REGEXP_LIKE(sku,'^a.*c$') AND REGEXP_LIKE(sku,'^ab|c$')", ["FILTER_AND", &plain, &either], &[], "1.5");
    assert!(both.contains("pattern-scan") && !both.contains("FST"), "{both}");
    let negated = advised("sku NOT LIKE '123%'", ["FILTER_NOT", &pattern("'^123.*'"), ""], &[], "");
    assert!(negated.contains("pattern-scan") && !negated.contains("rewritten"), "{negated}");
}

#[test]
fn a_new_column_is_of_one_expression_and_takes_no_name_that_is_in_use() {
    let test = |expression: &str| format!("FILTER_EXPRESSION(operator:EQ,predicate:{expression} = '5')");
    let (dash, space) = (test("replace(phone,'-','')"), test("replace(phone,' ','')"));
    let two =
        advised("REPLACE(phone,'-','') = '5' OR REPLACE(phone,' ','') = '5'", ["FILTER_OR", &dash, &space], &[], "");
    assert_eq!(two.matches(r#""id":"column:phone_replace_"#).count(), 2, "{two}");
    let lower = |more: &str| advised("LOWER(email) = '5'", ["FILTER_OR", &test("lower(email)"), ""], &[more], "0.11");
    let schema = r#"{"schemaName":"t","dimensionFieldSpecs":[{"name":"email_lower","dataType":"STRING"}]}"#;
    assert!(lower(schema).contains("column:email_lower_"));
    let config = |more| format!(r#"{{"tableName":"t","tableType":"REALTIME","tableIndexConfig":{{}}{more}}}"#);
    assert!(lower(&config("")).contains("have committed"));
    assert!(!lower(&config(r#","upsertConfig":{"mode":"PARTIAL"}"#)).contains("column:"));
}

#[test]
fn json_match_is_not_offered_on_an_index_that_leaves_paths_out() {
    let scan = "FILTER_EXPRESSION(operator:EQ,predicate:jsonextractscalar(attrs,'$.a.b','STRING') = 'x')";
    for (index, is_offered) in
        [(r#"{"maxLevels":1}"#, false), (r#"{"includePaths":["$.c"]}"#, false), (r#"{"maxLevels":-1}"#, true)]
    {
        let config = format!(
            r#"{{"tableName":"t","tableType":"OFFLINE","tableIndexConfig":{{"jsonIndexConfigs":{{"attrs":{index}}}}}}}"#
        );
        let said =
            advised("JSON_EXTRACT_SCALAR(attrs,'$.a.b','STRING') = 'x'", ["FILTER_OR", scan, ""], &[&config], "1.5");
        assert_eq!(said.contains("rewritten"), is_offered, "{said}");
    }
}

#[test]
fn a_statement_with_a_masked_literal_is_not_called_exact() {
    let scan = "FILTER_EXPRESSION(operator:EQ,predicate:year(ts) = '2024')";
    let said = advised("YEAR(ts) = 2024 AND reset_password = 'asked'", ["FILTER_OR", scan, ""], &[], "");
    assert!(said.contains("exact if you put back"), "{said}");
}
