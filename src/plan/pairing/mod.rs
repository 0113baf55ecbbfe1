//! Which SQL, EXPLAIN and run belong together. A response holds neither its SQL nor a mark of its twin.

mod guess;
mod signs;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;

pub(super) use guess::{RULE, doubt};

use super::query::Setting;
use super::single_stage::PlanSet;
use super::{DIAGNOSTICS, Model, Query, Response, sql};
use crate::Options;
use crate::options::key;
use crate::release::Releases;

/// How many queries back a partner is looked for.
const REACH: usize = 16;

/// SQL found in a paste.
pub struct Statement {
    pub text: Rc<str>,
    pub label: String,
    pub paste: usize,
    /// The index of the response that was read after it.
    pub next: usize,
}

impl Statement {
    fn stem(&self) -> Option<&str> {
        self.label.strip_suffix(".sql")
    }
}

pub struct Reading {
    pub queries: Vec<Query>,
    /// What was assumed.
    pub notes: Vec<String>,
}

/// The options that a reading depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    merges: bool,
    /// The user's word on whether an EXPLAIN and a run belong together.
    joins: Option<bool>,
    /// The first paste of a comparison's later side. Nothing of one side belongs to the other.
    pub split: Option<usize>,
    release: Option<Releases>,
}

impl Settings {
    pub fn of(options: &Options) -> Settings {
        Settings {
            merges: options.flag(key::MERGE),
            joins: if DIAGNOSTICS { options.switch(key::PLAN_JOIN) } else { None },
            split: if DIAGNOSTICS { options.number(key::COMPARE_SPLIT).ok().flatten() } else { None },
            release: if super::IS_CORE { None } else { Some(Releases::of_pinot(options)) },
        }
    }
}

/// The readings made so far. It is a list that only grows, so that each can be lent out.
#[derive(Default)]
pub struct Readings(OnceCell<Box<(Settings, Reading, Readings)>>);

impl Readings {
    pub fn get(&self, model: &Model, settings: Settings) -> &Reading {
        let mut rest = self;
        loop {
            let (own, reading, next) =
                &**rest.0.get_or_init(|| Box::new((settings, read(model, settings), Readings::default())));
            if *own == settings {
                return reading;
            }
            rest = next;
        }
    }
}

/// A response where it was pasted.
struct Described<'a> {
    response: Rc<Response>,
    label: &'a str,
    /// Its paste and its index in the model. A repeat comes last in its paste.
    place: (usize, usize),
    sql: Option<Rc<str>>,
}

fn read(model: &Model, settings: Settings) -> Reading {
    let mut reading = Reading { queries: Vec::new(), notes: Vec::new() };
    let split = settings.split.unwrap_or(usize::MAX);
    for pastes in [0..split, split..usize::MAX] {
        let described = |at: usize, label, place| {
            let response = model.responses[at].clone();
            Described { sql: response.sql.as_deref().map(Rc::from), response, label, place }
        };
        let own = model.responses.iter().enumerate().filter(|(_, response)| pastes.contains(&response.paste));
        let mut responses: Vec<Described> = own.map(|(at, own)| described(at, &own.label, (own.paste, at))).collect();
        if DIAGNOSTICS {
            // What the change left as it was is given on both sides, and counts on each.
            let mut seen = foldhash::HashSet::default();
            let again = model.repeats.iter().filter(|repeat| {
                pastes.contains(&repeat.paste)
                    && !pastes.contains(&model.responses[repeat.of].paste)
                    && seen.insert(repeat.of)
            });
            responses.extend(again.map(|repeat| described(repeat.of, &repeat.label, (repeat.paste, usize::MAX))));
            responses.sort_by_key(|described| described.place);
        }
        let statements: Vec<_> = model.statements.iter().filter(|own| pastes.contains(&own.paste)).collect();
        add_sql(&mut responses, &statements);
        if settings.merges {
            merge_plans(&mut responses, &mut reading.notes);
        }
        let configs = model.configs.iter().zip(&model.config_pastes).filter(|(_, paste)| pastes.contains(paste));
        let configs: Vec<_> = configs.map(|(config, _)| config.clone()).collect();
        let mut queries = pair(&responses, settings.joins);
        let total = queries.len();
        let catalog = model.catalog.iter().filter(|entry| DIAGNOSTICS && pastes.contains(&entry.paste)).cloned();
        let setting = Setting { release: settings.release, catalog: catalog.collect(), is_frequent: false };
        for (place, query) in queries.iter_mut().enumerate() {
            query.find_table(&configs, place, total);
            query.setting = setting.clone();
        }
        reading.queries.append(&mut queries);
    }
    number(&mut reading.queries);
    reading
}

