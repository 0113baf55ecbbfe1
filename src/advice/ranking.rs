//! The advice under the user's ticks and budget, best first.

use std::rc::Rc;

use super::budget::Budget;
use super::set::Set;
use super::work::Amount;
use super::{Proposal, Workload};
use crate::diagnosis::Conclusion;
use crate::options::key;
use crate::{Error, Options, Severity, fix, format};

const LEAST_LISTED: f64 = 0.002;
const MOST_LISTED: usize = 40;

pub struct Ranking {
    pub workload: Rc<Workload>,
    /// Best first.
    pub items: Vec<Ranked>,
    /// By sample, with the chosen changes.
    pub saved: Vec<Amount>,
}

pub struct Ranked {
    /// With the table's name in front, if there is advice for several.
    pub id: String,
    pub proposal: Proposal,
    /// That of the queries which it helps.
    pub reach: Amount,
    /// What it adds to the chosen ones before it; if it is not chosen, to all of them.
    pub gain: Amount,
    /// `None` if it is chosen.
    pub reason: Option<String>,
}

impl Ranked {
    /// What it is ranked by: its gain or, without an estimate, its reach.
    pub fn millis(&self) -> f64 {
        if self.proposal.is_estimated() { self.gain.millis } else { self.reach.millis }
    }
}

impl Ranking {
    /// # Errors
    /// The disk budget is not a size.
    pub fn of(workload: Rc<Workload>, options: &Options) -> Result<Ranking, Error> {
        let (budget, proposals, mut set) = (Budget::of(options)?, &workload.proposals, Set::new(&workload));
        let alone = |own: &Proposal| if own.is_estimated() { set.gain(own) } else { workload.reach([own]) };
        let mut listed: Vec<(usize, Amount)> = proposals.iter().map(alone).enumerate().collect();
        listed.retain(|(place, alone)| workload.worth(&proposals[*place], *alone) >= LEAST_LISTED);
        listed.sort_by(|left, right| right.1.millis.total_cmp(&left.1.millis));
        listed.truncate(MOST_LISTED);
        let are_several = listed.iter().any(|(place, _)| proposals[*place].table != proposals[listed[0].0].table);
        let is_named = |option, own: &Proposal, id: &str| {
            options.list(option).any(|given| {
                given == id
                    || given.strip_prefix(own.table.as_str()).and_then(|rest| rest.strip_prefix(':')) == Some(id)
            })
        };
        let is_refused = |own: &Proposal| {
            let ids = own.changes.iter().map(fix::wording::id).chain([own.id.clone()]);
            ids.into_iter().any(|id| is_named(key::FIX_WITHOUT, own, &id))
        };
        let mut candidates = Vec::new();
        for &(place, _) in &listed {
            let own = &proposals[place];
            if is_named(key::FIX_WITH, own, &own.id) && !is_named(key::FIX_WITHOUT, own, &own.id) || !own.is_estimated()
            {
                set.add(place, own);
            } else if own.caution.is_none() && !is_refused(own) {
                candidates.push(place);
            }
        }
        // Under a budget, either the largest gains first or the cheapest may do better.
        let by_price = budget.map(|_| {
            set.clone().fill(&candidates, budget, |gain, own| gain.millis / own.bytes.unwrap_or(0.0).max(1.0))
        });
        let by_gain = set.fill(&candidates, budget, |gain, _| gain.millis);
        let set = by_price.filter(|own| own.millis() > by_gain.millis()).unwrap_or(by_gain);
        let ranked = |&(place, alone): &(usize, Amount)| {
            let (own, member) = (&proposals[place], set.members.iter().find(|member| member.0 == place));
            let gain = member.map_or_else(|| set.gain(own), |member| member.1);
            let reason = match &own.caution {
                _ if is_refused(own) => "You left it out.",
                Some(caution) => caution,
                None => workload.reason(own, [gain, alone], budget),
            };
            Ranked {
                id: if are_several { format!("{}:{}", own.table, own.id) } else { own.id.clone() },
                proposal: own.clone(),
                reach: workload.reach([own]),
                gain: Amount { millis: gain.millis.max(0.0), ..gain },
                reason: member.is_none().then(|| match gain.millis < alone.millis / 2.0 {
                    true => format!(
                        "{reason} Alone it would save {}.",
                        format::percent(alone.millis / workload.total.millis)
                    ),
                    false => reason.to_owned(),
                }),
            }
        };
        let mut items: Vec<Ranked> = listed.iter().map(ranked).collect();
        items.sort_by(|left, right| right.millis().total_cmp(&left.millis()));
        let saved = set.saved;
        Ok(Ranking { workload, items, saved })
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Ranked> {
        self.items.iter().filter(|item| item.reason.is_none())
    }

    pub fn gain(&self) -> Amount {
        let mut gain = Amount::default();
        self.saved.iter().for_each(|saved| gain += *saved);
        gain
    }

    /// What each sample of `item` would save, with it and the chosen changes.
    pub(super) fn savings_with(&self, item: &Ranked) -> Vec<(usize, Amount)> {
        let mut set = Set::new(&self.workload);
        self.chosen().for_each(|own| set.add(0, &own.proposal));
        set.with(&item.proposal).collect()
    }

    /// The chosen changes as the findings of a fix: first each change, then the costliest shapes' rewrites.
    pub fn remedies(&self) -> Vec<Conclusion> {
        const MOST_REWRITES: usize = 40;
        let remedy = |item: &Ranked, rewrite| {
            let mut conclusion = Conclusion::from(super::RULE.finding(Severity::Info, &item.proposal.title));
            conclusion.remedy.table = Some(item.proposal.table.clone());
            conclusion.remedy.changes.clone_from(&item.proposal.changes);
            (conclusion.remedy.rewrite, conclusion.remedy.is_ranked) = (rewrite, true);
            conclusion
        };
        let mut rewrites: Vec<_> = self
            .chosen()
            .flat_map(|item| item.proposal.rewrites().map(move |(sample, own)| (sample, item, own)))
            .collect();
        rewrites.sort_by_key(|(sample, ..)| *sample);
        // One statement stands for its shape.
        let mut firsts = foldhash::HashMap::default();
        rewrites.retain(|(sample, ..)| firsts.entry(self.workload.samples[*sample].shape).or_insert(*sample) == sample);
        let rewrites = rewrites.into_iter().take(MOST_REWRITES).map(|(_, item, own)| remedy(item, Some(own.clone())));
        self.chosen().map(|item| remedy(item, None)).chain(rewrites).collect()
    }
}
