//! Finds servers, segments, tables, columns and operators in every view.

use std::rc::Rc;

use super::names::{Named, trees};
use crate::figure::{Block, Screen};
use crate::options::key;
use crate::{Case, Options, View, balance, routing};

const MOST_OF_A_KIND: usize = 8;
/// More servers than this get no links, and more rows are not looked through for a selection's facts.
const MOST_LISTED: usize = 3000;

pub struct Directory<'a> {
    case: &'a Case,
    options: &'a Options,
    /// Where several views know a name, this one answers.
    view: View,
    states: Option<Rc<routing::analysis::Analysis>>,
    tiers: Vec<Rc<balance::tier::Tier>>,
}

impl<'a> Directory<'a> {
    pub fn of(case: &'a Case, options: &'a Options, view: View) -> Directory<'a> {
        let states = case.has_input_for(View::Routing).then(|| case.routing.analyse(options).ok()).flatten();
        let tiers =
            case.has_input_for(View::Balance).then(|| case.balance.cluster(&case.routing, options).tiers.clone());
        Directory { case, options, view, states: states.map(|(pasted, _)| pasted), tiers: tiers.unwrap_or_default() }
    }

    pub fn servers(&self) -> Vec<Named> {
        let mut found: Vec<Named> = Vec::new();
        let mut add = |spellings: &[&str], action| found.push(Named::new("server", spellings, action));
        if let Some(cluster) = self.states.as_ref().map(|states| &states.cluster) {
            for (name, short) in cluster.servers.iter().zip(&cluster.short_names).take(MOST_LISTED) {
                add(&[short, name], in_routing(key::ROUTING_SERVER, name));
            }
        }
        for tier in &self.tiers {
            for server in tier.servers.iter().take(MOST_LISTED) {
                add(&[&server.name], in_balance(key::BALANCE_SERVER, &server.name, &tier.name, "heatmap"));
            }
        }
        if let Ok(overview) = self.case.ingestion.overview(&self.case.routing, self.options) {
            let replicas = overview.partitions().flat_map(|(_, partition)| &partition.replicas);
            let names: std::collections::BTreeSet<&str> = replicas.filter_map(|own| own.consumer.as_deref()).collect();
            for name in names.into_iter().take(MOST_LISTED) {
                add(&[name], selecting(View::Ingestion, key::INGESTION_SERVER, name).with(key::INGESTION_TAB, "lag"));
            }
        }
        let log = self.case.plan.log.store();
        let mut has_replied = vec![false; log.names.count()];
        log.replies.iter().for_each(|reply| has_replied[reply.server as usize] = true);
        for name in
            (0..has_replied.len()).filter(|at| has_replied[*at]).take(MOST_LISTED).map(|at| log.names.get(at as u32))
        {
            add(
                &[name],
                selecting(View::Plan, key::PLAN_LOG_SERVER, name).with(key::PLAN_QUERY, crate::plan::log::PAGE),
            );
        }
        found.sort_by_key(|named| named.action.get(key::VIEW) != Some(self.view.key()));
        found
    }

    pub fn segment(&self, name: &str) -> Option<Named> {
        let mut sides = self.states.iter().flat_map(|states| &states.cluster.sides);
        let routed =
            sides.any(|side| side.segments.find(name).is_some()).then(|| in_routing(key::ROUTING_SEGMENT, name));
        let placed = || {
            let holds = |tier: &&Rc<balance::tier::Tier>| {
                tier.catalog.find(name).is_some_and(|own| !tier.holders(own).is_empty())
            };
            Some(in_balance(key::BALANCE_SEGMENT, name, &self.tiers.iter().find(holds)?.name, "placement"))
        };
        Some(Named::new("segment", &[name], routed.or_else(placed)?))
    }

    /// The first few of each kind whose name holds `words`, in any case. `plan` is the screen of the Plan view.
    pub fn search(&self, words: &str, plan: &Screen) -> Vec<Named> {
        let needle = words.trim().as_bytes();
        let has = |name: &str| {
            !needle.is_empty() && name.as_bytes().windows(needle.len()).any(|part| part.eq_ignore_ascii_case(needle))
        };
        let mut found: Vec<Named> = Vec::new();
        let mut take = |all: &mut dyn Iterator<Item = Named>| {
            let start = found.len();
            while let Some(named) = all.next().filter(|_| found.len() < start + MOST_OF_A_KIND) {
                let is_known = |known: &Named| named.spellings.last().is_some_and(|name| known.is(name));
                found.extend((!found[start..].iter().any(is_known)).then_some(named));
            }
        };
        take(&mut self.servers().into_iter().filter(|server| server.spellings.iter().any(|name| has(name))));
        let sides = || self.states.iter().flat_map(|states| &states.cluster.sides);
        let tables = sides().filter(|side| has(&side.label));
        take(&mut tables.map(|side| Named::new("table", &[&side.label], in_routing(key::ROUTING_TABLE, &side.label))));
        for query in self.case.plan.queries(self.options) {
            let rows = query.rows();
            let columns = rows.filter_map(|row| Some(row.predicate()?.subject)).filter(|column| has(column));
            let action = |column| {
                selecting(View::Plan, key::PLAN_HIGHLIGHT, column)
                    .with(key::PLAN_QUERY, query.number)
                    .with(key::PLAN_VARIANT, "")
            };
            take(&mut columns.map(|column| Named::new("column", &[column], action(column))));
        }
        for tree in trees(plan) {
            let nodes = tree.nodes.iter().enumerate().filter(|(_, node)| has(&node.name) || has(&node.subject));
            take(&mut nodes.map(|(at, node)| {
                let mut named = Named::operator(tree, at);
                named.spellings[0] = format!("{} {} · {}", node.name, node.subject, node.zone);
                named
            }));
        }
        let routed = sides().flat_map(|side| side.segments.iter()).filter(|name| has(name)).map(str::to_owned);
        let catalogs =
            self.tiers.iter().find(|tier| tier.system == crate::balance::tier::System::Druid).map(|tier| &tier.catalog);
        let placed =
            catalogs.into_iter().flat_map(|own| (0..own.count() as u32).map(|at| own.id(at))).filter(|id| has(id));
        take(&mut routed.chain(placed).take(MOST_OF_A_KIND).filter_map(|name| self.segment(&name)));
        found.truncate(5 * MOST_OF_A_KIND);
        found
    }
}

