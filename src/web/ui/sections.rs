//! The page's cards. Each keeps its DOM, and with it focus, scroll and zoom, while the screen changes around it.

use leptos::prelude::*;

use super::blocks::{self, Place};
use super::dom::live;
use super::parts::*;
use super::state::App;
use crate::figure::{Section, Width};

pub fn sections(app: App) -> AnyView {
    let count = move || app.screen.read().page.sections.len();
    div("sections", vec![indexed(Box::new(count), Box::new(move |index| section(app, index)))])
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
    let count = move || {
        app.screen.read().page.sections.get(index).filter(|_| is_shown()).map_or(0, |section| section.blocks.len())
    };
    let blocks = indexed(Box::new(count), Box::new(move |block| blocks::block(Place { app, section: index, block })));
    view! {
        <div class="section" role="group" aria-label=move || read(|section| section.title.replace('`', ""))
            class:is-half=move || has(|section| section.width == Width::Half)>{vec![head, caption, blocks]}</div>
    }
    .into_any()
}

/// One child for each index below `count`. A child is drawn once, and reads the screen for itself.
fn indexed(count: Box<dyn Fn() -> usize + Send + Sync>, child: Box<dyn Fn(usize) -> AnyView + Send + Sync>) -> AnyView {
    let child = std::sync::Arc::new(child);
    view! { <For each=move || 0..count() key=|index| *index children=move |index| child(index) /> }.into_any()
}
