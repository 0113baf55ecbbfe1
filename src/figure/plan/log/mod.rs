//! A query log: the answer, then since when, whose fault, and which queries.

mod detail;
mod queue;
mod tables;
mod timeline;

use crate::diagnosis::Subject;
use crate::figure::{Block, Choice, Control, Input, Page, Paint, Section, Stat};
use crate::plan::Model;
use crate::plan::findings::QUERY;
use crate::plan::log::selection::{self, Selection};
use crate::plan::log::summary::Group;
use crate::plan::log::{Outcome, PAGE, Queries, Query};
use crate::verdict::{Scope, Summary};
use crate::{Options, Tone, format, time};

/// Adds the log to the choice among the responses, and shows it in place of `responses` when it is open.
pub fn beside_responses(mut responses: Page, model: &Model, options: &Options, open: Option<&OpenLog>) -> Page {
    // The page has a tab for it.
    let is_listed = !model.log.is_empty() && !options.flag(crate::options::key::WORKBENCH);
    let Some(first) = model.queries(options).first().filter(|_| is_listed) else {
        return open.map_or(responses, OpenLog::page);
    };
    let menu =
        responses.controls.iter().position(|control| control.key == QUERY).map(|at| responses.controls.remove(at));
    let is_menu = menu.is_some();
    let only = || Control::choice(QUERY, "Response", first.number, vec![Choice::new(first.number, &first.label)]);
    let mut choice = menu.or(responses.tabs.take()).unwrap_or_else(only);
    if let Input::Choice(choices) = &mut choice.input {
        choices.push(Choice::new(PAGE, "Query log"));
    }
    let mut page = open.map_or(responses, OpenLog::page);
    if open.is_some() {
        choice.value = PAGE.to_owned();
    }
    if is_menu {
        page.controls.insert(0, choice)
    } else {
        page.tabs = Some(choice)
    }
    page
}

/// The log under the filters in force.
pub struct OpenLog<'a> {
    model: &'a Model,
    options: &'a Options,
    selection: Selection,
    queries: Vec<&'a Query>,
    all: Group,
}

impl<'a> OpenLog<'a> {
    pub fn new(model: &'a Model, options: &'a Options) -> OpenLog<'a> {
        let selection = Selection::new(model.log.queries(), options);
        let queries = selection.apply(model.log.queries());
        OpenLog { model, options, selection, all: Group::of(&queries), queries }
    }

    pub fn summary(&self) -> Summary {
        let (log, scope) = (self.model.log.queries(), Scope::About(Subject::Log));
        match &log.list[..] {
            [only] if log.request(only).is_some() => {
                let took = format::duration(only.time_ms.map_or(f64::NAN, f64::from));
                let plan = log.druid_plan(only).map(|plan| format!(" {}", super::druid::verdict(&plan)));
                Summary::new(format!("The query took {took}.{}", plan.unwrap_or_default()), Tone::Neutral, scope)
            }
            [only] => {
                Summary::new(super::verdict::of(&log.as_response(only, &self.model.configs)), Tone::Neutral, scope)
            }
            _ => Summary {
                tells_trouble: self.all.problems > 0 || self.all.count < log.list.len(),
                ..Summary::new(verdict(log, &self.all), Tone::Neutral, scope)
            },
        }
    }

    fn page(&self) -> Page {
        let OpenLog { model, options, selection, queries, all } = self;
        let log = model.log.queries();
        if let [only] = &log.list[..] {
            let response = log.as_response(only, &model.configs);
            return Page { sections: detail::sections(log, only, &response, &[]), ..Page::default() };
        }
        let mut page = Page { controls: controls(log, selection), ..Page::default() };
        if queries.is_empty() {
            let whole =
                Control::button("Show the whole range", Options::new().with(crate::options::key::PLAN_LOG_RANGE, ""));
            let section = Section::new("No query is in this range").with(Block::Controls(vec![whole]));
            page.sections.extend(options.get(crate::options::key::PLAN_LOG_RANGE).map(|_| section));
            return page;
        }
        let clicked = options.get(selection::ENTRY).and_then(|entry| entry.parse().ok());
        page.sections =
            vec![Section::new("Latency").with(Block::Stats(stats(queries, all))), timeline::section(queries, all)];
        if !log.is_druids() {
            page.sections.extend([queue::section(queries, all), tables::servers(log, queries, selection)]);
        }
        page.sections.push(tables::by_table(log, queries, selection));
        page.sections.extend(tables::by_shape(log, queries, selection));
        page.sections.push(tables::queries(log, queries, clicked));
        if let Some(query) = queries.iter().find(|query| Some(query.entry) == clicked) {
            let response = log.as_response(query, &model.configs);
            page.sections.extend(detail::sections(
                log,
                query,
                &response,
                &crate::diagnosis::findings(response.conclusions()),
            ));
        }
        page
    }
}

