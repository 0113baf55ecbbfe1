use super::advice::explain_snippet;
use crate::diagnosis::{Conclusion, Rule};
use crate::plan::Query;
use crate::plan::single_stage::Method;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "plans-hidden",
    view: View::Plan,
    rank: 30,
    fires: "The plans cover fewer segments than were planned: without `explainPlanVerbose` the broker prints one \
            plan, chosen by size and hash. A warning if the hidden ones could change the advice.",
    silent: "A server failed, the paste was cut, or a verbose EXPLAIN of the same query was pasted too.",
};

/// The hidden segments that the response's counters do not show to have an empty or match-all filter.
pub fn unaccounted(query: &Query) -> u64 {
    let (Some(plan), Some(explained)) = (query.plan(), &query.explained) else { return 0 };
    let Some(all @ 1..) = query.hidden_segments() else { return 0 };
    let hidden = |key, method| {
        let shown = plan.segments_where(&|variant| variant.uses(method)).unwrap_or(0);
        explained.statistics.count(key).unwrap_or(0).saturating_sub(shown)
    };
    // A plan with several filters counts as empty if any one of them is.
    let has_several = plan.rows().any(|row| row.name().ends_with("_FILTERED"));
    let trivial = hidden("explainPlanNumEmptyFilterSegments", Method::Empty)
        .saturating_add(hidden("explainPlanNumMatchAllFilterSegments", Method::MatchAll));
    all.saturating_sub(if has_several { 0 } else { trivial })
}

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(hidden) = query.hidden_segments().filter(|hidden| *hidden > 0) else { return };
    if query.explained.as_ref().is_some_and(|explained| explained.is_partial || explained.statistics.has_failures()) {
        return;
    }
    let unaccounted = unaccounted(query);
    let has_advice = found.iter().any(|advice| advice.severity == Severity::Warning && advice.rank > RULE.rank);
    let severity = if unaccounted > 0 || has_advice { Severity::Warning } else { Severity::Info };
    let shown = query.plan().and_then(|plan| plan.planned_segments()).unwrap_or(0);
    let planned = shown.saturating_add(hidden);
    let others = match unaccounted {
        0 => "By the counters, the others have an empty filter or match every row.",
        _ => "The others may use an index where this one scans, or scan where it uses an index.",
    };
    let finding = RULE
        .finding(severity, format!("The plans of {} of {} are hidden", format::count(hidden), format::plural(planned, "segment")))
        .evidence(format!(
            "What was pasted covers {} ({}). Without verbose, Pinot prints one plan and ignores how many segments use it. {others}",
            format::plural(shown, "segment"),
            format::percent(shown as f64 / planned as f64),
        ))
        .fix("Run the EXPLAIN again with `SET explainPlanVerbose=true;` before you change any index.");
    found.push(explain_snippet(finding, query).into());
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn comes_before_any_index() {
        let one_of_many = explain(&[(4, SCAN)], r#""numSegmentsQueried":24"#);
        assert_eq!(ids(&[&one_of_many]), [RULE.id, "needs-inverted-index"]);
        assert!(text(RULE, &[&one_of_many]).contains("20 of 24 segments"));
    }

    #[test]
    fn hidden_empty_plans_are_harmless() {
        let counters = r#""numSegmentsQueried":24,"explainPlanNumEmptyFilterSegments":20"#;
        assert_eq!(severity(RULE, &[&explain(&[(4, INVERTED)], counters)]), Some(Info));
    }

    #[test]
    fn silent_when_pruned_failed_or_cut() {
        let with = |counters| severity(RULE, &[&explain(&[(4, SCAN)], counters)]);
        assert_eq!(with(r#""numSegmentsQueried":24,"numSegmentsPrunedByServer":20"#), None);
        assert_eq!(with(r#""numSegmentsQueried":24,"numServersQueried":3,"numServersResponded":2"#), None);
        let elided = explain(&[(4, SCAN)], r#""numSegmentsQueried":24"#).replace("]]", "], ...]");
        assert_eq!(severity(RULE, &[&elided]), None);
    }
}