/// A statement goes to the response after it in its paste, to the file with its stem, or to a neighbour without SQL.
fn add_sql(responses: &mut [Described], statements: &[&Statement]) {
    let next = |responses: &[Described], statement: &Statement| {
        responses.partition_point(|described| described.place < (statement.paste, statement.next))
    };
    let mut apart = Vec::new();
    // Backwards, so that of several statements above a response the nearest wins.
    for &statement in statements.iter().rev() {
        let at = next(responses, statement);
        match responses.get_mut(at).filter(|below| below.place.0 == statement.paste) {
            Some(below) => _ = below.sql.get_or_insert_with(|| statement.text.clone()),
            None => apart.push(statement),
        }
    }
    // For each stem of a `.sql` file, its last statement and whether a response has that stem.
    let mut files: HashMap<&str, (&Statement, bool)> = HashMap::default();
    for (stem, statement) in apart.iter().filter_map(|statement| Some((statement.stem()?, *statement))) {
        files.entry(stem).or_insert((statement, false));
    }
    for Described { label, sql, .. } in responses.iter_mut() {
        let mut stems = label.rmatch_indices('.').map(|(at, _)| &label[..at]);
        if let Some((statement, is_used)) =
            stems.find(|stem| files.contains_key(stem)).and_then(|stem| files.get_mut(stem))
        {
            sql.get_or_insert_with(|| statement.text.clone());
            *is_used = true;
        }
    }
    for statement in apart.into_iter().rev() {
        let is_used = statement.stem().and_then(|stem| files.get(stem)).is_some_and(|(_, is_used)| *is_used);
        let after = next(responses, statement);
        let before = after.wrapping_sub(1);
        let is_below = responses.get(before).is_some_and(|above| above.place.0 == statement.paste);
        let lacks_sql = |at: &usize| !is_used && responses.get(*at).is_some_and(|near| near.sql.is_none());
        if let Some(at) = [before, if is_below { before } else { after }].into_iter().find(lacks_sql) {
            responses[at].sql = Some(statement.text.clone());
        }
    }
}

/// Replaces all single-stage plans by their sum.
fn merge_plans(responses: &mut Vec<Described>, notes: &mut Vec<String>) {
    let is_plan = |described: &Described| described.response.plan.is_some();
    let parts: Vec<&Response> = responses.iter().filter(|own| is_plan(own)).map(|own| &*own.response).collect();
    let [first, rest @ ..] = &parts[..] else { return };
    if rest.is_empty() {
        return;
    }
    let plans: Vec<&PlanSet> = parts.iter().filter_map(|response| response.plan.as_ref()).collect();
    let plan = PlanSet::merge(&plans);
    if plans.iter().any(|part| {
        !part.variants.is_empty() && !part.head.iter().all(|row| plan.head.iter().any(|own| own.text == row.text))
    }) {
        notes.push("The merged plans start differently, so they seem to be of different queries.".to_owned());
    }
    let mut merged = Response::default();
    (merged.label, merged.paste) = (format!("{} responses, merged", parts.len()), first.paste);
    (merged.plan, merged.statistics) = (Some(plan), first.statistics.clone());
    merged.is_partial = parts.iter().any(|response| response.is_partial);
    rest.iter().for_each(|response| merged.statistics.add(&response.statistics));
    let sql = responses.iter().filter(|own| is_plan(own)).find_map(|own| own.sql.clone());
    let at = responses.iter().position(is_plan).unwrap_or_default();
    let place = responses[at].place;
    responses.retain(|own| !is_plan(own));
    responses.insert(at, Described { response: Rc::new(merged), label: "", place, sql });
}

