//! Many intervals as one step function, against which any interval's cost takes one search.
//!
//! The height w(t) counts the intervals that cover t. The kernel splits at t into a field from the left,
//! `L(t) = ∫ w(y)·e^(−(t−y))` over y < t, and its mirror R(t). Both are kept at every boundary. No exponent is
//! positive, so nothing overflows however long the timeline is.

use std::sync::OnceLock;

use super::boundaries::Boundaries;
use super::{Interval, Step, WINDOW, units};
use crate::time::HOUR;

/// The kernel across the window: 45 half-lives.
const WINDOW_DECAY: f64 = 1.0 / (1_u64 << 45) as f64;
/// Up to this many pieces are summed one by one.
const FEW_PIECES: usize = 8;
/// Past this many, the area under them is looked up. Few layers are ever asked about so long an interval.
const MANY_PIECES: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    boundaries: Boundaries,
    nodes: Vec<Node>,
    /// No height has ever been greater.
    peak: f64,
    /// The exact area up to each boundary, in milliseconds. None after a change, as keeping it up would cost more.
    areas: Option<OnceLock<Vec<u128>>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// From this boundary to the next.
    height: f64,
    left: f64,
    right: f64,
    /// The part of `left` that comes from intervals that have ended. Druid's window drops whole intervals.
    ended: f64,
    /// The part of `right` that comes from intervals that start here or later.
    unstarted: f64,
}

impl Layer {
    /// `intervals` come with their counts, in order of their starts.
    pub fn new(intervals: &[(Interval, u32)]) -> Layer {
        let mut reordered = Vec::new();
        let by_end = if intervals.is_sorted_by_key(|(interval, _)| interval.end) {
            intervals
        } else {
            reordered.extend_from_slice(intervals);
            reordered.sort_unstable_by_key(|(interval, _)| interval.end);
            &reordered
        };
        let gaps = intervals.iter().skip(1).zip(by_end).filter(|(next, last)| next.0.start != last.0.end).count();
        let room = intervals.len() + gaps + 1;
        let (mut times, mut nodes, mut peak) = (Vec::with_capacity(room), Vec::with_capacity(room), 0.0);
        let (mut starts, mut ends, mut node) = (intervals, by_end, Node::default());
        while let Some((ending, _)) = ends.first() {
            let at = starts.first().map_or(ending.end, |(starting, _)| starting.start.min(ending.end));
            let step = Step::between(times.last().copied().unwrap_or(at), at);
            node.left = node.left * step.decay + node.height * step.rise;
            node.ended *= step.decay;
            node.unstarted = 0.0;
            while let Some(((interval, count), rest)) = ends.split_first().filter(|(next, _)| next.0.end == at) {
                node.height -= f64::from(*count);
                node.ended += f64::from(*count) * Step::over(*interval).rise;
                ends = rest;
            }
            while let Some(((interval, count), rest)) = starts.split_first().filter(|(next, _)| next.0.start == at) {
                node.height += f64::from(*count);
                node.unstarted += f64::from(*count) * Step::over(*interval).rise;
                starts = rest;
            }
            if node.height > peak {
                peak = node.height;
            }
            times.push(at);
            nodes.push(node);
        }
        let mut layer = Layer { boundaries: Boundaries::new(times), nodes, peak, areas: Some(OnceLock::new()) };
        for next in (1..layer.nodes.len()).rev() {
            let (step, after) = (layer.step(next - 1), layer.nodes[next]);
            let node = &mut layer.nodes[next - 1];
            node.right = after.right * step.decay + node.height * step.rise;
            node.unstarted += after.unstarted * step.decay;
        }
        layer
    }

    /// The integral of `probe` against the layer, without the window. `own` is 1 to leave out one cover of `probe`
    /// itself, else 0: leaving it out of the heights is exact, where subtracting its cost would leave noise.
    pub fn against(&self, probe: Interval, own: f64) -> f64 {
        self.against_from(self.boundaries.count_up_to(probe.start), probe, own)
    }

