//! The routing view: who may be stopped, who holds what, and why a segment is or is not served.

mod inputs;
mod load;
mod map;
mod matrix;
mod query;
mod rebalance;
pub(super) mod restart;
mod segments;
mod servers;
mod sharing;
mod summary;

use std::rc::Rc;

use super::{Choice, Control, OpenView, Opened, Page, Section};
use crate::options::key;
use crate::routing::Model;
use crate::routing::analysis::Analysis;
use crate::routing::keys::{self, TAB, TABLE};
use crate::routing::rebalance_job::Phase;
use crate::routing::rebuild::Routing;
use crate::routing::settings::Selector;
use crate::verdict::{Scope, Summary};
use crate::{Error, Options, Tone, View};

/// What every part of the page is drawn from.
struct Scene<'a> {
    model: &'a Model,
    options: &'a Options,
    pasted: Rc<Analysis>,
    /// With the what-if's servers down.
    now: Rc<Analysis>,
    /// The side on show, its routing now, and its servers' short names.
    side: usize,
    routing: Rc<Routing>,
    names: Rc<[String]>,
    tab: &'a str,
    /// Something outside the states is amiss: a paste is unread or cut, or another finding is an error.
    is_doubted: bool,
}

pub use crate::compat::pages::routing as page;

pub(crate) fn open<'a>(model: &'a Model, options: &'a Options, is_doubted: bool) -> Opened<'a> {
    let (pasted, now) = model.analyse(options)?;
    if now.routings.is_empty() {
        let rebalance = model.rebalances().last().map(|job| rebalance::summary(job, None).0 + " ");
        let text =
            rebalance.unwrap_or_default() + "Add a table's ideal state and external view to see who serves what.";
        let summary = Summary::new(text, Tone::Neutral, Scope::View(View::Routing));
        return Ok(Box::new((summary, inputs::without_states(model, &now))));
    }
    let side = chosen_side(&now, options);
    let tabs = tabs(&now.routings[side]);
    let chosen = options.get(TAB).filter(|tab| tabs.iter().any(|known| known.value == *tab));
    let tab = chosen.unwrap_or_else(|| first_tab(options, &now, side));
    let names = now.cluster.server_of[side].iter().map(|server| now.cluster.short_names[*server].clone()).collect();
    Ok(Box::new(Scene {
        model,
        options,
        routing: now.routings[side].clone(),
        pasted,
        now,
        side,
        names,
        tab,
        is_doubted,
    }))
}

impl OpenView for Scene<'_> {
    fn summary(&self) -> Summary {
        summary::of(self)
    }

    fn page(self: Box<Self>) -> Result<Page, Error> {
        let mut sections = match self.tab {
            "segments" => segments::sections(&self),
            "query" => query::sections(&self)?,
            "restart" => restart::sections(&self)?,
            "sharing" => sharing::sections(&self),
            "rebalance" => rebalance::sections(&self),
            "inputs" => inputs::sections(&self, self.model),
            _ => overview(&self)?,
        };
        sections.retain(|section| !section.blocks.is_empty());
        let tabs = Some(Control::choice(TAB, "Part", self.tab, tabs(&self.routing)));
        Ok(Page { tabs, controls: controls(&self), sections, ..Page::default() })
    }
}

fn overview(scene: &Scene) -> Result<Vec<Section>, Error> {
    let mut sections = vec![summary::figures(scene), servers::section(scene)];
    if scene.now.routings.len() > 1 {
        // The whole cluster comes first, and one table's figures stay with its pictures.
        sections.push(summary::tables(scene));
        sections.rotate_left(1);
    }
    // The terminal shows only this tab, so it has to answer `--request-id`.
    let is_workbench = scene.options.flag(key::WORKBENCH);
    if scene.options.get(TAB).is_none() && scene.options.get(key::REQUEST_ID).is_some() {
        sections.insert(1, query::picks(scene)?);
    }
    sections.push(matrix::section(scene));
    if [keys::CELL, keys::SERVER, keys::SEGMENT].iter().any(|key| scene.options.get(key).is_some()) {
        // What was selected in the map stands right under it.
        let place = if is_workbench { 0 } else { sections.len() };
        sections.splice(place..place, segments::sections(scene));
    }
    if is_workbench {
        sections.insert(0, map::section(scene)?);
    }
    sections.extend([load::section(scene).half(), inputs::slots(scene).half()]);
    Ok(sections)
}

