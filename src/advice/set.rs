//! A set of changes. Each is worth what it adds to those before it, so no gain is counted or bought twice.

use super::budget::Budget;
use super::work::{Amount, Effect};
use super::{Proposal, Workload};

/// A change is made from this worth.
const LEAST_CHOSEN: f64 = 0.005;
/// For each share of the time that it saves, a change may grow its table by this many.
const DEAREST: f64 = 20.0;

/// Some changes, and what they save each sample.
#[derive(Clone)]
pub struct Set<'a> {
    workload: &'a Workload,
    effects: Vec<Vec<&'a Effect>>,
    pub saved: Vec<Amount>,
    /// Places among the proposals, each with what it added.
    pub members: Vec<(usize, Amount)>,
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
    pub(super) fn fill(
        mut self,
        candidates: &[usize],
        budget: Option<Budget>,
        merit: fn(Amount, &Proposal) -> f64,
    ) -> Set<'a> {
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

    pub(super) fn millis(&self) -> f64 {
        self.saved.iter().map(|saved| saved.millis).sum()
    }
}

impl Workload {
    /// A gain as a share of its table's time. Entries spared can raise it, up to ten times.
    pub(super) fn worth(&self, proposal: &Proposal, gain: Amount) -> f64 {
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
    pub(super) fn reason(
        &self,
        proposal: &Proposal,
        [gain, alone]: [Amount; 2],
        budget: Option<Budget>,
    ) -> &'static str {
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

    /// That of the queries which any of `proposals` helps.
    pub(super) fn reach<'a>(&self, proposals: impl IntoIterator<Item = &'a Proposal>) -> Amount {
        let mut reach = Amount::default();
        let samples: foldhash::HashSet<usize> =
            proposals.into_iter().flat_map(|own| &own.helps).map(|help| help.sample).collect();
        (0..self.samples.len()).filter(|at| samples.contains(at)).for_each(|at| reach += self.samples[at].amount);
        reach
    }
}
