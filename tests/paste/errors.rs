use segscope::Error;
use segscope::paste::json::Json;
use segscope::paste::{self, Kind, ReadError, Reading};

/// Reads with a reader that knows only objects whose `rows` is a list.
fn read(text: &str) -> Result<Reading, Error> {
    paste::read("paste", 0, text.into(), &mut |document, _| {
        let Some(rows) = (document.kind == Kind::Json)
            .then(|| Json::parse(document.text))
            .transpose()?
            .and_then(|json| json.get("rows"))
        else {
            return Ok(None);
        };
        if rows.is_array() {
            Ok(Some("rows".to_owned()))
        } else {
            Err(ReadError::with_hint(rows.mismatch("rows", "a list"), "Run it again."))
        }
    })
}

fn error(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn garbage_and_nothing_are_located_and_described() {
    let expected = "expected a known output as JSON, a table, a plan or a log, found";
    assert_eq!(error(" \n"), format!("paste: line 1, column 1: {expected} nothing"));
    assert_eq!(
        error("\n  what now?"),
        format!("paste: line 2, column 3: {expected} text that starts with `what now?`")
    );
    assert_eq!(
        error("hi\n{\"kind\": 1}"),
        format!("paste: line 2, column 1: {expected} JSON that starts with the key `kind`")
    );
}

#[test]
fn damage_that_repair_does_not_help_is_reported_where_it_is() {
    for text in ["{\n  \"a\": 1,\n  \"b\": ?!\n}", "{\n\n  \"b\": ?!\n}"] {
        assert!(
            error(text).starts_with("paste: line 3, column 8: the JSON is damaged here (expected value, found `?!`)"),
            "{}",
            error(text)
        );
    }
}

#[test]
fn a_cut_is_named_as_the_cause() {
    assert_eq!(
        error("{\"a\": 1, \"ro"),
        "paste: line 1, column 12: the JSON is cut off here, and the rest of it is no known output"
    );
    assert!(error("{\"rows\": 7, \"a").contains("it is a number (part of the paste is cut off or left out)"));
}

#[test]
fn a_readers_error_points_into_the_paste_through_every_change() {
    let pastes = [
        "{\"rows\": 7}",
        "Look:\n```json\n{ // why?\n  'é': None, 'rows': 7}\n```",
        "> ```\n> {\n>   \"rows\": 7\n> }",
        "<pre>\n{&quot;rows&quot;: 7}</pre>",
        "\x1b[1m\"{\\\"a\\\":1,\\\"rows\\\":7}\"",
        "app | {\napp |   \"rows\": 7\napp | }",
    ];
    for text in pastes {
        let (line, content) = text.lines().enumerate().find(|(_, line)| line.contains('7')).unwrap();
        let column = content.chars().position(|char| char == '7').unwrap();
        let place = format!("line {}, column {}", line + 1, column + 1);
        assert_eq!(error(text), format!("paste: {place}: `rows` should be a list, but it is a number\nRun it again."));
    }
}

#[test]
fn beside_something_readable_failures_are_notes() {
    let reading = read("{\"rows\": []}\nand\n{\"rows\": 7, \"a\": {}}\nand\n{\"kind\": 1}").unwrap();
    assert_eq!(
        reading.notes,
        [
            "Line 3, column 10: skipped a part that could not be read: `rows` should be a list, but it is a number. Run it again.",
            "Line 5, column 1: skipped JSON that starts with the key `kind`, which is no known output."
        ]
    );
    assert_eq!(read(&format!("{{\"rows\": []}}{}", "\nand\n{\"a\": 1}".repeat(50))).unwrap().notes.len(), 6);
}

#[test]
fn only_possible_data_counts_as_unread() {
    let has_unread_parts = |rest: &str| read(&format!("{{\"rows\": []}}\n{rest}")).unwrap().has_unread_parts;
    assert!(!has_unread_parts("Why is this slow?\nThanks, everyone"));
    for data in [
        "{\"a\": 1}",
        "GROUP    TOPIC    LAG",
        "server,size\nh1,5",
        "lag{table=\"a\"} 5",
        "2024-06-01 09:14:27 ERROR it broke",
    ] {
        assert!(has_unread_parts(data), "{data}");
    }
}

#[test]
fn outputs_are_found_inside_unknown_envelopes() {
    let envelopes = [
        r#"{"status": 200, "body": "{\"rows\": []}"}"#,
        r#"[{"rows": []}, {"rows": [1]}]"#,
        r#"{"log":"{\n","stream":"stdout"}
{"log":"  \"rows\": []\n","stream":"stdout"}
{"log":"}\n","stream":"stdout"}"#,
    ];
    for text in envelopes {
        assert_eq!(read(text).unwrap().contents, ["rows"], "{text}");
    }
}

#[test]
fn a_known_table_is_refused_with_what_it_lacks() {
    for (text, cause) in [
        ("Operator_Id,Parent_Id\n1,0\n", "this plan lacks `Operator`"),
        ("RESOURCES\tATTRIBUTES\nx\ty\n", "this Druid plan lacks `PLAN`"),
        ("PLAN,RESOURCES,ATTRIBUTES\n", "this Druid plan has a header but no row"),
        ("timeUsedMs\tnumDocsScanned\tnumSegmentsQueried\n", "this table of statistics has a header but no row"),
        ("server_type,tier,curr_size,max_size\nhistorical,hot,1,2\n", "this list of servers lacks `server`"),
        ("tier,datasource,start,segments\nhot,a,2024-01-01,2\n", "this placement lacks `server` and `end`"),
    ] {
        assert_eq!(segscope::Case::new().add("table", text).unwrap_err().message, cause);
    }
    let hint = segscope::Case::new().add("table", "PLAN,RESOURCES\n").unwrap_err().hint.unwrap();
    assert!(hint.ends_with("\nEXPLAIN PLAN FOR SELECT …"), "{hint}");
}
