//! The case's one list of findings.

use leptos::prelude::*;

use super::dom::{self, live};
use super::parts::*;
use super::state::App;
use crate::{Finding, Severity, format};

/// More than this push the picture off the screen.
const SHOWN_AT_FIRST: usize = 3;

pub fn findings(app: App) -> AnyView {
    let shows_all = RwSignal::new(false);
    let is_awaiting_evidence = RwSignal::new(false);
    dom::effect(move || {
        app.screen.track();
        if is_awaiting_evidence.get_untracked() {
            is_awaiting_evidence.set(false);
            request_animation_frame(move || scroll_to_evidence(&app.frame()));
        }
    });
    live(move || {
        let screen = app.screen.get();
        let is_cut = screen.findings.len() > SHOWN_AT_FIRST + 1;
        let shown = if is_cut && !shows_all.get() { SHOWN_AT_FIRST } else { usize::MAX };
        let item = |(index, finding): (usize, &Finding)| {
            let is_open = index == 0 && finding.severity < Severity::Info && app.is_app;
            entry(app, finding, is_open, finding.view != screen.view, is_awaiting_evidence)
        };
        let items: Vec<AnyView> = screen.findings.iter().take(shown).enumerate().map(item).collect();
        let more = is_cut.then(|| {
            let rest = format::plural(screen.findings.len() - SHOWN_AT_FIRST, "more finding");
            let words = if shows_all.get() { "Show fewer".to_owned() } else { format!("Show {rest}") };
            Button::text("more", words).on_click(move || shows_all.set(!shows_all.get_untracked()))
        });
        super::blocks::controls::group("findings", "Findings", [div("", items)].into_iter().chain(more).collect())
    })
}

fn entry(
    app: App,
    finding: &Finding,
    is_open: bool,
    is_elsewhere: bool,
    is_awaiting_evidence: RwSignal<bool>,
) -> AnyView {
    let paint = finding.severity.into();
    let summary = vec![
        span("severity", vec![sign(paint), label("severity-name", finding.severity.key())]),
        span("finding-title", prose(&finding.title)),
        label("tag", if is_elsewhere { finding.view.title() } else { "" }),
    ];
    let focus = finding.focus.clone();
    let show = Button::text("link", "Show the evidence").on_click(move || {
        is_awaiting_evidence.set(true);
        app.act(&focus);
    });
    let words = vec![paragraph("evidence", &finding.evidence), paragraph("fix", &finding.fix), show];
    let snippets = finding.snippets.iter().map(|fix| snippet(app, fix)).collect();
    let body = div("finding-body", vec![div("finding-words", words), div("finding-snippets", snippets)]);
    details(painted("finding", paint), is_open, summary, vec![body])
}

fn scroll_to_evidence(frame: &web_sys::Element) {
    let marked = frame.query_selector(".section:has(.is-evidence, tr.is-selected)").ok().flatten();
    if let Some(section) = marked.or_else(|| frame.query_selector(".toolbar, .section").ok().flatten()) {
        section.scroll_into_view();
    }
}
