//! The Balance view: what is not served, then one tier at a time.

mod availability;
mod coordinator;
mod grid;
mod joint;
mod overview;
mod placement;
mod remedy;
mod restart;
mod simulation;
mod sizes;
mod tables;
mod unplaced;

use std::rc::Rc;

use super::{Block, Choice, Control, OpenView, Opened, Page};
use crate::balance::Model;
use crate::balance::cluster::Cluster;
use crate::balance::coordination::{InForce, Origin};
use crate::balance::findings::{LEADING, TOO_FEW_REPLICAS};
use crate::balance::settings::Settings;
use crate::balance::tier::{System, Tier};
use crate::balance::verdict::{CostState, round_score};
use crate::diagnosis::{Conclusion, Subject};
use crate::options::key;
use crate::verdict::{self, Summary};
use crate::{Error, Options, Severity, Tone, format};

const TAB: &str = key::BALANCE_TAB;
const TIER: &str = key::BALANCE_TIER;
const SERVER: &str = key::BALANCE_SERVER;
const SEGMENT: &str = key::BALANCE_SEGMENT;

/// What every tab draws from.
struct Scope<'a> {
    model: &'a Model,
    cluster: &'a Cluster,
    tier: &'a Rc<Tier>,
    settings: &'a Settings,
    options: &'a Options,
    /// The historicals that a what-if stops.
    down: &'a [usize],
}

pub use crate::compat::pages::balance as page;

struct OpenTier<'a> {
    model: &'a Model,
    cluster: Rc<Cluster>,
    tier: Rc<Tier>,
    settings: Settings,
    options: &'a Options,
    down: Vec<usize>,
    /// The title of a finding that comes before balance.
    lead: Option<(String, String)>,
}

pub(crate) fn open<'a>(
    model: &'a Model,
    routing: &crate::routing::Model,
    options: &'a Options,
    found: &[Conclusion],
) -> Opened<'a> {
    let cluster = model.cluster(routing, options);
    let (settings, down) = (model.settings(options, &cluster)?, model.down(routing, options)?);
    let lead = found.iter().find(|found| found.severity < Severity::Info && LEADING.contains(&&*found.id));
    let lead = lead.map(|lead| (lead.id.clone(), lead.title.clone()));
    let Some(tier) = chosen_tier(&cluster, &settings, options, found).cloned() else {
        return unplaced::open(model, options, lead.map(|(_, title)| title));
    };
    Ok(Box::new(OpenTier { model, cluster, tier, settings, options, down, lead }))
}

impl OpenTier<'_> {
    fn scope(&self) -> Scope<'_> {
        let OpenTier { model, cluster, tier, settings, options, down, .. } = self;
        Scope { model, cluster, tier, settings, options, down }
    }
}

impl OpenView for OpenTier<'_> {
    fn summary(&self) -> Summary {
        let is_refused = self.lead.as_ref().is_some_and(|(id, _)| id == TOO_FEW_REPLICAS);
        if !self.down.is_empty() && !is_refused && self.options.get(TAB).is_none_or(|tab| tab == "restart") {
            return restart::summary(&self.scope());
        }
        let (tier, verdict) = (&self.tier, self.tier.verdict());
        let is_even = verdict.cost == CostState::Balanced && !verdict.has_uneven_disks();
        let is_good = is_even && !verdict.is_partial && tier.servers.len() > 1;
        let about = verdict::Scope::About(Subject::Tier(tier.name.clone()));
        Summary::new(
            self.lead.clone().map_or_else(|| format!("`{}`: {}", tier.name, verdict.clause(tier)), |(_, title)| title),
            if is_good { Tone::Good } else { Tone::Neutral },
            about,
        )
    }

    fn page(self: Box<Self>) -> Result<Page, Error> {
        tier_page(self.scope())
    }
}

