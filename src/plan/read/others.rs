//! Responses that are not a Pinot broker's whole answer: a Druid plan, or a piece of a trace.

use super::Found;
use crate::paste::json::Json;
use crate::paste::{Document, Kind, ReadError};
use crate::plan::{Engine, Model, Response, druid, trace};

pub const DRUID_LABEL: &str = "Druid plan";

pub fn read(model: &mut Model, document: &Document, found: &mut Found) -> Result<(), ReadError> {
    let mut response = Response::new(document);
    if let Some(plan) = druid::read(document, &mut found.notes)? {
        (response.engine, response.druid) = (Engine::Druid, Some(plan));
        response.identify(document.text);
        if document.kind == Kind::Text {
            model.druid_lines = (document.paste, document.text.to_owned());
        }
    } else if document.kind == Kind::Json && trace::may_be_in(document.prefix()) {
        response.trace = trace::read_fragment(Json::parse(document.text)?.text);
        response.has_trace = response.trace.is_some();
        response.identify(document.text);
    }
    if response.druid.is_some() || response.has_trace {
        found.responses.push((document.text.len(), response));
    }
    Ok(())
}

/// Whether `document` is a cell or an argument of the plan that was just read from lines.
pub fn repeats_druid_lines(model: &Model, document: &Document) -> bool {
    let (paste, lines) = &model.druid_lines;
    // Repair closes JSON that was cut off.
    let pasted = if document.is_partial { document.text.trim_end_matches(['}', ']']) } else { document.text };
    document.kind == Kind::Json && *paste == document.paste && lines.contains(pasted)
}
