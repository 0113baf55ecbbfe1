//! The rolling-restart plan.

use super::Scene;
use crate::figure::{Block, Cell, Choice, Column, Control, Download, Paint, Row, Section, Table};
use crate::format::{self, Unit};
use crate::options::key;
use crate::routing::restart::RestartPlan;
use crate::routing::{keys, settings};
use crate::{Error, Options};

const FILE_NAME: &str = "restart-plan.txt";

pub(super) fn sections(scene: &Scene) -> Result<Vec<Section>, Error> {
    let (now, keep) = (&scene.now, settings::at_least_one(scene.options, key::MIN_REPLICAS)?);
    let (plan, tried) = (scene.model.restart_plan(scene.options)?, scene.model.batch(scene.options)?);
    let mut section = Section::new("Rolling restart")
        .caption(format!(
            "Checked for {}. Start a batch only when the last is back and its segments are up. Click a batch to try it as a what-if.",
            format::names(now.cluster.sides.iter().map(|side| &side.label), 4)
        ))
        .with(Block::Controls(vec![keeping(keep)]))
        .with(match now.any_doubt() {
            Some(doubt) => Block::Callout(Paint::Warning, format!("No batch can be shown to be safe: {}.", doubt.reason(now))),
            None => headline(&plan, keep),
        });
    let names =
        [&|server: usize| now.cluster.short_names[server].as_str(), &|server: usize| &now.cluster.servers[server]]
            as [&dyn Fn(_) -> _; 2];
    section.blocks.extend(batches(&plan, scene.options, names, &|number, _| {
        let action = Options::new().with(keys::TAB, "overview").with(key::ROUTING_BATCH, number);
        (action, tried.is_some_and(|(tried, _)| tried == number))
    }));
    Ok(vec![section, blocked(scene, &plan, keep)])
}

pub(in crate::figure) fn keeping(keep: usize) -> Control {
    let mut choices: Vec<_> = (1..=3).map(|count| Choice::new(count, count.to_string())).collect();
    choices.extend((keep > 3).then(|| Choice::new(keep, keep.to_string())));
    Control::choice(key::MIN_REPLICAS, "Replicas that must keep serving", keep, choices)
}

/// Gives a batch, counted from 1, its action, and says whether it is being tried.
type Trying<'a> = &'a dyn Fn(usize, &[usize]) -> (Options, bool);

/// The table of batches under their servers' short names, and the file with their full ones.
pub(in crate::figure) fn batches<'a>(
    plan: &RestartPlan,
    options: &Options,
    [short, full]: [&dyn Fn(usize) -> &'a str; 2],
    trying: Trying,
) -> Vec<Block> {
    if plan.batches.is_empty() {
        return Vec::new();
    }
    let names =
        |batch: &[usize], name: &dyn Fn(usize) -> &'a str| batch.iter().map(|server| name(*server)).collect::<Vec<_>>();
    let row = |(batch, number): (&Vec<usize>, usize)| {
        let ((action, is_tried), count) =
            (trying(number, batch), |count: usize| Cell::number(count as f64, Unit::Number));
        Row::new(vec![count(number), count(batch.len()), Cell::code(names(batch, short).join("  "))])
            .action(action)
            .selected(is_tried)
    };
    let columns = vec![Column::number("Batch"), Column::number("Servers"), Column::text("Stop together")];
    let lines = plan.batches.iter().map(|batch| names(batch, full).join(" ") + "\n");
    let text = if options.get(key::DOWNLOAD) == Some(FILE_NAME) { lines.collect() } else { String::new() };
    vec![
        Block::Table(Table::new("Batches", columns, plan.batches.iter().zip(1..).map(row).collect()).ordered()),
        Block::Download(Download {
            label: "Save the plan, a batch on each line".to_owned(),
            file_name: FILE_NAME.to_owned(),
            text,
        }),
    ]
}

pub(in crate::figure) fn headline(plan: &RestartPlan, keep: usize) -> Block {
    let batches = plan.batches.len();
    let too_few = too_few(keep);
    if batches == 0 {
        return Block::Callout(
            Paint::Error,
            format!("No server can be stopped without leaving a segment with {too_few}."),
        );
    }
    let servers = format::plural(plan.batches.iter().map(Vec::len).sum::<usize>(), "server");
    let least = match plan.lower_bound {
        least if least == batches => "No plan has fewer.".to_owned(),
        least => format!("It is the shortest found; none can have fewer than {least}."),
    };
    let text = format!(
        "{servers} in {batches} {}, none leaving a served segment with {too_few}. {least}",
        if batches == 1 { "batch" } else { "batches" }
    );
    Block::Callout(if plan.blocked.is_empty() { Paint::Good } else { Paint::Warning }, text)
}

fn too_few(keep: usize) -> String {
    if keep == 1 { "no replica".to_owned() } else { format!("fewer than {keep} replicas") }
}

fn blocked(scene: &Scene, plan: &RestartPlan, keep: usize) -> Section {
    let now = &scene.now;
    let section = Section::new("Never safe to stop").caption(format!(
        "Even alone, each of these leaves a segment with {}. Restore or add replicas first, or accept the downtime.",
        too_few(keep)
    ));
    let row = |(server, sides): &(usize, Vec<usize>)| {
        let name = &now.cluster.servers[*server];
        let its_segments =
            keys::no_selection().with(keys::TAB, "segments").with(keys::TABLE, &now.cluster.sides[sides[0]].label);
        Row::new(vec![Cell::code(name), Cell::text(format::list(&now.labels(sides), 4))])
            .action(its_segments.with(keys::SERVER, name))
    };
    let table = Table::new(
        "Never safe to stop",
        ["Server", "Needed by"].map(Column::text).to_vec(),
        plan.blocked.iter().map(row).collect(),
    );
    if plan.blocked.is_empty() { section } else { section.with(Block::Table(table)) }
}
