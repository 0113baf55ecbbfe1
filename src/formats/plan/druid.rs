//! Druid's `EXPLAIN PLAN FOR` response in any result format, and native queries.

use std::ops::ControlFlow;

use crate::formats::{Answer, Claim, Format, Intake, Role as Field, written_by};
use crate::note::Note;
use crate::paste::json::Cursor;
use crate::paste::{Document, Kind, ReadError, table};
use crate::plan::druid::flat::{self, Value};
use crate::plan::druid::{DruidPlan, Role, native, text};
use crate::plan::{Engine, Response};
use crate::{View, format};

pub const FORMAT: Format = Format {
    id: "druid-plan",
    label: "Druid plan",
    views: &[View::Plan],
    detect: |glance| may_be_in(&glance.document) || glance.is(Kind::Json),
    read,
    redact: written_by!(redact).values(&[
        (Field::Datasource, "dataSources lookup base left right"),
        (Field::Column, "dimension outputName fieldName fieldNames queryColumn outputColumn signature"),
        (Field::Literal, "matchValue sortedValues lower upper pattern"),
    ]),
};

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let model = &mut *intake.models.plan;
    // The JSON in the cells and arguments of a plan that was read from lines is offered again. Repair may have closed it.
    let (paste, lines) = &model.druid_lines;
    let pasted = if document.is_partial { document.text.trim_end_matches(['}', ']']) } else { document.text };
    if document.kind == Kind::Json && *paste == document.paste && lines.contains(pasted) {
        return Ok(Some(Claim::Repeat));
    }
    let Some(plan) = plan(document, &mut intake.notes)? else { return Ok(None) };
    let mut response = Response::new(document);
    (response.engine, response.druid) = (Engine::Druid, Some(plan));
    response.identify(document.text);
    if document.kind == Kind::Text {
        model.druid_lines = (document.paste, document.text.to_owned());
    }
    intake.notes.extend(model.add_response(response));
    Ok(Some(Claim::Plain))
}

/// As lines, a plan is Calcite's text or a table with the response's columns.
#[cfg(feature = "views")]
fn redact(aliases: &mut crate::formats::redact::Aliases, document: &Document) -> Result<Vec<String>, crate::Error> {
    if document.kind != Kind::Text {
        return Ok(vec![aliases.json(document.text)?]);
    }
    let text = aliases.druid_text(document.text)?;
    if !text.is_empty() {
        return Ok(vec![text]);
    }
    let is_plan = |cell: &str| {
        crate::paste::json::Json::parse(cell).is_ok() || cell.lines().any(|line| text::operator(line).is_some())
    };
    let mut cells = Vec::new();
    let _ = table::rows(document, &mut |row| {
        cells.extend(row.cells.iter().filter(|cell| is_plan(cell)).map(|cell| crate::paste::json::quote(cell)));
        ControlFlow::Continue(())
    });
    Ok(vec![aliases.json(&format!("[{}]", cells.join(",")))?])
}

/// Reads an `EXPLAIN PLAN FOR` response, a native query, or some keys of one.
///
/// # Errors
/// It looks like one, but its JSON is damaged.
pub fn plan(document: &Document, notes: &mut Vec<Note>) -> Result<Option<DruidPlan>, ReadError> {
    if !may_be_in(document) {
        return Ok(None);
    }
    let mut finder = Finder::default();
    let (mut document, mut note) = (*document, None);
    if document.kind == Kind::Text {
        let pasted = document;
        (document, note) = pasted.up_to_cut(&text::last_row);
        text::add(&mut finder.plan, document.text);
        if finder.plan.operators.is_empty() && note.is_none() {
            // A row that is cut off may still hold its whole `PLAN` cell.
            let (whole, cut) = table::up_to_cut(&pasted);
            (document, note) = (Document { text: pasted.text, ..whole }, cut.filter(|_| whole.is_partial));
            table::rows(&document, &mut |row| {
                row.cells.iter().for_each(|cell| finder.cell(cell));
                ControlFlow::Continue(())
            })?;
        }
    } else {
        let mut cursor = Cursor::new(document.text);
        while cursor.peek().is_some() {
            let slots = flat::index(&mut cursor)?;
            if is_fragment(Value(&slots)) {
                native::add(&mut finder.plan, Value(&slots), 0);
            } else {
                finder.search(Value(&slots), true);
            }
        }
    }
    let Finder { mut plan, resources, damage } = finder;
    if plan.operators.is_empty() {
        let refuse = |damage| {
            ReadError::new(0, format!("the `PLAN` column of this Druid response is cut off or damaged: {damage}"))
                .with_hint("POST {\"query\": \"EXPLAIN PLAN FOR …\"} to /druid/v2/sql and paste the whole response")
        };
        return damage.map(refuse).map_or(Ok(None), Err);
    }
    notes.extend(note);
    if document.is_partial {
        let has_half_filter = document.kind != Kind::Text && forget_half_filter(&mut plan, document.text);
        for operator in &mut plan.operators {
            if let Role::Query(query) = &mut operator.role {
                query.is_fragment = true;
                query.filter_period.take_if(|_| has_half_filter);
            }
        }
    }
    if let Some(damage) = damage {
        notes.push(Note::unread(format!("A Druid plan was skipped because its JSON is damaged: {damage}.")));
    }
    if !resources.is_empty() {
        plan.facts.push(("resources".to_owned(), format::list(&resources, 20)));
    }
    Ok(Some(plan))
}