fn percentile(group: &Group, percent: u8) -> String {
    format::duration(group.latencies.percentile(percent).unwrap_or(f64::NAN))
}

fn verdict(log: &Queries, all: &Group) -> String {
    if all.count == 0 {
        return "No query of the log passes these filters.".to_owned();
    }
    let part = if all.count < log.list.len() { format!("{} of ", format::count(all.count)) } else { String::new() };
    let problems =
        if all.problems > 0 { format!("; {} failed or wrong", format::count(all.problems)) } else { String::new() };
    let (median, slowest) = (percentile(all, 50), percentile(all, 100));
    format!("{part}{}: median {median}, slowest {slowest}{problems}.", format::plural(log.list.len(), "query"))
}

fn stats(queries: &[&Query], all: &Group) -> Vec<Stat> {
    let span = all.span.map(|(first, last)| format!("in {}", format::duration(last as f64 - first as f64)));
    let mut stats = vec![Stat::new("Queries", format::count(all.count)).detail(span.unwrap_or_default())];
    stats.extend(
        [("Median", 50), ("p95", 95), ("p99", 99), ("Slowest", 100)]
            .map(|(label, percent)| Stat::new(label, percentile(all, percent))),
    );
    let counts =
        Outcome::PROBLEMS.map(|outcome| (queries.iter().filter(|query| query.outcome == outcome).count(), outcome));
    let kinds = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, outcome)| format!("{} {}", format::count(*count), outcome.label()));
    let is_known = queries.iter().any(|query| query.outcome != Outcome::Unknown);
    let problems =
        Stat::new("Failed or wrong", if is_known { format::count(all.problems) } else { format::UNKNOWN.to_owned() });
    stats.push(problems.detail(kinds.collect::<Vec<_>>().join(", ")).paint(if all.problems > 0 {
        Paint::Error
    } else {
        Paint::Neutral
    }));
    stats
}

/// A choice of outcomes, and a button that lifts each filter in force.
fn controls(log: &Queries, selection: &Selection) -> Vec<Control> {
    let mut controls = Vec::new();
    let present =
        Outcome::PROBLEMS.into_iter().filter(|outcome| log.list.iter().any(|query| query.outcome == *outcome));
    let choices: Vec<Choice> = [Choice::new("all", "all")]
        .into_iter()
        .chain(present.map(|outcome| Choice::new(outcome.label(), outcome.label())))
        .collect();
    if choices.len() > 1 || selection.outcome.is_some() {
        controls.push(Control::choice(
            selection::OUTCOME,
            "Result",
            selection.outcome.map_or("all", Outcome::label),
            choices,
        ));
    }
    let range = selection
        .range
        .map(|(start, end)| format!("{} to {}", time::readable(start as i64), time::readable(end as i64)));
    let filters = [
        (selection::RANGE, "time", range),
        (selection::TABLE, "table", selection.table.map(|table| log.name(table).to_owned())),
        (selection::SERVER, "server", selection.server.map(|server| log.name(server).to_owned())),
        (selection::SHAPE, "shape", selection.shape.map(|shape| log.shapes[shape as usize].clone())),
    ];
    for (key, noun, value) in filters {
        let label = value.map(|value| format!("Clear {noun}: {}", format::clip(&value, 44)));
        controls.extend(label.map(|label| Control::button(&label, Options::new().with(key, ""))));
    }
    controls
}
