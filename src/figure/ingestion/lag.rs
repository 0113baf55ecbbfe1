//! The lag picture: the totals, every partition, and the one that is selected.

use std::rc::Rc;

use super::{grid, partitions};
use crate::diagnosis::Conclusion;
use crate::figure::{Axis, Block, Choice, Control, Lane, Lanes, OpenView, Page, Paint, Section, Span, Stat};
use crate::format::{self, Unit};
use crate::ingestion::flow::CatchUp;
use crate::ingestion::snapshot::Producer;
use crate::ingestion::source::{Partition, Source, State};
use crate::ingestion::{Model, Overview, Part, RetryLog, interval};
use crate::options::key;
use crate::verdict::{Scope, Summary};
use crate::{Error, Options, Severity, Tone, View};

const SOURCE: &str = key::INGESTION_ONLY;
const SERVER: &str = key::INGESTION_SERVER;
const MOST_SOURCE_CHOICES: usize = 200;

/// The partitions that pass the filters, by their rank in the overview.
#[derive(Clone)]
pub struct Shown {
    pub overview: Rc<Overview>,
    pub ranks: Rc<[usize]>,
    pub selected: Option<usize>,
}

pub struct OpenLag<'a> {
    options: &'a Options,
    /// The filters in force.
    source: Option<&'a str>,
    server: Option<&'a str>,
    shown: Shown,
    /// The title of the view's worst warning or error.
    worst: Option<String>,
    /// The title of the first gap in the evidence on the sources shown.
    gap: Option<String>,
    /// What is known of supervisors whose status was not pasted.
    supervisors: Option<String>,
    has_routing: bool,
}

impl<'a> OpenLag<'a> {
    pub fn new(
        model: &Model,
        overview: &Rc<Overview>,
        options: &'a Options,
        found: &[Conclusion],
        has_routing: bool,
    ) -> OpenLag<'a> {
        let source = options.get(SOURCE).filter(|label| overview.sources.iter().any(|source| source.label == *label));
        let server =
            options.get(SERVER).filter(|name| overview.partitions().any(|(_, partition)| is_on(partition, name)));
        let worst = found.iter().find(|worst| worst.is_in(View::Ingestion) && worst.severity != Severity::Info);
        let (shown, worst) = (Shown::new(overview, options, source, server), worst.map(|worst| worst.title.clone()));
        let sources = overview.sources.iter().filter(|known| source.is_none_or(|label| known.label == label));
        // The verdict has its own words for a partial paste.
        let gap = model.first_gap(sources.filter(|source| !source.is_partial)).map(|gap| gap.title);
        OpenLag { options, source, server, shown, worst, gap, supervisors: supervisors(model, overview), has_routing }
    }
}

impl OpenView for OpenLag<'_> {
    fn summary(&self) -> Summary {
        let (shown, lead) = (&self.shown, self.worst.as_deref().filter(|_| self.source.or(self.server).is_none()));
        let are_all = |state| shown.iter().all(|(_, partition)| partition.state == state);
        let is_whole = self.gap.is_none() && shown.iter().all(|(source, _)| !source.is_partial);
        let tone = if shown.selected.is_some() && are_all(State::Ok) && is_whole { Tone::Good } else { Tone::Neutral };
        let is_stuck = shown.iter().any(|(_, partition)| partition.state <= State::UnderReplicated);
        let is_log_alone = shown.ranks.is_empty() && shown.overview.log.is_some();
        let is_of_druid = shown.overview.sources.iter().any(|source| source.has(Producer::Supervisor));
        let is_stateless = shown.iter().all(|(_, partition)| matches!(partition.state, State::Ok | State::Unassigned));
        let text = match self.gap.as_deref().filter(|_| are_all(State::Ok) && !is_log_alone) {
            _ if let Some(lead) = lead.filter(|_| is_stateless && !is_log_alone && is_of_druid) => lead.to_owned(),
            _ if let Some(supervisors) = &self.supervisors => supervisors.clone(),
            Some(gap) => format!("{gap}, so whether anything is behind is not known."),
            None => verdict(shown, lead),
        };
        let summary = Summary::new(text, tone, Scope::View(View::Ingestion));
        Summary {
            tells_trouble: is_stuck
                || is_log_alone
                || lead.is_some() && !shown.ranks.is_empty() && are_all(State::Unmeasured),
            ..summary
        }
    }

    fn page(self: Box<Self>) -> Result<Page, Error> {
        let controls = controls(&self.shown.overview, self.options, self.source, self.server);
        Ok(Page { controls, sections: sections(&self), ..Page::default() })
    }
}

