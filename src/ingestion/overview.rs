//! All sources of a case, merged and judged.

use std::rc::Rc;

use foldhash::HashMap;

use super::snapshot::{Asides, Producer, Snapshot, SourceId, System};
use super::source::{Partition, Source};
use super::{RetryLog, findings, merge, placement};
use crate::Finding;
use crate::diagnosis::{self, Conclusion};
use crate::pinot::table_config::TableConfig;
use crate::release::Releases;
use crate::routing::Side;

#[derive(Debug, Default)]
pub struct Overview {
    pub sources: Vec<Source>,
    /// Every partition as its source's index and its own: stopped ones first, then the laggiest.
    pub order: Vec<(usize, usize)>,
    pub log: Option<Rc<RetryLog>>,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Overview {
    pub(super) fn new(
        pasted: &[Snapshot],
        asides: &Asides,
        log: Option<Rc<RetryLog>>,
        sides: &[Rc<Side>],
        configs: &[Rc<TableConfig>],
        given_interval_ms: Option<i64>,
        releases: Releases,
    ) -> (Overview, Vec<Conclusion>) {
        let placed: Vec<Snapshot> = sides.iter().filter_map(|side| placement::snapshot(side)).collect();
        let mut notes = Vec::new();
        let mut sources = Vec::new();
        for (id, snapshots) in by_source(pasted.iter().chain(&placed).collect()) {
            let is_pinot = id.system == System::Pinot;
            let configs = configs.iter().rev();
            let config = configs
                .filter(|config| is_pinot && config.is_realtime)
                .find(|config| config.name == id.name || config.name.is_empty());
            let label = Some(id.label()).filter(|label| !label.is_empty()).unwrap_or_else(|| "the table".to_owned());
            let source = Source {
                id: id.clone(),
                label,
                config: config.cloned(),
                log: log.clone().filter(|_| is_pinot),
                ..Source::default()
            };
            let tasks = asides.get(id).map(|aside| aside.tasks.replicas).filter(|count| *count > 0);
            let mut source = merge::merge(source, &snapshots, tasks, given_interval_ms, &mut notes);
            // A pause status may name no table, and so is filed under another id.
            let pause = snapshots.iter().rfind(|snapshot| snapshot.producer == Producer::PauseStatus);
            if let Some(aside) = pause.and_then(|pause| asides.get(&pause.source)) {
                source.pause_topics(&aside.paused_topics);
            }
            sources.push(source);
        }
        let places = |(index, source): (usize, &Source)| (0..source.partitions.len()).map(move |place| (index, place));
        let mut order: Vec<(usize, usize)> = sources.iter().enumerate().flat_map(places).collect();
        order.sort_by_cached_key(|(source, place)| merge::rank(&sources[*source].partitions[*place]));
        let conclusions = findings::check(&sources, asides, log.as_deref(), releases, &mut notes);
        notes.dedup();
        (Overview { sources, order, log, findings: diagnosis::findings(&conclusions), notes }, conclusions)
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.log.is_none()
    }

    /// The partition at `rank` in the order.
    pub fn at(&self, rank: usize) -> (&Source, &Partition) {
        let (source, place) = self.order[rank];
        (&self.sources[source], &self.sources[source].partitions[place])
    }

    pub fn partitions(&self) -> impl Iterator<Item = (&Source, &Partition)> {
        (0..self.order.len()).map(|rank| self.at(rank))
    }
}

/// A pause status that names no table is of the case's only table. A supervisor's status outdoes its other outputs, unless
/// only they tell of trouble.
fn by_source(mut snapshots: Vec<&Snapshot>) -> Vec<(&SourceId, Vec<&Snapshot>)> {
    let detail = |snapshot: &Snapshot| {
        (!snapshot.source.topic.is_empty() || !snapshot.readings.is_empty(), snapshot.status.word.is_some())
    };
    let mut best: HashMap<&str, (bool, bool)> = HashMap::default();
    for snapshot in snapshots.iter().filter(|snapshot| snapshot.producer == Producer::Supervisor) {
        let known = best.entry(&snapshot.source.name).or_default();
        *known = detail(snapshot).max(*known);
    }
    let troubled = snapshots.iter().filter(|snapshot| detail(snapshot).0 && snapshot.status.is_unhealthy);
    let troubled: foldhash::HashSet<&str> = troubled.map(|snapshot| &*snapshot.source.name).collect();
    snapshots.retain(|snapshot| {
        snapshot.producer != Producer::Supervisor
            || snapshot.status.is_unhealthy && !troubled.contains(&*snapshot.source.name)
            || detail(snapshot).0
            || detail(snapshot) == best[&*snapshot.source.name]
    });
    let unnamed = SourceId::default();
    let mut tables =
        snapshots.iter().map(|snapshot| &snapshot.source).filter(|id| id.system == System::Pinot && **id != unnamed);
    let only_table = tables.next().filter(|first| tables.all(|other| other == *first));
    let mut places: HashMap<&SourceId, usize> = HashMap::default();
    let mut groups: Vec<(&SourceId, Vec<&Snapshot>)> = Vec::new();
    for snapshot in snapshots {
        let id = only_table.filter(|_| snapshot.source == unnamed).unwrap_or(&snapshot.source);
        let place = *places.entry(id).or_insert(groups.len());
        if place == groups.len() {
            groups.push((id, Vec::new()));
        }
        groups[place].1.push(snapshot);
    }
    groups
}
