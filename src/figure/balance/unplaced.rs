//! The view without a list of historicals: segments alone, or only what the coordinator says.

use super::{availability, coordinator, sizes, tables};
use crate::balance::Model;
use crate::figure::{Block, Opened, Page, Section};
use crate::format::plural;
use crate::verdict::{Scope, Summary};
use crate::{Options, Tone, View};

/// `lead` is the title of a finding that comes before all else.
pub fn open(model: &Model, options: &Options, lead: Option<String>) -> Opened<'static> {
    let (word, segments) = (model.coordination(), model.inventory.distinct(|listing| &listing.segments));
    let mut page = Page { sections: availability::sections(model, options, true), ..Page::default() };
    page.sections.extend(coordinator::sections(model, options, true)?);
    let mut sentences = Vec::from_iter(loaded(model));
    let is_whole = word.load_status.values().all(|status| status.replicas.is_some());
    let is_good = !sentences.is_empty() && is_whole && model.inventory.listings.is_empty();
    sentences.extend(coordinator::account(model, options)?);
    if !model.inventory.listings.is_empty() {
        sentences.push("The paste names no historicals, so placement cannot be drawn".to_owned());
    }
    if !model.sizes().is_empty() {
        page.sections.extend(sizes::sections(model));
    }
    if !segments.is_empty() {
        let table = tables::segments("Listed segments", model.inventory.catalog.clone(), segments, None);
        page.sections.push(Section::new("Segments").with(Block::Table(table)));
    }
    page.sections.extend(Page::guide(View::Balance).sections);
    let text = lead.or((!sentences.is_empty()).then(|| sentences.join(" ")));
    let text = text.unwrap_or_else(|| "The coordinator's answer lists nothing.".to_owned());
    Ok(Box::new((
        Summary::new(text, if is_good { Tone::Good } else { Tone::Neutral }, Scope::View(View::Balance)),
        page,
    )))
}

fn loaded(model: &Model) -> Option<String> {
    let status = &model.coordination().load_status;
    let what = if status.values().all(|status| status.replicas.is_some()) {
        "misses no replica"
    } else {
        "has every segment on a server"
    };
    (!status.is_empty() && model.availability().troubled().next().is_none())
        .then(|| format!("The coordinator {what} in {}.", plural(status.len(), "datasource")))
}
