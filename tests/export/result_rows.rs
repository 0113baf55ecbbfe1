use std::io::Write;

use segscope::paste::json::quote;
use segscope::share::{self, without_result_rows};
use segscope::{Case, Options};
use serde_json::Value;

use crate::support;

const ROWS: &str =
    r#"["SECRET ] \" [ it's \\",1,{"timeUsedMs":"SECRET"}],["Execution Plan",2,["SECRET"]],["SECRET",3,null]"#;

fn response(rows: &str) -> String {
    let schema = r#"{"columnNames":["PLAN","n","m"],"columnDataTypes":["STRING","INT","MAP"]}"#;
    format!(
        r#"{{"resultTable":{{"dataSchema":{schema},"rows":[{rows}]}},"numRowsResultSet":3,"exceptions":[],"timeUsedMs":41}}"#
    )
}

fn stripped(bytes: impl Into<Vec<u8>>) -> String {
    String::from_utf8(without_result_rows(bytes)).unwrap()
}

#[test]
fn only_the_rows_go_however_the_response_is_written() {
    let forms: [fn(String) -> String; 7] = [
        |json| json,
        |json| format!("It's slow [really]:\n```json\n{json}\n```\nand again: {json} thanks"),
        |json| quote(&json),
        |json| quote(&quote(&json)),
        |json| format!("\"{}\"", json.replace('"', "\"\"")),
        |json| json.replace('"', "&quot;"),
        |json| json.replace("\"rows\"", "rows"),
    ];
    for form in forms {
        assert_eq!(stripped(form(response(ROWS))), form(response("")));
    }
    let pretty = |json: String| serde_json::to_string_pretty(&serde_json::from_str::<Value>(&json).unwrap()).unwrap();
    assert_eq!(stripped(pretty(response(ROWS))), pretty(response("")));
    let python = r#"{'rows': [["it's ] SECRET", 1], ['a "]" SECRET', 2]], 'timeUsedMs': 41}"#;
    assert_eq!(stripped(python), "{'rows': [], 'timeUsedMs': 41}");
    assert_eq!(stripped(r#"{"columns":["a"],"records":[["SECRET"]]}"#), r#"{"columns":["a"],"records":[]}"#);
}

#[test]
fn gzip_and_utf16_are_unpacked_first() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(response(ROWS).as_bytes()).unwrap();
    assert_eq!(stripped(packer.finish().unwrap()), response(""));
    assert_eq!(stripped(response(ROWS).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), response(""));
}

#[test]
fn no_cut_or_wrap_lets_a_row_through() {
    let whole = response(ROWS);
    let next = response("").replace("41", "42");
    for at in 0..whole.len() {
        let (head, tail) = whole.split_at(at);
        for damaged in [head, tail, &format!("{head}\n{tail}"), &format!("{head}\n\nSecond try:\n{whole}")] {
            assert!(!stripped(damaged).contains("SECRET"), "{damaged}\ngave\n{}", stripped(damaged));
        }
        assert!(stripped(format!("{head}\n{next}")).ends_with(&next), "{head}");
    }
}

#[test]
fn rows_with_an_elided_end_keep_the_statistics() {
    let elided = r#"{"resultTable":{"rows":[["SECRET",1], ... "numRowsResultSet":3}"#;
    assert_eq!(stripped(elided), r#"{"resultTable":{"rows":[]},"numRowsResultSet":3}"#);
}

#[test]
fn text_that_only_mentions_rows_stays() {
    let text = "WARN too many rows: [5 of it's limit\nINFO rows=[1] emittedRows: [2]\nINFO next";
    assert_eq!(stripped(text), text);
}

#[test]
fn a_link_holds_no_rows() {
    let fragment = share::encode(&[("run".to_owned(), response(ROWS).into())], &Options::new()).unwrap();
    assert_eq!(share::decode(&fragment).unwrap().0[0].1, response("").as_bytes());
}

#[test]
fn a_result_pasted_as_a_table_is_in_no_link() {
    let tables = [
        "+--------+------+\n| status | n    |\n+--------+------+\n| SECRET | 4111 |\n| failed | 4112 |\n+--------+------+",
        "status | n\n---|---\nSECRET | 4111\nfailed | 4112",
        "┌────────┬──────┐\n│ status │ n    │\n│ SECRET │ 4111 │\n│ failed │ 4112 │\n└────────┴──────┘",
        "status\tn\nSECRET\t4111\nfailed\t4112",
        "status,n\nSECRET,4111\nfailed,4112",
        r#"[{"status":"SECRET","n":4111},{"status":"failed","n":4112}]"#,
        "[\n  [\"SECRET\", 4111],\n  [\"failed\", 4112]\n]",
    ];
    let (sql, run) = ("SELECT status, COUNT(*) AS n FROM orders GROUP BY 1", response(""));
    for (table, anonymise) in tables.into_iter().flat_map(|table| [(table, false), (table, true)]) {
        let plan = "BROKER_REDUCE(limit:10)\n└── COMBINE_AGGREGATE";
        for paste in [
            format!("{sql};\n{table}\n{run}"),
            format!("{sql}\n\n{table}\n"),
            format!("{sql}\n{table}\n{run}"),
            format!("{plan}\n\n{table}"),
        ] {
            let options = Options::new().with("anonymise", anonymise);
            let link = share::encode(&[("paste".to_owned(), paste.clone().into())], &options).unwrap();
            let text = String::from_utf8(share::decode(&link).unwrap().0.remove(0).1).unwrap();
            assert!(["SECRET", "411", "failed"].iter().all(|cell| !text.contains(cell)), "{paste}\ngave\n{text}");
            assert!(text.contains("GROUP BY 1") || text.contains("COMBINE_AGGREGATE"), "{text}");
        }
    }
}

/// Tables that are read stay in links, and so does everything that only looks like a credential.
#[test]
fn a_link_changes_no_fixture_that_holds_no_result() {
    for name in support::list(".", "").into_iter().filter(|name| !name.ends_with(".md") && !name.contains("links/")) {
        let paste = support::cases::fixture(&name);
        let link = share::encode(std::slice::from_ref(&paste), &Options::new()).unwrap();
        assert!(share::decode(&link).unwrap().0[0].1 == without_result_rows(paste.1), "{name}");
    }
}

#[test]
fn every_fixture_means_the_same_without_its_rows() {
    let meaning = |bytes: Vec<u8>| {
        let mut case = Case::new();
        case.add("paste", bytes).ok()?;
        let report = support::report(&case, &Options::new().with("verbose", true));
        Some(["findings", "plans", "queries"].map(|key| report[key].clone()))
    };
    let mut changed = 0;
    for name in [support::list("captures", ".json"), support::list("pastes", ".txt")].concat() {
        let text = support::text(&name);
        let after = stripped(text.clone());
        if after != text {
            changed += 1;
            assert_eq!(meaning(after.clone().into()), meaning(text.into()), "{name}");
        }
        if let Ok(json) = serde_json::from_str::<Value>(&after) {
            let first = json["resultTable"]["dataSchema"]["columnNames"][0].as_str().unwrap_or_default();
            let has_rows = json["resultTable"]["rows"].get(0).is_some();
            assert_eq!(has_rows, ["Operator", "SQL"].contains(&first), "{name}");
        }
    }
    assert!(changed > 10);
}