fn tier_page(scope: Scope) -> Result<Page, Error> {
    let (Scope { cluster, tier, settings, options, .. }, mut page) = (&scope, Page::default());
    if cluster.tiers.len() > 1 {
        let choices = cluster.tiers.iter().map(|tier| Choice::new(&tier.name, &tier.name)).collect();
        page.controls.push(Control::choice(TIER, "Tier", &tier.name, choices));
    }
    let (is_placed, is_druid) = (tier.has_placement(), tier.system == System::Druid);
    let tabs = [
        ("heatmap", "Heatmap", true),
        ("restart", "Restart", is_placed && is_druid),
        ("placement", "Placement", is_placed),
        ("simulation", "Simulation", is_placed && is_druid),
        ("sizes", "Sizes", is_druid && !scope.model.sizes().is_empty()),
        ("cost", "What cost means", is_placed),
    ];
    let tabs: Vec<(&str, &str)> =
        tabs.into_iter().filter(|(.., is_there)| *is_there).map(|(key, label, _)| (key, label)).collect();
    let wants_restart = !scope.down.is_empty() || options.get(key::MIN_REPLICAS).is_some();
    let asked = [
        options.get(TAB),
        scope.segment().map(|_| "placement"),
        settings.wants_simulation.then_some("simulation"),
        wants_restart.then_some("restart"),
    ];
    let tab = asked.into_iter().flatten().find(|asked| tabs.iter().any(|(key, _)| key == asked)).unwrap_or("heatmap");
    page.sections = match tab {
        "placement" => placement::sections(&scope),
        "simulation" => simulation::sections(&scope),
        "cost" => joint::sections(&scope),
        "restart" => restart::sections(&scope)?,
        "sizes" => sizes::sections(scope.model),
        _ if is_druid => {
            let (before, after) = (
                availability::sections(scope.model, options, false),
                coordinator::sections(scope.model, options, false)?,
            );
            [before, overview::sections(&scope), after].concat()
        }
        _ => overview::sections(&scope),
    };
    // The terminal has no tabs to turn, so two flags get both their answers.
    if options.get(TAB).is_none() && tab == "placement" && settings.wants_simulation && tier.system == System::Druid {
        page.sections.extend(simulation::sections(&scope));
    }
    if let Some(first) =
        page.sections.first_mut().filter(|_| options.get(TAB).is_none() && ["placement", "simulation"].contains(&tab))
    {
        let others = cluster.tiers.iter().filter(|other| other.name != tier.name && settings.covers(other));
        let others: Vec<&str> = others.map(|other| other.name.as_str()).collect();
        let text = format!("This is tier `{}`. Choose the tier to see {}.", tier.name, format::names(&others, 4));
        first.blocks.extend((!others.is_empty()).then_some(Block::Text(text)));
    }
    page.tabs = (tabs.len() > 1).then(|| choice(TAB, "Balance", tab, &tabs));
    Ok(page)
}

/// The tier that was asked for, else one with the segment or server in question, else the one with the worst finding.
fn chosen_tier<'a>(
    cluster: &'a Cluster,
    settings: &Settings,
    options: &Options,
    found: &[Conclusion],
) -> Option<&'a Rc<Tier>> {
    let first = |test: &dyn Fn(&Tier) -> bool| cluster.tiers.iter().find(|tier| test(tier));
    let named = |name: Option<&str>| first(&|tier| Some(&*tier.name) == name);
    let segment = options.get(SEGMENT).or(settings.place.as_deref());
    let holds =
        |tier: &Tier| segment.and_then(|id| tier.catalog.find(id)).is_some_and(|held| !tier.holders(held).is_empty());
    let server = options.list(key::REMOVE).chain(options.list(key::DECOMMISSION)).chain(options.get(SERVER)).next();
    named(options.get(TIER))
        .or_else(|| named(settings.tier.as_deref()))
        .or_else(|| first(&holds))
        .or_else(|| first(&|tier| server.and_then(|name| tier.server_named(name)).is_some()))
        .or_else(|| named(found.iter().find_map(only_tier)))
        .or_else(|| first(&Tier::has_placement))
        .or(cluster.tiers.first())
}

fn only_tier(conclusion: &Conclusion) -> Option<&str> {
    if let [Subject::Tier(name)] = &conclusion.subjects[..] { Some(name) } else { None }
}

impl Scope<'_> {
    fn segment(&self) -> Option<&str> {
        self.options.get(SEGMENT).or(self.settings.place.as_deref())
    }

    fn in_force(&self) -> InForce {
        let assumed = InForce {
            coordinator: self.settings.scenario.coordinator,
            threads_from: Origin::Assumed,
            period_from: Origin::Assumed,
        };
        self.model.coordination().in_force(self.options, self.cluster.replica_count()).unwrap_or(assumed)
    }

    /// An action that stays in this tier.
    fn open(&self, tab: &str) -> Options {
        Options::new().with(TIER, &self.tier.name).with(TAB, tab)
    }
}

fn choice(key: &str, label: &str, value: &str, choices: &[(&str, &str)]) -> Control {
    Control::choice(key, label, value, choices.iter().map(|(value, label)| Choice::new(value, *label)).collect())
}

fn score_text(score: Option<f64>) -> String {
    score.map_or("undefined".to_owned(), |score| format::number(round_score(score)))
}
