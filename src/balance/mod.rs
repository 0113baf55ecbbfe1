//! Is this tier balanced, and what will balancing do?
//!
//! Readers fill an [`inventory`], which is joined into [`tier`]s. A tier indexes its segments by [`cost`], is
//! [`measure`]d, and can be handed to a [`balancer`] that chooses servers as Druid's does.

pub(crate) mod availability;
pub mod balancer;
pub mod catalog;
pub mod cluster;
pub(crate) mod coordination;
pub mod cost;
pub(crate) mod findings;
pub mod inventory;
pub mod measure;
mod pinot;
pub mod report;
pub mod segment_id;
pub(crate) mod served;
pub mod settings;
pub(crate) mod sizes;
pub(crate) mod stopping;
pub mod tier;
pub(crate) mod trial;
pub mod verdict;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use findings::rules;

use crate::diagnosis::Diagnosis;
use crate::note::Note;
use crate::options::key;
use crate::{Error, Options, routing};
use availability::Availability;
use balancer::simulation::{Scenario, Simulation};
use cluster::{Cluster, LooseEnds};
use coordination::Coordination;
use findings::Evidence;
use inventory::Inventory;
use settings::Settings;
use sizes::Sizes;
use stopping::Holders;
use tier::{System, Tier};

/// Enough to go back and forth between remedies without waiting again.
const KEPT_SIMULATIONS: usize = 4;

#[derive(Default)]
pub struct Model {
    pub inventory: Inventory,
    coordination: Coordination,
    druid: OnceCell<(Cluster, LooseEnds)>,
    availability: OnceCell<Availability>,
    sizes: OnceCell<Rc<[Sizes]>>,
    holders: OnceCell<Holders>,
    /// With Pinot's servers, as of this revision of the routing model.
    joined: RefCell<Option<(u64, Rc<Cluster>)>>,
    simulations: RefCell<Vec<(String, Scenario, Rc<Simulation>)>>,
}

impl Model {
    /// For adding to. What was derived from it is dropped, since it shares the catalog, which would otherwise be copied.
    pub(crate) fn inventory_mut(&mut self) -> &mut Inventory {
        let Model { inventory, coordination, .. } = std::mem::take(self);
        *self = Model { inventory, coordination, ..Model::default() };
        &mut self.inventory
    }

    pub(crate) fn coordination_mut(&mut self) -> &mut Coordination {
        self.inventory_mut();
        &mut self.coordination
    }

    pub(crate) fn coordination(&self) -> &Coordination {
        &self.coordination
    }

    pub fn is_empty(&self, routing: &routing::Model) -> bool {
        !self.has_druid() && !pinot::has_times(&routing.cluster(&Options::new()))
    }

    fn has_druid(&self) -> bool {
        !self.inventory.listings.is_empty() || !self.coordination.is_empty()
    }

    pub(crate) fn availability(&self) -> &Availability {
        let (cluster, ends) = self.druid_with_loose_ends();
        self.availability.get_or_init(|| Availability::of(&self.inventory, cluster, ends, &self.coordination))
    }

    pub(crate) fn sizes(&self) -> &Rc<[Sizes]> {
        self.sizes.get_or_init(|| sizes::of(&self.inventory.catalog, self.availability()).into())
    }

    pub(crate) fn holders(&self) -> &Holders {
        let (cluster, ends) = self.druid_with_loose_ends();
        self.holders.get_or_init(|| Holders::of(cluster, &ends.drained, self.availability()))
    }

    /// The options, over what the coordinator's own outputs say.
    pub(crate) fn settings(&self, options: &Options, cluster: &Cluster) -> Result<Settings, Error> {
        let (drained, mut asked) = (&self.druid_with_loose_ends().1.drained, options.clone());
        for key in [key::REMOVE, key::DECOMMISSION].into_iter().filter(|key| options.get(key).is_some()) {
            let (holders, names) = (self.holders(), options.list(key));
            let in_full = names.map(|name| holders.find(name).map_or(name, |server| &holders.servers[server]));
            let present = in_full.filter(|name| drained.iter().all(|gone| gone != name));
            asked.apply(&Options::new().with_list(key, present));
        }
        let mut settings = Settings::read(&asked, cluster)?;
        let Scenario { coordinator, decommissioned, removed, .. } = &mut settings.scenario;
        *coordinator = self.coordination.in_force(options, cluster.replica_count())?.coordinator;
        for name in self.coordination.decommissioning() {
            let is_placed = cluster.druid_tiers().any(|tier| tier.server_named(name).is_some());
            decommissioned
                .extend((is_placed && !decommissioned.contains(name) && !removed.contains(name)).then(|| name.clone()));
        }
        Ok(settings)
    }