    /// `first` is the first boundary after the start of `probe`.
    #[inline]
    fn against_from(&self, first: usize, probe: Interval, own: f64) -> f64 {
        let inside = match self.boundaries.get(first) {
            Some(next) if *next < probe.end => self.boundaries.count_up_to(probe.end - 1) - first,
            _ => 0,
        };
        let (last, whole) = (first + inside, Step::over(probe));
        let (left, right) = (self.left(first, probe.start), self.right(last, probe.end));
        let outside = whole.rise * (left + right);
        if inside == 0 {
            return outside + (self.height_before(first) - own) * whole.within;
        }
        let piece = |next: usize| {
            let from = if next == first { probe.start } else { self.boundaries[next - 1] };
            let to = if next == last { probe.end } else { self.boundaries[next] };
            (self.height_before(next) - own, from, to)
        };
        let pieces = (first..=last).map(piece);
        if inside <= FEW_PIECES || probe.millis() < HOUR as u64 {
            let share = |(height, from, to): (f64, i64, i64)| {
                let piece = Step::between(from, to);
                let sides = Step::between(probe.start, from).rise + Step::between(to, probe.end).rise;
                height * (piece.within + piece.rise * sides)
            };
            return outside + pieces.map(share).sum::<f64>();
        }
        // L′ = w − L and R′ = R − w, so the fields at the two ends stand for every exponential between them.
        let area = |(height, from, to): (f64, i64, i64)| height * to.abs_diff(from) as f64;
        let mass = units(match (inside > MANY_PIECES).then(|| self.areas()).flatten() {
            Some(areas) => {
                let span = self.boundaries[last - 1].abs_diff(self.boundaries[first]);
                let between = (areas[last - 1] - areas[first]).saturating_sub(own as u128 * u128::from(span));
                area(piece(first)) + between as f64 + area(piece(last))
            }
            None => pieces.map(area).sum(),
        });
        let leaving = self.left(last, probe.end) + self.right(first, probe.start) - (left + right) * whole.decay;
        outside + (2.0 * (mass + own * whole.rise) - leaving).clamp(0.0, 2.0 * mass)
    }

    fn areas(&self) -> Option<&[u128]> {
        let sums = || {
            let pieces = self.boundaries.windows(2).zip(&self.nodes);
            let sums = pieces.scan(0, |sum, (ends, node)| {
                *sum += node.height as u128 * u128::from(ends[1].abs_diff(ends[0]));
                Some(*sum)
            });
            [0].into_iter().chain(sums).collect()
        };
        Some(self.areas.as_ref()?.get_or_init(sums))
    }

    /// As [`Layer::against`], but only for intervals within Druid's window, and exactly 0 when there are none.
    pub fn against_window(&self, probe: Interval, own: f64) -> f64 {
        let window = probe.widened(WINDOW);
        let (first, last) = (self.boundaries.count_up_to(window.start), self.boundaries.count_up_to(window.end - 1));
        let own_at = |at: i64| if (probe.start..probe.end).contains(&at) { own } else { 0.0 };
        if !(first.saturating_sub(1)..last).any(|piece| self.nodes[piece].height > own_at(self.boundaries[piece])) {
            return 0.0;
        }
        let beyond = self.ended(first, window.start) + self.unstarted(last, window.end);
        (self.against(probe, own) - WINDOW_DECAY * Step::over(probe).rise * beyond).max(0.0)
    }

    /// No more than [`Layer::against_window`] gives a segment that is not in the layer, for less work.
    #[inline]
    pub fn at_least(&self, probe: Interval) -> f64 {
        let (first, window) = (self.boundaries.count_up_to(probe.start), probe.widened(WINDOW));
        let is_clear = self.boundaries.get(first).is_none_or(|next| *next >= window.end)
            && first
                .checked_sub(1)
                .is_none_or(|piece| self.boundaries[piece] <= window.start && self.nodes[piece].height == 0.0);
        // The window takes at most this from any integral.
        if is_clear { 0.0 } else { self.against_from(first, probe, 0.0) - 2.0 * WINDOW_DECAY * self.peak }
    }

    /// The integral of the layer against itself.
    pub fn energy(&self) -> f64 {
        let piece = |(index, pair): (usize, &[Node])| {
            let step = self.step(index);
            pair[0].height * (pair[0].height * step.within + (pair[0].left + pair[1].right) * step.rise)
        };
        self.nodes.windows(2).enumerate().map(piece).sum()
    }

