//! What a log reveals as a whole. Each rule speaks once, with counts and times.

pub(crate) mod costly_shape;
pub(crate) mod failed;
mod groups_dropped;
pub(crate) mod incomplete;
mod queueing;
pub(crate) mod slow_server;
mod slowdown;
mod unreached;
pub(crate) mod unread;

pub use queueing::is_queued;

use super::selection::{self, Selection};
use super::summary::{Group, costliest};
use super::{Outcome, Queries, Query};
use crate::diagnosis::{self, Conclusion, Rule, Subject};
use crate::{Finding, format, time};

pub use crate::compat::plan::check_log as check;

pub const RULES: [Rule; 7] = [
    failed::RULE,
    incomplete::RULE,
    groups_dropped::RULE,
    queueing::RULE,
    slow_server::RULE,
    slowdown::RULE,
    costly_shape::RULE,
];

/// A rule sees the findings before it, so that one cause gives one finding.
type Check = fn(&Evidence, &[Conclusion]) -> Option<Conclusion>;

struct Evidence<'a> {
    log: &'a Queries,
    /// Slowest first.
    all: Vec<&'a Query>,
}

/// Adds the log's findings to those that a lone query's statistics gave.
pub(crate) fn conclude(log: &Queries, found: Vec<Conclusion>) -> Vec<Conclusion> {
    conclude_on(log, log.list.iter().collect(), found)
}

/// As if the log held only `all`, which come slowest first.
pub(crate) fn conclude_on<'a>(log: &'a Queries, all: Vec<&'a Query>, found: Vec<Conclusion>) -> Vec<Conclusion> {
    const CHECKS: [Check; 7] = [
        failed::check,
        incomplete::check,
        groups_dropped::check,
        slow_server::check,
        queueing::check,
        slowdown::check,
        costly_shape::check,
    ];
    let evidence = Evidence { log, all };
    let mut found: Vec<Conclusion> = found.into_iter().map(|own| own.about(evidence.subjects(&evidence.all))).collect();
    // A line has no error codes, so the statistics alone would take a timeout for lost servers.
    if log.list.iter().all(|query| failed::is_unanswered(log, query)) {
        found.clear();
    }
    for check in CHECKS {
        found.extend(check(&evidence, &found));
    }
    diagnosis::sort(&mut found);
    for finding in &mut found {
        // Empty values are kept, since they clear the user's filters.
        let mut focus = Selection::clearing();
        finding.focus.iter().for_each(|(key, value)| focus.set(key, value.to_owned()));
        finding.focus = focus.with(crate::plan::findings::QUERY, super::PAGE);
        finding.subjects.push(Subject::Log);
    }
    found
}

impl Evidence<'_> {
    /// The queries that ended so, unless there are none or a lone query's statistics already told of the loss.
    fn ended(&self, outcome: Outcome, found: &[Conclusion]) -> Option<Vec<&Query>> {
        let is_told = self.all.len() == 1 && found.iter().any(|finding| finding.severity == crate::Severity::Error);
        let queries: Vec<&Query> = self.all.iter().copied().filter(|query| query.outcome == outcome).collect();
        (!queries.is_empty() && !is_told).then_some(queries)
    }

    /// The tables of `queries`, and the servers that did not answer them.
    fn subjects(&self, queries: &[&Query]) -> Vec<Subject> {
        let tables = costliest(queries, &|query| Some(query.table));
        let replies = queries.iter().flat_map(|query| self.log.replies(query));
        let silent: std::collections::BTreeSet<u32> =
            replies.filter(|reply| reply.delay_ms().is_none()).map(|reply| reply.server).collect();
        let tables = tables.iter().filter_map(|table| Subject::table(self.log.name(table.key)));
        tables.chain(silent.into_iter().map(|server| Subject::server(self.log.name(server)))).collect()
    }

    fn queued(&self) -> Vec<&Query> {
        self.all.iter().copied().filter(|query| is_queued(query)).collect()
    }

    /// The server behind most of the queueing, if it is one server's. A server's own line does not name it.
    fn queueing_server(&self) -> Option<u32> {
        let queued = self.queued();
        let servers = super::servers::summarize(self.log, &queued);
        servers.iter().find(|server| server.is_slow && server.late.count * 2 > queued.len()).map(|server| server.name)
    }

    /// `3 of 40 queries`, or `The query`.
    fn how_many(&self, count: usize) -> String {
        match self.all.len() {
            1 => "The query".to_owned(),
            all => format!("{} of {}", format::count(count), format::plural(all, "query")),
        }
    }

    /// A sentence on the tables and the times of `queries`.
    fn where_and_when(&self, queries: &[&Query]) -> String {
        let tables = costliest(queries, &|query| Some(query.table));
        let tables =
            format::names(tables.iter().map(|table| self.log.name(table.key)).filter(|name| !name.is_empty()), 3);
        format!("On {}{}.", if tables.is_empty() { "no known table" } else { &tables }, when(Group::of(queries).span))
    }

    /// A command that shows all that was logged about `query`.
    fn search_command(&self, query: &Query) -> String {
        match self.log.request(query) {
            Some(request) => format!("grep -F -e {} *.log", diagnosis::shell_word(&request.id)),
            None => format!("grep -w -A3 -e {} pinot-*.log", self.log.entry(query).request_id),
        }
    }
}

fn showing(finding: Finding, outcome: Outcome) -> Finding {
    finding.focus(selection::OUTCOME, outcome.label())
}

/// `, from … to …`, or nothing for lines without timestamps.
fn when(span: Option<(i64, i64)>) -> String {
    match span.map(|(first, last)| (time::readable(first), time::readable(last))) {
        Some((first, last)) if first == last => format!(", at {first}"),
        Some((first, last)) => format!(", from {first} to {last}"),
        None => String::new(),
    }
}

#[cfg(test)]
mod testing {
    use crate::{Case, Finding, Options};

    /// A healthy broker line, one second after the last, with each `(from, to)` replaced.
    pub fn broker(id: u32, millis: u32, changes: &[(&str, &str)]) -> String {
        let line = format!(
            "{} INFO requestId={id},table=t,timeMs={millis},docs=5/1000,segments(queried/unavailable):4/0,servers=3/3,\
             groupLimitReached=false,exceptions=0,serverStats=(Server=SubmitDelayMs,ResponseDelayMs,ResponseSize);\
             a_O=0,7,400;b_O=0,8,400;c_O=0,9,400,query=SELECT a FROM t WHERE b = {id}\n",
            crate::time::iso(1_717_200_000_000 + i64::from(id) * 1000)
        );
        changes.iter().fold(line, |line, (from, to)| line.replace(from, to))
    }

    pub fn server(id: u32, waiting: u32, running: u32) -> String {
        let total = waiting + running;
        format!(
            "Processed requestId={id},table=t_OFFLINE,schedulerWaitMs={waiting},totalExecMs={running},totalTimeMs={total}\n"
        )
    }

    /// The findings of a log of 100 queries.
    pub fn findings(query: impl Fn(u32) -> String) -> Vec<Finding> {
        let mut case = Case::new();
        case.add("log", (0..100).map(query).collect::<String>()).unwrap();
        case.report(&Options::new()).unwrap().findings
    }

    pub fn ids(query: impl Fn(u32) -> String) -> Vec<String> {
        findings(query).into_iter().map(|finding| finding.id).collect()
    }
}
