//! Chooses the set of changes. Each is worth what it adds to those before it, so no gain is counted or bought twice.

use std::rc::Rc;

use super::work::{Amount, Effect};
use super::{Proposal, Workload};
use crate::diagnosis::Conclusion;
use crate::options::key;
use crate::{Error, Options, Severity, fix, format};

/// A change is made from this worth.
const LEAST_CHOSEN: f64 = 0.005;
const LEAST_LISTED: f64 = 0.002;
/// For each share of the time that it saves, a change may grow its table by this many.
const DEAREST: f64 = 20.0;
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

/// Some changes, and what they save each sample.
#[derive(Clone)]
pub struct Set<'a> {
    workload: &'a Workload,
    effects: Vec<Vec<&'a Effect>>,
    pub saved: Vec<Amount>,
    /// Places among the proposals, each with what it added.
    members: Vec<(usize, Amount)>,
}

impl<'a> Set<'a> {
    pub fn new(workload: &'a Workload) -> Set<'a> {
        let samples = workload.samples.len();
        Set {
            workload,
            effects: vec![Vec::new(); samples],
            saved: vec![Amount::default(); samples],
            members: Vec::new(),
        }
    }

    /// What each sample that `proposal` helps would save with it too.
    pub fn with(&self, proposal: &'a Proposal) -> impl Iterator<Item = (usize, Amount)> {
        proposal.helps.iter().filter_map(|help| {
            let sample = &self.workload.samples[help.sample];
            let each =
                sample.work.as_ref()?.saving(&[&self.effects[help.sample][..], &[help.effect.as_ref()?]].concat());
            Some((help.sample, Amount { millis: each.millis * sample.queries, entries: each.entries * sample.queries }))
        })
    }

    pub fn gain(&self, proposal: &'a Proposal) -> Amount {
        self.with(proposal).fold(Amount::default(), |gain, (sample, saved)| Amount {
            millis: gain.millis + saved.millis - self.saved[sample].millis,
            entries: gain.entries + (saved.entries - self.saved[sample].entries).max(0.0),
        })
    }

    pub fn add(&mut self, place: usize, proposal: &'a Proposal) {
        self.members.push((place, self.gain(proposal)));
        let saved: Vec<_> = self.with(proposal).collect();
        saved.into_iter().for_each(|(sample, saved)| self.saved[sample] = saved);
        proposal.helps.iter().for_each(|help| self.effects[help.sample].extend(&help.effect));
    }

    fn disk(&self, table: &str) -> f64 {
        let members = self.members.iter().map(|(place, _)| &self.workload.proposals[*place]);
        members.filter(|own| own.table == table).filter_map(|own| own.bytes).sum()
    }

    fn fits(&self, proposal: &Proposal, budget: Option<Budget>) -> bool {
        let Some(budget) = budget.filter(|_| proposal.bytes != Some(0.0)) else { return true };
        let room = budget.bytes(self.workload, &proposal.table);
        proposal.bytes.zip(room).is_some_and(|(bytes, room)| self.disk(&proposal.table) + bytes <= room)
    }

    /// Adds the best of `candidates` while one is worth it. Gains only fall as the set grows, so one that is still the
    /// best when it is worked out again is taken.
    fn fill(mut self, candidates: &[usize], budget: Option<Budget>, merit: fn(Amount, &Proposal) -> f64) -> Set<'a> {
        let proposals = &self.workload.proposals;
        let mut queue: Vec<(f64, usize)> = candidates.iter().map(|place| (f64::INFINITY, *place)).rev().collect();
        while let Some((_, place)) = queue.pop() {
            let (proposal, gain) = (&proposals[place], self.gain(&proposals[place]));
            if self.workload.worth(proposal, gain) < LEAST_CHOSEN
                || self.workload.is_dear(proposal, gain)
                || !self.fits(proposal, budget)
            {
                continue;
            }
            let merit = merit(gain, proposal);
            match queue.partition_point(|(other, _)| *other <= merit) {
                last if last == queue.len() => self.add(place, proposal),
                before => queue.insert(before, (merit, place)),
            }
        }
        self
    }

