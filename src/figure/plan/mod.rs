//! The Plan view: one query at a time, its verdict, plans, segments and cost.

mod alike;
#[cfg(feature = "diagnostics")]
mod compare;
#[cfg(feature = "diagnostics")]
mod druid;
mod funnel;
#[cfg(feature = "diagnostics")]
mod log;
mod multi_stage;
mod operators;
mod plans;
mod run;
#[cfg(feature = "diagnostics")]
mod stages;
#[cfg(feature = "diagnostics")]
mod trace;
mod verdict;

use super::{Block, Choice, Control, Page, Paint, Section};
use crate::finding::Snippet;
use crate::plan::findings::{HIGHLIGHT, QUERY};
use crate::plan::{Model, Query};
use crate::{Error, Finding, Options, View};

/// Up to this many queries are tabs; more are a menu.
const MOST_TABS: usize = 5;

pub fn page(model: &Model, options: &Options, findings: &[Finding]) -> Result<Page, Error> {
    let queries = model.queries(options);
    let mut page =
        shown(queries, options, findings).map(|query| query_page(query, queries, options)).unwrap_or_default();
    if model.responses.iter().filter(|response| response.plan.is_some()).nth(1).is_some() {
        let toggle = Control::toggle("merge", "Add the responses up", options.flag("merge"));
        page.controls.push(toggle.also(fresh_picture().with(QUERY, "")));
    }
    #[cfg(feature = "diagnostics")]
    compare::offer(&mut page, model, options)?;
    #[cfg(feature = "diagnostics")]
    let page = log::beside_responses(page, model, options, findings);
    Ok(page)
}

/// The query that the user chose, else the one with the worst finding, else the last.
fn shown<'a>(queries: &'a [Query], options: &Options, findings: &[Finding]) -> Option<&'a Query> {
    let named_by = |options: &Options| queries.get(options.get(QUERY)?.parse::<usize>().ok()?);
    let worst =
        || findings.iter().filter(|finding| finding.view == View::Plan).find_map(|worst| named_by(&worst.focus));
    named_by(options).or_else(worst).or_else(|| queries.iter().rfind(|query| !query.is_superseded))
}

fn query_page(query: &Query, queries: &[Query], options: &Options) -> Page {
    let mut page = Page { verdict: verdict::of(query), tone: tone(query), ..Page::default() };
    if queries.len() > 1 {
        let choices = queries.iter().map(|query| Choice::new(query.number, &query.label)).collect();
        let choice = Control::choice(QUERY, "Response", query.number, choices).also(fresh_picture());
        if queries.len() <= MOST_TABS { page.tabs = Some(choice) } else { page.controls.push(choice) }
    }
    page.sections.extend(run::exceptions(query));
    page.sections.extend(run::cost(query));
    #[cfg(feature = "diagnostics")]
    page.sections.extend(query.stages().into_iter().flat_map(|stages| stages::sections(stages, options)));
    page.sections.extend(plans::sections(query, options));
    page.sections.extend(query.explain().map(|explain| multi_stage::section(explain, options)));
    #[cfg(feature = "diagnostics")]
    page.sections.extend(query.druid().into_iter().flat_map(|plan| druid::sections(plan, options)));
    #[cfg(feature = "diagnostics")]
    page.sections.extend(query.trace().into_iter().flat_map(trace::sections));
    page.sections.extend(funnel::section(query));
    let sql = query.sql.as_deref().map(|sql| Snippet { label: "Query".to_owned(), text: sql.to_owned() });
    page.sections.extend(sql.map(|sql| Section::new("SQL").with(Block::Code(sql))));
    page.sections.extend(run::raw_fields(query));
    page
}

fn tone(query: &Query) -> Paint {
    match query.findings().first().map(|worst| Paint::from(worst.severity)) {
        Some(paint @ (Paint::Error | Paint::Warning)) => paint,
        _ if query.is_cut_off() => Paint::Neutral,
        _ if query.outcome().is_some_and(|figures| figures.exceptions.is_some()) => Paint::Good,
        _ => Paint::Neutral,
    }
}

/// Clears the selections that belong to one query's picture.
fn fresh_picture() -> Options {
    Options::new().with(HIGHLIGHT, "").with(plans::VARIANT, "")
}

/// What a caption adds when only `most` of `all` are drawn.
#[cfg(feature = "diagnostics")]
fn left_out(most: usize, all: usize, which: &str) -> String {
    if all > most { format!(" Shows {most} of {} {which}.", crate::format::count(all)) } else { String::new() }
}
