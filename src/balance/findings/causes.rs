//! Why the coordinator does not load what its rules ask for.

use super::{Evidence, calls, is_nearly_full};
use crate::Finding;
use crate::balance::availability::Datasource;
use crate::balance::cluster::UNKNOWN_TIER;
use crate::balance::coordination::rules::DEFAULT;
use crate::format::{code, names, plural};

/// A tier with fewer historicals than a rule wants replicas in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Lack<'a> {
    /// The name that the rule is filed under, if the rules were pasted.
    pub owner: Option<&'a str>,
    pub tier: &'a str,
    pub wanted: u32,
    pub servers: usize,
}

impl<'a> Evidence<'a> {
    /// Without those that are being decommissioned. `None` unless the pastes list every historical with its tier.
    fn servers_in(&self, tier: &str) -> Option<usize> {
        let tiers = || self.cluster.druid_tiers();
        let is_known = self.inventory.lists_all_servers() && tiers().all(|known| known.name != UNKNOWN_TIER);
        let servers = tiers().filter(|known| known.name == tier).flat_map(|known| &known.servers);
        is_known.then(|| servers.filter(|server| !self.word.is_decommissioning(&server.name)).count())
    }

    pub(super) fn lacks(&self, datasource: &str) -> Vec<Lack<'a>> {
        let chain = self.word.rules.of(datasource);
        let asked = chain
            .iter()
            .flat_map(|(owner, rule)| rule.tiers().iter().map(|(tier, count)| (Some(*owner), tier, *count)));
        let status = self.word.load_status.get(datasource).filter(|_| chain.is_empty());
        let missing = status.into_iter().flat_map(|status| status.replicas.iter().flatten());
        let mut lacks: Vec<Lack> = Vec::new();
        for (owner, tier, wanted) in asked.chain(missing.map(|(tier, count)| (None, tier, 1.min(*count)))) {
            if let Some(servers) = self.servers_in(tier).filter(|servers| *servers < wanted as usize)
                && lacks.iter().all(|known| (known.owner, known.tier) != (owner, tier))
            {
                lacks.push(Lack { owner, tier, wanted, servers });
            }
        }
        lacks
    }

    /// Completes a finding about what `rows` lack with the likeliest cause and its cure.
    pub(super) fn explain(&self, mut finding: Finding, rows: &[&Datasource], is_unserved: bool) -> Finding {
        let lack = rows.iter().find_map(|row| {
            let lack = self.lacks(&row.name).into_iter().find(|lack| !is_unserved || lack.servers == 0)?;
            Some((*row, lack))
        });
        let lost: Vec<&str> =
            self.ends.lost_servers.iter().map(|server| self.inventory.server_names.name(*server)).collect();
        let full = self.cluster.druid_tiers().find(|tier| tier.servers.iter().all(is_nearly_full));
        if !lost.is_empty() {
            finding.evidence += &format!(" {} held replicas in the earlier placement, and is gone.", names(&lost, 4));
        }
        if let Some((row, lack)) = lack {
            finding.evidence += &format!(" {}", lack.describe(&row.name));
            finding = self.offer_other_tier(finding.fix(lack.cure()), &lack, row, is_unserved);
        } else if let Some(tier) = full {
            finding.evidence += &format!(" Every historical of {} is nearly full.", code(&tier.name));
            finding.fix = "Add a historical to that tier, or bring back one that is down.".to_owned();
        } else if !self.word.is_paused() {
            finding.fix =
                "Check that every historical is up. The coordinator loads what is missing onto the others by \
                           itself, so ask again in a few minutes. If the count does not fall, paste the load rules and \
                           the coordinator's log."
                    .to_owned();
        }
        if self.word.is_paused() {
            finding.evidence += " Coordination is paused, so nothing is being loaded.";
            finding.fix = format!("Resume coordination, unless the reason for the pause still holds. {}", finding.fix);
            finding = finding.snippet(super::paused::RESUME, calls::resume());
        }
        finding = finding.snippet("Replicas left to load, by tier", calls::load_status());
        if self.word.rules.is_empty() { finding.snippet("The load rules", calls::all_rules()) } else { finding }
    }

    /// Only a datasource's own rule, and only to a tier that is known to have the room.
    fn offer_other_tier(&self, finding: Finding, lack: &Lack, row: &Datasource, is_unserved: bool) -> Finding {
        let Some(owner) = lack.owner.filter(|owner| *owner != DEFAULT && is_unserved && row.unserved.example.is_some())
        else {
            return finding;
        };
        let has_room = |tier: &&std::rc::Rc<crate::balance::tier::Tier>| {
            let room = |server: &crate::balance::tier::Server| Some(0.8 * server.capacity? - server.used?);
            let staying = tier.servers.iter().filter(|server| !self.word.is_decommissioning(&server.name));
            let needed = row.unserved.bytes * f64::from(lack.wanted);
            self.servers_in(&tier.name) >= Some(lack.wanted as usize)
                && staying.map(room).sum::<Option<f64>>() > Some(needed)
        };
        let Some(tier) = self.cluster.druid_tiers().find(has_room) else { return finding };
        let label = format!(
            "Or load it in {}, which has the room; its other rules stay, and it will not go back to {} by itself",
            code(&tier.name),
            code(lack.tier)
        );
        finding.snippet(label, calls::move_rules(owner, lack.tier, &tier.name))
    }
}

impl Lack<'_> {
    pub fn describe(&self, datasource: &str) -> String {
        let rule = match self.owner {
            Some(DEFAULT) => "A default rule".to_owned(),
            _ => format!("A rule of {}", code(datasource)),
        };
        match self.servers {
            0 => format!("{rule} names the tier {}, which has no active historical.", code(self.tier)),
            servers => format!(
                "{rule} wants {} in {}, which has {}.",
                plural(self.wanted, "replica"),
                code(self.tier),
                plural(servers, "active historical")
            ),
        }
    }

    pub fn cure(&self) -> String {
        format!(
            "If a historical of {} is down, bring it back. Otherwise start {} with that `druid.server.tier`, or change the rule.",
            code(self.tier),
            plural(self.wanted as usize - self.servers, "historical")
        )
    }
}
