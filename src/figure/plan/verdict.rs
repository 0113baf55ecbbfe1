//! The answer in one line. The findings below it give the reasons and the fixes.

use crate::diagnosis::Subject;
use crate::plan::Query;
use crate::plan::findings::approximated;
use crate::plan::single_stage::{Method, PlanSet, Variant};
use crate::verdict::{Scope, Summary};
use crate::{Severity, Tone, format};

pub fn summary(query: &Query) -> Summary {
    // A superseded EXPLAIN's findings are not among the case's, and yet it is no healthy query.
    let is_sound = !query.is_cut_off() && query.conclusions().iter().all(|own| own.severity == Severity::Info);
    // These are the counts of an EXPLAIN whose rows were not pasted.
    let is_of_plan = query.count("numDocsScanned") == Some(0) && query.count("numRowsResultSet") > Some(1);
    let tone = if is_sound && !is_of_plan && query.accounts_for_losses() && !is_unexplained(query) {
        Tone::Good
    } else {
        Tone::Neutral
    };
    Summary::new(of(query), tone, Scope::About(Subject::Query(query.number)))
}

pub fn of(query: &Query) -> String {
    let worst = query.conclusions().first();
    if let Some(plan) = query.druid() {
        let warning = worst.filter(|worst| worst.severity == Severity::Warning);
        return warning.map_or_else(|| super::druid::verdict(plan), |warning| warning.title.clone());
    }
    let sentences = [
        run(query),
        query.explain().filter(|_| query.run.is_none()).map(super::multi_stage::verdict),
        query.stages().and_then(|stages| super::stages::verdict(stages)),
        query.trace().map(super::trace::verdict),
        query.plan().and_then(|plan| method(query, plan)),
        is_unexplained(query).then(|| "Its counts show no cause for that time.".to_owned()),
        losses(query),
    ];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();
    match (sentences.is_empty(), worst) {
        (false, _) => sentences.join(" "),
        (true, Some(worst)) => worst.title.clone(),
        (true, None) => "Too little of the response was pasted to judge the query.".to_owned(),
    }
}

fn run(query: &Query) -> Option<String> {
    let time = query.count("timeUsedMs").map(|time| format!("took {}", format::duration(time as f64)));
    let scanned = query.count("numEntriesScannedInFilter").filter(|entries| *entries > 0);
    let scanned = scanned.map(|entries| format!("scanned {}", format::plural(entries, "entry")));
    let matched = query.count("numDocsScanned").map(|docs| format!("matched {}", format::plural(docs, "doc")));
    let clauses: Vec<String> = [time, scanned, matched].into_iter().flatten().collect();
    (!clauses.is_empty()).then(|| format!("It {}.", format::list(&clauses, 3)))
}

fn is_unexplained(query: &Query) -> bool {
    let has_only_counts = query.plan().is_none() && query.stages().is_none() && query.trace().is_none();
    has_only_counts && query.count("timeUsedMs") >= Some(1000) && query.conclusions().is_empty()
}

/// We never say that a result is complete, only that Pinot reported no loss.
fn losses(query: &Query) -> Option<String> {
    let figures = &query.run.as_ref().filter(|run| !run.is_partial)?.statistics;
    let has_doubt = figures.has_failures() || query.flag("groupsTrimmed") || query.flag(approximated::FIELD);
    (query.accounts_for_losses() && !has_doubt).then(|| "Pinot reported no loss.".to_owned())
}

fn method(query: &Query, plan: &PlanSet) -> Option<String> {
    if plan.is_broker_only() {
        return Some("The broker answers by itself and asks no server.".to_owned());
    }
    let scans = |variant: &Variant| variant.uses(Method::Scan) || variant.uses(Method::Expression);
    let reads = |variant: &Variant| !variant.is_pruned() && !variant.is_empty();
    let has = |test: &dyn Fn(&Variant) -> bool| plan.variants.iter().any(test);
    let indexed = |variant: &Variant| variant.uses(Method::Index);
    let from_metadata = |variant: &Variant| variant.uses(Method::Metadata);
    let takes_all = |variant: &Variant| variant.uses(Method::MatchAll);
    let (test, doing): (&dyn Fn(&Variant) -> bool, String) = if has(&scans) {
        (&scans, format!("{} scanned row by row", scanned(plan)))
    } else if query.explained.as_ref().is_some_and(|explained| explained.is_partial && explained.statistics.is_empty())
    {
        return Some("The plan may go on; the part that was pasted shows no scan.".to_owned());
    } else if has(&indexed) {
        (&indexed, "Indexes find the rows without a scan".to_owned())
    } else if has(&from_metadata) {
        (&from_metadata, "The answer comes from metadata, without reading a row,".to_owned())
    } else if has(&takes_all) {
        (&takes_all, "Every row matches, so no index is needed,".to_owned())
    } else if has(&reads) {
        (&reads, "No filter is shown".to_owned())
    } else {
        return plan.variants.first().map(|_| "No segment has a row that can match.".to_owned());
    };
    let place = match (plan.segments_where(test), query.segments()) {
        (Some(segments), Some(whole)) if segments < whole => {
            format!(" in {} of {}", format::count(segments), format::plural(whole, "segment"))
        }
        // Without Pinot's counters, there is no telling whether other segments were planned.
        (Some(segments), _) if query.hidden_segments().is_none() => {
            format!(" in the {} shown", format::plural(segments, "segment"))
        }
        (Some(1), _) => " in the one segment".to_owned(),
        (Some(segments), _) => format!(" in all {}", format::plural(segments, "segment")),
        (None, _) => String::new(),
    };
    let hidden = query.hidden_segments().filter(|hidden| *hidden > 0);
    let hidden = hidden.map(|hidden| format!("; the plans of {} more are hidden", format::count(hidden)));
    Some(format!("{}{}.", format!("{doing}{place}").trim_end_matches(','), hidden.unwrap_or_default()))
}

/// As in "`a` and `b` are".
fn scanned(plan: &PlanSet) -> String {
    let rows = plan.rows();
    let scans = rows.filter(|row| matches!(row.method(), Method::Scan | Method::Expression));
    let mut seen = foldhash::HashSet::default();
    let subjects = scans.filter_map(|row| Some(row.predicate()?.subject)).filter(|subject| seen.insert(*subject));
    let names: Vec<String> = subjects.map(|subject| format!("`{}`", format::clip(subject, 40))).collect();
    match names.len() {
        0 => "A column is".to_owned(),
        1 => format!("{} is", names[0]),
        _ => format!("{} are", format::list(&names, 3)),
    }
}
