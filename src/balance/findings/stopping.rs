//! The what-if of stopped historicals. It raises Routing's two findings, since the question is the same.

use std::rc::Rc;

use super::{Evidence, about_all, calls, few_replicas, order_unknown, unproven};
use crate::balance::Model;
use crate::balance::stopping::Holders;
use crate::balance::tier::{Server, Tier};
use crate::diagnosis::{Conclusion, Diagnosis, Rule, Subject};
use crate::format::{code, list, names, plural};
use crate::options::key;
use crate::routing::findings::{stop_loses_data, stop_unproven};
use crate::{Error, Options, Severity, View, guide, routing};

/// Why the pastes cannot show that a historical is safe to stop.
pub(in crate::balance) fn doubt(evidence: &Evidence, options: &Options) -> Option<String> {
    let listings = &evidence.inventory.listings;
    let is_moving = listings.iter().any(|listing| !listing.queued_loads.is_empty() || !listing.queued_drops.is_empty())
        || evidence
            .cluster
            .druid_tiers()
            .flat_map(|tier| &tier.servers)
            .any(|server| server.queue.is_some_and(|queue| queue.drops > 0));
    let own = [
        (listings.is_empty(), "No placement was pasted"),
        (
            evidence.cluster.druid_tiers().any(|tier| tier.survey().has_groups),
            "Counts do not say which servers share a segment",
        ),
        (is_moving, "Segments are being loaded or dropped"),
        (options.flag(key::UNREAD), "Part of a paste was not read"),
    ];
    let own = own.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| reason.to_owned());
    unproven::of_placement(evidence).map(|(title, _)| title).or(own).or_else(|| order_unknown::title(evidence))
}

pub(in crate::balance) fn diagnose(
    model: &Model,
    evidence: &Evidence,
    routing: &routing::Model,
    options: &Options,
    diagnosis: &mut Diagnosis,
) -> Result<(), Error> {
    let (mut down, doubt) = (model.down(routing, options)?, doubt(evidence, options));
    // A simulated loss asks another question, so it is judged only where the pastes allow.
    down.extend(options.list(key::REMOVE).filter(|_| doubt.is_none()).filter_map(|name| model.holders().find(name)));
    if !down.is_empty() {
        judge(evidence, model.holders(), &down, doubt.as_deref(), diagnosis);
    }
    let asked = names(options.list(key::DOWN).chain(options.list(key::CRASHED)), 3);
    match doubt {
        Some(doubt) if down.is_empty() && !asked.is_empty() && routing.is_empty() => {
            diagnosis.conclusions.push(unproven(&asked, &doubt))
        }
        None if options.get(key::MIN_REPLICAS).is_some() => {
            let keep = routing::settings::at_least_one(options, key::MIN_REPLICAS)?;
            let found = few_replicas::check(model.holders(), &down, keep);
            diagnosis.conclusions.extend(found.map(|own| about_all(own, evidence.cluster).about([Subject::WhatIf])));
        }
        _ => {}
    }
    Ok(())
}

fn judge(evidence: &Evidence, holders: &Holders, down: &[usize], doubt: Option<&str>, diagnosis: &mut Diagnosis) {
    let servers: Vec<&str> = down.iter().map(|server| holders.servers[*server].as_str()).collect();
    let (losses, subject) = (holders.losses(down), names(&servers, 3));
    let has_ids = !evidence.cluster.druid_tiers().any(|tier| tier.survey().has_groups);
    let total: usize = losses.iter().map(|loss| loss.segments).sum();
    if total > 0 && has_ids && !evidence.cluster.druid_tiers().any(|tier| tier.verdict().is_partial) {
        let name = |datasource| code(evidence.inventory.catalog.datasources.name(datasource));
        let each: Vec<String> = losses
            .iter()
            .map(|loss| format!("{} would lose {}", name(loss.datasource), plural(loss.segments, "segment")))
            .collect();
        let verb = if total == 1 { "becomes" } else { "become" };
        let finding = Rule { view: View::Balance, ..stop_loses_data::RULE }
            .finding(Severity::Error, format!("{} {verb} unavailable with {subject} down", plural(total, "segment")))
            .evidence(format!("In this what-if, {}, until the coordinator has loaded them elsewhere.", list(&each, 4)))
            .focus(key::BALANCE_TAB, "restart");
        let is_leaving = |server: &Server| servers.contains(&&*server.name);
        let is_emptied = |tier: &&Rc<Tier>| {
            tier.servers.iter().any(is_leaving)
                && tier.servers.iter().all(|own| is_leaving(own) || evidence.word.is_decommissioning(&own.name))
        };
        let finding = match evidence.cluster.druid_tiers().find(is_emptied) {
            Some(tier) => finding.fix(format!("Add a historical to {} first. It has no other that could take the segments.", code(&tier.name))),
            None => finding
                .fix("Stop fewer historicals at once, as the restart plan does. Where one holds a last replica, drain it first; the rest of its tier needs the room.")
                .snippet("Drain it; it gets no new segments until it is taken out of `decommissioningNodes`", calls::decommission(&servers)),
        };
        diagnosis.conclusions.push(finding.about([Subject::WhatIf]));
    } else if let Some(doubt) = doubt {
        diagnosis.conclusions.push(unproven(&subject, doubt));
    }
}

fn unproven(subject: &str, doubt: &str) -> Conclusion {
    let (label, command) = guide::of(View::Balance).by_hand()[0];
    let finding = Rule { view: View::Balance, ..stop_unproven::RULE }
        .finding(Severity::Error, format!("The pastes cannot show that it is safe to take {subject} down"))
        .evidence(format!("{doubt}."))
        .fix("Paste the whole placement, with segment ids, from a moment when the load queues are empty.")
        .snippet(label, command)
        .focus(key::BALANCE_TAB, "restart");
    finding.about([Subject::WhatIf])
}