fn tabs(routing: &Routing) -> Vec<Choice> {
    let tabs = [
        ("overview", "Servers"),
        ("segments", "Segments"),
        ("restart", "Restart plan"),
        ("query", "One query"),
        ("sharing", "Shared lists"),
        ("rebalance", "Rebalance"),
        ("inputs", "Inputs"),
    ];
    let tabs = tabs
        .into_iter()
        .filter(|(tab, _)| *tab != "rebalance" || routing.side.rebalance.is_some() || routing.side.target.is_some());
    tabs.map(|(tab, label)| Choice::new(tab, label)).collect()
}

/// The tab that answers a link from another view, or a flag.
fn first_tab(options: &Options, now: &Analysis, side: usize) -> &'static str {
    let is_set = |key| options.get(key).is_some();
    match () {
        () if is_set(keys::CELL) => "overview",
        () if is_set(keys::SEGMENT) || is_set(keys::SERVER) => "segments",
        () if is_set(key::MIN_REPLICAS) => "restart",
        () if is_set(key::REQUEST_ID) || !now.down().is_empty() || now.unavailable() > 0 => "overview",
        () if is_rebalancing(&now.routings[side]) => "rebalance",
        () => "overview",
    }
}

/// Whether the side has a rebalance that is still a question.
fn is_rebalancing(routing: &Routing) -> bool {
    routing.side.rebalance.as_ref().is_some_and(|job| job.phase != Phase::Done)
}

/// The chosen side if it has the linked segment or server, else one that does, else the one worst off.
fn chosen_side(analysis: &Analysis, options: &Options) -> usize {
    let rank = |routing: &Routing| {
        let side = &routing.side;
        (
            options.get(keys::SEGMENT).is_some_and(|name| side.segments.find(name).is_some()),
            options.get(keys::SERVER).is_some_and(|name| side.servers.find(name).is_some()),
            options.get(TABLE) == Some(&side.label),
            routing.health.unavailable,
            is_rebalancing(routing),
            routing.health.degraded,
        )
    };
    let sides = analysis.routings.iter().enumerate().rev();
    sides.max_by_key(|(_, routing)| rank(routing)).map_or(0, |(side, _)| side)
}

fn controls(scene: &Scene) -> Vec<Control> {
    let mut controls = Vec::new();
    if scene.now.routings.len() > 1 {
        let tables = scene.now.cluster.sides.iter().map(|side| Choice::new(&side.label, &side.label)).collect();
        controls.push(
            Control::choice(TABLE, "Table", &scene.routing.side.label, tables)
                .also(keys::no_selection().with(key::ROUTING_OPEN_LISTS, "").with(key::ROUTING_OPEN_SERVERS, "")),
        );
    }
    let configured = scene.routing.side.config.as_deref().map(Selector::of);
    let default =
        configured.map_or("balanced (assumed)".to_owned(), |selector| format!("{} (as configured)", selector.key()));
    let mut selectors = vec![Choice::new("", default)];
    selectors.extend(Selector::ALL.map(|selector| Choice::new(selector.key(), selector.key())));
    controls.push(Control::choice(
        key::SELECTOR,
        "Selector",
        scene.now.broker.selector.map_or("", Selector::key),
        selectors,
    ));
    controls.extend(servers::reset(scene));
    controls
}

impl Scene<'_> {
    /// An action that keeps the tab and the table on show, whatever else it changes.
    fn staying(&self) -> Options {
        Options::new().with(TAB, self.tab).with(TABLE, &self.routing.side.label)
    }

    /// The side's servers in the order in which people count them.
    fn servers_in_order(&self) -> Vec<usize> {
        let cluster = &self.now.cluster;
        let mut local = vec![None; cluster.servers.len()];
        cluster.server_of[self.side].iter().enumerate().for_each(|(server, global)| local[*global] = Some(server));
        cluster.natural_order.iter().filter_map(|global| local[*global as usize]).collect()
    }

    /// `: orders_OFFLINE`, when there are several tables to tell apart.
    fn of_table(&self) -> String {
        if self.now.routings.len() > 1 { format!(": {}", self.routing.side.label) } else { String::new() }
    }
}
