//! What keeps the pastes from proving that a stop is safe. A loss that they show is real all the same.

use super::analysis::Analysis;
use super::settings::Selector;
use crate::format::code;

/// Each holds the side that lacks something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    /// Any server may be the last replica of a segment that was not pasted.
    PartialState(usize),
    /// `multiStageReplicaGroup` also needs a whole replica group, and only these say what the groups are.
    NoInstancePartitions(usize),
}

impl Analysis {
    /// The doubt about stopping servers that hold segments of `sides`.
    pub(crate) fn doubt(&self, sides: impl IntoIterator<Item = usize>) -> Option<Doubt> {
        let lacks_groups = |side: &usize| {
            let routing = &self.routings[*side];
            routing.policy.selector == Selector::MultiStageReplicaGroup && routing.coverage.is_none()
        };
        let partial = self.cluster.sides.iter().position(|side| side.is_partial());
        partial
            .map(Doubt::PartialState)
            .or_else(|| sides.into_iter().find(lacks_groups).map(Doubt::NoInstancePartitions))
    }

    /// The doubt about stopping any of the servers.
    pub(crate) fn any_doubt(&self) -> Option<Doubt> {
        self.doubt(0..self.routings.len())
    }

    /// The doubt about the servers that the what-if has down.
    pub(crate) fn doubt_about_down(&self) -> Option<Doubt> {
        let has_one_down = |side: &usize| self.cluster.server_of[*side].iter().any(|server| self.is_down(*server));
        self.doubt((0..self.routings.len()).filter(has_one_down))
    }

    /// The servers that the what-if has down and that no pasted state names.
    pub(crate) fn unchecked_down(&self) -> Vec<usize> {
        let mut is_named = vec![false; self.outages.len()];
        self.cluster.server_of.iter().flatten().for_each(|server| is_named[*server] = true);
        self.down().into_iter().filter(|server| !is_named[*server]).collect()
    }
}

impl Doubt {
    pub(crate) fn side(self) -> usize {
        let (Doubt::PartialState(side) | Doubt::NoInstancePartitions(side)) = self;
        side
    }

    /// As a clause.
    pub(crate) fn reason(self, analysis: &Analysis) -> String {
        let table = code(&analysis.cluster.sides[self.side()].label);
        match self {
            Doubt::PartialState(_) => format!("only part of a state of {table} was pasted"),
            Doubt::NoInstancePartitions(_) => format!("the instance partitions of {table} were not pasted"),
        }
    }
}
