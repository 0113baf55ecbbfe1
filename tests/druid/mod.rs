//! The outputs of a live Druid 33, each against what an expert would say of it.
#![cfg(feature = "views")]

mod availability;
mod coordinator;
mod queries;
mod supervisors;

use segscope::{Case, Options};
use serde_json::Value;

use crate::support;

fn text(name: &str) -> String {
    support::text(&format!("captures/druid-live/{name}"))
}

fn case(names: &[&str]) -> Case {
    let paths: Vec<String> = names.iter().map(|name| format!("captures/druid-live/{name}")).collect();
    support::case(&paths.iter().map(String::as_str).collect::<Vec<_>>())
}

fn report(case: &Case) -> Value {
    support::report(case, &Options::new())
}

/// `tone: text`.
fn verdict(report: &Value) -> String {
    format!("{}: {}", report["verdict"]["tone"].as_str().unwrap(), report["verdict"]["text"].as_str().unwrap())
}

/// The ids of the warnings and errors.
fn alarms(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["severity"] != "info").map(|finding| finding["id"].as_str().unwrap()).collect()
}

/// All the words of a finding, or none.
fn told(report: &Value, id: &str) -> String {
    let finding = report["findings"].as_array().unwrap().iter().find(|finding| finding["id"] == id);
    finding.map(Value::to_string).unwrap_or_default()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}
