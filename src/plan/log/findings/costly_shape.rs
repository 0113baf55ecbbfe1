use super::{Evidence, is_queued, slow_server, slowdown};
use crate::diagnosis::{Conclusion, Rule};
use crate::plan::log::summary::{Group, costliest};
use crate::plan::log::{Outcome, Query, selection};
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "log-costly-shape",
    view: View::Plan,
    rank: 65,
    fires: "One query shape takes a second or more at the median, and a quarter or more of all the time in the log.",
    silent: "The log holds one query, which its statistics explain; the shape is frequent but fast; its time was spent \
             in a queue; or a slow server, a slowdown or the group limit already explains it.",
};

pub(super) fn check(evidence: &Evidence, found: &[Conclusion]) -> Option<Conclusion> {
    let has_other_cause =
        found.iter().any(|finding| [slow_server::RULE.id, slowdown::RULE.id].contains(&finding.id.as_str()));
    if has_other_cause || evidence.all.len() < 2 {
        return None;
    }
    let own_shape =
        |query: &Query| query.shape.filter(|_| !is_queued(query) && query.outcome != Outcome::GroupsDropped);
    let is_slow = |shape: &Group| shape.latencies.percentile(50) >= Some(1000.0);
    let shape = costliest(&evidence.all, &own_shape).into_iter().find(is_slow)?;
    let share = shape.latencies.total() / Group::of(&evidence.all).latencies.total();
    let slowest = evidence.all.iter().find(|query| own_shape(query) == Some(shape.key)).filter(|_| share >= 0.25)?;
    let finding = RULE
        .finding(Severity::Warning, format!("One query shape takes {} of the time in this log", format::percent(share)))
        .evidence(format!(
            "{} with a median of {}: `{}`",
            format::plural(shape.count, "query"),
            format::duration(shape.latencies.percentile(50)?),
            format::clip(&evidence.log.shapes[shape.key as usize], 200)
        ))
        .fix(match evidence.log.request(slowest) {
            Some(_) => "Tune this one first. Its slowest query is shown with its native plan.",
            None => "Tune this one first. A log line holds no plan: run the query and its EXPLAIN, and paste both responses.",
        });
    let finding = match evidence.log.statement(slowest) {
        Some(statement) => finding.snippet("Its slowest query", statement),
        None => finding.snippet("Find its slowest query", evidence.search_command(slowest)),
    };
    Some(finding.focus(selection::SHAPE, shape.key).focus(selection::ENTRY, slowest.entry).into())
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    #[test]
    fn picks_the_slow_shape_and_not_the_frequent_one() {
        let found =
            findings(|id| if id < 4 { broker(id, 2400, &[("SELECT a", "SELECT z")]) } else { broker(id, 100, &[]) });
        assert_eq!((found.len(), found[0].title.as_str()), (1, "One query shape takes 50% of the time in this log"));
        assert!(found[0].evidence.ends_with("`SELECT z FROM t WHERE b = ?`"));
        assert_eq!(ids(|id| broker(id, 100, &[])), [""; 0]);
    }
}
