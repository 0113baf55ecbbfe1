//! Small pieces that many components share.

use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;

use super::state::App;
use crate::diagnosis::Snippet;
use crate::figure::{Key, Paint};

/// Strokes on a 16 by 16 grid.
pub mod icon {
    pub const CHECK: &str = "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M5.2 8.2l2 2 3.7-4";
    pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
    pub const COPY: &str = "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3";
    pub const ERROR: &str = "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3zM6 6l4 4M10 6l-4 4";
    pub const FILE: &str = "M3.5 1.5H9l3.5 3.5v9.5h-9zM9 1.5V5h3.5";
    pub const FIT: &str = "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4";
    pub const HISTORY: &str = "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 4.5V8l2.5 1.5";
    pub const INFO: &str = "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 7.5V11M8 5v.1";
    #[cfg(feature = "full")]
    pub const LEFT: &str = "M10 3L5 8l5 5";
    pub const LOCK: &str = "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 015 0V7";
    pub const LOGO: &str = "M3 4h10M3 8h6.5M3 12h3";
    pub const MINUS: &str = "M3 8h10";
    pub const PLUS: &str = "M3 8h10M8 3v10";
    pub const RIGHT: &str = "M6 3l5 5-5 5";
    pub const SHARE: &str = "M8 10V2M5 5l3-3 3 3M3 9v5h10V9";
    pub const WARNING: &str = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1";
}

pub fn glyph(strokes: &'static str) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=strokes /></svg> }.into_any()
}

/// The sign that goes with a colour, so that colour is never the only signal.
pub fn sign(paint: Paint) -> AnyView {
    glyph(match paint {
        Paint::Error => icon::ERROR,
        Paint::Warning => icon::WARNING,
        Paint::Good => icon::CHECK,
        _ => icon::INFO,
    })
}

