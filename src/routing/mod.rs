//! Who serves what, and may I take this server down?

pub mod analysis;
pub mod assignment;
mod assumptions;
pub mod classes;
pub mod cluster;
mod dealing;
pub(crate) mod doubt;
pub mod explain;
mod extras;
pub(crate) mod findings;
mod guesses;
pub mod inputs;
pub mod keys;
pub mod lists;
mod liveness;
pub(crate) mod moves;
pub mod multi_stage;
pub(crate) mod order;
mod pairing;
pub(crate) mod paste_name;
mod prune;
pub mod rebalance;
pub(crate) mod rebalance_job;
pub mod rebuild;
pub mod report;
pub mod restart;
pub mod select;
pub(crate) mod server_names;
pub mod settings;
pub mod sharing;
pub mod side;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use crate::names::segment as segment_name;
use crate::release::Releases;
pub use assignment::State;
pub use cluster::Cluster;
pub use findings::rules;
pub use inputs::{Metadata, Slot, TableType};
pub use paste_name::forcing;
pub use side::{Replica, Side};

use self::analysis::Analysis;
use self::dealing::Correction;
use self::report::{MaintenanceReport, RoutingReport};
use self::settings::{Broker, Outage, Query};
use crate::diagnosis::{Conclusion, Diagnosis};
use crate::note::{Note, NoteKind};
use crate::options::key;
use crate::pinot::table_config::TableConfig;
use crate::{Error, Options};

#[derive(Default)]
pub struct Model {
    inputs: inputs::Inputs,
    more: inputs::MoreInputs,
    reads: u64,
    cluster: OnceCell<Rc<Cluster>>,
    /// The cluster as last corrected, and the revision that it is.
    corrected: RefCell<Option<(u64, Rc<Cluster>)>>,
    cache: RefCell<Option<Cache>>,
}

/// The last answers, so that a click redoes only what it changes.
struct Cache {
    pasted: Rc<Analysis>,
    releases: Releases,
    conclusions: Vec<Conclusion>,
    assumptions: Vec<String>,
    what_if: Rc<Analysis>,
    restart: Option<(Restarting, Rc<restart::RestartPlan>)>,
}

/// The outages, and the replicas to keep.
type Restarting = (Vec<Outage>, usize);

impl Cache {
    fn restart_plan(&mut self, options: &Options) -> Result<Rc<restart::RestartPlan>, Error> {
        let asked = (Outage::read(options, &self.pasted.cluster)?, settings::at_least_one(options, key::MIN_REPLICAS)?);
        self.restart.take_if(|(known, _)| *known != asked);
        let plan = || {
            let known = [&self.pasted, &self.what_if].into_iter().find(|known| known.outages == asked.0).cloned();
            let base = known.unwrap_or_else(|| Rc::new(self.pasted.with(asked.0.clone())));
            (asked.clone(), Rc::new(restart::RestartPlan::of(&base, asked.1)))
        };
        Ok(self.restart.get_or_insert_with(plan).1.clone())
    }
}

impl Model {
    pub(crate) fn add(&mut self, later: inputs::Inputs, later_more: inputs::MoreInputs) {
        let (mut inputs, mut more) = (std::mem::take(&mut self.inputs), std::mem::take(&mut self.more));
        let replaced = inputs.live_instances.as_ref().filter(|_| later.live_instances.is_some());
        more.earlier_live.extend(replaced.map(lists::Names::sorted));
        more.named_instances = later_more.named_instances.or(more.named_instances);
        later_more.jobs.into_iter().for_each(|job| rebalance_job::add(&mut more.jobs, Rc::unwrap_or_clone(job)));
        inputs.append(later);
        *self = Model { inputs, more, reads: self.reads + 1, ..Model::default() };
    }

    /// Table configs and segment metadata are not enough: alone, they are meant for another view.
    pub fn is_empty(&self) -> bool {
        let inputs::Inputs { states, instances, selections, failures, .. } = &self.inputs;
        self.more.jobs.is_empty()
            && states.is_empty()
            && instances.is_empty()
            && selections.is_empty()
            && failures.is_empty()
    }

    /// What was pasted, before it is sorted into tables.
    pub fn inputs(&self) -> &inputs::Inputs {
        &self.inputs
    }

    pub(crate) fn rebalances(&self) -> &[Rc<rebalance_job::Job>] {
        &self.more.jobs
    }

    /// The pasted tables. Assembled once, so asking is cheap.
    pub fn cluster(&self, options: &Options) -> Rc<Cluster> {
        let assemble = |table, correction: &dyn Fn(usize) -> Correction| {
            Rc::new(Cluster::corrected(&self.inputs, &self.more, table, correction))
        };
        if corrections(options) == [None; 5] {
            return self.cluster.get_or_init(|| assemble(None, &|_| Correction::default())).clone();
        }
        let (mut corrected, revision) = (self.corrected.borrow_mut(), self.revision(options));
        corrected.take_if(|(known, _)| *known != revision);
        let correct = || {
            // Corrections go by label, and labels come of assembling.
            let table = options.get(key::TABLE).map(crate::names::without_type);
            let plain = assemble(table, &|_| Correction::default());
            (revision, assemble(table, &|side| guesses::correction(&plain.sides[side], options)))
        };
        corrected.get_or_insert_with(correct).1.clone()
    }

