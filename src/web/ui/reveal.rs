//! Scrolling to the answer of a click, which is often out of view.

use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::dom;
use super::state::App;
use crate::figure::Screen;

/// What to bring into view when the next screen arrives.
#[derive(Clone, Copy)]
pub enum Reveal {
    /// What a finding points at.
    Evidence,
    /// The first section that the screen did not have, if it is still the same tab.
    NewSection,
}

pub fn follow_the_screen(app: App) {
    let mut last = app.screen.get_untracked();
    dom::effect(move || {
        let before = std::mem::replace(&mut last, app.screen.get());
        let Some(wanted) = app.reveal.try_update_untracked(Option::take).flatten() else { return };
        let (frame, added) = (app.frame(), first_added(&before, &last));
        let find = move |selector: &str| frame.query_selector(selector).ok().flatten();
        request_animation_frame(move || match wanted {
            Reveal::Evidence => {
                let marked = find(".section:has(.is-evidence, tr.is-selected)").or_else(|| find(".toolbar, .section"));
                marked.iter().for_each(web_sys::Element::scroll_into_view);
            }
            Reveal::NewSection => {
                let settings = ScrollIntoViewOptions::new();
                settings.set_block(ScrollLogicalPosition::Nearest);
                let section = added.and_then(|index| find(&format!(".section:nth-child({})", index + 1)));
                section.iter().for_each(|section| section.scroll_into_view_with_scroll_into_view_options(&settings));
            }
        });
    });
}

fn first_added(before: &Screen, now: &Screen) -> Option<usize> {
    let tab = |screen: &Screen| (screen.view, screen.page.tabs.as_ref().map(|tabs| tabs.value.clone()));
    let is_known = |title: &str| before.page.sections.iter().any(|section| section.title == title);
    now.page.sections.iter().position(|section| !is_known(&section.title)).filter(|_| tab(before) == tab(now))
}
