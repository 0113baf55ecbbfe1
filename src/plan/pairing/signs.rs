//! What in an EXPLAIN and a run tells that they are not of one query at one time.

use crate::plan::Response;
use crate::plan::single_stage::{Method, Operator, Variant};

/// Operators that never add to `numEntriesScannedInFilter`. Other indexes may scan what they cannot decide.
const EXACT_LOOKUPS: [&str; 2] = ["FILTER_INVERTED_INDEX", "FILTER_SORTED_INDEX"];

/// Why the run cannot have followed the plan, as a clause.
pub fn contradiction(explained: &Response, run: &Response) -> Option<&'static str> {
    let (planned, measured) = (&explained.statistics, &run.statistics);
    let plan = explained.plan.as_ref().filter(|_| !explained.is_partial && !measured.has_failures())?;
    let reads = |variant: &Variant| !variant.is_pruned() && !variant.is_empty();
    let scans = |row: &Operator| matches!(row.method(), Method::Scan | Method::Expression);
    let only_scans = |variant: &Variant| variant.operators.iter().any(scans) && !variant.uses(Method::Logic);
    // A selection stops at its limit, perhaps before it comes to a segment that scans.
    let may_stop = plan.head.iter().any(|row| row.name().contains("SELECT") || row.name().contains("DISTINCT"));
    let unpruned = planned.count("numSegmentsQueried").zip(planned.count("numSegmentsPrunedByServer"));
    // Consuming segments may be the half of a hybrid table that is never explained.
    let is_whole = measured.count("numConsumingSegmentsQueried") == Some(0)
        && unpruned.is_some_and(|(queried, pruned)| plan.planned_segments() >= Some(queried.saturating_sub(pruned)));
    let mut reading = plan.variants.iter().filter(|variant| reads(variant));
    let must_scan = match may_stop {
        false => reading.any(only_scans),
        true => is_whole && measured.count("numDocsScanned") > Some(0) && reading.all(only_scans),
    };
    let is_exact = |row: &Operator| {
        matches!(row.method(), Method::MatchAll | Method::Empty | Method::Logic) || EXACT_LOOKUPS.contains(&row.name())
    };
    let filters = || plan.rows().filter(|row| row.is_filter());
    let can_match = plan.segments_where(&reads).filter(|_| is_whole);
    match measured.count("numEntriesScannedInFilter") {
        _ if can_match.is_some() && measured.count("numSegmentsMatched") > can_match => {
            Some("the run matched rows in more segments than the plan can")
        }
        Some(0) if must_scan => Some("the plan scans, and the run scanned nothing"),
        Some(1..) if is_whole && filters().next().is_some() && filters().all(is_exact) => {
            Some("the run scanned, and the plan has no scan")
        }
        _ => None,
    }
}

/// Whether two responses without SQL could be of one query on one table, a little time apart.
pub fn figures_agree(explained: &Response, run: &Response) -> bool {
    let (planned, measured) = (&explained.statistics, &run.statistics);
    let tables = [planned, measured].map(|figures| figures.list("tablesQueried"));
    let has_consuming = [planned, measured].map(|figures| figures.count("numConsumingSegmentsQueried") > Some(0));
    // Only the offline half of a hybrid table is explained.
    let may_be_hybrid = has_consuming == [false, true];
    let is_close = |key| match (planned.count(key).filter(|count| *count > 0), measured.count(key)) {
        (Some(planned), Some(measured)) if has_consuming[1] => {
            planned.abs_diff(measured) <= planned / 10 || (may_be_hybrid && measured > planned)
        }
        (Some(planned), Some(measured)) => planned == measured,
        _ => true,
    };
    // A multi-stage EXPLAIN has no figures, but it names its tables.
    let reads_same_tables = explained.explain.as_ref().map(|explain| explain.tables()).is_none_or(|planned| {
        let is_planned = |table: &String| planned.iter().any(|own| table.rsplit('.').next() == own.rsplit('.').next());
        planned.is_empty()
            || tables[1].is_empty()
            || (planned.len() == tables[1].len() && tables[1].iter().all(is_planned))
    });
    explained.engine == run.engine
        && reads_same_tables
        && (tables[0].is_empty() || tables[1].is_empty() || tables[0].iter().all(|table| tables[1].contains(table)))
        && is_close("numSegmentsQueried")
        && is_close("totalDocs")
        && is_close("numSegmentsPrunedByServer")
}