/// A filter that `text` ends in would pass for one without a value or a bound. Only its name is kept.
fn forget_half_filter(plan: &mut DruidPlan, text: &str) -> bool {
    const LAST_KEYS: [&str; 6] = ["value", "matchValue", "upperOpen", "extractionFn", "pattern", "expression"];
    let last_typed = text.rsplit_once("\"type\"").map_or("", |(_, rest)| rest.trim_start_matches([':', ' ', '"']));
    let filter = plan.operators.iter_mut().rfind(|operator| matches!(operator.role, Role::Filter { .. }));
    let half = filter.filter(|filter| {
        last_typed.starts_with(&filter.name)
            && last_typed.trim_end_matches(['}', ']']).find('}').is_none()
            && !LAST_KEYS.iter().any(|key| last_typed.contains(&format!("\"{key}\"")))
    });
    half.map(|half| half.subject.clear()).is_some()
}

fn may_be_in(document: &Document) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| document.prefix().contains(word));
    // A tool that sorts keys puts `queryType` after a filter of any length.
    let has_late_type = || memchr::memmem::find(document.text.as_bytes(), b"\"queryType\"").is_some();
    if document.kind == Kind::Text && has(&[super::request_log::SIGN]) {
        return false;
    }
    has(&["queryType", "Rel(", "Bindable", "DruidTableScan("])
        || (document.text.starts_with('{') && has(&["\"intervals\"", "\"filter\""]))
        || (has(&["\"dataSource\"", "\"aggregations\""]) && has_late_type())
}

/// Some keys cut out of a query.
fn is_fragment(value: Value) -> bool {
    let has_type = |key| value.get(key).is_some_and(|member| member.get("type").is_some());
    let has_bare_intervals = value.get("intervals").is_some() && value.get("dataSource").is_some();
    let is_filter =
        |filter: Value| ["dimension", "column", "field", "fields"].iter().any(|key| filter.get(key).is_some());
    has_type("intervals") || has_bare_intervals || (has_type("filter") && value.get("filter").is_some_and(is_filter))
}

#[derive(Default)]
struct Finder {
    plan: DruidPlan,
    resources: Vec<String>,
    damage: Option<String>,
}

impl Finder {
    /// A column of the response: JSON or Calcite's text.
    fn cell(&mut self, cell: &str) {
        if !cell.trim_start().starts_with(['[', '{']) {
            return text::add(&mut self.plan, cell);
        }
        match flat::index(&mut Cursor::new(cell)) {
            Ok(slots) => self.search(Value(&slots), false),
            Err(error) if cell.contains("\"queryType\"") && cell.contains("\"query\"") => {
                self.damage = Some(error.message)
            }
            Err(_) => {}
        }
    }

    /// Looks at every value under `root`, since each result format nests the columns differently.
    fn search(&mut self, root: Value, are_strings_cells: bool) {
        let mut pending = vec![root];
        while let Some(value) = pending.pop() {
            if value.get("queryType").is_some() && value.get("dataSource").or(value.get("intervals")).is_some() {
                native::add(&mut self.plan, value, 0);
            } else if let Some(statement) = value.get("statementType") {
                self.plan.is_ingestion |= statement.json().to_text() != "SELECT";
                self.plan.facts.extend(value.facts(&[]));
            } else if value
                .get("type")
                .is_some_and(|kind| ["\"DATASOURCE\"", "\"EXTERNAL\"", "\"VIEW\""].contains(&kind.json().text))
            {
                self.resources.push(value.text(&["name"]).into_owned());
            } else if value.json().text.starts_with('"') {
                if are_strings_cells {
                    self.cell(&value.json().to_text());
                }
            } else {
                let first = pending.len();
                pending.extend(value.children());
                pending[first..].reverse();
            }
        }
    }
}
