//! The answer in one line, the headline figures, and the list of tables.

use super::Scene;
use crate::diagnosis::Subject;
use crate::figure::{Block, Cell, Column, Paint, Row, Section, Stat, Table};
use crate::format::{self, Unit};
use crate::options::key;
use crate::routing::doubt::Lack;
use crate::routing::rebalance_job::Phase;
use crate::routing::rebuild::Health;
use crate::routing::settings::{Selector, at_least_one};
use crate::routing::{Side, keys};
use crate::verdict::{Scope, Summary};
use crate::{Tone, View};

pub fn of(scene: &Scene) -> Summary {
    let mut summary = as_routed(scene);
    let mut configs = scene.now.cluster.sides.iter().filter_map(|side| side.config.as_ref());
    let is_other = |asked: &Selector| configs.any(|config| Selector::of(config) != *asked);
    if let Some(asked) = scene.now.broker.selector.filter(is_other) {
        summary.text += &format!(" That is with the selector `{}`, and not the config's.", asked.key());
        summary.tone = summary.tone.max(Tone::Neutral);
    }
    summary
}

/// Whether a stop must keep more than one replica. A finding tells if it does not.
fn asks_for_margin(scene: &Scene) -> bool {
    at_least_one(scene.options, key::MIN_REPLICAS).is_ok_and(|keep| keep > 1)
}

fn as_routed(scene: &Scene) -> Summary {
    let now = &scene.now;
    let total = |count: fn(&Health) -> usize| now.routings.iter().map(|routing| count(&routing.health)).sum::<usize>();
    let (routed, unavailable) = (total(|health| health.routed), total(|health| health.unavailable));
    let is_any = |test: fn(&Side) -> bool| now.cluster.sides.iter().any(|side| test(side));
    let so_far = match () {
        () if is_any(Side::is_partial) => " in the part that was pasted",
        () if is_any(|side| side.external.is_none() && !side.segments.is_empty()) => " if the ideal state holds",
        // Helix drops a segment from the external view when no live server has it.
        () if is_any(|side| side.ideal.is_none()) => " as far as the external view shows",
        () => "",
    };
    if !now.down().is_empty() {
        let (text, tone) = what_if(scene);
        return Summary { tells_trouble: true, ..Summary::new(text, tone, Scope::About(Subject::WhatIf)) };
    }
    let checks = now.stop_checks();
    let used = checks.iter().filter(|check| !check.sides.is_empty());
    let stopping = match (used.clone().filter(|check| !check.is_safe()).count(), used.clone().count()) {
        (_, 0) => String::new(),
        (0, _) => match now.any_doubt() {
            Some(doubt) if doubt.lack == Lack::WholeState => {
                " Whether a server can be stopped depends on the rest.".to_owned()
            }
            // The guess follows by itself.
            Some(doubt) if matches!(doubt.lack, Lack::Labels | Lack::Order) => String::new(),
            Some(doubt) => format!(" Stopping a server may not be safe: {}.", doubt.reason(now)),
            None if scene.is_doubted || asks_for_margin(scene) => String::new(),
            None => " Any one server can be stopped.".to_owned(),
        },
        (needed, used) if needed == used => " No server can be stopped safely.".to_owned(),
        (needed, used) => {
            let at_least = if now.any_doubt().is_some() { " At least" } else { "" };
            let in_order = now.cluster.natural_order.iter().map(|server| *server as usize);
            let names =
                in_order.filter(|server| !checks[*server].is_safe()).map(|server| &now.cluster.short_names[server]);
            format!(
                "{at_least} {} of {} cannot be stopped safely: {}.",
                format::count(needed),
                format::plural(used, "server"),
                format::list(&names.collect::<Vec<_>>(), 3)
            )
        }
    };
    let unserved = total(|health| health.offline + health.skipped);
    let segments = format::plural(routed, "segment");
    let serving = match (unavailable, unserved) {
        (0, 0) if routed == 0 => "No segment is routed".to_owned(),
        (0, 0) => match routed {
            1 => "The one segment is served".to_owned(),
            2 => "Both segments are served".to_owned(),
            _ => format!("All {segments} are served"),
        },
        (0, unserved) => format!("Queries leave out {} without an error", format::plural(unserved, "segment")),
        (1, _) => format!("1 of {segments} is unavailable"),
        _ => format!("{} of {segments} are unavailable", format::count(unavailable)),
    };
    let tone = match unavailable {
        1.. => Tone::Error,
        _ if unserved > 0 || routed == 0 || !so_far.is_empty() || now.doubt_about_states().is_some() => Tone::Neutral,
        _ if used.clone().any(|check| !check.is_safe()) => Tone::Neutral,
        _ => Tone::Good,
    };
    let mut summary = Summary::new(format!("{serving}{so_far}.{stopping}"), tone, Scope::View(View::Routing));
    if let Some(job) = &scene.routing.side.rebalance {
        let (text, own) = super::rebalance::summary(job, Some(&scene.routing));
        (summary.text, summary.tone) = match job.phase {
            Phase::Done => (format!("{text} {}", summary.text), tone),
            _ if unavailable + unserved > 0 => (format!("{serving}{so_far}. {text}"), tone.max(own)),
            _ => (text, tone.max(own)),
        };
    }
    Summary { tells_trouble: unavailable + unserved > 0, ..summary }
}

