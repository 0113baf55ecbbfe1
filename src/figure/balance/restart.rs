//! The Restart tab: which historicals may be stopped, alone and in batches.

use super::Scope;
use crate::diagnosis::Subject;
use crate::figure::routing::restart;
use crate::figure::{Block, Cell, Column, Control, Paint, Row, Section, Table};
use crate::format::{self, Unit};
use crate::options::key;
use crate::routing::settings::at_least_one;
use crate::verdict::{self, Summary};
use crate::{Error, Options, Tone};

/// A loss or a doubt is a finding, which takes its place.
pub fn summary(scope: &Scope) -> Summary {
    let servers = scope.down.iter().map(|server| &scope.model.holders().servers[*server]);
    let text = format!("{} can be stopped: every segment that is served keeps a replica.", format::names(servers, 4));
    Summary::new(text, Tone::Good, verdict::Scope::About(Subject::WhatIf))
}

pub fn sections(scope: &Scope) -> Result<Vec<Section>, Error> {
    let (holders, keep) = (scope.model.holders(), at_least_one(scope.options, key::MIN_REPLICAS)?);
    let section = Section::new("Rolling restart").with(Block::Controls(vec![restart::keeping(keep)]));
    if let Some(doubt) = scope.model.doubt_on_stopping(scope.options)? {
        return Ok(vec![
            section.with(Block::Callout(Paint::Warning, format!("No batch can be shown to be safe. {doubt}."))),
        ]);
    }
    let plan = holders.restart_plan(keep);
    let stop = |servers: &[usize]| {
        let names = servers.iter().map(|server| &holders.servers[*server]);
        Options::new().with(key::DOWN, "").with(key::CRASHED, "").with_list(key::BALANCE_DOWN, names)
    };
    let mut section = section
        .caption("For every tier. Start a batch only when the last is back and `loadstatus?full` misses nothing. Click a batch to try it as a what-if.")
        .with(restart::headline(&plan, keep));
    let name = |server: usize| holders.servers[server].as_str();
    section
        .blocks
        .extend(restart::batches(&plan, scope.options, [&name, &name], &|_, batch| (stop(batch), batch == scope.down)));

    let (last, tiers) = (holders.last_replicas(scope.down), scope.cluster.druid_tiers());
    let placed = tiers.flat_map(|tier| tier.servers.iter().map(|server| (tier.name.as_str(), server.replicas.len())));
    let row = |(server, (tier, replicas)): (usize, (&str, usize))| {
        let is_down = scope.down.contains(&server);
        let (answer, paint) = match last[server] {
            _ if is_down => ("down in this what-if", Paint::Accent),
            0 if plan.blocked.iter().any(|(blocked, _)| *blocked == server) => {
                ("leaves too few replicas", Paint::Warning)
            }
            0 => ("may be stopped", Paint::Neutral),
            _ => ("must stay up", Paint::Error),
        };
        let others = scope.down.iter().copied().filter(|other| *other != server);
        let toggled: Vec<usize> = others.chain((!is_down).then_some(server)).collect();
        let number = |count: usize| Cell::number(count as f64, Unit::Number);
        let only = number(last[server]).paint(if last[server] > 0 { Paint::Error } else { Paint::Muted });
        let cells =
            vec![Cell::code(name(server)), Cell::text(answer).paint(paint), only, number(replicas), Cell::code(tier)];
        Row::new(cells).action(stop(&toggled)).selected(is_down)
    };
    let rows = (0..holders.servers.len()).zip(placed.chain(std::iter::repeat(("", 0)))).map(row);
    let columns = vec![
        Column::text("Historical"),
        Column::text("Standing"),
        Column::number("Last replicas"),
        Column::number("Replicas"),
        Column::text("Tier"),
    ];
    let mut servers = Section::new("May I stop this historical?")
        .caption("A last replica is one that no other running historical has, in any tier. Click a historical to take it down.")
        .with(Block::Table(Table::new("Historicals", columns, rows.collect())));
    servers
        .blocks
        .extend((!scope.down.is_empty()).then(|| Block::Controls(vec![Control::button("Bring all back", stop(&[]))])));
    Ok(vec![servers, section])
}