fn supervisors(model: &Model, overview: &Overview) -> Option<String> {
    let sources = &overview.sources;
    let is_bare = |source: &Source| {
        source.has(Producer::Supervisor) && source.id.topic.is_empty() && source.partitions.is_empty()
    };
    let told = sources.iter().map(|source| match (&source.status.word, model.rows(&source.id)) {
        (Some(word), _) => format!("{} is {}", format::code(&source.label), format::code(word)),
        (None, Some(rows)) => format!(
            "{} has read {}, {} of them unparseable",
            format::code(&source.label),
            format::plural(rows.total(), "record"),
            if rows.unparseable == 0 { "none".to_owned() } else { format::count(rows.unparseable) }
        ),
        (None, None) => format!("{} lists no task", format::code(&source.label)),
    });
    (!sources.is_empty() && sources.iter().all(is_bare)).then(|| {
        format!(
            "{}. Only a supervisor's status tells whether it is behind.",
            format::list(&told.collect::<Vec<_>>(), 6)
        )
    })
}

fn sections(OpenLag { shown, worst, has_routing, options, .. }: &OpenLag) -> Vec<Section> {
    let overview = &shown.overview;
    let mut sections = Vec::new();
    if let Some(selected) = shown.selected {
        let is_frozen =
            shown.iter().any(|(source, partition)| source.is_time_lag_frozen() && partition.lag_ms().is_some());
        let caption = match is_frozen {
            true => {
                "Stopped partitions first, then by records. Pinot's time lag is the age of the last row when it was indexed: it stands still in a stall and is large for old records, so go by records."
            }
            false => "Stopped partitions first, then the laggiest. A partition's lag is that of its worst consumer.",
        };
        sections.push(
            Section::new("Lag by partition")
                .caption(caption)
                .with(Block::Stats(totals(shown)))
                .with(Block::Table(partitions::table(shown))),
        );
        let hides_stopped = |source: &Source| source.has(Producer::ConsumingInfo) && !source.has(Producer::Placement);
        if worst.is_none() && shown.iter().any(|(source, _)| hides_stopped(source)) {
            let caveat = "Pinot leaves a partition out of this output once all its replicas are OFFLINE. Add the ideal state to rule that out.";
            sections[0].blocks.push(Block::Callout(Paint::Neutral, caveat.to_owned()));
        }
        sections.extend(grid::section(shown));
        sections.push(partitions::detail(overview.at(selected), *has_routing));
        if options.flag(key::WORKBENCH) {
            sections.insert(0, super::backlog::section(shown));
        }
    }
    if sections.is_empty() && overview.log.is_none() {
        sections = Page::guide(View::Ingestion).sections;
    }
    sections.extend(overview.log.as_deref().map(log_section));
    sections
}

impl Shown {
    fn new(overview: &Rc<Overview>, options: &Options, label: Option<&str>, server: Option<&str>) -> Shown {
        let passes = |rank: &usize| {
            let (source, partition) = overview.at(*rank);
            label.is_none_or(|label| source.label == label) && server.is_none_or(|name| is_on(partition, name))
        };
        let ranks: Rc<[usize]> = (0..overview.order.len()).filter(passes).collect();
        let (label, id) = (options.get(key::INGESTION_SOURCE), options.get(key::INGESTION_PARTITION));
        let is_chosen = |rank: &usize| {
            let (source, partition) = overview.at(*rank);
            Some(partition.id.as_str()) == id && label.is_none_or(|label| source.label == label)
        };
        let selected = (0..overview.order.len()).find(is_chosen).or(ranks.first().copied());
        Shown { overview: overview.clone(), ranks, selected }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Source, &Partition)> {
        self.ranks.iter().map(|rank| self.overview.at(*rank))
    }

    pub fn has_many_sources(&self) -> bool {
        self.iter().zip(self.iter().skip(1)).any(|((one, _), (next, _))| !std::ptr::eq(one, next))
    }

    fn sum(&self, part: &dyn Fn(&Source, &Partition) -> Option<f64>) -> Option<f64> {
        self.iter().filter_map(|(source, partition)| part(source, partition)).reduce(|sum, part| sum + part)
    }
}

