//! Small pastes for the findings' tests.

use crate::{Case, Finding, Options};

/// State maps from `s1: A ON, B ERR; s2: A CO`. A name ending in `*N` stands for N segments.
pub fn maps(text: &str) -> String {
    let states = [("ON", "ONLINE"), ("CO", "CONSUMING"), ("OFF", "OFFLINE"), ("ERR", "ERROR")];
    let entry = |entry: &str| {
        let (server, state) = entry.trim().split_once(' ').unwrap();
        format!("\"{server}\":\"{}\"", states.iter().find(|(short, _)| *short == state).unwrap().1)
    };
    let mut segments = Vec::new();
    for (name, map) in text.split(';').filter_map(|segment| segment.trim().split_once(':')) {
        let map = map.split(',').map(entry).collect::<Vec<_>>().join(",");
        match name.split_once('*') {
            Some((stem, count)) => {
                segments.extend((0..count.parse().unwrap()).map(|at: u32| format!("\"{stem}{at}\":{{{map}}}")))
            }
            None => segments.push(format!("\"{name}\":{{{map}}}")),
        }
    }
    format!("{{{}}}", segments.join(","))
}

/// The routing findings for two states of one table, with further pastes.
pub fn findings(ideal: &str, external: &str, pastes: &[&str], options: &[(&str, &str)]) -> Vec<Finding> {
    let kind = if ideal.contains("__") { "REALTIME" } else { "OFFLINE" };
    let mut case = Case::new();
    for (name, text) in [("ideal", ideal), ("external", if external == "=" { ideal } else { external })] {
        case.add(name, format!("{{\"{kind}\":{}}}", maps(text))).unwrap();
    }
    pastes.iter().for_each(|paste| case.add("paste", *paste).unwrap());
    let options = options.iter().fold(Options::new(), |options, (key, value)| options.with(key, value));
    let mut findings = case.report(&options).unwrap().findings;
    findings.retain(|finding| finding.view == crate::View::Routing);
    findings
}

/// The findings as `severity id`.
pub fn ids(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|finding| format!("{} {}", finding.severity.key(), finding.id)).collect()
}
