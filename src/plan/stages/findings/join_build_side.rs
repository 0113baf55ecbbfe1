use super::{Facts, by_cost, mark};
use crate::diagnosis::Rule;
use crate::format::number;
use crate::plan::stages::{Stages, mean_time};
use crate::{Finding, View};

pub const RULE: Rule = Rule {
    id: "join-build-side",
    view: View::Plan,
    rank: 61,
    fires: "A hash join's right input, which it holds in memory, has at least 100,000 rows and 5 times as many as its \
            left.",
    silent: "The pasted plan or query shows an outer, semi or anti join, whose sides cannot be swapped; a broadcast \
             only multiplied the right side's count; or a `LIMIT` stopped the left side early.",
};

const FEWEST_ROWS: f64 = 100_000.0;
const LEAST_RATIO: f64 = 5.0;

/// The inputs of a join that hashes the larger one. Each array holds left, then right.
pub(super) struct Sides<'a> {
    inputs: [usize; 2],
    rows: [f64; 2],
    tables: [Option<&'a str>; 2],
}

pub(super) fn check(facts: &Facts) -> Option<Finding> {
    let stages = facts.stages.filter(|_| may_swap(facts) != Some(false))?;
    let work = |at: usize| stages.operators[at].work().unwrap_or(0.0);
    let joins = (0..stages.operators.len()).filter_map(|at| Some((at, lopsided(stages, at)?)));
    let (at, sides) = joins.max_by(|a, b| work(a.0).total_cmp(&work(b.0)))?;
    let join = &stages.operators[at];
    let mut evidence = format!("{} {} worked for {} per worker", sides.evidence(), join.title(), mean_time(work(at)));
    if let Some(send) =
        stages.sender(sides.inputs[1]).map(|send| &stages.operators[send]).filter(|send| send.wait > 0.0)
    {
        evidence += &format!(" and held {} back for {}", send.zone(), mean_time(send.per_worker(send.wait)));
    }
    let title = match sides.tables[1] {
        Some(table) => format!("The join hashes its big side, `{table}`: swap its inputs"),
        None => "The join hashes its big side: swap its inputs".to_owned(),
    };
    let mut finding = RULE.finding(by_cost(work(at)), title).evidence(evidence + ".").fix(sides.advice(facts));
    if let [Some(small), Some(big)] = sides.tables {
        finding = finding.snippet("Join order", format!("FROM {} JOIN {}", identifier(big), identifier(small)));
    }
    Some(mark(finding, &[at, sides.inputs[1]]))
}

fn identifier(name: &str) -> String {
    match name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.') {
        true => name.to_owned(),
        false => format!("\"{}\"", name.replace('"', "\"\"")),
    }
}

pub(super) fn lopsided(stages: &Stages, join: usize) -> Option<Sides<'_>> {
    let inputs = stages.outline.pair(join).filter(|_| stages.operators[join].name == "HASH_JOIN")?;
    // A receive counts a broadcast row once for each worker, and misses the rows that a LIMIT made it leave unread.
    let sent = |input: usize| stages.operators[stages.sender(input).unwrap_or(input)].rows;
    let rows = [sent(inputs[0])?, sent(inputs[1])?];
    let is_lopsided = rows[1] >= FEWEST_ROWS && rows[0] > 0.0 && rows[1] >= LEAST_RATIO * rows[0];
    (is_lopsided && !is_stopped_early(stages, join)).then(|| Sides {
        inputs,
        rows,
        tables: inputs.map(|input| stages.source(input)),
    })
}

/// A limit without a sort, reached through streaming operators alone, stops reading once it has its rows.
fn is_stopped_early(stages: &Stages, join: usize) -> bool {
    let above = std::iter::successors(stages.outline.parent(join), |at| stages.outline.parent(*at));
    let mut above = above.map(|at| &stages.operators[at]);
    let consumer = above.find(|operator| !["TRANSFORM", "FILTER"].contains(&operator.name.as_str()));
    consumer.is_some_and(|operator| operator.name == "SORT_OR_LIMIT" && !operator.flag("requireSort"))
}

