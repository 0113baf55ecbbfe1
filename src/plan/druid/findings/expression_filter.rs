use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::plan::druid::Role;
use crate::sql::{Kind, Lexer, Mode};
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "druid-filter-on-expression",
    view: View::Plan,
    rank: 85,
    fires: "A Druid filter tests an expression of several columns, which no index answers.",
    silent: "The expression has one column, whose dictionary Druid can use, or the query reads a join or a subquery.",
};

pub(super) fn check(Place { plan, read, .. }: &Place) -> Found {
    let own = plan.operators.iter().enumerate().skip(read.at + 1);
    let mut own = own.take_while(|(_, operator)| matches!(operator.role, Role::Intervals(_) | Role::Filter { .. }));
    let is_on_table = own
        .clone()
        .last()
        .and_then(|(last, _)| plan.operators.get(last + 1))
        .is_some_and(|next| matches!(next.role, Role::Table));
    let (at, expression, columns) = own.find_map(|(at, operator)| {
        let expression = operator.fact("expression").filter(|_| is_on_table)?;
        let names = Lexer::new(expression, Mode::Statement).filter(|token| token.kind == Kind::QuotedName);
        let columns: std::collections::BTreeSet<&str> = names.map(|token| token.text.trim_matches('"')).collect();
        (columns.len() > 1).then_some((at, expression, columns))
    })?;
    let finding = RULE
        .finding(Severity::Info, format!("No index helps a filter on an expression of {}", format::names(columns, 3)))
        .evidence(format!("{} is computed for every row that the other filters leave.", format::code(&format::clip(expression, 200))))
        .fix("Test the columns one by one where that means the same, or compute the value at ingestion with a `transformSpec`.");
    Some((finding, vec![at]))
}
