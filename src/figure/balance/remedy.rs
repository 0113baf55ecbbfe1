//! The controls of a simulation: what to try, and what to assume about the coordinator.

use super::{Scope, choice};
use crate::Options;
use crate::balance::CACHING_COST;
use crate::balance::balancer::Strategy;
use crate::balance::balancer::simulation::MOST_RUNS;
use crate::figure::{Block, Choice, Control, Section};
use crate::format;
use crate::options::key;

/// Set by the button that starts a long simulation, and cleared by every change to the scenario.
pub const RUN: &str = key::BALANCE_RUN;

pub fn sections(scope: &Scope) -> Vec<Section> {
    let (tier, scenario) = (scope.tier, &scope.settings.scenario);
    let strategies = Strategy::ALL.map(|strategy| (strategy.key(), strategy.title()));
    let mut remedies = vec![
        choice(key::STRATEGY, "Strategy", scenario.strategy.key(), &strategies),
        numbers(key::ADD_SERVERS, "Add servers", Some(scenario.added), &[0, 1, 2, 3, 5, 10, 20, 50], None),
    ];
    let leaving = [
        (key::DECOMMISSION, "Decommission", &scenario.decommissioned),
        (key::REMOVE, "Remove at once", &scenario.removed),
    ];
    let is_staying = |name: &&String| leaving.iter().all(|(.., names)| !names.contains(name));
    for (key, label, names) in leaving {
        let staying = tier.servers.iter().map(|server| &server.name).filter(is_staying);
        let with =
            |name: &String| Choice::new(names.iter().chain([name]).cloned().collect::<Vec<_>>().join("\n"), name);
        let mut choices =
            vec![Choice::new(names.join("\n"), if names.is_empty() { "No server" } else { "Another server" })];
        choices.extend(staying.map(with));
        remedies.push(Control::choice(key, label, names.join("\n"), choices));
    }
    for (key, _, names) in leaving {
        let here = names
            .iter()
            .filter(|name| tier.server_named(name).is_some() && !scope.model.coordination().is_decommissioning(name));
        remedies.extend(here.map(|name| Control::button(&format!("Keep {name}"), scope.options.toggling(key, name))));
    }
    remedies.push(Control::button("Sample again", Options::new().with(key::SEED, scenario.seed.wrapping_add(1))));
    let coordinator = scenario.coordinator;
    let assumptions = vec![
        numbers(
            key::RUNS,
            "Runs at most",
            scenario.most_runs,
            &[10, 60, 1440, 10_080, MOST_RUNS],
            Some("A few seconds' worth"),
        ),
        numbers(
            key::MAX_SEGMENTS_TO_MOVE,
            "Budget per run",
            coordinator.fixed_moves,
            &[5, 100, 1000, 10_000],
            Some("Smart loading"),
        ),
        numbers(key::THREADS, "Balancer threads", Some(coordinator.threads), &[1, 2, 4, 8, 16, 32, 64], None),
        numbers(key::PERIOD, "Period in seconds", Some(coordinator.period_seconds), &[10, 30, 60, 90, 120, 300], None),
    ];
    let staying_here = |controls: Vec<Control>| {
        let also = |mut control: Control| {
            control.also = control.also.with(super::TIER, &tier.name).with(super::TAB, "simulation").with(RUN, "");
            control
        };
        Block::Controls(controls.into_iter().map(also).collect())
    };
    let caption = format!(
        "Druid samples at random, so this is one possible outcome (seed {}). Every move is taken to finish within its \
         run. {CACHING_COST}",
        scenario.seed
    );
    let in_force = scope.in_force();
    let settings = Section::new("Coordinator settings and limits").caption(format!(
        "The threads are {}, and the period is {}. The coordinator's `config` and `duties` give both.",
        in_force.threads_from.label(),
        in_force.period_from.label()
    ));
    vec![
        Section::new("Try a remedy").caption(caption).with(staying_here(remedies)),
        settings.collapsed().with(staying_here(assumptions)),
    ]
}

/// A menu of the usual values and the one in force. `unset` labels leaving the option out.
fn numbers(key: &str, label: &str, value: Option<u32>, usual: &[u32], unset: Option<&str>) -> Control {
    let mut values: Vec<u32> = usual.iter().copied().chain(value).collect();
    values.sort_unstable();
    values.dedup();
    let choices = unset.map(|label| Choice::new("", label)).into_iter();
    let choices = choices.chain(values.into_iter().map(|value| Choice::new(value, format::count(value))));
    Control::choice(key, label, value.map_or(String::new(), |value| value.to_string()), choices.collect())
}