fn what_if(scene: &Scene) -> (String, Tone) {
    let now = &scene.now;
    let names: Vec<&str> = now.down().iter().map(|server| now.cluster.short_names[*server].as_str()).collect();
    let (down, losses) = (format::list(&names, 3), now.losses(&scene.pasted));
    let on_last = now.routings.iter().map(|routing| routing.health.on_last_replica).sum::<usize>();
    let (lost, already) = (losses.iter().map(|loss| loss.segments).sum::<usize>(), scene.pasted.unavailable());
    let margin = match on_last {
        0 => String::new(),
        _ => format!(", which leaves {} with one replica", format::plural(on_last, "segment")),
    };
    let error = match (lost, already) {
        (1.., 0) => format!("Not safe: {} would be unavailable with {down} down.", format::plural(lost, "segment")),
        (1.., _) => {
            let (more, all) = (format::plural(lost, "more segment"), format::count(lost + already));
            format!("Not safe: {more} would be unavailable with {down} down, {all} in all.")
        }
        _ if !losses.is_empty() => format!("Not safe: with {down} down no replica group is whole, and queries fail."),
        (_, 1..) => {
            let (segments, verb) = (format::plural(already, "segment"), if already == 1 { "is" } else { "are" });
            format!("{segments} {verb} unavailable already. The pastes show no more lost with {down} down.")
        }
        _ if let Some(doubt) = now.doubt_about_down() => {
            format!("Not known to be safe with {down} down: {}.", doubt.reason(now))
        }
        _ if let Some(server) = now.unchecked_down().first() => {
            let server = &now.cluster.short_names[*server];
            return (format!("Not known to be safe: {server} is in no pasted table."), Tone::Warning);
        }
        _ if scene.is_doubted => {
            return (format!("The states show nothing lost with {down} down{margin}."), Tone::Neutral);
        }
        _ if asks_for_margin(scene) => return (format!("Nothing is lost with {down} down{margin}."), Tone::Good),
        _ => return (format!("Safe: nothing is lost with {down} down{margin}."), Tone::Good),
    };
    (error, Tone::Error)
}

pub fn figures(scene: &Scene) -> Section {
    let (routing, health) = (&scene.routing, &scene.routing.health);
    let apart = [(health.new, "new"), (health.offline, "OFFLINE"), (health.replaced, "replaced")];
    let apart =
        apart.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{} {word}", format::count(*count)));
    let apart = apart.collect::<Vec<_>>().join(", ");
    let if_any = |count: usize, paint| if count > 0 { paint } else { Paint::Neutral };
    let serving = routing.servers.iter().filter(|server| server.candidate > 0).count();
    let replicas = match health.at_min_percent {
        0 => Stat::new("Replicas serving", "not measured").detail("no segment has two"),
        segments => Stat::new("Replicas serving", format!("{}%", health.percent_of_replicas))
            .detail(if health.percent_of_replicas == 100 {
                "of every segment".to_owned()
            } else {
                format!("at worst, in {}", format::plural(segments, "segment"))
            })
            .paint(if_any(100 - health.percent_of_replicas, Paint::Warning)),
    };
    Section::new(&routing.side.label).with(Block::Stats(vec![
        Stat::new("Segments", format::count(routing.side.segments.len())).detail(if apart.is_empty() {
            "none new or OFFLINE".to_owned()
        } else {
            apart
        }),
        Stat::new("Unavailable", format::count(health.unavailable))
            .detail("segments with no replica")
            .paint(if_any(health.unavailable, Paint::Error)),
        Stat::new("On one replica", format::count(health.on_last_replica))
            .detail("segments with no margin")
            .paint(if_any(health.on_last_replica, Paint::Warning)),
        replicas,
        Stat::new("Servers serving", format::count(serving))
            .detail(format!("of {}", format::count(routing.servers.len()))),
    ]))
}

pub fn tables(scene: &Scene) -> Section {
    let section = Section::new("Tables").caption("Each is routed by itself. Click one to see it in the pictures.");
    let (now, shown) = (scene.now.clone(), scene.side);
    let mut columns = vec![Column::text("Table"), Column::text("Selector")];
    columns.extend(["Segments", "Unavailable", "On one replica", "Replicas serving"].map(Column::number));
    let table = Table::lazy("Tables", columns, now.routings.len(), move |side| {
        let (routing, health) = (&now.routings[side], &now.routings[side].health);
        let count = |count: usize, paint| {
            Cell::number(count as f64, Unit::Number).paint(if count > 0 { paint } else { Paint::Muted })
        };
        let cells = vec![
            Cell::code(&routing.side.label),
            Cell::text(routing.policy.selector.key()),
            count(routing.side.segments.len(), Paint::Neutral),
            count(health.unavailable, Paint::Error),
            count(health.on_last_replica, Paint::Warning),
            Cell::number((health.at_min_percent > 0).then(|| health.percent_of_replicas as f64 / 100.0), Unit::Share),
        ];
        Row::new(cells).action(keys::no_selection().with(keys::TABLE, &routing.side.label)).selected(side == shown)
    });
    section.with(Block::Table(table))
}
