//! Reads `"Name Time":12` entries by scanning, so that escaped, unescaped and cut-off traces all read alike.

use super::Trace;
use super::timing::Tally;
use crate::paste::json::Json;

/// Reads a response's `traceInfo`, whose values are strings holding JSON, or null for a server that failed.
pub fn read_member(trace_info: Json) -> Option<Trace> {
    let mut tallies = Vec::new();
    for (server, value) in trace_info.entries() {
        tallies.push(Tally::new(Some(server.into_owned())));
        scan(&value.to_text(), &mut tallies);
    }
    finish(tallies)
}

/// Reads the timings in any piece of a trace.
pub fn read_fragment(text: &str) -> Option<Trace> {
    let mut tallies = vec![Tally::new(None)];
    scan(text, &mut tallies);
    finish(tallies)
}

pub fn may_be_in(prefix: &str) -> bool {
    prefix.contains(" Time\"") || prefix.contains(" Time\\")
}

/// Looks at each key: a timing, a thread (`0`, `0_1`), or a server, whose value opens a list of threads.
fn scan(text: &str, tallies: &mut Vec<Tally>) {
    let is_padding = |character: char| character.is_ascii_whitespace() || matches!(character, '\\' | '"');
    let mut pieces = text.split('"').map(|piece| piece.trim_end_matches('\\'));
    let mut key = "";
    while let Some(piece) = pieces.next() {
        let name = std::mem::replace(&mut key, piece);
        let Some(value) = piece.trim_start().strip_prefix(':').map(|value| value.trim_start_matches(is_padding)) else {
            continue;
        };
        let Some(tally) = tallies.last_mut() else { return };
        if let Some(class) = name.strip_suffix(" Time").filter(|class| is_class(class)) {
            let digits = value.bytes().take_while(u8::is_ascii_digit).count();
            if let Ok(millis) = value[..digits].parse::<u32>() {
                tally.add(class, millis.into());
            }
        } else if is_thread(name) {
            tally.start_thread(name != "0");
        } else {
            let mut ahead = pieces.clone();
            let opening = if value.is_empty() { ahead.next().unwrap_or_default() } else { value };
            if opening.starts_with('[') && ahead.next().is_some_and(is_thread) {
                tallies.push(Tally::new(Some(name.to_owned())));
            }
        }
    }
}

fn is_thread(key: &str) -> bool {
    key.starts_with('0') && key.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
}

/// Keeps a column such as "Start Time" from being taken for a trace.
fn is_class(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'$')
        && name.bytes().filter(u8::is_ascii_uppercase).count() > 1
}

fn finish(tallies: Vec<Tally>) -> Option<Trace> {
    let mut servers: Vec<_> =
        tallies.into_iter().map(Tally::finish).filter(|server| !server.operators.is_empty()).collect();
    servers.sort_by(|left, right| right.total_ms().total_cmp(&left.total_ms()));
    (!servers.is_empty()).then_some(Trace { servers })
}
