//! The coordinator's own word: its settings, its rules and the runs that it logged.

use crate::balance::Model;
use crate::balance::coordination::rules::{Action, Rule, Span};
use crate::balance::coordination::{Coordination, LoggedRun, Origin};
use crate::figure::{Axis, Block, Cell, Chart, Column, Mark, Marker, Paint, Row, Section, Series, Table};
use crate::format::{self, Unit, code, count, plural};
use crate::{Error, Options};

const MOST_CHARTS: usize = 4;
const MOST_POINTS: usize = 500;

/// What the pastes say, in a sentence or two each.
pub fn account(model: &Model, options: &Options) -> Result<Vec<String>, Error> {
    let word = model.coordination();
    let in_force = word.in_force(options, model.druid().replica_count())?;
    let mut sentences = Vec::new();
    if let Some(config) = &word.config {
        let leaving = &config.decommissioning;
        let verb = if leaving.len() == 1 { "is" } else { "are" };
        sentences.extend(
            (!leaving.is_empty()).then(|| format!("{} {verb} being decommissioned.", format::names(leaving, 4))),
        );
        let threads =
            config.threads.map(|threads| format!(", with {}", plural(threads, "balancer thread"))).unwrap_or_default();
        sentences.push(match config.fixed_moves {
            None => format!("Smart segment loading is on{threads}."),
            Some(moves) => {
                format!("Smart segment loading is off, and a run examines {}{threads}.", plural(moves, "replica"))
            }
        });
    }
    if in_force.period_from != Origin::Assumed {
        sentences.push(format!("The coordinator runs every {} s.", count(in_force.coordinator.period_seconds)));
    }
    sentences.extend(word.runs_by_tier().take(2).filter_map(of_runs));
    let own = word.rules.0.keys().filter(|owner| *owner != crate::balance::coordination::rules::DEFAULT).count();
    if let [(_, only)] = word.rules.of("")[..] {
        let others =
            if own > 0 { format!("; {} with rules of their own", plural(own, "datasource")) } else { String::new() };
        sentences.push(format!("The default rule, `{}`, gives {}{others}.", only.kind, effect(only)));
    } else if !word.rules.is_empty() {
        sentences.push(format!(
            "The paste has {}.",
            plural(word.rules.0.values().map(Vec::len).sum::<usize>(), "load rule")
        ));
    }
    Ok(sentences)
}

fn of_runs(runs: &[LoggedRun]) -> Option<String> {
    let (last, most) = (runs.last()?, runs.iter().map(|run| run.skew).max()?);
    Some(format!(
        "In {} of {}, the skew ends at {} ({} at most), with a budget of {}.",
        plural(runs.len(), "logged run"),
        code(&last.tier),
        plural(last.skew, "move"),
        count(most),
        count(last.examined())
    ))
}

pub fn sections(model: &Model, options: &Options, is_alone: bool) -> Result<Vec<Section>, Error> {
    let word = model.coordination();
    let mut sections: Vec<Section> = word.runs_by_tier().take(MOST_CHARTS).map(chart).collect();
    let mut told = Section::new("What the coordinator says");
    told.blocks.extend((!is_alone && word.has_settings()).then_some(Block::Text(account(model, options)?.join(" "))));
    told.blocks.extend((!word.rules.is_empty()).then(|| Block::Table(rules(word))));
    sections.extend((!told.blocks.is_empty()).then_some(told));
    Ok(sections)
}

fn chart(runs: &[LoggedRun]) -> Section {
    let is_timed = runs.iter().all(|run| run.at.is_some());
    let x = |at: usize| runs[at].at.filter(|_| is_timed).map_or(at as f64 + 1.0, |millis| millis as f64);
    let step = runs.len().div_ceil(MOST_POINTS);
    let series = |name: &str, paint, mark, pick: fn(&[LoggedRun]) -> Option<u32>| {
        let points =
            runs.chunks(step).enumerate().filter_map(|(at, runs)| Some((x(at * step), f64::from(pick(runs)?))));
        Series { name: name.to_owned(), paint, mark, points: points.collect() }
    };
    let first = |label: &str, is_start: fn(&LoggedRun, &LoggedRun) -> bool| {
        let at = runs.windows(2).position(|pair| is_start(&pair[0], &pair[1]))?;
        Some(Marker { at: x(at + 1), label: label.to_owned(), paint: Paint::Warning })
    };
    let markers = [
        first("servers or data changed", |before, run| run.skew / 4 > before.skew.max(5)),
        first("a server is drained", |before, run| run.cap < run.floor && before.cap >= before.floor),
    ];
    let title = format!("Logged runs of {}", runs[0].tier);
    let chart = Chart {
        title: title.clone(),
        x: if is_timed { Axis::new("", Unit::Instant) } else { Axis::new("run", Unit::Number) },
        y: Axis::new("replicas", Unit::Number),
        series: vec![
            series("skew", Paint::Accent, Mark::Line, |runs| runs.iter().map(|run| run.skew).max()),
            series("budget", Paint::Neutral, Mark::Dashed, |runs| runs.iter().map(LoggedRun::examined).min()),
        ],
        markers: markers.into_iter().flatten().collect(),
        brush: None,
    };
    let caption = "The skew is the moves that uneven counts or bytes call for. The budget is what a run examines on the active \
                   servers, once any that are being decommissioned have had their part.";
    Section::new(title).caption(caption).with(Block::Chart(chart))
}

fn rules(word: &Coordination) -> Table {
    let rows = word.rules.0.iter().flat_map(|(owner, rules)| {
        rules.iter().map(move |rule| {
            let span = match &rule.span {
                Span::Forever => String::new(),
                Span::Interval(interval) => interval.readable(),
                Span::Period(period) => period.clone(),
            };
            Row::new(vec![
                Cell::code(owner),
                Cell::code(&rule.kind),
                Cell::text(span),
                Cell::text(effect(rule).replace('`', "")),
            ])
        })
    });
    Table::new("Load rules", ["Datasource", "Rule", "Span", "Gives"].map(Column::text).to_vec(), rows.collect())
        .ordered()
}

fn effect(rule: &Rule) -> String {
    let tiers = rule.tiers().iter().filter(|(_, count)| *count > 0);
    let tiers: Vec<String> =
        tiers.map(|(tier, count)| format!("{} in {}", plural(*count, "replica"), code(tier))).collect();
    match rule.action {
        Action::Broadcast => "a replica on every server".to_owned(),
        _ if tiers.is_empty() => "no replica".to_owned(),
        _ => format::list(&tiers, 4),
    }
}
