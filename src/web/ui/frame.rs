//! The order of the page: inputs, the verdict, the main picture, the findings, the other sections, the notes.

use leptos::prelude::*;

use super::blocks::controls;
use super::dom::{self, live};
use super::inputs::{ProblemAlert, ProgressMeter};
use super::parts::*;
use super::sections::Sections;
use super::side::Side;
use super::state::App;
use super::{dialogs, inputs, reveal, start};
use crate::figure::{Control, Input, Paint, Screen};
use crate::options::key;
use crate::plan::log;
use crate::view::{LOGS_TAB, NOT_LOGS};
use crate::{Finding, Options, Severity, View, format};

pub fn frame(app: App) -> AnyView {
    dom::effect(move || {
        let classes = app.frame().class_list();
        let _ = classes.toggle_with_force("has-screen", app.has_screen.get());
        let _ = classes.toggle_with_force("is-read-only", app.is_read_only.get());
    });
    controls::follow_the_screen(app);
    reveal::follow_the_screen(app);
    let welcome = live(move || if app.has_screen.get() || !app.is_app { nothing() } else { start::welcome() });
    let content = live(move || match (app.has_screen.get(), app.is_read_only.get()) {
        (true, _) => result(app),
        (false, false) => start::guides(app),
        (false, true) => nothing(),
    });
    view! {
        {app.is_app.then(|| masthead(app))}
        <div class="body" role=app.is_app.then_some("main")>
            {welcome}
            {inputs::inputs(app)}
            <ProblemAlert app />
            {content}
            <ProgressMeter app />
            <Toast text=app.toast />
        </div>
    }
    .into_any()
}

/// Stays in the page while it is empty, since a screen reader announces only changes to a status that it knows.
#[component]
fn Toast(text: RwSignal<Option<String>>) -> impl IntoView {
    view! {
        <div class="toast" role="status" class:is-shown=move || text.read().is_some()
            on:animationend=move |_| text.set(None)>{move || text.get()}</div>
    }
}

fn masthead(app: App) -> AnyView {
    let home = Button::new("brand", vec![span("logo", vec![glyph(icon::LOGO)]), text("segscope")]);
    let children = vec![
        heading(1, "", vec![home.named("segscope: start a new case").on_click(move || app.command("clear"))]),
        span("promise", vec![glyph(icon::LOCK), text("Nothing leaves this tab")]),
        live(move || if app.has_screen.get() { new_case(app) } else { nothing() }),
        dialogs::history(app),
        live(move || if app.has_screen.get() { dialogs::share(app) } else { nothing() }),
    ];
    view! { <header class="masthead">{children}</header> }.into_any()
}

fn new_case(app: App) -> AnyView {
    let button = Button::new("button", vec![glyph(icon::PLUS), label("button-label", "New case")]);
    button.named("New case").on_click(move || app.command("clear"))
}

fn result(app: App) -> AnyView {
    let part = |draw: fn(App, &Screen) -> AnyView| live(move || draw(app, &app.screen.get()));
    let sections = |places: std::ops::Range<usize>| view! { <Sections app places /> }.into_any();
    let side = view! { <Side app /> }.into_any();
    div(
        "result",
        vec![part(views), part(verdict), part(toolbar), sections(0..1), side, sections(1..usize::MAX), part(notes)],
    )
}

/// The name and the title of the tab that shows `finding`.
pub fn tab_of(finding: &Finding) -> (&'static str, &'static str) {
    if finding.focus.get(key::PLAN_QUERY) == Some(log::PAGE) {
        LOGS
    } else {
        (finding.view.key(), finding.view.title())
    }
}

const LOGS: (&str, &str) = (LOGS_TAB, "Logs");

fn views(app: App, screen: &Screen) -> AnyView {
    // Where there are logs, a control tells the Plan view's two tabs apart.
    let split = screen.page.controls.iter().find(|control| control.key == key::VIEW);
    let open = split.map_or(screen.view.key(), |control| &control.value);
    let has_input = |name: &str| match split.map(|control| &control.input) {
        Some(Input::Choice(tabs)) if [LOGS_TAB, View::Plan.key()].contains(&name) => {
            tabs.iter().any(|tab| tab.value == name)
        }
        _ => screen.views.iter().any(|view| view.key() == name),
    };

    let tab = |(name, title): (&str, &str)| {
        let mut urgent =
            screen.findings.iter().filter(|finding| tab_of(finding).0 == name && finding.severity < Severity::Info);
        let count = urgent
            .next()
            .map(|worst| label(painted("count", worst.severity.into()), format::count(1 + urgent.count())));
        let class = if has_input(name) { "view-tab" } else { "view-tab is-empty" };
        let mut action = Options::new().with(key::VIEW, name);
        if name == View::Plan.key() && split.is_some() {
            action = action.with(key::PLAN_QUERY, NOT_LOGS);
        }
        let tab = Button::new(class, [text(title)].into_iter().chain(count).collect());
        tab.pressed(name == open).on_click(move || app.act(&action))
    };
    let all = View::ALL.map(|view| (view.key(), view.title())).into_iter().chain([LOGS]);
    let tabs: Vec<AnyView> = all.filter(|(name, _)| app.is_app || has_input(name) || *name == open).map(tab).collect();
    if tabs.len() < 2 { nothing() } else { controls::group("view-tabs", "Views", tabs) }
}

fn verdict(app: App, screen: &Screen) -> AnyView {
    let line = heading(2, "", prose(&screen.page.verdict));
    let corrections: Vec<Control> =
        screen.page.controls.iter().filter(|control| control.is_correction()).cloned().collect();
    let corrections = if corrections.is_empty() { nothing() } else { controls::controls(app, &corrections) };
    // What was refused may be the very paste that tells of trouble.
    let is_in_doubt = screen.page.tone == Paint::Good && app.problem.with(Option::is_some);
    let tone = if is_in_doubt { crate::Tone::Neutral.into() } else { screen.page.tone };
    view! { <div class=painted("verdict", tone) role="status">{sign(tone)}{line}{corrections}</div> }.into_any()
}

fn toolbar(app: App, screen: &Screen) -> AnyView {
    let tabs = screen.page.tabs.as_ref().map_or_else(nothing, |tabs| match &tabs.input {
        Input::Choice(choices) => {
            controls::group("page-tabs", &tabs.label, controls::choice_buttons(app, tabs, choices))
        }
        _ => nothing(),
    });
    let own: Vec<Control> = screen
        .page
        .controls
        .iter()
        .filter(|control| !control.is_correction() && ![key::RELEASE, key::VIEW].contains(&&*control.key))
        .cloned()
        .collect();
    let is_empty = screen.page.tabs.is_none() && own.is_empty();
    if is_empty { nothing() } else { div("toolbar", vec![tabs, controls::controls(app, &own)]) }
}

fn notes(_: App, screen: &Screen) -> AnyView {
    const MOST_SHOWN: usize = 200;
    if screen.notes.is_empty() {
        return nothing();
    }
    let summary =
        vec![sign(Paint::Neutral), text(format::plural(screen.notes.len(), "note") + " on what was read and assumed")];
    let notes = screen.notes.iter().take(MOST_SHOWN).map(|note| paragraph("", note)).collect();
    details("notes".into(), screen.notes.len() <= 5, summary, notes)
}
