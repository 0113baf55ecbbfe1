//! What the rules share: the floors under which nothing counts as costly, wording, and calls ready to copy.

use super::HIGHLIGHT;
use crate::diagnosis::{Conclusion, Subject};
use crate::names::ServerName;
use crate::plan::exception::Exception;
use crate::plan::{Query, sql};
use crate::{Finding, Severity, call, format};

/// Scanning fewer entries than this takes about a millisecond.
pub const MANY_ENTRIES: u64 = 100_000;
/// A plan alone warns of a scan unless its segments hold fewer docs than this, one batch of `DOC_ID_SET`.
pub const FEW_DOCS: u64 = 10_000;
pub const MANY_DOCS: u64 = 1_000_000;
pub const FEW_SEGMENTS: u64 = 8;
const SLOW_MS: u64 = 1_000;
/// Servers consult a bloom filter for at most this many values.
const MOST_LOOKUP_VALUES: usize = 10;

/// A figure of a run that did not fail. After a failure it counts only part of the work.
pub fn measured(query: &Query, key: &str) -> Option<u64> {
    query.count(key).filter(|_| !query.outcome().is_some_and(|figures| figures.has_failures()))
}

pub fn severity_by_time(query: &Query) -> Severity {
    if measured(query, "timeUsedMs") >= Some(SLOW_MS) { Severity::Warning } else { Severity::Info }
}

/// The rows that passed the filter: as measured, else at least those of the segments that match whole.
pub fn docs_read(query: &Query) -> Option<u64> {
    let whole = |variant: &crate::plan::single_stage::Variant| {
        Some(variant.find("FILTER_MATCH_ENTIRE_SEGMENT")?.docs()?.saturating_mul(variant.segments?))
    };
    measured(query, "numDocsScanned")
        .or_else(|| query.plan()?.variants.iter().filter_map(whole).reduce(u64::saturating_add))
}

/// The docs in so many segments of average size.
pub fn estimated_docs(query: &Query, segments: Option<u64>) -> Option<u64> {
    let figures = query.segment_counts()?;
    Some(figures.count("totalDocs")?.checked_div(figures.count("numSegmentsQueried")?)?.saturating_mul(segments?))
}

/// The consuming segments among those explained. A run may have more: the realtime half of a hybrid table.
pub fn consuming(query: &Query) -> u64 {
    query.responses().find_map(|response| response.statistics.count("numConsumingSegmentsQueried")).unwrap_or(0)
}

/// The one column that every matching row must have a given value in.
pub fn looked_up_column(query: &Query) -> Option<&str> {
    let rows = || query.rows();
    let columns: Vec<&str> = match query.sql.as_deref() {
        _ if rows()
            .any(|row| matches!(row.name(), "FILTER_OR" | "FILTER_NOT") || row.name().ends_with("_FILTERED")) =>
        {
            return None;
        }
        Some(text) if query.plan().is_none() && !["or", "not", "join"].iter().any(|word| sql::has_word(text, word)) => {
            sql::columns_tested(text, "=")
        }
        _ => {
            let is_short = |list: &str| list.matches("','").nth(MOST_LOOKUP_VALUES - 1).is_none();
            let lookups = rows()
                .filter_map(|row| row.predicate())
                .filter(|test| test.kind == "EQ" || (test.kind == "IN" && is_short(test.text)));
            lookups.map(|test| test.subject).collect()
        }
    };
    columns.first().copied().filter(|first| !first.contains('(') && columns.iter().all(|other| other == first))
}

/// The place of the finding that is about `column`.
pub fn finding_on(found: &[Conclusion], column: &str) -> Option<usize> {
    found.iter().position(|earlier| earlier.is_about(&Subject::column(column)))
}

/// Makes the tests of `columns`, and the operators with these names, its subjects and its evidence.
pub fn highlight(finding: impl Into<Conclusion>, columns: &[&str], operators: &[&str]) -> Conclusion {
    let subjects = columns.iter().map(|column| Subject::column(column));
    let subjects = subjects.chain(operators.iter().map(|name| Subject::Operator((*name).to_owned())));
    let mut conclusion = finding.into();
    conclusion.focus.set(HIGHLIGHT, [columns, operators].concat().join("\n"));
    conclusion.about(subjects)
}

/// The servers that a query's errors name, and the segments that they list as unavailable.
pub fn named_in_errors(query: &Query) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for exception in query.exceptions() {
        if exception.is_one_of(&[210, 425, 427]) {
            subjects.extend(ServerName::all_in(&exception.message).map(Subject::Server));
        } else if exception.is_one_of(&[305]) {
            let list = exception.message.split(['[', ']']).nth(1).unwrap_or_default();
            subjects.extend(list.split(',').map(|segment| Subject::Segment(segment.trim().to_owned())));
        }
    }
    subjects.retain(|subject| *subject != Subject::Segment(String::new()));
    subjects
}

/// A pasted name or predicate, short enough for a sentence.
pub fn code(text: &str) -> String {
    format::code(&format::clip(text, 90))
}

/// A count of segments that comes from the query's plans.
pub fn segments(query: &Query, count: Option<u64>) -> String {
    let bound = if query.has_lower_bounds { "at least " } else { "" };
    count.map_or("the segments of this plan".to_owned(), |count| bound.to_owned() + &format::plural(count, "segment"))
}

/// Rows that come with an error are worse than none, since they look like an answer.
pub fn failure_title(query: &Query, cause: &str) -> String {
    let is_counted = |key| query.outcome().and_then(|figures| figures.count(key)) > Some(0);
    let opening = match query.run {
        None if query.plan().is_some() => "The plan is incomplete",
        _ if is_counted("numRowsResultSet") || is_counted("numDocsScanned") => "The result is incomplete",
        _ if query.count("numRowsResultSet") == Some(0) => "The query failed",
        _ => "The query failed or is incomplete",
    };
    format!("{opening}: {cause}")
}

pub fn quoted(exception: &Exception) -> String {
    match exception.gist().trim_end_matches('.') {
        "" => format!("Error {}.", exception.title()),
        gist => format!("Error {}: “{gist}”.", exception.title()),
    }
}

/// A call of the controller about the query's table: `/{resource}/{table}{rest}`.
pub fn controller_call(query: &Query, method: &str, resource: &str, rest: &str) -> String {
    call::controller(method, &format!("/{resource}/{}{rest}", call::table(query.table.as_deref())))
}

pub fn explain_snippet(finding: Finding, query: &Query) -> Finding {
    let statement = query.sql.as_deref().map_or("SELECT …", sql::bare);
    let options = match query.engine() {
        crate::plan::Engine::MultiStage => "SET useMultistageEngine=true;\nSET explainAskingServers=true;",
        _ => "SET explainPlanVerbose=true;",
    };
    finding.snippet("Every plan", format!("{options}\nEXPLAIN PLAN FOR {statement}"))
}
