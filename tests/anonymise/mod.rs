//! Anonymised cases mean the same, and tell nothing else.

#![cfg(all(feature = "cli", feature = "views"))]

mod command_line;
mod forms;
mod hashes;
mod leaks;
mod option;
mod same_meaning;

use crate::support::{self, cases};

use cases::{files, fixture, groups, open, samples};
use segscope::Options;
use segscope::share::{Paste, anonymise};
use serde_json::Value;

fn pasted(texts: &[&str]) -> Vec<Paste> {
    texts.iter().map(|text| ("paste".to_owned(), text.as_bytes().to_vec())).collect()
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

/// What differs in meaning between a case and its anonymised form: findings, and every number, flag and list length.
fn difference(pastes: &[Paste], options: &Options) -> Option<String> {
    fn figures(value: &Value, path: &str, found: &mut Vec<String>) {
        const WORDS: [&str; 6] = ["/id", "/severity", "/engine", "/state", "/partition", "/requestId"];
        match value {
            Value::Object(members) => {
                // A failure's names and causes are found in paths, loggers and quotations too, which are not kept.
                let is_of_names =
                    |key: &str| path.starts_with("/failures") && (key.ends_with('s') || key == "rootCause");
                let is_kept = |key: &str| {
                    !["notes", "pastes", "snippets", "focus", "request", "fixes", "advice"].contains(&key)
                        && !is_of_names(key)
                };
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
            // Druid's ids are any text that a client chooses.
            Value::String(id) if path.ends_with("/requestId") && id.parse::<i64>().is_err() => {}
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