/// The cells of the first row on the screen that starts with `named`.
pub fn facts(screen: &Screen, named: &Named) -> Vec<(String, String)> {
    let tables =
        screen.page.blocks().filter_map(|block| if let Block::Table(table) = block { Some(table) } else { None });
    let facts = tables.filter(|table| table.len <= MOST_LISTED).find_map(|table| {
        let mut rows =
            table.rows(0..table.len).filter(|row| row.cells.first().is_some_and(|cell| named.is(&cell.text)));
        // One of several rows tells only of a part.
        let row = rows.next().filter(|_| rows.next().is_none())?;
        let cells = table.columns.iter().zip(row.cells).skip(1).filter(|(_, cell)| !cell.text.is_empty());
        Some(cells.map(|(column, cell)| (column.title.clone(), cell.text)).collect())
    });
    facts.unwrap_or_default()
}

fn selecting(view: View, key: &str, name: &str) -> Options {
    Options::selecting(key, name).with(key::VIEW, view.key())
}

fn in_routing(key: &str, name: &str) -> Options {
    selecting(View::Routing, key, name)
        .with(key::ROUTING_TAB, "overview")
        .with(key::ROUTING_CELL, "")
        .with(key::ROUTING_SHOW, "")
}

fn in_balance(key: &str, name: &str, tier: &str, tab: &str) -> Options {
    selecting(View::Balance, key, name)
        .with(key::BALANCE_TIER, tier)
        .with(key::BALANCE_TAB, tab)
        .with(key::BALANCE_CELL, "")
}
