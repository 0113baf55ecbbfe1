use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::{Severity, View};

pub const RULE: Rule = Rule {
    id: "druid-cross-join",
    view: View::Plan,
    rank: 61,
    fires: "A Druid join has no equality in its condition, so every row of the left side meets every row of a subquery.",
    silent: "The subquery gives one row, as an aggregate without grouping does, or is limited to 100.",
};

pub(super) fn check(Place { plan, read, .. }: &Place) -> Found {
    let join = read.join?.0;
    let is_cross = ["1", "true"].contains(&plan.operators[join].fact("condition")?);
    if !is_cross
        || read.at == join + 1
        || !read.query.grows_with_data
        || read.query.limit.is_some_and(|limit| limit <= 100)
    {
        return None;
    }
    let is_all_time = read.period.is_some_and(|period| period.is_all_time()) && read.reads_segments();
    let unpruned = if is_all_time {
        " That side is read over all of time: a condition on its `__time` outside the subquery runs after the join and skips no segment."
    } else {
        ""
    };
    let finding = RULE
        .finding(Severity::Warning, format!("A cross join pairs every row with every row of {}", read.table_names()))
        .evidence(format!("The join's condition is always true, and any comparison of the two sides is tested on each pair. The Broker also holds that side in memory.{unpruned}"))
        .fix("Join on an equality. Otherwise make the right side a subquery with its own filter on `__time`, and group it to as few rows as the comparison needs.");
    Some((finding, vec![join, read.at]))
}