pub fn select(source: &Source, partition: &Partition) -> Options {
    Options::new().with(key::INGESTION_SOURCE, &source.label).with(key::INGESTION_PARTITION, &partition.id)
}

pub fn only_server(name: &str) -> Options {
    Options::new().with(SERVER, name).with(key::INGESTION_PARTITION, "")
}

fn is_on(partition: &Partition, server: &str) -> bool {
    partition.replicas.iter().any(|replica| replica.consumer.as_deref() == Some(server))
}

/// `worst` is the finding to lead with where the partitions' states tell nothing.
fn verdict(shown: &Shown, worst: Option<&str>) -> String {
    if shown.ranks.is_empty() {
        return match &shown.overview.log {
            Some(log) if log.has_given_up => {
                "The log shows a consumer that gave up. Paste the ideal state to see which partitions it cost."
            }
            Some(_) => "The log shows a consumer that is still retrying.",
            None => "No partition is listed as consuming.",
        }
        .to_owned();
    }
    let mut by_state = vec![Vec::new(); State::Ok as usize + 1];
    shown.iter().for_each(|(_, partition)| by_state[partition.state as usize].push(partition));
    let are_ids_unique = !shown.has_many_sources();
    let clause = |alike: &Vec<&Partition>| match alike[..] {
        [] => None,
        [only] if are_ids_unique => Some(format!("partition {} is {}", only.id, phrase(only.state))),
        [only] => Some(format!("one is {}", phrase(only.state))),
        [first, ..] => Some(format!("{} are {}", format::count(alike.len()), phrase(first.state))),
    };
    let notable: Vec<String> = by_state[..State::Ok as usize].iter().filter_map(clause).collect();
    let all = format::plural(shown.ranks.len(), "partition");
    match by_state[State::Unmeasured as usize].len() {
        _ if notable.is_empty() && shown.iter().any(|(source, _)| source.is_partial) => {
            format!("Nothing is stuck or behind in the {all} pasted; there may be more.")
        }
        _ if notable.is_empty() => format!("Nothing is stuck or behind in {all}."),
        unmeasured if unmeasured == shown.ranks.len() => {
            let lead = worst.map(|worst| format!("{worst}. ")).unwrap_or_default();
            format!("{lead}These pastes give no lag for the {all}.")
        }
        _ if shown.ranks.len() > 1 && by_state.iter().any(|alike| alike.len() == shown.ranks.len()) => {
            let all = if shown.ranks.len() == 2 { "Both partitions".to_owned() } else { format!("All {all}") };
            format!("{all} are {}.", phrase(shown.overview.at(shown.ranks[0]).1.state))
        }
        _ => format!("Of {all}, {}.", format::list(&notable, 5)),
    }
}

fn phrase(state: State) -> &'static str {
    match state {
        State::Sealed => "without a consuming segment",
        State::Unassigned => "without a consumer",
        State::Unmeasured => "of unknown lag",
        _ => state.label(),
    }
}

