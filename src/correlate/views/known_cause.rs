//! What the logs and the catalogue add to other views' findings.

use crate::catalogue;
use crate::diagnosis::{Conclusion, Subject};
use crate::logs::named::Sort;
use crate::logs::{Kind, Model, Standing};
use crate::names::segment::guess_table;
use crate::routing::analysis::Analysis;
use crate::routing::{self, State};
use crate::{Error, Options, Severity, format, plan};

/// The findings that are about replicas in ERROR, if there are any.
const OF_REPLICAS: [&str; 3] = ["error-replicas", "unavailable-segments", "strict-exclusion"];

pub(crate) fn add(
    logs: &Model,
    plan: &plan::Model,
    routing: &routing::Model,
    options: &Options,
    found: &mut Vec<Conclusion>,
) -> Result<(), Error> {
    if logs.has_alarm() {
        // One cause gives one finding, and the query's knows more.
        let errors = || found.iter().filter(|own| own.severity == Severity::Error);
        let is_told = |query: &&plan::Query| errors().any(|own| own.is_about(&Subject::Query(query.number)));
        let exceptions = plan.queries(options).iter().filter(is_told).flat_map(|query| query.exceptions());
        let of_queries: Vec<&str> = exceptions.filter_map(|exception| Some(&*exception.known()?.failure.id)).collect();
        found.retain(|found| !found.is_about(&Subject::Log) || !of_queries.contains(&&*found.id));
    }
    if (logs.has_alarm() || !logs.of_replicas.is_empty()) && !routing.is_empty() {
        let analysis = routing.analyse(options)?.0;
        for finding in found.iter_mut().filter(|found| OF_REPLICAS.contains(&&*found.id)) {
            explain(finding, logs, &analysis);
        }
    }
    Ok(())
}

/// Its segments that have a replica in ERROR.
fn failed_segments<'a>(finding: &Conclusion, analysis: &'a Analysis) -> Vec<&'a str> {
    let cluster = &analysis.cluster;
    let side = cluster.sides.iter().enumerate().find(|(number, _)| finding.is_about(&Subject::Side(*number)));
    let Some((_, side)) = side else { return cluster.failures.iter().map(|failure| &*failure.segment).collect() };
    let has_failed = |segment: &usize| side.replicas(*segment).iter().any(|replica| replica.external == State::Error);
    (0..side.segments.len()).filter(has_failed).map(|segment| &side.segments[segment]).collect()
}

fn explain(finding: &mut Conclusion, logs: &Model, analysis: &Analysis) {
    let failed = failed_segments(finding, analysis);
    let tables: foldhash::HashSet<&str> = failed.iter().filter_map(|segment| guess_table(segment)).collect();
    let failed: foldhash::HashSet<&str> = failed.into_iter().collect();
    // Debug output has told its own root cause, so only a known one adds to it.
    let reported = logs.of_replicas.iter().filter(|kind| kind.is_explained());
    let kinds = || reported.clone().chain(logs.kinds.iter().filter(|kind| kind.is_alarm()));
    let naming = |kind: &&Kind, test: &dyn Fn(&str) -> bool| {
        kind.named.of(Sort::Segment).iter().find(|segment| test(segment)).cloned()
    };
    let own = kinds().filter_map(|kind| Some((kind, naming(&kind, &|segment| failed.contains(segment))?, true)));
    let is_of_table = |segment: &str| guess_table(segment).is_some_and(|table| tables.contains(table));
    let causes = kinds().filter(|kind| kind.is_explained() && kind.standing() == Standing::Error);
    let others = causes.filter_map(|kind| Some((kind, naming(&kind, &is_of_table)?, false)));
    let best = own.chain(others).min_by_key(|(kind, _, is_own)| (!kind.is_explained(), !is_own, kind.chain.is_empty()));
    let Some((kind, segment, is_own)) = best else { return };

    let failure = kind.failure.filter(|_| kind.is_explained());
    let cause = failure.map_or_else(
        || format::code(&format::clip(&kind.root_cause().unwrap_or(kind.message.clone()), 200)),
        |failure| failure.clause().to_owned(),
    );
    let (segment, whose) = (format::code(&segment), if is_own { "" } else { ", another segment of the table," });
    let teller = if kind.count == 0 { "The server's error" } else { "The log" };
    let stop = if finding.evidence.ends_with('.') { "" } else { "." };
    finding.evidence += &format!("{stop} {teller} tells why {segment}{whose} failed: {cause}.");
    if let Some(failure) = failure {
        let lead = if is_own { "" } else { "If the cause is the same: " };
        finding.fix = format!("{lead}{} {}", failure.advice(), finding.fix);
        if kind.count == 0 {
            finding.evidence += &format!(" {}", failure.explanation(catalogue::Origin::Pinot));
        }
    }
}
