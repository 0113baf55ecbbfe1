//! The page's cards. Each keeps its DOM, and with it focus, scroll and zoom, while the screen changes around it.

use std::sync::Arc;

use leptos::prelude::*;

use super::blocks;
use super::dom::{derived, live};
use super::parts::*;
use super::state::App;
use crate::figure::{Section, Width};

/// A section takes three steps: its blocks are opened, then built, and then its pictures are fitted to their room.
const STEPS: usize = 3;
const BUILD: usize = 2;
/// One less than a power of two, so that `indexed` can always halve the rest evenly.
const MOST_CHILDREN: usize = (1 << 20) - 1;
pub const ALL_DRAWN: usize = STEPS << 20;

pub fn has_steps(app: App) -> bool {
    app.step.get_untracked() / STEPS < app.screen.get_untracked().parcels.len()
}

/// Takes the next step of drawing new sections. The browser lays the page out between steps.
pub fn advance(app: App) {
    let (step, screen) = (app.step.get_untracked(), app.screen.get_untracked());
    let Some(parcels) = screen.parcels.get(step / STEPS) else { return };
    if step.is_multiple_of(STEPS) && !screen.page.sections[step / STEPS].is_collapsed {
        parcels.iter().for_each(|parcel| _ = parcel.block());
    }
    app.step.set(step + 1);
}

/// Whether measuring an element now would have the browser lay out a whole new section in this task.
pub fn is_building(app: App) -> bool {
    app.step.get() % STEPS == BUILD
}

pub fn sections(app: App) -> AnyView {
    let count = move || app.screen.read().parcels.len().min((app.step.get() + STEPS - BUILD) / STEPS);
    div("sections", vec![indexed(0, MOST_CHILDREN, Arc::new(count), Arc::new(move |index| section(app, index)))])
}

fn section(app: App, index: usize) -> AnyView {
    let read =
        move |field: fn(&Section) -> String| app.screen.read().page.sections.get(index).map(field).unwrap_or_default();
    let has = move |test: fn(&Section) -> bool| app.screen.read().page.sections.get(index).is_some_and(test);
    let is_open = RwSignal::new(false);
    let is_shown = move || is_open.get() || !has(|section| section.is_collapsed);

    let head = live(move || {
        let title = prose(&read(|section| section.title.clone()));
        if !has(|section| section.is_collapsed) {
            return heading(3, "section-title", title);
        }
        let toggle = Button::new("disclosure", vec![glyph(icon::RIGHT), span("", title)]).pressed(is_open.get());
        heading(3, "section-title", vec![toggle.on_click(move || is_open.set(!is_open.get_untracked()))])
    });
    let caption = live(move || {
        paragraph("caption", &if is_shown() { read(|section| section.caption.clone()) } else { String::new() })
    });
    let count = move || app.screen.read().parcels.get(index).filter(|_| is_shown()).map_or(0, Vec::len);
    let blocks = indexed(0, MOST_CHILDREN, Arc::new(count), Arc::new(move |block| blocks::block(app, index, block)));
    view! {
        <div class="section" role="group" aria-label=move || read(|section| section.title.replace('`', ""))
            class:is-half=move || has(|section| section.width == Width::Half)>{vec![head, caption, blocks]}</div>
    }
    .into_any()
}

/// One child for each of the `span` indexes from `first` that is below `count`. A child is drawn once, and reads the
/// screen for itself. The rest come in two halves, so that the nesting stays shallow however many there are.
/// Leptos's `For` would add 5 KB to the core module, for keys that never move.
fn indexed(first: usize, span: usize, count: Arc<dyn Fn() -> usize + Send + Sync>, child: Arc<Child>) -> AnyView {
    let counted = count.clone();
    let exists = derived(Box::new(move || if span > 0 && first < counted() { "yes" } else { "" }.to_owned()));
    live(move || match exists.read().is_empty() {
        true => nothing(),
        false => {
            let half = |start| indexed(start, span / 2, count.clone(), child.clone());
            untrack(|| vec![child(first), half(first + 1), half(first + 1 + span / 2)]).into_any()
        }
    })
}

type Child = dyn Fn(usize) -> AnyView + Send + Sync;
