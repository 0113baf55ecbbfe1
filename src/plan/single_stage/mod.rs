//! Single-stage plans: every segment gets an operator tree, and equal trees are counted together.

mod assemble;
mod merge;
mod operator;
pub(crate) mod order;
mod overlay;

pub use assemble::{Row, Scrambled};
pub use operator::{Method, Operator, Predicate};
pub use overlay::{Branch, overlay};

/// What one EXPLAIN printed, or the sum of several.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct PlanSet {
    /// The broker's row and the combine row, as far as they were pasted.
    pub head: Vec<Operator>,
    /// The distinct plans, in the broker's order.
    pub variants: Vec<Variant>,
}

/// One distinct plan.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Variant {
    /// `None` without a `PLAN_START` row: release 0.10, or a cut paste.
    pub segments: Option<u64>,
    /// In pre-order, the root at depth 0.
    pub operators: Vec<Operator>,
    /// Which servers hold its segments and how many, by name. Only per-server input says.
    pub servers: Vec<(String, u64)>,
    /// Only in an anonymised plan, whose rows no longer hash as the broker's did: its place in the broker's order, and
    /// in the broker's preference.
    pub ranks: Option<(u16, u16)>,
}

/// Plans that are the same but for the size of their segments.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Indexes into [`PlanSet::variants`], ascending; never none.
    pub members: Vec<usize>,
    pub segments: Option<u64>,
}

impl PlanSet {
    /// The segment operators of all variants.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Operator> + Clone {
        self.variants.iter().flat_map(|variant| &variant.operators)
    }

    /// What the broker prints: every plan if verbose, else the one it chooses.
    pub fn shown(&self, is_verbose: bool) -> &[Variant] {
        if is_verbose { &self.variants } else { self.chosen().map(std::slice::from_ref).unwrap_or_default() }
    }

    pub fn chosen(&self) -> Option<&Variant> {
        self.variants.get(self.chosen_index()?)
    }

    pub fn chosen_index(&self) -> Option<usize> {
        order::choice(&self.variants)
    }

    /// The segments of all plans.
    pub fn segments(&self) -> Option<u64> {
        self.segments_where(&|_| true)
    }

    /// The segments that got an operator tree. Those of the pruned plan are already in `numSegmentsPrunedByServer`.
    pub fn planned_segments(&self) -> Option<u64> {
        self.segments_where(&|variant| !variant.is_pruned())
    }

    pub fn segments_where(&self, is_wanted: &dyn Fn(&Variant) -> bool) -> Option<u64> {
        self.variants.iter().filter(|variant| is_wanted(variant)).try_fold(0, |sum, one| add(Some(sum), one.segments))
    }

    /// No server was asked.
    pub fn is_broker_only(&self) -> bool {
        self.head.iter().any(|row| row.name() == "BROKER_EVALUATE")
    }

    /// Groups the plans that differ only in `docs:`, in the order of their first members.
    pub fn groups(&self) -> Vec<Group> {
        let mut places = foldhash::HashMap::default();
        let mut groups: Vec<Group> = Vec::new();
        for (index, variant) in self.variants.iter().enumerate() {
            let key: Vec<_> = variant.operators.iter().map(|row| (row.depth, row.without_size())).collect();
            let place = *places.entry(key).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Group { members: Vec::new(), segments: Some(0) });
            }
            groups[place].members.push(index);
            groups[place].segments = add(groups[place].segments, variant.segments);
        }
        groups
    }
}

impl Variant {
    /// Stands for servers that pruned all their segments.
    pub fn is_pruned(&self) -> bool {
        self.operators.iter().any(|row| row.depth == 0 && row.method() == Method::Pruned)
    }

    /// Its filter is known to match nothing. With `FILTER (WHERE …)` aggregates, all of its filters are.
    pub fn is_empty(&self) -> bool {
        let mut filters = self.operators.iter().filter(|row| row.is_filter()).peekable();
        filters.peek().is_some() && filters.all(|row| row.method() == Method::Empty)
    }

    pub fn uses(&self, method: Method) -> bool {
        self.operators.iter().any(|row| row.method() == method)
    }

    pub fn find(&self, name: &str) -> Option<&Operator> {
        self.operators.iter().find(|row| row.name() == name)
    }
}

/// A sum of segment counts is known only if both are.
pub fn add(left: Option<u64>, right: Option<u64>) -> Option<u64> {
    Some(left?.saturating_add(right?))
}