/// Why an EXPLAIN and a run are one query, or why not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Bond {
    /// It has no other half, or both have the same SQL.
    #[default]
    Certain,
    /// Nothing but the lack of a contradiction joins them.
    Guessed,
    /// It was kept from a half that no SQL rules out, for this reason.
    Refused(&'static str),
    /// The user joined or split them.
    Chosen,
}

fn pair(responses: &[Described], joins: Option<bool>) -> Vec<Query> {
    let cores: Vec<Option<String>> = responses.iter().map(|own| own.sql.as_deref().map(sql::normalized)).collect();
    let mut queries: Vec<Query> = Vec::new();
    // Queries that lack their other half, each with the index of its response.
    let mut waiting: VecDeque<(usize, usize)> = VecDeque::new();
    for (at, Described { response, label, place, sql }) in responses.iter().enumerate() {
        let near = &responses[at.saturating_sub(REACH)..responses.len().min(at + REACH)];
        let is_superseded = near.iter().any(|other| is_verbose_form(&other.response, response));
        let bond_with = |other: usize| {
            let partner = &responses[other].response;
            let (explained, run) = if response.is_explain() { (response, partner) } else { (partner, response) };
            let has_same_sql = cores[at].as_ref().zip(cores[other].as_ref()).map(|(own, other)| own == other);
            let may_be_one = has_same_sql.unwrap_or(explained.engine == run.engine);
            (explained.is_explain() && !run.is_explain() && !is_superseded && may_be_one).then(|| {
                match (signs::contradiction(explained, run), has_same_sql) {
                    (Some(reason), _) => Bond::Refused(reason),
                    (None, Some(_)) => Bond::Certain,
                    (None, None) if signs::figures_agree(explained, run) => Bond::Guessed,
                    (None, None) => Bond::Refused("they differ in tables, segments or docs"),
                }
            })
        };
        let bonds = waiting.iter().enumerate().filter_map(|(turn, (_, other))| Some((turn, bond_with(*other)?)));
        let best = bonds.min_by_key(|(_, bond)| (*bond != Bond::Certain, *bond != Bond::Guessed));
        let (is_joined, bond) = match (best.map(|(_, bond)| bond), joins) {
            (None, _) => (false, Bond::Certain),
            (Some(Bond::Certain), _) => (true, Bond::Certain),
            (Some(_), Some(joins)) => (joins, Bond::Chosen),
            (Some(bond), None) => (bond == Bond::Guessed, bond),
        };
        if let Some((number, _)) = best.filter(|_| is_joined).and_then(|(turn, _)| waiting.remove(turn)) {
            let query = &mut queries[number];
            query.take(response.clone());
            (query.sql, query.bond) = (query.sql.take().or_else(|| sql.clone()), bond);
            continue;
        }
        if !is_superseded {
            waiting.push_back((queries.len(), at));
            waiting.drain(..waiting.len().saturating_sub(REACH));
        }
        let mut query = Query::of(response.clone(), sql.clone());
        (query.is_superseded, query.bond, query.paste) = (is_superseded, bond, place.0);
        if !label.is_empty() {
            query.label = (*label).to_owned();
        }
        queries.push(query);
    }
    queries
}

/// Whether `verbose` is the same EXPLAIN as `plain`, with the plans that the broker left out of it.
fn is_verbose_form(verbose: &Response, plain: &Response) -> bool {
    let (Some(all), Some(one)) = (&verbose.plan, &plain.plan) else { return false };
    let is_same = |key| verbose.statistics.count(key) == plain.statistics.count(key);
    matches!(&one.variants[..], [only] if all.variants.len() > 1 && all.chosen() == Some(only))
        && all.head == one.head
        && is_same("numSegmentsQueried")
}

fn number(queries: &mut [Query]) {
    // For each label, how many queries have it and how many of those are numbered.
    let mut counts: HashMap<String, (usize, usize)> = HashMap::default();
    for query in queries.iter() {
        counts.entry(query.label.clone()).or_default().0 += 1;
    }
    for (number, query) in queries.iter_mut().enumerate() {
        query.number = number;
        if let Some((2.., place)) = counts.get_mut(&query.label) {
            *place += 1;
            query.label = format!("{} ({place})", query.label);
        }
    }
}
