//! The printed script against a controller's mock.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use segscope::Case;
use serde_json::{Value, json};

use super::{RELEASE_1_5, advice, live, plan, report, scan};
use crate::collect::mock::Mock;
use crate::support;

const JOB: &str = "0b1c2d3e-0000-4000-8000-123456789abc";

struct Controller {
    mock: Mock,
    /// The table's sides, and its schema.
    state: Arc<Mutex<Value>>,
    folder: PathBuf,
}

impl Controller {
    /// `refused` is a part of the paths that it answers with an error.
    fn new(name: &str, mut state: Value, refused: &'static str) -> Controller {
        state["schema"] = json!({"schemaName": "t", "dimensionFieldSpecs": []});
        let state = Arc::new(Mutex::new(state));
        let shared = state.clone();
        let mock = Mock::new(move |path, request| {
            let (mut state, body) = (shared.lock().unwrap(), request.split_once("\r\n\r\n").unwrap().1);
            let answer = match request.split(' ').next().unwrap() {
                _ if path.contains(refused) => return (400, json!({"error": "it is not valid"}).to_string()),
                "PUT" => {
                    let sent: Value = serde_json::from_str(body).unwrap();
                    let key = sent["tableType"].as_str().unwrap_or("schema").to_owned();
                    state[key] = sent;
                    json!({})
                }
                "POST" => json!({"status": format!("Submitted reload job id: {JOB}, sent 2 reload messages")}),
                _ if path.ends_with(JOB) => json!({"totalSegmentCount": 4, "successCount": 4}),
                _ if path.ends_with("/schema") => state["schema"].clone(),
                _ if path.ends_with("/idealstate") => {
                    json!({"REALTIME": {"t__0__0": {"s": "ONLINE"}, "t__0__1": {"s": "CONSUMING"}}})
                }
                _ => state.clone(),
            };
            (200, answer.to_string())
        });
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("fixes").join(name);
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        Controller { mock, state, folder }
    }

    /// Whether it succeeded, and all that it printed.
    fn run(&self, script: &str) -> (bool, String) {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]).current_dir(&self.folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        let variables = [("CONTROLLER", &*self.mock.address), ("TABLE", "t"), ("AUTHORIZATION", "Bearer s3cret")];
        let output = shell.envs(variables).env("CURL_HOME", &self.folder).output().unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn side(&self, key: &str) -> Value {
        self.state.lock().unwrap()[key].clone()
    }

    /// The calls that are no GET.
    fn writes(&self) -> Vec<String> {
        let lines = self.mock.requests().into_iter().map(|request| request.split(" HTTP").next().unwrap().to_owned());
        lines.filter(|line| !line.starts_with("GET")).collect()
    }
}

fn script(case: &Case) -> String {
    report(case)["fixes"][0]["script"].as_str().unwrap().to_owned()
}

fn table(kind: &str, more: Value) -> Value {
    let mut config = json!({"tableName": format!("t_{kind}"), "tableType": kind, "tableIndexConfig": {}});
    more.as_object().unwrap().iter().for_each(|(key, value)| config[key] = value.clone());
    json!({kind: config})
}

#[test]
fn it_validates_adds_reloads_once_and_prints_a_way_back_that_works() {
    let before = support::json("faults/advice/04-config.json");
    let controller = Controller::new("whole", before.clone(), "nothing");
    let case = advice(&["04-config.json", "04-function.json", "04-like-listed.json"]);
    let (is_done, printed) = controller.run(&script(&case));
    assert!(is_done && !printed.contains("s3cret"), "{printed}");
    assert_eq!(controller.side("OFFLINE"), report(&case)["fixes"][0]["config"]);
    assert_eq!(
        controller.side("schema")["dimensionFieldSpecs"],
        json!([{"name": "city_lower", "dataType": "STRING", "maxLength": i32::MAX}])
    );
    let writes = [
        "POST /tableConfigs/validate",
        "PUT /schemas/t",
        "PUT /tables/parcels",
        "POST /segments/parcels/reload?type=OFFLINE",
    ];
    assert_eq!(controller.writes(), writes);

    assert!(controller.run(&script(&case)).1.contains("Nothing was changed"));
    assert_eq!(controller.writes(), writes);

    let way_back: Vec<_> = printed.lines().filter(|line| line.starts_with("  curl")).collect();
    assert!(controller.run(&way_back.join("\n")).0);
    assert_eq!(controller.side("OFFLINE"), before["OFFLINE"]);
    assert!(controller.mock.requests().iter().all(|request| request.contains("Authorization: Bearer s3cret")));
}

