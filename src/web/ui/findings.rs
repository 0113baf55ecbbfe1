//! The case's one list of findings.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::dom::live;
use super::parts::*;
use super::reveal::Reveal;
use super::state::{App, Shown};
use crate::diagnosis::alike;
use crate::options::key;
use crate::{Finding, Options, Severity, format};

const SHOWN_AT_FIRST: usize = 6;

#[component]
pub fn Findings(app: App) -> impl IntoView {
    let shows_all = RwSignal::new(false);
    // The id of the like findings that are listed one by one.
    let spread = RwSignal::new(String::new());
    live(move || {
        let screen = app.screen.get();
        let groups = alike(&screen.findings);
        let is_cut = groups.len() > SHOWN_AT_FIRST + 1;
        let shown = if is_cut && !shows_all.get() { SHOWN_AT_FIRST } else { usize::MAX };
        let mut items = Vec::new();
        for group in groups.iter().take(shown) {
            let (id, is_spread) = (group[0].id.to_string(), spread.get() == *group[0].id);
            for finding in &group[..if is_spread { group.len() } else { 1 }] {
                items.push(entry(app, &screen, finding, items.is_empty()));
            }
            if group.len() > 1 && !is_spread {
                let words = format!("and {} more like it", format::count(group.len() - 1));
                items.push(Button::text("more is-alike", words).on_click(move || spread.set(id.clone())));
            }
        }
        if items.is_empty() {
            items.push(paragraph("no-findings", "No findings in these pastes."));
        }
        let more = is_cut.then(|| {
            let rest = format::plural(groups[SHOWN_AT_FIRST..].iter().map(Vec::len).sum::<usize>(), "more finding");
            let words = if shows_all.get() { "Show fewer".to_owned() } else { format!("Show {rest}") };
            Button::text("more", words).on_click(move || shows_all.set(!shows_all.get_untracked()))
        });
        super::blocks::controls::group("findings", "Findings", [div("", items)].into_iter().chain(more).collect())
    })
}

fn entry(app: App, screen: &Shown, finding: &Finding, is_first: bool) -> AnyView {
    let (paint, is_elsewhere) = (finding.severity.into(), finding.view != screen.view);
    let summary = vec![
        span("severity", vec![sign(paint), label("severity-name", finding.severity.key())]),
        span("finding-title", prose(&finding.title)),
        label("tag", if is_elsewhere { super::frame::tab_of(finding).1 } else { "" }),
    ];
    let mut focus = Options::selecting(key::PLAN_VARIANT, "");
    focus.apply(&finding.focus);
    let show = Button::text("link", "Show the evidence").on_click(move || app.act_and_reveal(&focus, Reveal::Evidence));
    let words =
        vec![linked(app, screen, "evidence", &finding.evidence), linked(app, screen, "fix", &finding.fix), show];
    let snippets = finding.snippets.iter().map(|fix| snippet(app, fix)).collect();
    let body = div("finding-body", vec![div("finding-words", words), div("finding-snippets", snippets)]);
    let is_open = is_first && finding.severity < Severity::Info && app.is_app && !is_elsewhere;
    details(painted("finding", paint), is_open, summary, vec![body])
}

/// A paragraph in which each name that the case knows selects its thing.
fn linked(app: App, screen: &Shown, class: &'static str, words: &str) -> AnyView {
    let link = |name: &str| {
        let Some(action) = screen.names.find(name).map(|named| named.action.clone()) else { return code(name) };
        let follow = move || app.act_and_reveal(&action, Reveal::Selection);
        let on_click = follow.clone();
        view! {
            <code class="link" role="link" tabindex="0" data-name=name.to_owned() on:click=move |_| on_click()
                on:keydown=move |event: KeyboardEvent| if event.key() == "Enter" { follow() }>{name.to_owned()}</code>
        }
        .into_any()
    };
    if words.is_empty() { nothing() } else { view! { <p class=class>{prose_with(words, &link)}</p> }.into_any() }
}
