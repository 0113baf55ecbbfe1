use super::unreached::{Unreached, has_unsent};
use super::{Evidence, showing};
use crate::diagnosis::{Conclusion, Rule};
use crate::plan::log::{Field, Outcome, Queries, Query};
use crate::plan::sql;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "log-failed-queries",
    view: View::Plan,
    rank: 14,
    fires: "Broker lines count an exception and read no data, or lines of Druid's request log say `\"success\":false`.",
    silent: "Data was read, which makes the result incomplete instead. A query that was sent to every server and that \
             none answered is put down to its timeout, and no server is blamed.",
};

pub(super) fn check(evidence: &Evidence, found: &[Conclusion]) -> Option<Conclusion> {
    let failed = evidence.ended(Outcome::Failed, found)?;
    let mut text = evidence.where_and_when(&failed);
    if failed.iter().all(|query| evidence.log.request(query).is_some()) {
        return Some(of_druid(evidence, &failed, text));
    }
    let mut fixes = Vec::new();
    if let Some(unreached) = Unreached::among(evidence.log, &failed) {
        text += &unreached.evidence();
        fixes.push(Unreached::FIX);
    }
    let sent: Vec<&Query> = failed.iter().copied().filter(|query| !has_unsent(evidence.log, query)).collect();
    let unanswered: Vec<&Query> = sent.iter().copied().filter(|query| is_unanswered(evidence.log, query)).collect();
    if !sent.is_empty() {
        fixes.push(
            "The line counts exceptions but does not name them: search the broker's and servers' logs for the request \
             id, or run the query again and paste the response.",
        );
    }
    if !unanswered.is_empty() {
        text += &format!(
            " In {}, no server answered at all, which usually means a timeout.",
            format::plural(unanswered.len(), "query")
        );
        fixes.push(match unanswered.iter().filter_map(|query| evidence.log.statement(query)).any(is_trivial) {
            true => {
                "Even a query that only fetches a few rows got no answer, so neither its cost nor `timeoutMs` is the \
                 cause. If the servers' logs show that they ran it, the broker or its connections are stuck: restart \
                 that broker. If not, find what keeps the servers busy."
            }
            false => "For a timeout, cut the work or raise `timeoutMs`.",
        });
    }
    let fix = fixes.join(" ");
    let finding =
        RULE.finding(Severity::Error, format!("{} failed", evidence.how_many(failed.len()))).evidence(text).fix(fix);
    Some(
        showing(finding, Outcome::Failed)
            .snippet("Find the exception", evidence.search_command(failed[0]))
            .about(evidence.subjects(&failed)),
    )
}

/// Druid's lines name their exceptions, which the catalogue explains one by one.
fn of_druid(evidence: &Evidence, failed: &[&Query], text: String) -> Conclusion {
    let took = failed[0]
        .time_ms
        .filter(|_| evidence.all.len() == 1)
        .map(|millis| format!(" after {}", format::duration(millis.into())));
    let slowest = evidence.log.error(failed[0]).and_then(|error| error.lines().next());
    let lead = if failed.len() == 1 { "It" } else { "The slowest" };
    let slowest = slowest.map(|error| format!(" {lead} ended with {}.", format::code(&format::clip(error, 240))));
    let finding = RULE
        .finding(Severity::Error, format!("{} failed{}", evidence.how_many(failed.len()), took.unwrap_or_default()))
        .evidence(text + &slowest.unwrap_or_default())
        .fix("Each kind of exception has a finding of its own, with its remedy.");
    showing(finding, Outcome::Failed).about(evidence.subjects(failed))
}

/// A few rows, with nothing to filter, sort or compute.
fn is_trivial(statement: &str) -> bool {
    let is_few = statement
        .trim_end_matches([';', ' '])
        .rsplit(' ')
        .next()
        .and_then(|limit| limit.parse().ok())
        .is_some_and(|rows: u32| rows <= 1000);
    let has = |word| sql::has_word(statement, word);
    is_few
        && !statement.contains('(')
        && !["where", "group", "order", "distinct", "join", "offset"].into_iter().any(has)
}

pub(super) fn is_unanswered(log: &Queries, query: &Query) -> bool {
    let values = log.values(query);
    values.get(Field::ServersResponded) == Some(0) && values.is_positive(Field::ServersQueried)
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    #[test]
    fn many_timeouts_are_one_finding_that_blames_no_server() {
        let timeout = [("5/1000", "0/0"), ("3/3", "0/3"), ("exceptions=0", "exceptions=1"), (",9,", ",-1,")];
        let found = findings(|id| broker(id, 10, if id >= 90 { &timeout } else { &[] }));
        assert_eq!((found.len(), found[0].title.as_str()), (1, "10 of 100 queries failed"));
        assert!(found[0].evidence.contains("from 2024-06-01 00:01:30") && found[0].evidence.contains("timeout"));
    }

    #[test]
    fn silent_for_an_empty_table() {
        assert_eq!(ids(|id| broker(id, 10, &[("5/1000", "0/0")])), [""; 0]);
    }
}
