//! The Simulation tab: what balancing will do, run by run.

use std::rc::Rc;

use super::grid::{Grid, server_label};
use super::remedy::{self, RUN};
use super::{Scope, TAB, score_text};
use crate::balance::balancer::simulation::{Ending, Reason, Run, Simulation};
use crate::balance::measure::Disks;
use crate::balance::report::MoveReport;
use crate::balance::tier::Tier;
use crate::balance::trial::INSTANT;
use crate::figure::{
    Axis, Block, Cell, Chart, Column, Control, Download, Heading, Heatmap, Paint, Row, Section, Series, Stat, Table,
};
use crate::format::{self, Unit, plural};
use crate::options::key;

const MOST_POINTS: usize = 500;
const MOVES_FILE: &str = "moves.json";

pub fn sections(scope: &Scope) -> Vec<Section> {
    let (tier, scenario) = (scope.tier, &scope.settings.scenario);
    let is_quick = tier.replica_count() as u64 * (tier.servers.len() as u64 + u64::from(scenario.added)) <= INSTANT;
    // Flags ask by themselves. The page's controls set the tab, and wait for the button.
    let is_asked = scope.options.get(RUN) == Some(&tier.name)
        || scope.options.get(TAB).is_none()
        || scope.options.flag(key::SIMULATE);
    let simulation = match is_asked || (is_quick && scenario.most_runs.is_none_or(|runs| runs <= 1440)) {
        true => Some(scope.model.simulate(tier, scenario)),
        false => scope.model.simulated(tier, scenario),
    };
    let mut sections = remedy::sections(scope);
    let Some(simulation) = simulation else {
        let start = Control::button("Run the simulation", scope.open("simulation").with(RUN, &tier.name));
        let caption = format!("With {}, this takes from seconds to minutes.", plural(tier.replica_count(), "replica"));
        sections.push(Section::new("Outcome").caption(caption).with(Block::Controls(vec![start])));
        return sections;
    };
    sections.push(outcome(scope, &simulation));
    if simulation.run_count() > 0 {
        sections.extend(charts(scope, &simulation));
        sections.extend(before_and_after(scope, &simulation));
        sections.push(moves(scope, &simulation));
    }
    sections
}

fn outcome(scope: &Scope, simulation: &Simulation) -> Section {
    let (tier, after, runs) = (scope.tier, &simulation.after, plural(simulation.run_count(), "run"));
    let took = format::duration(
        simulation.run_count() as f64 * f64::from(scope.settings.scenario.coordinator.period_seconds) * 1000.0,
    );
    let is_uneven = after.disks().is_some_and(|disks| disks.is_uneven);
    let disks = if is_uneven {
        let verb = if tier.disks().is_some_and(|disks| disks.is_uneven) { "stays" } else { "becomes" };
        format!(" Disk use {verb} uneven, at {}.", Disks::describe(after.disks()))
    } else {
        String::new()
    };
    let (paint, ending) = match simulation.ending {
        Ending::Settled if simulation.run_count() == 0 => {
            (Paint::Good, format!("Already settled: no replica has a cheaper server.{disks}"))
        }
        Ending::Settled => (Paint::Good, format!("Settles after {runs}, in {took} or more.{disks}")),
        Ending::NoBudget => (Paint::Warning, "The move budget is zero, so the balancer moves nothing.".to_owned()),
        Ending::RunLimit => (
            Paint::Neutral,
            format!("Still moving after {runs} ({took}). Raise the limit on runs in the settings to go further."),
        ),
        Ending::MoveLimit => {
            (Paint::Neutral, format!("Stopped after {}, as asked.", plural(simulation.moves.len(), "move")))
        }
    };
    let is_flawed = paint == Paint::Good && (is_uneven || simulation.stranded > 0 || tier.verdict().is_partial);
    let stats = vec![
        Stat::new("Score", score_text(after.survey().score)).detail(format!("was {}", score_text(tier.survey().score))),
        Stat::new("Disk use", Disks::describe(after.disks())).detail(format!("was {}", Disks::describe(tier.disks()))),
        Stat::new("Runs", format::count(simulation.run_count())),
        Stat::new("Moves", format::count(simulation.moves.len())),
        Stat::new("Bytes moved", format::bytes(simulation.bytes_moved(tier).unwrap_or(f64::NAN))),
    ];
    let section = Section::new("Outcome").with(Block::Callout(if is_flawed { Paint::Warning } else { paint }, ending));
    let mut section = section.with(Block::Stats(stats));
    let mut remark =
        |applies: bool, paint, text: String| section.blocks.extend(applies.then_some(Block::Callout(paint, text)));
    let why = if simulation.ending == Ending::Settled {
        "no remaining server can load them"
    } else {
        "they have not been moved yet"
    };
    let stranded =
        format!("{} of the leaving servers found no other place: {why}.", plural(simulation.stranded, "replica"));
    remark(simulation.stranded > 0, Paint::Error, stranded);
    let ties = simulation.count(Reason::Tie);
    let flips = format!(
        "{} went between ties: the cost was the same, and the other server had more free bytes. Druid asks for no \
         minimum gain, so such moves can go on for ever.",
        plural(ties, "move")
    );
    remark(ties > 0, Paint::Neutral, flips);
    let partial = "The paste holds only part of the placement, so Druid would move other segments and may not settle.";
    remark(tier.verdict().is_partial, Paint::Warning, partial.to_owned());
    let paused = "Coordination is paused, so none of this happens until it is resumed.";
    remark(scope.model.coordination().is_paused(), Paint::Warning, paused.to_owned());
    let is_rough = tier.survey().has_groups || tier.survey().unsized_replicas > 0;
    remark(
        is_rough,
        Paint::Neutral,
        "The paste lacks some segments' ids or sizes, so the moves are approximate.".to_owned(),
    );
    section
}