pub fn painted(class: &str, paint: Paint) -> String {
    format!("{class} paint-{}", paint.key())
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn text(text: impl Into<String>) -> AnyView {
    text.into().into_any()
}

/// A block of `class`. Plain containers all come through here, so that the wasm holds one copy of their code.
pub fn div(class: impl Into<String>, children: Vec<AnyView>) -> AnyView {
    view! { <div class={class.into()}>{children}</div> }.into_any()
}

pub fn span(class: impl Into<String>, children: Vec<AnyView>) -> AnyView {
    view! { <span class={class.into()}>{children}</span> }.into_any()
}

pub fn label(class: impl Into<String>, words: impl Into<String>) -> AnyView {
    span(class, vec![text(words)])
}

/// Nothing, if there are no words.
pub fn paragraph(class: &str, words: &str) -> AnyView {
    if words.is_empty() { nothing() } else { view! { <p class={class.to_owned()}>{prose(words)}</p> }.into_any() }
}

pub fn heading(level: u8, class: &str, children: Vec<AnyView>) -> AnyView {
    view! { <div role="heading" {..custom_attribute("aria-level", level.to_string())} class={class.to_owned()}>{children}</div> }.into_any()
}

/// A sentence whose `backticks` mark code. Nothing else in it is markup.
pub fn prose(words: &str) -> Vec<AnyView> {
    prose_with(words, &code)
}

pub fn prose_with(words: &str, code: &dyn Fn(&str) -> AnyView) -> Vec<AnyView> {
    if words.matches('`').count() % 2 == 1 {
        return vec![text(words)];
    }
    words.split('`').enumerate().map(|(index, part)| if index % 2 == 0 { text(part) } else { code(part) }).collect()
}

pub fn code(name: &str) -> AnyView {
    view! { <code data-name=name.to_owned()>{name.to_owned()}</code> }.into_any()
}

pub fn preformatted(class: &'static str, words: &str) -> AnyView {
    view! { <pre class=class tabindex="0">{words.to_owned()}</pre> }.into_any()
}

pub struct Button {
    pub class: String,
    pub children: Vec<AnyView>,
    /// Its accessible name and tooltip, where its content does not say enough.
    pub name: Option<String>,
    pub role: Option<&'static str>,
    /// Pressed, or checked if it is a switch.
    pub is_on: Option<bool>,
}

impl Button {
    pub fn new(class: impl Into<String>, children: Vec<AnyView>) -> Button {
        Button { class: class.into(), children, name: None, role: None, is_on: None }
    }

    pub fn text(class: &str, words: impl Into<String>) -> Button {
        Button::new(class, vec![text(words)])
    }

    pub fn icon(strokes: &'static str, name: impl Into<String>) -> Button {
        Button::new("icon-button", vec![glyph(strokes)]).named(name)
    }

    pub fn named(self, name: impl Into<String>) -> Button {
        Button { name: Some(name.into()), ..self }
    }

    pub fn pressed(self, is_on: bool) -> Button {
        Button { is_on: Some(is_on), ..self }
    }

    pub fn switch(words: &str, is_on: bool) -> Button {
        Button { role: Some("switch"), ..Button::new("switch", vec![label("track", ""), text(words)]).pressed(is_on) }
    }

    pub fn on_click(self, click: impl Fn() + 'static) -> AnyView {
        self.build(Box::new(click))
    }

    fn build(self, click: Box<dyn Fn()>) -> AnyView {
        let state = self.is_on.map(|is_on| if is_on { "true" } else { "false" });
        let (checked, pressed) = if self.role.is_some() { (state, None) } else { (None, state) };
        let on_click = move |event: web_sys::MouseEvent| {
            // A link in a table's row is not a click on the row.
            event.stop_propagation();
            click();
        };
        view! {
            <button type="button" class=self.class role=self.role title=self.name.clone() aria-label=self.name
                aria-pressed=pressed aria-checked=checked on:click=on_click>{self.children}</button>
        }
        .into_any()
    }
}

pub fn details(class: String, is_open: bool, summary: Vec<AnyView>, body: Vec<AnyView>) -> AnyView {
    view! { <details class=class open=is_open><summary>{summary}{glyph(icon::RIGHT)}</summary>{body}</details> }
        .into_any()
}

/// A field that reports each keystroke, and Enter as `true`.
pub fn search(name: String, on_change: Box<dyn Fn(String, bool)>) -> AnyView {
    let on_change: std::rc::Rc<dyn Fn(String, bool)> = on_change.into();
    let on_enter = on_change.clone();
    view! {
        <input type="search" class="search" placeholder="Search" aria-label=name
            on:input=move |event| on_change(event_target_value(&event), false)
            on:keydown=move |event| if event.key() == "Enter" { on_enter(event_target_value(&event), true) } />
    }
    .into_any()
}

pub fn snippet(app: App, snippet: &Snippet) -> AnyView {
    const MOST_SHOWN: usize = 20_000;
    if snippet.text.starts_with(crate::diagnosis::TRACKERS) {
        let (address, words) = (snippet.text.clone(), snippet.label.clone());
        return view! { <a class="outside" href=address target="_blank" rel="noreferrer">{words}</a> }.into_any();
    }
    let whole = snippet.text.clone();
    let copy = Button::icon(icon::COPY, format!("Copy: {}", snippet.label)).on_click(move || app.host().copy(&whole));
    let head = div("snippet-head", vec![span("", prose(&snippet.label)), copy]);
    let shown = crate::format::clip(&snippet.text, MOST_SHOWN);
    let Some(diff) = shown.strip_prefix("--- before\n+++ after\n") else {
        return div("snippet", vec![head, preformatted("", &shown)]);
    };
    let line = |line: &str| label(if line.starts_with('+') { "added" } else { "" }, line);
    let lines: Vec<AnyView> = diff.split_inclusive('\n').map(line).collect();
    div("snippet", vec![head, view! { <pre class="diff" tabindex="0">{lines}</pre> }.into_any()])
}

pub fn legend(keys: &[Key]) -> AnyView {
    let entry = |key: &Key| span("key", vec![label(painted("swatch", key.paint), ""), text(&key.label)]);
    div("legend", keys.iter().map(entry).collect())
}

pub fn facts(facts: &[(String, String)]) -> AnyView {
    const MOST_SHOWN: usize = 5000;
    let fact = |(name, value): &(String, String)| {
        let class = if value == crate::format::UNKNOWN { "is-unknown" } else { "" };
        let value = crate::format::clip(value, MOST_SHOWN);
        view! { <div><dt>{name.clone()}</dt><dd class=class>{value}</dd></div> }.into_any()
    };
    view! { <dl class="facts">{facts.iter().map(fact).collect::<Vec<_>>()}</dl> }.into_any()
}