    fn millis(&self) -> f64 {
        self.saved.iter().map(|saved| saved.millis).sum()
    }
}

/// The disk that each table may gain in one replica.
#[derive(Clone, Copy)]
enum Budget {
    Bytes(f64),
    Share(f64),
}

impl Budget {
    fn of(options: &Options) -> Result<Option<Budget>, Error> {
        let Some(text) = options.get(key::ADVICE_DISK) else { return Ok(None) };
        let (digits, unit) = text.trim().split_at(
            text.trim().find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(text.trim().len()),
        );
        let unit = unit.trim().to_ascii_uppercase();
        let prefix = unit.trim_end_matches('B').trim_end_matches('I');
        let power = ["", "K", "M", "G", "T"]
            .iter()
            .position(|own| *own == prefix)
            .filter(|_| !unit.is_empty() || digits == "0");
        match (format::parse_number(digits), power) {
            (Some(percent), _) if unit == "%" => Ok(Some(Budget::Share(percent / 100.0))),
            (Some(count), Some(power)) => {
                Ok(Some(Budget::Bytes(count * if unit.contains('I') { 1024_f64 } else { 1000.0 }.powi(power as i32))))
            }
            _ => Err(Error::new(format!("the disk budget cannot be {}", format::code(text)))
                .with_hint("Give a size such as 500MB, or a share of the table such as 10%.")),
        }
    }

    fn bytes(self, workload: &Workload, table: &str) -> Option<f64> {
        match self {
            Budget::Bytes(bytes) => Some(bytes),
            Budget::Share(share) => Some(share * workload.sizes.get(table)?),
        }
    }
}

impl Workload {
    /// A gain as a share of its table's time. Entries spared can raise it, up to ten times.
    fn worth(&self, proposal: &Proposal, gain: Amount) -> f64 {
        let table = self.tables.get(&proposal.table).copied().unwrap_or_default();
        let time = gain.millis / table.millis.max(1.0);
        time.max((gain.entries / table.entries.max(1.0) / 4.0).min(10.0 * time))
    }

    fn is_dear(&self, proposal: &Proposal, gain: Amount) -> bool {
        proposal
            .bytes
            .zip(self.sizes.get(&proposal.table))
            .is_some_and(|(bytes, size)| bytes / size > DEAREST * self.worth(proposal, gain))
    }

    /// Why a change that was neither refused nor risky is not in the set.
    fn reason(&self, proposal: &Proposal, [gain, alone]: [Amount; 2], budget: Option<Budget>) -> &'static str {
        match self.worth(proposal, gain) >= LEAST_CHOSEN {
            false if gain.millis < alone.millis / 2.0 => "A chosen change has most of its gain.",
            false => "It gains little.",
            true if self.is_dear(proposal, gain) => "It takes much disk for its gain.",
            true if proposal.bytes.and(budget.and_then(|budget| budget.bytes(self, &proposal.table))).is_some() => {
                "It does not fit the disk budget."
            }
            true => "Its size is not known, so it may exceed the budget. Paste the table's column metadata.",
        }
    }

    fn reach(&self, proposal: &Proposal) -> Amount {
        let mut reach = Amount::default();
        let samples: foldhash::HashSet<usize> = proposal.helps.iter().map(|help| help.sample).collect();
        (0..self.samples.len()).filter(|at| samples.contains(at)).for_each(|at| reach += self.samples[at].amount);
        reach
    }
}

impl Ranking {
    /// # Errors
    /// The disk budget is not a size.
    pub fn of(workload: Rc<Workload>, options: &Options) -> Result<Ranking, Error> {
        let (budget, proposals, mut set) = (Budget::of(options)?, &workload.proposals, Set::new(&workload));
        let alone = |own: &Proposal| if own.is_estimated() { set.gain(own) } else { workload.reach(own) };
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
                reach: workload.reach(own),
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
        let order = |item: &Ranked| if item.proposal.is_estimated() { item.gain.millis } else { item.reach.millis };
        items.sort_by(|left, right| order(right).total_cmp(&order(left)));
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
