use super::{Picture, Query, by_cost, mark};
use crate::finding::Rule;
use crate::format::{bytes, duration, percent, plural};
use crate::plan::multi_stage::Explain;
use crate::plan::stages::{Operator, Stages};
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "join-shuffle",
    view: View::Plan,
    rank: 64,
    fires: "Sending a join's inputs (5 MiB or more) is at least a quarter of the query's work; or a worker plan shows \
            both inputs going to every worker.",
    silent: "The join hashes its big side, which is the cause; or the senders were only held back by the join. A lookup \
             join is offered only for a small right side, and each hint comes with what it needs to be correct.",
};

const FEWEST_BYTES: f64 = 5.0 * 1024.0 * 1024.0;
const LEAST_SHARE: f64 = 0.25;
const LEAST_MS: f64 = 100.0;
/// A dimension table is held whole on every server.
const MOST_LOOKUP_ROWS: f64 = 1_000_000.0;

pub fn check(query: &Query) -> Option<Finding> {
    query.stages.map_or_else(|| planned(query.explain?), measured)
}

fn measured(stages: &Stages) -> Option<Finding> {
    let sends = |join: usize| {
        let [left, right] = stages.outline.pair(join).filter(|_| stages.operators[join].name == "HASH_JOIN")?;
        Some([stages.sender(left)?, stages.sender(right)?])
    };
    let sum = |sends: [usize; 2], figure: &dyn Fn(&Operator) -> Option<f64>| -> f64 {
        sends.iter().filter_map(|send| figure(&stages.operators[*send])).sum()
    };
    let size = |sends| sum(sends, &|send| send.number("serializedBytes"));
    let work = |sends| sum(sends, &Operator::work);
    let joins = (0..stages.operators.len()).filter_map(|at| Some((at, sends(at)?)));
    let (join, sends) =
        joins.filter(|join| size(join.1) >= FEWEST_BYTES).max_by(|a, b| work(a.1).total_cmp(&work(b.1)))?;
    let share = work(sends) / stages.total_work();
    if work(sends) < LEAST_MS || share < LEAST_SHARE {
        return None;
    }
    let evidence = format!(
        "{} crossed the network to {}. Sending took {} per worker, {} of all work.",
        bytes(size(sends)),
        stages.operators[join].title(),
        duration(work(sends)),
        percent(share)
    );
    let finding = RULE.finding(by_cost(work(sends)), "Much of the time goes into shuffling a join's inputs");
    let is_right_small = stages.operators[sends[1]].rows.is_some_and(|rows| rows <= MOST_LOOKUP_ROWS);
    Some(mark(advise(finding.evidence(evidence), is_right_small), Picture::Run, &sends))
}

/// Only a worker plan shows whether an exchange really moves rows: a `PARTITIONED` send keeps them where they are.
fn planned(explain: &Explain) -> Option<Finding> {
    let scatters = |receive: usize| {
        explain.outline.children(receive).filter(|at| explain.operators[*at].is_shuffle()).find_map(|at| {
            let send = &explain.operators[at];
            let receivers = send.worker.as_ref()?.receivers;
            (receivers > 1 && send.attribute("partitioned").is_none()).then_some(receivers)
        })
    };
    let (join, inputs, workers) = explain.distinct().into_iter().find_map(|at| {
        let inputs = explain.outline.pair(at).filter(|_| explain.operators[at].is_join())?;
        Some((at, inputs, scatters(inputs[0]).and(scatters(inputs[1]))?))
    })?;
    let evidence = format!(
        "Each sender of both inputs hashes its rows to all {} of stage {}. A plan does not show what that costs: run the \
         query and paste its `stageStats`.",
        plural(workers, "worker"),
        explain.operators[join].stage
    );
    let finding =
        RULE.finding(Severity::Info, "The join is not colocated: both inputs are shuffled").evidence(evidence);
    Some(mark(advise(finding, true), Picture::Plan, &[join, inputs[0], inputs[1]]))
}

fn advise(mut finding: Finding, may_look_up: bool) -> Finding {
    let mut fix = "Filter and drop columns before the join.".to_owned();
    if may_look_up {
        fix += " If the right side is a dimension table joined on its primary key, hint `join_strategy='lookup'`.";
        finding = finding.snippet("Lookup join, for a dimension table", "/*+ joinOptions(join_strategy='lookup') */");
    }
    fix += " If both tables are partitioned alike on the join key, hint `is_colocated_by_join_keys`; on tables that are \
            not, it gives wrong results.";
    let colocated = "/*+ joinOptions(is_colocated_by_join_keys='true') */";
    finding.fix(fix).snippet("Colocated join, for tables partitioned alike", colocated)
}

#[cfg(test)]
mod tests {
    use super::super::fixture::*;
    use super::*;

    fn stats(right_rows: u64, receive: &str, size: u64) -> String {
        let send = format!(r#""serializedBytes":{size},"selfExecutionTimeMs":800,"#);
        join("", &input(2, "a", 9_000_000, 100, receive, &send), &input(3, "b", right_rows, 1, "", ""))
    }

    #[test]
    fn offers_a_lookup_join_only_for_a_small_right_side() {
        let [small, large] = [1_000, 8_000_000].map(|rows| findings(&stats(rows, "", 1 << 30), "", Query::default()));
        assert_eq!((small.len(), small[0].id.as_str(), small[0].severity), (1, RULE.id, Severity::Warning));
        assert!(small[0].fix.contains("lookup") && !large[0].fix.contains("lookup"));
    }

    #[test]
    fn is_silent_for_few_bytes_a_held_send_or_a_hashed_big_side() {
        let held = stats(1_000, r#""downstreamWaitMs":790,"#, 1 << 30);
        for stats in [stats(1_000, "", 1_000), held, stats(90_000_000, "", 1 << 30)] {
            assert!(!ids(&stats, "", Query::default()).concat().contains(RULE.id));
        }
    }
}