/// Whether every join is an inner one. Statistics do not say; a plan or the query does.
pub(super) fn may_swap(facts: &Facts) -> Option<bool> {
    let operators = facts.explain.iter().flat_map(|explain| &explain.operators);
    let types: Vec<&str> = operators.filter_map(|operator| operator.attribute("joinType")).collect();
    if !types.is_empty() {
        let inner = types.iter().filter(|kind| **kind == "inner").count();
        return (inner == 0 || inner == types.len()).then_some(inner > 0);
    }
    let sql = facts.sql?.to_ascii_uppercase();
    let words: Vec<&str> = crate::plan::sql::tokens(&sql).collect();
    let is_outer = |word: &str| ["LEFT", "RIGHT", "FULL", "OUTER", "ASOF"].contains(&word);
    let mut joins = words.windows(2).filter(|pair| pair[1] == "JOIN").peekable();
    let is_semi = words.windows(3).any(|three| matches!(three, ["IN" | "EXISTS", "(", "SELECT"]));
    ((joins.peek().is_some() || is_semi) && joins.all(|pair| is_outer(pair[0]))).then_some(false)
}

impl Sides<'_> {
    pub(super) fn evidence(&self) -> String {
        let side = |side: usize| {
            let table = self.tables[side].map(|table| format!(" from `{table}`")).unwrap_or_default();
            format!("{} rows{table}", number(self.rows[side]))
        };
        format!("The right input, which is hashed, has {}; the left has {}.", side(1), side(0))
    }

    pub(super) fn advice(&self, facts: &Facts) -> String {
        let small = self.tables[0].map_or("the smaller input".to_owned(), |table| format!("`{table}`"));
        let caveat = if may_swap(facts).is_some() { "" } else { ", if it is an inner join" };
        format!("Swap the sides to put {small} on the right of the `JOIN`{caveat}.")
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::*;
    use super::*;

    fn stats(left: u64, right: u64, millis: u64) -> String {
        join(
            &format!(r#""executionTimeMs":{millis},"#),
            &input(2, "a", left, 1, "", ""),
            &input(3, "b", right, 1, "", ""),
        )
    }

    fn fires(stats: &str, plan: &str, sql: Option<&str>) -> bool {
        ids(stats, plan, Facts { sql, ..Facts::default() }).iter().any(|id| id.ends_with(RULE.id))
    }

    #[test]
    fn warns_only_when_it_costs_time() {
        assert_eq!(ids(&stats(10, 900_000, 900), "", Facts::default()), ["warning join-build-side"]);
        assert_eq!(ids(&stats(10, 900_000, 40), "", Facts::default()), ["info join-build-side"]);
        assert!(!fires(&stats(900_000, 10, 900), "", None) && !fires(&stats(10, 9_000, 900), "", None));
    }

    #[test]
    fn is_silent_for_outer_and_semi_joins() {
        let stats = stats(10, 900_000, 900);
        assert!(fires(&stats, "LogicalJoin(joinType=[inner])", None));
        assert!(!fires(&stats, "LogicalJoin(joinType=[semi])", None));
        assert!(!fires(&stats, "", Some("select * from a left join b on a.x = b.x")));
        assert!(!fires(&stats, "", Some("select * from a where x not in (select x from b)")));
    }

    #[test]
    fn is_silent_for_a_broadcast_or_an_early_limit() {
        let broadcast = input(3, "b", 20_000, 1, "", "").replacen("20000", "640000", 1);
        assert!(!fires(&join("", &input(2, "a", 30_000, 1, "", ""), &broadcast), "", None));
        assert!(!fires(&format!(r#"{{"type":"SORT_OR_LIMIT","children":[{}]}}"#, stats(10, 900_000, 900)), "", None));
    }
}
