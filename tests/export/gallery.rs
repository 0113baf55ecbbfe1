//! One block of every kind, with a given text in every name.

use segscope::figure::*;
use segscope::finding::{Rule, Snippet};
use segscope::format::Unit;
use segscope::report::PasteSummary;
use segscope::{Options, Severity, View};

pub const JUNE: f64 = 1_717_200_000_000.0;
pub const HOUR: f64 = 3_600_000.0;

pub fn screen(name: &str) -> Screen {
    let text = || name.to_owned();
    let snippet = Snippet { label: text(), text: format!("{name}\n```\n{name}") };
    let rule = Rule { id: "example", view: View::Plan, rank: 0, fires: "", silent: "" };
    let mut finding = rule.finding(Severity::Warning, format!("{name} and `{name}`"));
    (finding.evidence, finding.fix, finding.snippets) = (text(), format!("`{name}"), vec![snippet.clone()]);
    let control = Control::choice("plan.tab", name, name, vec![Choice::new(name, name)]);
    let rows = vec![Row::new(vec![Cell::code(name), Cell::number(1234.5, Unit::Millis).bar(0.4)])];
    let blocks = vec![
        Block::Text(text()),
        Block::Callout(Paint::Error, text()),
        Block::Stats(vec![Stat::new(name, name).detail(name)]),
        Block::Facts(vec![(text(), text())]),
        Block::Code(snippet),
        Block::Controls(vec![control.clone()]),
        Block::Download(Download { label: text(), file_name: text(), text: text() }),
        Block::Table(Table::new(name, vec![Column::text(name), Column::number(name)], rows)),
        Block::Bars(bars(name)),
        Block::Tree(tree(name)),
        Block::Chart(chart(name)),
        Block::Lanes(lanes(name)),
        Block::Heatmap(heatmap(name, Scale::Diverging(10.0))),
        Block::Heatmap(Heatmap {
            edges: (0..=24).map(|hour| JUNE + f64::from(hour) * HOUR).collect(),
            ..heatmap(name, Scale::Sequential)
        }),
    ];
    let sections = vec![Section { blocks, ..Section::new(name).caption(name) }];
    let page = Page { verdict: text(), tone: Paint::Warning, tabs: Some(control), controls: Vec::new(), sections };
    let pastes = vec![PasteSummary { name: text(), bytes: 1, contents: vec![text()] }];
    Screen { pastes, findings: vec![finding], notes: vec![text()], page, ..Screen::default() }
}

pub fn chart(name: &str) -> Chart {
    let series = |mark, paint, scale: f64| {
        let point = |hour: u8| (JUNE + f64::from(hour) * HOUR, f64::from(hour % 7 + hour / 5) * scale);
        Series { name: name.to_owned(), paint, mark, points: (0..30).map(point).collect() }
    };
    let series = vec![
        series(Mark::Columns, Paint::Muted, 100.0),
        series(Mark::Line, Paint::Accent, 210.0),
        series(Mark::Dashed, Paint::Error, 260.0),
        series(Mark::Step, Paint::Series(2), 150.0),
        series(Mark::Points, Paint::Warning, 300.0),
    ];
    let (x, y) = (Axis::new(name, Unit::Instant), Axis::new(name, Unit::Millis));
    Chart { title: name.to_owned(), x, y, series, markers: markers(name), brush: None }
}

pub fn lanes(name: &str) -> Lanes {
    let span = |start: f64, end: f64, paint| {
        let (label, detail, action) = (name.to_owned(), name.to_owned(), Some(Options::new()));
        Span { start: JUNE + start * HOUR, end: JUNE + end * HOUR, label, detail, paint, action }
    };
    let spans = [
        vec![span(0.0, 9.0, Paint::Accent), span(9.0, 12.0, Paint::Muted), span(20.0, 20.0, Paint::Error)],
        vec![span(3.0, 15.0, Paint::Unknown), span(15.0, 30.0, Paint::Series(1))],
    ];
    let lanes = spans.map(|spans| Lane { label: name.to_owned(), spans }).into();
    Lanes {
        title: name.to_owned(),
        x: Axis::new(name, Unit::Instant),
        lanes,
        markers: markers(name),
        legend: legend(name),
    }
}

/// The cell in row `r` and column `c` holds `r * c`, and the last is empty.
pub fn heatmap(name: &str, scale: Scale) -> Heatmap {
    let headings = |count| vec![Heading { label: name.to_owned(), ..Heading::default() }; count];
    let values = (0..4 * 24 - 1).map(|cell| f64::from(cell / 24 * (cell % 24))).chain([f64::NAN]).collect();
    let (title, measure) = (name.to_owned(), name.to_owned());
    Heatmap {
        title,
        rows: headings(4),
        columns: headings(24),
        values,
        measure,
        scale,
        selected: Some((1, 2)),
        ..Heatmap::default()
    }
}

fn bars(name: &str) -> Bars {
    let bar = |parts| Bar { label: name.to_owned(), value: name.to_owned(), parts, action: None };
    let bars = vec![
        bar(vec![(0.7, Paint::Accent), (0.2, Paint::Unknown)]),
        bar(vec![(0.3, Paint::Clear), (0.2, Paint::Warning)]),
    ];
    Bars { bars, legend: legend(name), marker: Some((0.5, name.to_owned())) }
}

fn tree(name: &str) -> Tree {
    let node = |depth: u32| Node {
        depth,
        name: name.to_owned(),
        subject: name.to_owned(),
        zone: name.repeat(depth as usize),
        badges: vec![Badge::new(name, Paint::Warning)],
        heat: Some(0.3),
        ..Node::default()
    };
    Tree { title: name.to_owned(), nodes: [0, 1, 2, 2, 1].map(node).into(), legend: legend(name) }
}

fn markers(name: &str) -> Vec<Marker> {
    [10.0, 11.0, 29.0].map(|hour| Marker { at: JUNE + hour * HOUR, label: name.to_owned(), paint: Paint::Error }).into()
}

fn legend(name: &str) -> Vec<Key> {
    vec![Key::new(Paint::Accent, name), Key::new(Paint::Unknown, name)]
}
