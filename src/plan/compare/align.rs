//! Lines up two lists of operators, in time that grows linearly with their length.
//!
//! Rows that occur once on each side pin the lists together. The stretches between them are aligned for the best total
//! likeness, a window at a time.

use std::ops::Range;

use foldhash::HashMap;

/// Rows of each side that are aligned at once. Real plans are far shorter, so their alignment is the best there is.
const WINDOW: usize = 192;

/// Fingerprints of one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// Equal for rows that may be paired: the same job, however it is done.
    pub family: u64,
    pub name: u64,
    pub whole: u64,
}

/// Positions in the two lists. A row on one side only was removed or added.
pub type Pair = (Option<usize>, Option<usize>);

/// Every row of both lists, once and in order.
pub fn align(before: &[Key], after: &[Key]) -> Vec<Pair> {
    let mut pairs = Vec::with_capacity(before.len().max(after.len()));
    let pins = if before.len().max(after.len()) > WINDOW { pins(before, after) } else { Vec::new() };
    let mut from = (0, 0);
    for (left, right) in pins {
        align_stretch(before, after, from.0..left, from.1..right, &mut pairs);
        pairs.push((Some(left), Some(right)));
        from = (left + 1, right + 1);
    }
    align_stretch(before, after, from.0..before.len(), from.1..after.len(), &mut pairs);
    pairs
}

/// The longest run of rows that are unique on both sides and in the same order.
fn pins(before: &[Key], after: &[Key]) -> Vec<(usize, usize)> {
    const REPEATED: usize = usize::MAX;
    let [left, right] = [before, after].map(|keys| {
        let mut places: HashMap<u64, usize> = HashMap::default();
        for (at, key) in keys.iter().enumerate() {
            places.entry(key.whole).and_modify(|place| *place = REPEATED).or_insert(at);
        }
        places
    });
    let unique = |(at, key): (usize, &Key)| {
        Some((at, *right.get(&key.whole)?)).filter(|(at, other)| left[&key.whole] == *at && *other != REPEATED)
    };
    let shared: Vec<(usize, usize)> = before.iter().enumerate().filter_map(unique).collect();
    // Patience sorting: `tails[n]` ends the best run of n + 1 rows.
    let (mut tails, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (at, (_, place)) in shared.iter().enumerate() {
        let length = tails.partition_point(|tail| shared[*tail].1 < *place);
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
    }
    let mut run: Vec<_> =
        std::iter::successors(tails.last().copied(), |at| previous[*at]).map(|at| shared[at]).collect();
    run.reverse();
    run
}

fn align_stretch(
    before: &[Key],
    after: &[Key],
    mut left: Range<usize>,
    mut right: Range<usize>,
    pairs: &mut Vec<Pair>,
) {
    while !left.is_empty() || !right.is_empty() {
        if !left.is_empty() && !right.is_empty() && before[left.start] == after[right.start] {
            pairs.push((left.next(), right.next()));
            continue;
        }
        let (rows, columns) = (left.len().min(WINDOW), right.len().min(WINDOW));
        let (ours, theirs) = (&before[left.start..][..rows], &after[right.start..][..columns]);
        let width = columns + 1;
        // `best[row * width + column]` is the best total for what is left from there.
        let mut best = vec![0_u16; (rows + 1) * width];
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                let at = row * width + column;
                best[at] = (best[at + width + 1] + likeness(ours[row], theirs[column]))
                    .max(best[at + width])
                    .max(best[at + 1]);
            }
        }
        // The far half of a window is aligned again with what follows it.
        let stop = |seen: usize, all: usize| if seen < all { seen / 2 } else { usize::MAX };
        let (last_row, last_column) = (stop(rows, left.len()), stop(columns, right.len()));
        let (mut row, mut column) = (0, 0);
        while (row < rows || column < columns) && row < last_row && column < last_column {
            let at = row * width + column;
            let gain = if row < rows && column < columns { likeness(ours[row], theirs[column]) } else { 0 };
            let pair = if gain > 0 && best[at] == best[at + width + 1] + gain {
                (left.next(), right.next())
            } else if row < rows && (column == columns || best[at] == best[at + width]) {
                (left.next(), None)
            } else {
                (None, right.next())
            };
            (row, column) = (row + usize::from(pair.0.is_some()), column + usize::from(pair.1.is_some()));
            pairs.push(pair);
        }
    }
}

fn likeness(before: Key, after: Key) -> u16 {
    match before.family == after.family {
        true => 2 + u16::from(before.name == after.name) + 2 * u16::from(before.whole == after.whole),
        false => 0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Numbers with the same last digit are of one family.
    fn keys(numbers: impl IntoIterator<Item = u64>) -> Vec<Key> {
        numbers.into_iter().map(|whole| Key { family: whole % 10, name: whole % 10, whole }).collect()
    }

    #[test]
    fn pairs_a_changed_row_and_leaves_others_alone() {
        let pairs = align(&keys([1, 2, 3]), &keys([1, 4, 13]));
        assert_eq!(pairs, [(Some(0), Some(0)), (Some(1), None), (None, Some(1)), (Some(2), Some(2))]);
    }

    #[test]
    fn finds_its_way_past_an_insertion_longer_than_the_window() {
        let pairs = align(&keys(0..10_000), &keys((0..50).chain(20_000..21_000).chain(50..10_000)));
        assert_eq!(pairs.len(), 11_000);
        assert_eq!(pairs[1_050], (Some(50), Some(1_050)));
    }

    proptest! {
        #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(7), ..Config::default() })]
        #[test]
        fn keeps_every_row_once_and_in_order(
            before in prop::collection::vec(0..400_u64, 0..500),
            after in prop::collection::vec(0..400_u64, 0..500),
        ) {
            let pairs = align(&keys(before.clone()), &keys(after.clone()));
            prop_assert!(pairs.iter().filter_map(|pair| pair.0).eq(0..before.len()));
            prop_assert!(pairs.iter().filter_map(|pair| pair.1).eq(0..after.len()));
            prop_assert!(pairs.iter().filter_map(|pair| pair.0.zip(pair.1)).all(|(a, b)| before[a] % 10 == after[b] % 10));
        }
    }
}