#[test]
fn the_script_makes_of_a_config_what_the_report_does() {
    let pattern = plan("FILTER_FULL_SCAN(operator:REGEXP_LIKE,predicate:regexp_like(a,'x.y'))");
    let json = plan("FILTER_EXPRESSION(operator:EQ,predicate:jsonextractscalar(a,'$.b','STRING') = '1')");
    let field = |more: Value| json!({"fieldConfigList": [more]});
    for (at, (plan, more)) in [
        (&scan("a"), json!({"tableIndexConfig": null, "segmentsConfig": {}})),
        (&scan("a"), json!({"tableIndexConfig": {"noDictionaryColumns": ["a"], "bloomFilterConfigs": {"b": {}}}})),
        (&scan("a"), field(json!({"name": "a", "indexes": {"inverted": {}}}))),
        (&pattern, field(json!({"name": "a", "indexType": "TEXT", "indexes": null}))),
        (
            &pattern,
            field(json!({"name": "a", "encodingType": "DICTIONARY", "indexTypes": [], "indexes": {"inverted": {}}})),
        ),
        (&json, json!({"tableIndexConfig": {"jsonIndexConfigs": {"b": {"maxLevels": 2}}}})),
        (&json, json!({"tableIndexConfig": {"jsonIndexColumns": ["b"]}})),
    ]
    .into_iter()
    .enumerate()
    {
        let before = table("OFFLINE", more);
        let case = support::pasted(&[plan, &before.to_string(), RELEASE_1_5]);
        let controller = Controller::new(&format!("alike-{at}"), before, "nothing");
        let (is_done, printed) = controller.run(&script(&case));
        assert!(is_done, "{printed}");
        assert_eq!(controller.side("OFFLINE"), report(&case)["fixes"][0]["config"]);
    }
}

#[test]
fn what_does_not_fit_the_live_table_changes_nothing() {
    let transform = json!({"transformConfigs": [{"columnName": "email_lower", "transformFunction": "upper(email)"}]});
    let off = json!([{"name": "customerId", "indexes": {"inverted": {"disabled": true}}}]);
    let star_trees = support::case(&["faults/advice/05-star-some.json"]);
    for (at, (case, more, refused, words)) in [
        (live("01-customer", &[]), json!({}), "validate", "it is not valid"),
        (
            live("01-customer", &[]),
            json!({"tableIndexConfig": {"noDictionaryColumns": ["customerId"]}}),
            "nothing",
            "raw",
        ),
        (live("01-customer", &[]), json!({"fieldConfigList": off}), "nothing", "off"),
        (live("09-lower-email", &[]), json!({"ingestionConfig": transform}), "nothing", "upper(email)"),
        (live("09-lower-email", &[]), json!({"upsertConfig": {"mode": "PARTIAL"}}), "nothing", "partial upsert"),
        (star_trees, json!({}), "nothing", "no star-tree"),
    ]
    .into_iter()
    .enumerate()
    {
        let controller = Controller::new(&format!("unfit-{at}"), table("OFFLINE", more), refused);
        let (is_done, printed) = controller.run(&script(&case));
        assert!(!is_done && printed.contains(words) && printed.contains("Nothing was changed"), "{printed}");
        assert!(controller.writes().iter().all(|call| call.ends_with("validate")));
    }
}

