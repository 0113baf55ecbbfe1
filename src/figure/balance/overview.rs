//! The default tab: the score beside disk use, the heatmap, and the lists behind them.

use super::grid::{self, CELL, Grid};
use super::{SERVER, Scope, score_text, tables};
use crate::balance::balancer::budget::Coordinator;
use crate::balance::coordination::{InForce, Origin};
use crate::balance::measure::Disks;
use crate::balance::tier::System;
use crate::balance::verdict::CostState;
use crate::figure::{Block, Control, Heatmap, Page, Paint, Section, Stat};
use crate::format::{self, Unit, plural};
use crate::{Options, View};

const PINOT: &str = "This is Druid's cost model applied to Pinot, with a table for a datasource. It shows segments that \
                     are close in time and share a server; Pinot's own assignment does not use it.";

pub fn sections(scope: &Scope) -> Vec<Section> {
    let tier = scope.tier;
    let mut summary = Section::new("Score and disk use").with(Block::Stats(stats(scope)));
    if tier.system == System::Pinot {
        summary.blocks.push(Block::Callout(Paint::Neutral, PINOT.to_owned()));
    }
    if scope.cluster.tiers.len() > 1 {
        summary.blocks.push(Block::Table(tables::tiers(scope)));
    }
    let mut sections = vec![summary];
    let grid = Grid::new(scope);
    sections.extend(grid.as_ref().map(|grid| heatmap(scope, grid)));
    sections.extend(selection(scope, grid.and_then(|grid| grid.datasource)));
    sections.push(Section::new("Servers").with(Block::Table(tables::servers(scope))));
    if tier.survey().datasources.len() > 1 {
        sections.push(Section::new("Datasources").with(Block::Table(tables::datasources(scope))));
    }
    if !tier.has_placement() {
        sections.extend(Page::guide(View::Balance).sections);
    }
    sections
}

fn stats(scope: &Scope) -> Vec<Stat> {
    let (tier, survey, verdict) = (scope.tier, scope.tier.survey(), scope.tier.verdict());
    let score = match verdict.cost {
        CostState::Unknown => Stat::new("Score", format::UNKNOWN).detail("needs placement"),
        _ if survey.score.is_none() => Stat::new("Score", score_text(None)).detail("any placement costs the same"),
        _ if verdict.is_partial => Stat::new("Score", score_text(survey.score)).detail("of the part that was pasted"),
        cost => {
            let paint = if cost == CostState::Balanced { Paint::Good } else { Paint::Warning };
            Stat::new("Score", score_text(survey.score)).detail("0 is ideal, 1 is random").paint(paint)
        }
    };
    let mut disks = Stat::new("Disk use", Disks::describe(verdict.disks));
    if let Some(Disks { unit, mean, is_uneven, .. }) = verdict.disks {
        disks.detail =
            format!("mean {}{}", unit.format(mean), if unit == Unit::Share { "" } else { ", capacity unknown" });
        disks.paint = if is_uneven { Paint::Warning } else { Paint::Neutral };
    }
    let replicas = if tier.has_placement() { format::count(tier.replica_count()) } else { format::UNKNOWN.to_owned() };
    let mut stats = vec![
        score,
        disks,
        Stat::new("Replicas", replicas).detail(format!("on {}", plural(tier.servers.len(), "server"))),
    ];
    if tier.has_placement() && tier.system == System::Druid {
        let (outlook, budget) =
            (&verdict.outlook, scope.settings.scenario.coordinator.budget_of(tier, scope.cluster.replica_count()));
        let among = if outlook.sampled < tier.replica_count() {
            format!("of {} sampled", outlook.sampled)
        } else {
            "of the replicas".to_owned()
        };
        stats.push(
            Stat::new("Cheaper elsewhere", format::percent(outlook.movable as f64 / outlook.sampled as f64))
                .detail(among),
        );
        let threads = plural(scope.settings.scenario.coordinator.threads, "thread");
        let detail = match scope.in_force() {
            InForce { coordinator: Coordinator { fixed_moves: Some(_), .. }, .. } => "without smart loading".to_owned(),
            InForce { threads_from: Origin::Assumed, .. } => format!("assuming {threads}"),
            InForce { threads_from, .. } => format!("with {threads}, {}", threads_from.label()),
        };
        stats.push(Stat::new("Examined per run", format::count(budget.examined)).detail(detail));
    }
    stats
}

fn heatmap(scope: &Scope, grid: &Grid) -> Section {
    let tier = scope.tier;
    let mut heatmap = Heatmap { pick: Some(CELL.to_owned()), ..grid.heatmap("Servers by time", tier, scope.options) };
    heatmap.selected = Heatmap::picked(scope.options, CELL).and_then(|(row, column)| {
        let row = heatmap.rows.iter().position(|heading| heading.id == row)?;
        Some((row, heatmap.columns.iter().position(|heading| heading.id == column)?))
    });
    heatmap.rows.iter_mut().for_each(|row| row.action = Some(tables::select_server(scope, &row.id)));
    let section = Section::new("Servers by time").caption(grid.caption(tier));
    let mut section = section.with(Block::Controls(grid.controls(tier))).with(Block::Heatmap(heatmap));
    let unbounded: usize = tier.survey().servers.iter().map(|server| server.unbounded_replicas).sum();
    if unbounded > 0 {
        let text = format!(
            "Left out, and counted in the list of servers: {} of ALL granularity.",
            plural(unbounded, "replica")
        );
        section.blocks.push(Block::Callout(Paint::Neutral, text));
    }
    section
}

/// The segments behind the clicked cell, or of the clicked server.
fn selection(scope: &Scope, datasource: Option<u32>) -> Option<Section> {
    let (tier, cell) = (scope.tier, grid::picked(scope.tier, scope.options));
    let server = cell.map(|(server, _)| server).or_else(|| tier.server_named(scope.options.get(SERVER)?))?;
    let is_shown = |chunk: &crate::balance::cost::Chunk| {
        let is_in_cell = |(_, column)| !chunk.interval.is_unbounded() && chunk.interval.overlap(column).is_some();
        cell.is_none_or(is_in_cell) && datasource.is_none_or(|only| only == chunk.datasource)
    };
    let replicas = tier.servers[server].replicas.iter().filter(|replica| is_shown(&tier.chunks[replica.chunk()]));
    let segments: Vec<u32> = replicas.map(|replica| replica.segment()).collect();
    let when = cell.map_or(String::new(), |(_, column)| format!(", {}", column.readable()));
    let caption = format!(
        "{} on `{}`{when}. Click one to see why it is there.",
        plural(segments.len(), "segment"),
        tier.servers[server].name
    );
    let close = Control::button("Close", Options::new().with(CELL, "").with(SERVER, ""));
    let table = tables::segments("Selected segments", tier.catalog.clone(), segments, Some((scope, server)));
    Some(
        Section::new("Selected segments").caption(caption).with(Block::Table(table)).with(Block::Controls(vec![close])),
    )
}
