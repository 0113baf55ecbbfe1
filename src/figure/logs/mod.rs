//! The Logs tab: what went wrong and in which order, with a query log's pictures beside it.

mod detail;
mod kinds;

use super::{OpenView, Opened, Page, asking};
use crate::diagnosis::{Conclusion, Subject};
use crate::logs::{Kind, Model, Standing};
use crate::options::key;
use crate::verdict::{Scope, Summary};
use crate::{Error, Options, Severity, Tone, format};

struct OpenLogs<'a> {
    model: &'a Model,
    queries: Option<Box<dyn OpenView + 'a>>,
    /// The kind and title of the worst finding, if it is about a message and not about the queries.
    worst: Option<(usize, String)>,
    selected: Option<usize>,
    /// The kinds that a finding explains.
    found: Vec<usize>,
    is_in_page: bool,
}

/// `queries` is the query log, opened.
pub(crate) fn open<'a>(
    model: &'a Model,
    queries: Option<Box<dyn OpenView + 'a>>,
    options: &Options,
    found: &[Conclusion],
) -> Opened<'a> {
    if model.is_empty() {
        return queries.map_or_else(|| asking(Page::asking_for(&crate::guide::LOGS), None), Ok);
    }
    let kind_in =
        |options: &Options| options.get(key::LOGS_KIND)?.parse().ok().filter(|kind| *kind < model.kinds.len());
    let worst = found.iter().find(|found| found.is_about(&Subject::Log) && found.severity < Severity::Info);
    let worst = worst.and_then(|worst| Some((kind_in(&worst.focus)?, worst.title.clone())));
    let found: Vec<usize> = found.iter().filter_map(|found| kind_in(&found.focus)).collect();
    let only = (model.kinds.len() == 1 && queries.is_none()).then_some(0);
    let selected = kind_in(options).or(found.first().copied()).or(only);
    Ok(Box::new(OpenLogs { model, queries, worst, selected, found, is_in_page: options.flag(key::WORKBENCH) }))
}

impl OpenView for OpenLogs<'_> {
    fn summary(&self) -> Summary {
        let (kinds, scope) = (&self.model.kinds, Scope::About(Subject::Log));
        let alarms = kinds.iter().filter(|kind| kind.is_alarm()).count();
        match (&self.worst, &self.queries) {
            (Some((kind, title)), _) => {
                let rest = || {
                    (alarms > 1).then(|| format!(". There is trouble of {}.", format::plural(alarms - 1, "other kind")))
                };
                let others = company(self.model, *kind).or_else(rest);
                Summary {
                    tells_trouble: true,
                    ..Summary::new(title.clone() + &others.unwrap_or_default(), Tone::Neutral, scope)
                }
            }
            (None, Some(queries)) => {
                let mut summary = queries.summary();
                let cause = self
                    .model
                    .in_order()
                    .into_iter()
                    .filter(|kind| kind.is_explained())
                    .min_by_key(|kind| kind.standing());
                summary.text.extend(cause.map(|cause| format!(" The log also shows {}.", cause.mention())));
                summary
            }
            (None, None) => {
                let entries = format::plural(kinds.iter().map(|kind| kind.count).sum::<usize>(), "entry");
                let notices = kinds.iter().filter(|kind| kind.standing() == Standing::Notice).count();
                let text = match (&kinds[..], notices) {
                    _ if alarms > 0 => format!("{entries}, with {} of trouble.", format::plural(alarms, "kind")),
                    _ if let Some(kind) = kinds.iter().find(|kind| kind.standing() == Standing::Remark) => {
                        format!("{entries}, with nothing that raises an alarm. Worth knowing: {}.", kind.mention())
                    }
                    ([only], _) if only.standing() == Standing::Harmless => {
                        format!("Known to be harmless: {}.", only.mention())
                    }
                    ([only], 1) => format!("A warning that segscope does not know: {}.", only.mention()),
                    (_, 0) => format!("{entries}: no error and no known failure. A log cannot show that all is well."),
                    _ => format!(
                        "{entries}: no error and no known failure, but {} of warning to read.",
                        format::plural(notices, "kind")
                    ),
                };
                Summary::new(text, Tone::Neutral, scope)
            }
        }
    }

    fn page(self: Box<Self>) -> Result<Page, Error> {
        let OpenLogs { model, selected, .. } = *self;
        let leads = self.worst.is_some() || self.queries.is_none();
        let mut page = self.queries.map(OpenView::page).transpose()?.unwrap_or_default();
        let mut own = Vec::from_iter(kinds::timeline(model, selected).filter(|_| leads || model.has_alarm()));
        own.extend(
            selected
                .into_iter()
                .flat_map(|kind| detail::sections(model, kind, self.found.contains(&kind), self.is_in_page)),
        );
        if model.kinds.len() > 1 || selected.is_none() {
            let table = kinds::table(model, selected);
            own.push(if leads || model.has_alarm() { table } else { table.collapsed() });
        }
        let place = if leads { 0 } else { page.sections.len() };
        page.sections.splice(place..place, own);
        Ok(page)
    }
}

/// The known cause that came before the failure of this kind or, if that is only a symptom, with it.
fn company(model: &Model, kind: usize) -> Option<String> {
    let own = model.in_order().get(kind)?.failure?;
    let is_own = |kind: &&Kind| kind.span.is_some() && kind.failure.is_some_and(|failure| failure.id == own.id);
    let incident = model.incidents().into_iter().find(|incident| incident.iter().any(is_own))?;
    let place = incident.iter().position(|kind| kind.is_explained()).filter(|place| !is_own(&incident[*place]))?;
    let lead = if place == 0 { "It began with" } else { "At that time the logs also show" };
    Some(format!(". {lead} {}.", incident[place].mention()))
}