#[test]
fn a_failed_reload_prints_the_way_back_and_is_tried_by_the_next_run() {
    let controller = Controller::new("failed", table("OFFLINE", json!({})), "/reload");
    for _ in 0..2 {
        let (is_done, printed) = controller.run(&script(&support::pasted(&[&scan("a")])));
        assert!(!is_done && printed.contains("The way back"), "{printed}");
    }
    assert_eq!(controller.writes().iter().filter(|call| call.starts_with("PUT")).count(), 1);
}

#[test]
fn both_sides_change_and_partial_upsert_is_never_made_to_commit() {
    let mut hybrid = table("REALTIME", json!({"upsertConfig": {"mode": "PARTIAL"}}));
    hybrid["OFFLINE"] = table("OFFLINE", json!({}))["OFFLINE"].take();
    let controller = Controller::new("hybrid", hybrid, "nothing");
    let (is_done, printed) = controller.run(&script(&support::pasted(&[&scan("a")])));
    assert!(is_done && !printed.contains("reload?type=REALTIME"), "{printed}");
    assert_eq!(controller.side("REALTIME")["tableIndexConfig"]["invertedIndexColumns"], json!(["a"]));
    assert_eq!(
        controller.writes()[4..],
        ["POST /segments/t/reload?type=OFFLINE", "POST /segments/t_REALTIME/t__0__0/reload"]
    );
}

#[test]
fn all_that_the_command_prints_is_a_script_in_which_names_stay_text() {
    let controller = Controller::new("names", table("OFFLINE", json!({})), "nothing");
    let column = "a$(touch x)`touch y`\nSUMMARY\nSTEPS\ntouch z\n@ADD@";
    std::fs::write(controller.folder.join("plan.json"), scan(column)).unwrap();
    let fix = |more: &str| format!("'{}' fix plan.json {more}", env!("CARGO_BIN_EXE_segscope"));
    let (is_done, printed) = controller.run(&format!("{} > fix.sh && sh fix.sh", fix("")));
    assert!(is_done && ["x", "y", "z"].iter().all(|name| !controller.folder.join(name).exists()), "{printed}");
    assert_eq!(controller.side("OFFLINE")["tableIndexConfig"]["invertedIndexColumns"], json!([column]));
    let (is_done, printed) = controller.run(&fix("--without inverted:b"));
    assert!(!is_done && printed.contains("no change is `inverted:b`"), "{printed}");
}

#[test]
fn it_stops_where_it_cannot_know_that_a_change_is_harmless() {
    let of = |filter: &str| script(&support::pasted(&[&plan(filter)]));
    let json = of("FILTER_EXPRESSION(operator:EQ,predicate:jsonextractscalar(attrs,'$.a','STRING') = 'x')");
    let narrow = json!({"tableIndexConfig": {"jsonIndexConfigs": {"attrs": {"maxLevels": 1}}}});
    let lower = of("FILTER_EXPRESSION(operator:EQ,predicate:lower(email) = 'x')");
    for (name, script, config, refused, said) in [
        ("narrow", &json, narrow, "nothing", "leaves paths or values out"),
        ("no-zookeeper", &json, json!({}), "/zk/", "NO_VARIABLES=1"),
        ("taken", &lower, json!({}), "nothing", "has a column email_lower"),
    ] {
        let controller = Controller::new(name, table("OFFLINE", config), refused);
        controller.state.lock().unwrap()["schema"]["dimensionFieldSpecs"] = json!([{"name": "email_lower"}]);
        let (is_done, printed) = controller.run(script);
        assert!(!is_done && printed.contains(said) && controller.writes().is_empty(), "{printed}");
    }
}

#[test]
fn a_table_that_marks_late_rows_is_never_made_to_commit() {
    let upsert = json!({"upsertConfig": {"mode": "FULL", "outOfOrderRecordColumn": "late"}});
    let controller = Controller::new("late", table("REALTIME", upsert), "nothing");
    assert!(controller.run(&script(&support::pasted(&[&scan("city")]))).0);
    assert_eq!(controller.writes().last().unwrap(), "POST /segments/t_REALTIME/t__0__0/reload");
}
