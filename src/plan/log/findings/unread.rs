//! A log that would otherwise pass a gate on lines that do not tell how its queries ended.

use crate::diagnosis::{Conclusion, Rule, Subject};
use crate::plan::log::{Outcome, Queries, Query, Source};
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "log-outcome-unknown",
    view: View::Plan,
    rank: 29,
    fires: "Only under a gate (`--fail-on`), and at its severity: a log has lines that report a failure (level ERROR, \
            a crash of the JVM, a rejected query), only servers' lines, or broker lines that end before `exceptions=`.",
    silent: "Another finding fails the gate already.",
};

pub fn check(log: &Queries) -> Option<Conclusion> {
    let is_brokers = |query: &&Query| log.entry(query).source == Source::Broker || log.request(query).is_some();
    let mut brokers = log.list.iter().filter(is_brokers).peekable();
    let (title, fix) = match log.store.errors {
        _ if log.list.is_empty() => return None,
        0 if brokers.peek().is_some() && brokers.all(|query| query.outcome != Outcome::Unknown) => return None,
        0 => ("The log does not tell how every query ended".to_owned(), "Add the broker's log, with its lines whole."),
        errors => (
            format!("The log has {} about an error, a crash or a rejected query", format::plural(errors, "line")),
            "Read those lines: a query can fail without a query line.",
        ),
    };
    let finding =
        RULE.finding(Severity::Warning, title).evidence("Only a broker's query line reports a loss.").fix(fix);
    Some(finding.about([Subject::Log]))
}
