//! One tree of all plans, which forks where they differ.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Operator, Variant, add};

/// A node of the overlay.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch<'a> {
    pub depth: u32,
    /// What the plans have here, one row for each. None at a fork, whose children are the alternatives.
    pub operators: Vec<&'a Operator>,
    /// The segments that have this node.
    pub segments: Option<u64>,
}

/// A variant and an index into its operators.
type Place = (usize, usize);

/// The overlay in pre-order, the larger alternative first.
pub fn overlay(variants: &[Variant]) -> Vec<Branch<'_>> {
    let ends = |variant: &Variant| subtree_ends(&variant.operators.iter().map(|row| row.depth).collect::<Vec<_>>());
    let overlay = Overlay { variants, ends: variants.iter().map(ends).collect() };
    let roots = (0..variants.len()).map(|variant| overlay.siblings(variant, 0, variants[variant].operators.len()));
    let mut pending: Vec<(u32, Vec<Place>)> = overlay.align(roots.collect()).into_iter().rev().map(|slot| (0, slot)).collect();
    let mut branches = Vec::new();
    while let Some((depth, slot)) = pending.pop() {
        let segments = overlay.segments(&slot);
        let mut alternatives = partition(slot.iter().map(|place| ((overlay.operator(*place).shape(), 0), *place)));
        let (operators, below) = if alternatives.len() > 1 {
            alternatives.sort_by_key(|alternative| std::cmp::Reverse(overlay.segments(alternative)));
            (Vec::new(), alternatives)
        } else {
            let children = slot.iter().map(|&(variant, at)| overlay.siblings(variant, at + 1, overlay.ends[variant][at]));
            (slot.iter().map(|place| overlay.operator(*place)).collect(), overlay.align(children.collect()))
        };
        branches.push(Branch { depth, operators, segments });
        pending.extend(below.into_iter().rev().map(|slot| (depth + 1, slot)));
    }
    branches
}

struct Overlay<'a> {
    variants: &'a [Variant],
    /// For each operator, the index just past its subtree.
    ends: Vec<Vec<usize>>,
}

impl<'a> Overlay<'a> {
    fn operator(&self, (variant, at): Place) -> &'a Operator {
        &self.variants[variant].operators[at]
    }

    fn segments(&self, slot: &[Place]) -> Option<u64> {
        slot.iter().fold(Some(0), |sum, (variant, _)| add(sum, self.variants[*variant].segments))
    }

    fn siblings(&self, variant: usize, first: usize, end: usize) -> Vec<Place> {
        let next = |at: &usize| self.ends[variant].get(*at).copied();
        std::iter::successors(Some(first), next).take_while(|at| *at < end).map(|at| (variant, at)).collect()
    }

    /// Lines up the children of one node in several plans. Pinot orders an AND's children by their method, so filters
    /// are matched by what they test, not by position.
    fn align(&self, families: Vec<Vec<Place>>) -> Vec<Vec<Place>> {
        if families.iter().all(|children| children.len() <= 1) {
            return Some(families.concat()).into_iter().filter(|slot| !slot.is_empty()).collect();
        }
        let mut keyed = Vec::new();
        for children in families {
            let mut seen: HashMap<(Cow<str>, usize), usize> = HashMap::default();
            for place in children {
                let operator = self.operator(place);
                let role = operator.predicate().map_or_else(|| operator.shape(), |predicate| predicate.text.into());
                let repeats = seen.entry((role.clone(), 0)).or_default();
                *repeats += 1;
                keyed.push(((role, *repeats), place));
            }
        }
        partition(keyed.into_iter())
    }
}

/// Places with equal keys together, in the order in which the keys first appear.
fn partition<'a>(keyed: impl Iterator<Item = ((Cow<'a, str>, usize), Place)>) -> Vec<Vec<Place>> {
    let mut indexes = HashMap::default();
    let mut parts: Vec<Vec<Place>> = Vec::new();
    for (key, place) in keyed {
        let index = *indexes.entry(key).or_insert(parts.len());
        parts.resize_with(parts.len().max(index + 1), Vec::new);
        parts[index].push(place);
    }
    parts
}

/// For each node of a tree given as its depths in pre-order, the index just past its subtree.
pub fn subtree_ends(depths: &[u32]) -> Vec<usize> {
    let mut ends = vec![depths.len(); depths.len()];
    let mut open: Vec<usize> = Vec::new();
    for (at, depth) in depths.iter().enumerate() {
        while let Some(closed) = open.pop_if(|last| depths[*last] >= *depth) {
            ends[closed] = at;
        }
        open.push(at);
    }
    ends
}