    /// Differs whenever [`Model::cluster`] does: a key for caching what is derived from it.
    pub fn revision(&self, options: &Options) -> u64 {
        std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), (self.reads, corrections(options)))
    }

    /// Every pasted table config, also of tables whose states were not pasted.
    pub fn configs(&self) -> &[Rc<TableConfig>] {
        &self.inputs.configs
    }

    /// The routing as pasted, and with the what-if of `options`. The two are one when no server is taken down.
    ///
    /// # Errors
    /// An option's value cannot be used.
    pub fn analyse(&self, options: &Options) -> Result<(Rc<Analysis>, Rc<Analysis>), Error> {
        let cluster = self.cluster(options);
        let (broker, mut outages) = (Broker::read(options, &cluster)?, Outage::read(options, &cluster)?);
        let mut cache = self.cache.borrow_mut();
        let releases = Releases::of_pinot(options);
        cache.take_if(|cache| {
            !Rc::ptr_eq(&cache.pasted.cluster, &cluster) || cache.pasted.broker != broker || cache.releases != releases
        });
        let cache = cache.get_or_insert_with(|| {
            let pasted = Rc::new(Analysis::new(cluster, broker));
            let (conclusions, assumptions) =
                (findings::of_cluster(&pasted, &self.more.jobs, releases), assumptions::notes(&pasted));
            Cache { what_if: pasted.clone(), pasted, releases, conclusions, assumptions, restart: None }
        });
        if let Some(number) = options.number::<usize>(key::ROUTING_BATCH)? {
            let plan = cache.restart_plan(options)?;
            plan.batches
                .get(number.wrapping_sub(1))
                .into_iter()
                .flatten()
                .for_each(|server| outages[*server] = Outage::Stopped);
        }
        if cache.pasted.outages == outages {
            cache.what_if = cache.pasted.clone();
        } else if cache.what_if.outages != outages {
            cache.what_if = Rc::new(cache.pasted.with(outages));
        }
        Ok((cache.pasted.clone(), cache.what_if.clone()))
    }

    /// The plan for the what-if without its batch, so that trying a batch leaves the plan as it is.
    pub(crate) fn restart_plan(&self, options: &Options) -> Result<Rc<restart::RestartPlan>, Error> {
        self.analyse(options)?;
        self.cache.borrow_mut().as_mut().map_or_else(|| Ok(Rc::default()), |cache| cache.restart_plan(options))
    }

    /// The number of the batch that is down, and how many there are.
    pub(crate) fn batch(&self, options: &Options) -> Result<Option<(usize, usize)>, Error> {
        let Some(number) = options.number(key::ROUTING_BATCH)? else { return Ok(None) };
        let all = self.restart_plan(options)?.batches.len();
        Ok((all == 0 || (1..=all).contains(&number)).then_some((number, all)))
    }

    pub(crate) fn diagnose(&self, options: &Options, diagnosis: &mut Diagnosis) -> Result<(), Error> {
        // Without a state the page has no control that would clear such an option.
        if !self.is_empty() || options.get(key::FAIL_ON).is_some() {
            diagnosis.notes.extend(Outage::problems(options, &self.cluster(options)));
        }
        if self.is_empty() {
            return Ok(());
        }
        if options.get(key::ROUTING_BATCH).is_some() && self.batch(options)?.is_none() {
            diagnosis
                .notes
                .push(Note::new(NoteKind::BadOption, "The option `routing.batch` names no batch of the restart plan."));
        }
        let (pasted, what_if) = self.analyse(options)?;
        let mut stop = findings::of_what_if(&pasted, &what_if);
        if let (None, keep @ 2..) = (&stop, settings::at_least_one(options, key::MIN_REPLICAS)?) {
            let finding = findings::too_few_replicas::check(&what_if, &*self.restart_plan(options)?, keep);
            stop = finding.map(|finding| finding.about([crate::diagnosis::Subject::WhatIf]));
        }
        diagnosis.conclusions.extend(stop);
        if let Some(cache) = &*self.cache.borrow() {
            diagnosis.conclusions.extend_from_slice(&cache.conclusions);
            diagnosis.notes.extend(cache.assumptions.iter().map(Note::assumed));
        }
        diagnosis.gaps.extend(findings::gap(&pasted));
        let mut guesses: Vec<_> =
            pasted.cluster.sides.iter().filter_map(|side| guesses::about(side, options)).collect();
        guesses.dedup_by(|later, earlier| later.text == earlier.text);
        diagnosis.guesses.append(&mut guesses);
        Ok(())
    }

    /// `None` without a state.
    pub(crate) fn reports(&self, options: &Options) -> Result<Option<Reports>, Error> {
        if self.inputs.states.is_empty() {
            return Ok(None);
        }
        let ((_, analysis), query) = (self.analyse(options)?, Query::read(options)?);
        let (mut sides, mut notes) = (Vec::new(), Vec::new());
        for side in 0..analysis.routings.len() {
            let selection = query.request_id.map(|_| analysis.select(side, &query));
            notes.extend(selection.iter().flat_map(|selection| selection.notes.clone()));
            sides.push(RoutingReport::of(&analysis, side, selection, options.flag(key::VERBOSE)));
        }
        let maintenance = MaintenanceReport::of(&analysis, settings::at_least_one(options, key::MIN_REPLICAS)?);
        Ok(Some(Reports { sides, maintenance, notes }))
    }
}

/// The options that change how the pastes are sorted into tables, or how far they are trusted.
fn corrections(options: &Options) -> [Option<&str>; 5] {
    [keys::SWAP, keys::BOTH_IDEAL, keys::CONFIRM, key::TABLE, key::UNREAD].map(|key| options.get(key))
}

/// The view's part of the report.
pub(crate) struct Reports {
    pub sides: Vec<RoutingReport>,
    pub maintenance: MaintenanceReport,
    pub notes: Vec<String>,
}