    /// Adds (`change` 1) or removes (−1) one interval. The fields are recomputed outwards until they stop changing,
    /// since subtracting from them would leave residue where there must be none.
    pub fn change(&mut self, interval: Interval, change: f64) {
        self.areas = None;
        let (first, last) = (self.split(interval.start), self.split(interval.end));
        for node in &mut self.nodes[first..last] {
            node.height += change;
            self.peak = self.peak.max(node.height);
        }
        let whole = change * Step::over(interval).rise;
        let is_spent = |part: f64| part.abs() < whole.abs() * f64::EPSILON;
        let mut part = whole;
        for index in first + 1..self.nodes.len() {
            let (step, before) = (self.step(index - 1), self.nodes[index - 1]);
            let (left, node) = (before.left * step.decay + before.height * step.rise, &mut self.nodes[index]);
            if index > last {
                part *= step.decay;
                if node.left == left && is_spent(part) {
                    break;
                }
            }
            node.left = left;
            node.ended += if index >= last { part } else { 0.0 };
        }
        part = whole;
        for index in (0..last).rev() {
            let (step, after) = (self.step(index), self.nodes[index + 1]);
            let node = &mut self.nodes[index];
            let right = after.right * step.decay + node.height * step.rise;
            if index < first {
                part *= step.decay;
                if node.right == right && is_spent(part) {
                    break;
                }
            }
            node.right = right;
            node.unstarted += if index <= first { part } else { 0.0 };
        }
    }

    /// Each boundary with the height that starts there, beginning with the one in force at `from`.
    pub fn steps_from(&self, from: i64) -> impl Iterator<Item = (i64, f64)> {
        let first = self.boundaries.count_up_to(from).saturating_sub(1);
        self.boundaries[first..].iter().zip(&self.nodes[first..]).map(|(at, node)| (*at, node.height))
    }

    /// Makes `at` a boundary and gives its index.
    fn split(&mut self, at: i64) -> usize {
        let next = self.boundaries.count_up_to(at);
        if next > 0 && self.boundaries[next - 1] == at {
            return next - 1;
        }
        let node = Node {
            height: self.height_before(next),
            left: self.left(next, at),
            right: self.right(next, at),
            ended: self.ended(next, at),
            unstarted: self.unstarted(next, at),
        };
        if self.nodes.len() == self.nodes.capacity() {
            // Doubling would double the whole index for a few moves.
            self.nodes.reserve_exact(self.nodes.len() / 8 + 4);
        }
        self.boundaries.insert(next, at);
        self.nodes.insert(next, node);
        next
    }

    #[inline(always)]
    fn step(&self, piece: usize) -> Step {
        Step::between(self.boundaries[piece], self.boundaries[piece + 1])
    }

    // The rest evaluate a time `at` in the piece that ends at boundary `next`.

    #[inline(always)]
    fn height_before(&self, next: usize) -> f64 {
        next.checked_sub(1).map_or(0.0, |piece| self.nodes[piece].height)
    }

    #[inline(always)]
    fn left(&self, next: usize, at: i64) -> f64 {
        let Some(piece) = next.checked_sub(1) else { return 0.0 };
        let step = Step::between(self.boundaries[piece], at);
        self.nodes[piece].left * step.decay + self.nodes[piece].height * step.rise
    }

    #[inline(always)]
    fn right(&self, next: usize, at: i64) -> f64 {
        let Some(node) = self.nodes.get(next) else { return 0.0 };
        let step = Step::between(at, self.boundaries[next]);
        node.right * step.decay + self.height_before(next) * step.rise
    }

    fn ended(&self, next: usize, at: i64) -> f64 {
        next.checked_sub(1)
            .map_or(0.0, |piece| self.nodes[piece].ended * Step::between(self.boundaries[piece], at).decay)
    }

    fn unstarted(&self, next: usize, at: i64) -> f64 {
        self.nodes.get(next).map_or(0.0, |node| node.unstarted * Step::between(at, self.boundaries[next]).decay)
    }
}