fn charts(scope: &Scope, simulation: &Simulation) -> Vec<Section> {
    let (every, last) = (simulation.runs.len().div_ceil(MOST_POINTS), simulation.run_count());
    let series = |name: &str, paint, value: fn(&Run) -> Option<f64>| {
        let shown = simulation.runs.iter().enumerate().filter(|(at, _)| at % every == 0 || *at == last);
        let points = shown.map(|(at, run)| (at as f64, value(run).unwrap_or(f64::NAN))).collect();
        Series { name: name.to_owned(), paint, points, ..Series::default() }
    };
    let chart = |title: &str, y: Axis, series: Vec<Series>| {
        let chart = Chart { title: title.to_owned(), x: Axis::new("run", Unit::Number), y, series, ..Chart::default() };
        Section::new(title).half().with(Block::Chart(chart))
    };
    let mut sections = Vec::new();
    if simulation.runs.iter().any(|run| run.score.is_some()) {
        sections.push(chart(
            "Score by run",
            Axis::new("score", Unit::Number),
            vec![series("", Paint::Accent, |run| run.score)],
        ));
    }
    if let Some(disks) = scope.tier.disks() {
        let fullest = series("fullest server", Paint::Series(1), |run| run.most_disk);
        let emptiest = series("emptiest server", Paint::Series(0), |run| run.least_disk);
        sections.push(chart("Disk use by run", Axis::new("disk use", disks.unit), vec![fullest, emptiest]));
    }
    sections
}

fn before_and_after(scope: &Scope, simulation: &Simulation) -> Option<Section> {
    let grid = Grid::new(scope).filter(|_| simulation.after.has_placement())?;
    let tiers = [("Before", scope.tier), ("After", &simulation.after)];
    let mut heatmaps = tiers.map(|(title, tier)| grid.heatmap(title, tier, scope.options));
    share_rows(&mut heatmaps, [scope.tier, &simulation.after]);
    let reach = heatmaps.iter().flat_map(|heatmap| &heatmap.values).fold(0.0, |most: f64, value| most.max(value.abs()));
    let section =
        Section::new("Before and after").caption(format!("{} Both share one scale.", grid.caption(scope.tier)));
    let mut section = section.with(Block::Controls(grid.controls(scope.tier)));
    for mut heatmap in heatmaps {
        heatmap.reach = reach;
        section.blocks.extend([Block::Text(heatmap.title.clone()), Block::Heatmap(heatmap)]);
    }
    Some(section)
}

/// Gives both heatmaps the same rows under the same labels, so that a server and a time are at one place in each.
fn share_rows(heatmaps: &mut [Heatmap; 2], tiers: [&Tier; 2]) {
    let mut seen = foldhash::HashSet::default();
    let ids = heatmaps.iter().flat_map(|heatmap| &heatmap.rows).map(|row| row.id.clone());
    let ids: Vec<String> = ids.filter(|id| seen.insert(id.clone())).collect();
    let label = |id: &String| {
        let shares = tiers.map(|tier| tier.servers[tier.server_named(id)?].fullness());
        server_label(id, &shares.into_iter().flatten().collect::<Vec<_>>())
    };
    let labels: Vec<String> = ids.iter().map(label).collect();
    for heatmap in heatmaps {
        let (mut rows, mut values) = (Vec::new(), Vec::new());
        for (id, label) in ids.iter().zip(&labels) {
            let own = heatmap.rows.iter().position(|row| row.id == *id);
            let paint = own.map_or(Paint::Neutral, |row| heatmap.rows[row].paint);
            rows.push(Heading { id: id.clone(), label: label.clone(), paint, action: None });
            values.extend(
                (0..heatmap.columns.len()).map(|column| own.map_or(f64::NAN, |row| heatmap.value(row, column))),
            );
        }
        (heatmap.rows, heatmap.values) = (rows, values);
    }
}

fn moves(scope: &Scope, simulation: &Rc<Simulation>) -> Section {
    let columns = [Column::number("Run")].into_iter().chain(["Segment", "From", "To", "Reason"].map(Column::text));
    let columns = columns.chain(["Bytes", "Cost before", "Cost after"].map(Column::number));
    let source = simulation.clone();
    let table = Table::lazy("Moves", columns.collect(), simulation.moves.len(), move |at| {
        let made = MoveReport::of(&source, &source.moves[at]);
        Row::new(vec![
            Cell::number(f64::from(made.run), Unit::Number),
            Cell::code(made.segment),
            Cell::code(made.from),
            Cell::code(made.to),
            Cell::text(made.reason).paint(if source.moves[at].reason == Reason::Tie {
                Paint::Muted
            } else {
                Paint::Neutral
            }),
            Cell::number(made.bytes.map(|bytes| bytes as f64), Unit::Bytes),
            Cell::number(made.cost_before, Unit::Number),
            Cell::number(made.cost_after, Unit::Number),
        ])
    });
    let is_wanted = scope.options.get(key::DOWNLOAD) == Some(MOVES_FILE);
    let text =
        is_wanted.then(|| serde_json::to_string(&MoveReport::all(simulation)).ok()).flatten().unwrap_or_default();
    let download = Download { label: "Moves as JSON".to_owned(), file_name: MOVES_FILE.to_owned(), text };
    Section::new("Moves").with(Block::Table(table)).with(Block::Download(download))
}