    /// The historicals that the options stop, as [`Model::holders`] numbers them.
    pub(crate) fn down(&self, routing: &routing::Model, options: &Options) -> Result<Vec<usize>, Error> {
        let mut down = Vec::new();
        for key in [key::DOWN, key::CRASHED, key::BALANCE_DOWN] {
            for name in options.list(key).filter(|_| self.druid().druid_tiers().next().is_some()) {
                match self.holders().find(name) {
                    Some(server) => down.push(server),
                    // The page's list may name a server whose paste is gone.
                    None if key == key::BALANCE_DOWN || !routing.is_empty() => {}
                    None => return Err(settings::unknown("historical", name, self.holders().servers.iter().collect())),
                }
            }
        }
        down.sort_unstable();
        down.dedup();
        Ok(down)
    }

    /// Why the pastes cannot show that a historical is safe to stop.
    pub(crate) fn doubt_on_stopping(&self, options: &Options) -> Result<Option<String>, Error> {
        Ok(findings::stopping::doubt(&self.evidence(options)?, options))
    }

    fn evidence(&self, options: &Options) -> Result<Evidence<'_>, Error> {
        let (cluster, ends) = self.druid_with_loose_ends();
        let coordinator = self.coordination.in_force(options, cluster.replica_count())?.coordinator;
        let (inventory, word, availability) = (&self.inventory, &self.coordination, self.availability());
        Ok(Evidence { inventory, cluster, ends, word, availability, coordinator })
    }

    /// Druid's tiers, then Pinot's servers.
    pub fn cluster(&self, routing: &routing::Model, options: &Options) -> Rc<Cluster> {
        let (revision, mut joined) = (routing.revision(options), self.joined.borrow_mut());
        joined.take_if(|(known, _)| *known != revision);
        let join = || {
            let tiers = [self.druid().tiers.clone(), pinot::cluster(&routing.cluster(options)).tiers].concat();
            (revision, Rc::new(Cluster { tiers, notes: Vec::new() }))
        };
        joined.get_or_insert_with(join).1.clone()
    }

    pub fn simulate(&self, tier: &Tier, scenario: &Scenario) -> Rc<Simulation> {
        self.simulated(tier, scenario).unwrap_or_else(|| {
            let simulation = Rc::new(Simulation::run(tier, self.druid().replica_count(), scenario));
            let mut kept = self.simulations.borrow_mut();
            kept.truncate(KEPT_SIMULATIONS - 1);
            kept.insert(0, (tier.name.clone(), scenario.clone(), simulation.clone()));
            simulation
        })
    }

    /// The simulation, if it has been run already.
    pub fn simulated(&self, tier: &Tier, scenario: &Scenario) -> Option<Rc<Simulation>> {
        let kept = self.simulations.borrow();
        kept.iter().find(|(name, known, _)| *name == tier.name && known == scenario).map(|(.., run)| run.clone())
    }

    pub(crate) fn diagnose(
        &self,
        routing: &routing::Model,
        options: &Options,
        diagnosis: &mut Diagnosis,
    ) -> Result<(), Error> {
        if self.is_empty(routing) {
            return Ok(());
        }
        // Pinot's tiers have no findings, so they are not built until they are shown.
        let evidence = self.evidence(options)?;
        diagnosis.notes.extend(
            evidence.cluster.notes.iter().cloned().chain(pinot::note(&routing.cluster(options))).map(Note::assumed),
        );
        if options.get(key::STRATEGY).is_some_and(|name| name.eq_ignore_ascii_case("cachingCost")) {
            diagnosis.notes.push(Note::remark(CACHING_COST));
        }
        findings::diagnose(&evidence, self.sizes(), diagnosis);
        findings::stopping::diagnose(self, &evidence, routing, options, diagnosis)
    }

    pub(crate) fn tier_reports(
        &self,
        routing: &routing::Model,
        options: &Options,
    ) -> Result<report::BalanceReport, Error> {
        if self.is_empty(routing) {
            return Ok(report::BalanceReport::default());
        }
        let cluster = self.cluster(routing, options);
        Ok(report::BalanceReport::of(self, &cluster, &self.settings(options, &cluster)?))
    }

    pub(crate) fn druid(&self) -> &Cluster {
        &self.druid_with_loose_ends().0
    }

    fn druid_with_loose_ends(&self) -> &(Cluster, LooseEnds) {
        self.druid.get_or_init(|| Cluster::with_loose_ends(&self.inventory, System::Druid, &self.coordination))
    }
}

pub const CACHING_COST: &str = "`cachingCost` is deprecated: Druid logs a warning and now runs it as `cost`.";
