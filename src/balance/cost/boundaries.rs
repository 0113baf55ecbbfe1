//! The times at which a layer's height changes. Bisecting them all would miss the cache at nearly every step.

use std::ops::Deref;

/// About this many boundaries share a stretch of the directory.
const IN_A_STRETCH: usize = 4;

/// Ascending times, with a directory of equally long stretches.
#[derive(Clone, Debug, Default)]
pub struct Boundaries {
    times: Vec<i64>,
    origin: i64,
    /// A stretch is two to this power long.
    shift: u32,
    /// How many lay before each stretch, and in all, when the directory was made.
    counts: Vec<u32>,
    /// How many were inserted since.
    inserted: usize,
}

impl Boundaries {
    pub fn new(times: Vec<i64>) -> Boundaries {
        let (Some(&origin), Some(last)) = (times.first(), times.last()) else { return Boundaries::default() };
        let span = last.abs_diff(origin);
        let shift = (span / times.len().div_ceil(IN_A_STRETCH) as u64).max(1).ilog2();
        let mut counts = vec![0; (span >> shift) as usize + 2];
        times.iter().for_each(|time| counts[(time.abs_diff(origin) >> shift) as usize + 1] += 1);
        (1..counts.len()).for_each(|stretch| counts[stretch] += counts[stretch - 1]);
        Boundaries { times, origin, shift, counts, inserted: 0 }
    }

    #[inline(always)]
    pub fn count_up_to(&self, at: i64) -> usize {
        let stretch = at.max(self.origin).abs_diff(self.origin) >> self.shift;
        let stretch = stretch.min(self.counts.len().saturating_sub(2) as u64) as usize;
        let (from, to) =
            self.counts[stretch..].first_chunk().map_or((0, 0), |[from, to]| (*from as usize, *to as usize));
        from + self.times[from..to + self.inserted].partition_point(|time| *time <= at)
    }

    pub fn insert(&mut self, index: usize, at: i64) {
        self.times.insert(index, at);
        self.inserted += 1;
    }
}

impl Deref for Boundaries {
    type Target = [i64];

    #[inline(always)]
    fn deref(&self) -> &[i64] {
        &self.times
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_a_search_of_all_would() {
        let bunched = (0..90).map(|at| at * at * at).collect();
        for times in [vec![], vec![5], vec![i64::MIN, 0, i64::MAX], bunched] {
            let mut boundaries = Boundaries::new(times);
            for added in [7, -40, 900_000, 30, 31] {
                for at in boundaries.iter().flat_map(|time| [time.saturating_sub(1), *time]).chain([i64::MAX, added]) {
                    assert_eq!(boundaries.count_up_to(at), boundaries.iter().filter(|time| **time <= at).count());
                }
                boundaries.insert(boundaries.count_up_to(added), added);
            }
        }
    }
}
