//! Anonymised cases mean the same, and tell nothing else.

#![cfg(all(feature = "cli", feature = "views"))]

mod command_line;
mod forms;
mod hashes;
mod leaks;
mod same_meaning;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use segscope::share::{Paste, anonymise};
use segscope::{Case, Options, View, guide};
use serde_json::Value;

fn fixture(name: &str) -> Paste {
    (name.rsplit('/').next().unwrap().to_owned(), std::fs::read(support::path(name)).unwrap())
}

fn pasted(texts: &[&str]) -> Vec<Paste> {
    texts.iter().map(|text| ("paste".to_owned(), text.as_bytes().to_vec())).collect()
}

fn open(pastes: &[Paste]) -> Result<Case, segscope::Error> {
    let mut case = Case::new();
    pastes.iter().try_for_each(|(name, bytes)| case.add(name, &bytes[..]))?;
    Ok(case)
}

fn report(pastes: &[Paste], options: &Options) -> Value {
    support::report(&open(pastes).unwrap(), options)
}

fn anonymised_report(pastes: &[Paste], options: &Options) -> Value {
    let (pastes, options) = anonymise(pastes, options).unwrap();
    report(&pastes, &options)
}

/// All that the recipient gets.
fn shared_text((pastes, options): &(Vec<Paste>, Options)) -> String {
    let pastes = pastes.iter().map(|(name, bytes)| format!("{name}\n{}\n", str::from_utf8(bytes).unwrap()));
    pastes.chain(options.iter().map(|(key, value)| format!("{key}={value}\n"))).collect()
}

/// The samples of the start screen, each with its files.
fn samples() -> Vec<(String, Vec<Paste>)> {
    let samples = View::ALL.into_iter().flat_map(|view| guide::of(view).samples);
    let file = |name: &&str| fixture(&format!("../../www/samples/{name}"));
    samples.map(|sample| (sample.title.to_owned(), sample.files.iter().map(file).collect())).collect()
}

/// Every capture, paste and sample file that can be read.
fn files() -> Vec<(String, Paste)> {
    static FILES: OnceLock<Vec<(String, Paste)>> = OnceLock::new();
    FILES.get_or_init(read_files).clone()
}

fn read_files() -> Vec<(String, Paste)> {
    let names = ["captures", "pastes", "../../www/samples"].into_iter().flat_map(|folder| support::list(folder, ""));
    let files = names.filter(|name| !name.ends_with(".md")).map(|name| (name.clone(), fixture(&name)));
    files.filter(|(_, paste)| open(std::slice::from_ref(paste)).is_ok()).collect()
}

/// The files that belong together: a query's by their stem, a table's by their folder.
fn groups() -> Vec<(String, Vec<Paste>)> {
    let mut groups: BTreeMap<String, Vec<Paste>> = BTreeMap::new();
    for (name, paste) in files().into_iter().filter(|(name, _)| name.starts_with("captures")) {
        let folder = name.rsplit_once('/').unwrap().0;
        let is_by_stem = name.contains("pinot-plans") || name.contains("druid");
        let stem = if is_by_stem { paste.0.split('.').next().unwrap() } else { "" };
        groups.entry(format!("{folder}/{stem}")).or_default().push(paste);
    }
    groups.into_iter().filter(|(_, pastes)| pastes.len() > 1).chain(samples()).collect()
}

/// What differs in meaning between a case and its anonymised form: findings, and every number, flag and list length.
fn difference(pastes: &[Paste], options: &Options) -> Option<String> {
    fn figures(value: &Value, path: &str, found: &mut Vec<String>) {
        const WORDS: [&str; 6] = ["/id", "/severity", "/engine", "/state", "/partition", "/requestId"];
        match value {
            Value::Object(members) => {
                let is_kept = |key: &str| !["notes", "pastes", "snippets", "focus", "request"].contains(&key);
                // Where the keys are names, the members must come in the same order.
                let is_by_name = path.ends_with("/neverSafe") || path.ends_with("/candidates");
                for (at, (key, member)) in members.iter().filter(|(key, _)| is_kept(key)).enumerate() {
                    let key = if is_by_name { at.to_string() } else { key.clone() };
                    figures(member, &format!("{path}/{key}"), found);
                }
            }
            Value::Array(items) => {
                found.push(format!("{path} has {}", items.len()));
                items.iter().enumerate().for_each(|(at, item)| figures(item, &format!("{path}/{at}"), found));
            }
            Value::String(_) if !WORDS.iter().any(|word| path.ends_with(word)) => {}
            // Sums may be taken in another order.
            Value::Number(number) if number.is_f64() => found.push(format!("{path} {:.8e}", number.as_f64().unwrap())),
            other => found.push(format!("{path} {other}")),
        }
    }
    let (aliased, aliased_options) = match anonymise(pastes, options) {
        Ok(anonymised) => anonymised,
        Err(error) => return Some(error.to_string()),
    };
    let [before, after] = [report(pastes, options), report(&aliased, &aliased_options)].map(|report| {
        let mut found = Vec::new();
        figures(&report, "", &mut found);
        found
    });
    let at = (0..before.len().max(after.len())).find(|at| before.get(*at) != after.get(*at))?;
    Some(format!("{:?} became {:?}", before.get(at), after.get(at)))
}
