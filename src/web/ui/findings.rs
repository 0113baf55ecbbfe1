//! The case's one list of findings.

use leptos::prelude::*;

use super::dom::live;
use super::parts::*;
use super::reveal::Reveal;
use super::state::App;
use crate::{Finding, Severity, format};

/// More than this push the picture off the screen.
const SHOWN_AT_FIRST: usize = 3;

pub fn findings(app: App) -> AnyView {
    let shows_all = RwSignal::new(false);
    live(move || {
        let screen = app.screen.get();
        let is_cut = screen.findings.len() > SHOWN_AT_FIRST + 1;
        let shown = if is_cut && !shows_all.get() { SHOWN_AT_FIRST } else { usize::MAX };
        let item = |(index, finding): (usize, &Finding)| {
            let is_elsewhere = finding.view != screen.view;
            let is_open = index == 0 && finding.severity < Severity::Info && app.is_app && !is_elsewhere;
            entry(app, finding, is_open, is_elsewhere)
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

fn entry(app: App, finding: &Finding, is_open: bool, is_elsewhere: bool) -> AnyView {
    let paint = finding.severity.into();
    let summary = vec![
        span("severity", vec![sign(paint), label("severity-name", finding.severity.key())]),
        span("finding-title", prose(&finding.title)),
        label("tag", if is_elsewhere { finding.view.title() } else { "" }),
    ];
    let focus = finding.focus.clone();
    let show = Button::text("link", "Show the evidence").on_click(move || app.act_and_reveal(&focus, Reveal::Evidence));
    let words = vec![paragraph("evidence", &finding.evidence), paragraph("fix", &finding.fix), show];
    let snippets = finding.snippets.iter().map(|fix| snippet(app, fix)).collect();
    let body = div("finding-body", vec![div("finding-words", words), div("finding-snippets", snippets)]);
    details(painted("finding", paint), is_open, summary, vec![body])
}