fn totals(shown: &Shown) -> Vec<Stat> {
    let number = |value: Option<f64>| format::number(value.unwrap_or(f64::NAN));
    let lag = shown.sum(&|source, partition| Some(source.backlog(partition)? as f64));
    let before = shown.sum(&|_, partition| Some(partition.flow()?.lag_before?.max(0) as f64));
    let unknown = shown.iter().filter(|(source, partition)| source.backlog(partition).is_none()).count();
    let mut details: Vec<String> = before.iter().map(|before| format!("was {}", format::number(*before))).collect();
    details.extend(
        (unknown > 0 && lag.is_some()).then(|| format!("unknown for {}", format::plural(unknown, "partition"))),
    );
    let mut stats = vec![Stat::new("Records behind", number(lag)).detail(details.join("; "))];

    let has_replicas =
        |(source, partition): &(&Source, &Partition)| source.is_pinot() && partition.state != State::Paused;
    let (working, wanted) = shown
        .iter()
        .filter(has_replicas)
        .map(|(_, partition)| partition.replication())
        .fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
    if wanted > 0 {
        let stat = Stat::new("Replicas consuming", format!("{} of {}", format::count(working), format::count(wanted)));
        stats.push(stat.paint(if working < wanted { Paint::Warning } else { Paint::Neutral }));
    }
    type Records = fn(&Partition) -> Option<i64>;
    let parts: [(&str, &str, Records); 2] = [
        ("Inflow", "Arrived", |partition| partition.flow()?.arrived),
        ("Outflow", "Consumed", |partition| partition.flow()?.consumed),
    ];
    for (as_rate, as_count, part) in parts {
        let rate = shown
            .sum(&|source, partition| source.rate(part(partition)))
            .map(|rate| Stat::new(as_rate, format::number(rate)).detail("records a second"));
        let count = || {
            Some(
                Stat::new(as_count, format::number(shown.sum(&|_, partition| Some(part(partition)? as f64))?))
                    .detail("between the snapshots"),
            )
        };
        stats.extend(rate.or_else(count));
    }
    let behind = shown.iter().filter(|(source, partition)| source.is_behind(partition));
    let slowest = behind.filter_map(|(source, partition)| source.catch_up(partition.worst()?)).reduce(CatchUp::slower);
    stats.extend(slowest.map(|slowest| {
        let cell = partitions::catch_up_cell(Some(slowest));
        Stat::new("Caught up in", cell.text).detail("at these rates").paint(cell.paint)
    }));
    let word =
        shown.iter().next().filter(|_| !shown.has_many_sources()).and_then(|(source, _)| source.status.word.as_deref());
    stats.extend(word.map(|word| Stat::new("Its own status", word)));
    stats
}

fn controls(overview: &Overview, options: &Options, source: Option<&str>, server: Option<&str>) -> Vec<Control> {
    let mut controls = Vec::new();
    if overview.sources.len() > 1 {
        let sources =
            overview.sources.iter().take(MOST_SOURCE_CHOICES).map(|source| Choice::new(&source.label, &source.label));
        let choices = [Choice::new("", "All")].into_iter().chain(sources).collect();
        controls.push(Control::choice(SOURCE, "Source", source.unwrap_or_default(), choices).also(only_server("")));
    }
    if let Some(comparison) =
        overview.sources.iter().find_map(|source| source.comparison.filter(|comparison| !comparison.has_clock))
    {
        let estimate = comparison.interval_ms.filter(|_| comparison.is_estimated);
        let placeholder = estimate.map_or("needed for rates".to_owned(), |millis| {
            format!("about {}", format::number(millis as f64 / 1000.0))
        });
        let typed = options.get(key::INTERVAL).filter(|_| interval::holds_for(overview, options));
        let field =
            Control::text(key::INTERVAL, "Seconds between the snapshots", typed.unwrap_or_default(), &placeholder);
        controls.push(field.also(Options::new().with(key::INGESTION_PAIR, interval::pair(overview))));
    }
    controls.extend(server.map(|name| Control::button(&format!("Show all, not only {name}"), only_server(""))));
    controls
}

fn log_section(log: &RetryLog) -> Section {
    let times: Vec<i64> = log.attempts.iter().flatten().copied().take(200).collect();
    let tick = |(index, at): (usize, &i64)| {
        let start = at.saturating_sub(times[0]) as f64;
        let has_given_up = log.has_given_up && index + 1 == times.len();
        let detail = format!(
            "Attempt {} failed at {}{}",
            index + 1,
            crate::time::readable(*at),
            if has_given_up { ": gave up" } else { "" }
        );
        Span {
            start,
            end: start,
            detail,
            paint: if has_given_up { Paint::Error } else { Paint::Warning },
            ..Span::default()
        }
    };
    let lane = Lane {
        label: if log.is_at_segment_start { "Helix thread" } else { "Consumer thread" }.to_owned(),
        spans: times.iter().enumerate().map(tick).collect(),
    };
    let x = Axis::new("since the first attempt", Unit::Millis);
    let situation = if log.is_at_segment_start { "segment-start" } else { "recreate" };
    let mut section = Section::new("Retries in the log").caption("Each mark is a failed attempt to reach the stream.");
    section.blocks.extend((times.len() > 1).then(|| {
        Block::Lanes(Lanes { title: "Logged attempts".to_owned(), x, lanes: vec![lane], ..Lanes::default() })
    }));
    section.with(Block::Controls(vec![Control::button(
        "Explain these retries",
        Part::Retry.open().with(key::SITUATION, situation),
    )]))
}
