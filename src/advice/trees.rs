//! Lets one star-tree serve several shapes, where it stays small.

use super::Sample;
use super::proposal::Proposal;
use super::work::Effect;
use crate::pinot::change::Change;
use crate::plan::catalog::Catalog;

/// The records for each row that are assumed where no paste tells.
pub const UNKNOWN_SHARE: f64 = 0.05;
/// A shared tree may have this many, or as many as the larger of the two would have alone.
const MOST_SHARED: f64 = 0.02;
const MOST_TREES: usize = 20;

/// `trees` are one table's, the costliest shapes' first.
pub fn share(trees: Vec<Proposal>, catalog: Catalog, samples: &[Sample]) -> Vec<Proposal> {
    let mut shared: Vec<Proposal> = Vec::new();
    for tree in trees {
        let fits = |own: &Proposal| {
            let is_within =
                |inner: &Proposal, outer: &Proposal| inner.columns.iter().all(|column| outer.columns.contains(column));
            let is_nested = [is_within(own, &tree), is_within(&tree, own)];
            let both = own.columns.iter().chain(tree.columns.iter().filter(|column| !own.columns.contains(column)));
            let is_small = records_per_row(both, catalog).is_some_and(|share| share <= MOST_SHARED);
            // Bitmaps and sketches are large, so they get no more records than they need.
            let is_worth = if holds_sketches(own) || holds_sketches(&tree) {
                is_nested == [true; 2]
            } else {
                is_small || is_nested.contains(&true)
            };
            is_worth && own.is_approximate() == tree.is_approximate()
        };
        match shared.iter().position(fits) {
            Some(place) => shared[place].absorb(tree),
            None if shared.len() < MOST_TREES => shared.push(tree),
            None => {}
        }
    }
    for tree in &mut shared {
        let values = |column: &String| catalog.cardinality(column).unwrap_or(0.0);
        tree.columns.sort_by(|left, right| values(right).total_cmp(&values(left)));
        if let Some(Change::StarTree { dimensions, .. }) = tree.changes.first_mut() {
            dimensions.clone_from(&tree.columns);
        }
        let seen = tree
            .helps
            .iter()
            .filter_map(|help| samples[help.sample].groups_per_row)
            .find(|(keys, _)| *keys == tree.columns.len());
        let share = records_per_row(tree.columns.iter(), catalog).or(seen.map(|(_, share)| share));
        tree.helps.iter_mut().for_each(|help| help.effect = Some(Effect::Tree(share.unwrap_or(UNKNOWN_SHARE))));
        tree.caution = share
            .is_none()
            .then(|| "Its size is not known. Paste the table's column metadata to see whether it pays.".to_owned());
        tree.name();
    }
    shared
}

fn holds_sketches(tree: &Proposal) -> bool {
    matches!(tree.changes.first(), Some(Change::StarTree { pairs, .. }) if pairs.iter().any(|pair| crate::fix::wording::is_sketch(pair)))
}

fn records_per_row<'a>(dimensions: impl Iterator<Item = &'a String>, catalog: Catalog) -> Option<f64> {
    let records: Option<f64> = dimensions.map(|column| catalog.cardinality(column)).product();
    Some((records? / catalog.rows_per_segment()?).min(1.0))
}
