//! Where a tier's cost above the lower bound arises.
//!
//! Let v be a server's layer less its fair share of the pooled one. The excess is the sum of `∫ L² + R²` over the
//! fields of every such v, so it splits along time into parts that are never negative.

use crate::balance::cost::{Interval, Layer, SCALE, Step, WINDOW, units};
use crate::balance::tier::Tier;
use crate::time::DAY;

/// A stretch within one column over which no server's height changes.
struct Piece {
    start: i64,
    /// One past the last column for what lies outside the picture.
    column: usize,
    fair: f64,
    length: f64,
    decay: f64,
    rise: f64,
    /// The integral of the squared decay.
    squared: f64,
}

/// The largest table of days that is kept.
const MOST_DAILY_CELLS: u64 = 2_500_000;

/// For each server, one entry for each column and one for what lies outside the picture.
#[derive(Debug)]
struct Sums {
    excess: Vec<f64>,
    /// The time that it holds above its fair share.
    surplus: Vec<f64>,
}

/// The sums by day for one choice of datasource. Wider columns add them up, which makes zooming cheap.
#[derive(Debug)]
pub(super) struct Daily {
    datasource: Option<u32>,
    edges: Vec<i64>,
    sums: Sums,
}

/// Row by row, signed by whether the server holds more or less than its share in that column.
pub(super) fn cells(tier: &Tier, datasource: Option<u32>, edges: &[i64]) -> Vec<f64> {
    let sums = from_days(tier, datasource, edges).unwrap_or_else(|| sweep(tier, datasource, edges));
    let rows = sums.excess.chunks(edges.len()).zip(sums.surplus.chunks(edges.len()));
    let cells = rows.flat_map(|(excess, surplus)| excess[..edges.len() - 1].iter().zip(surplus));
    cells.map(|(excess, surplus)| SCALE * excess.max(0.0) * if *surplus < -1e-9 { -1.0 } else { 1.0 }).collect()
}

/// `None` if the columns cut through days, or the days are too many.
fn from_days(tier: &Tier, datasource: Option<u32>, edges: &[i64]) -> Option<Sums> {
    let span = tier.survey().span?;
    let cells = (span.millis() / DAY as u64 + 2).saturating_mul(tier.servers.len() as u64);
    if cells > MOST_DAILY_CELLS
        || edges.iter().any(|edge| edge % DAY != 0)
        || span.overlap(Interval::ETERNITY) != Some(span)
    {
        return None;
    }
    let mut kept = tier.survey().daily_imbalance.borrow_mut();
    kept.take_if(|daily| daily.datasource != datasource);
    let daily = kept.get_or_insert_with(|| {
        let days = span.start().div_euclid(DAY)..=(span.end() - 1).div_euclid(DAY) + 1;
        let edges: Vec<i64> = days.map(|day| day * DAY).collect();
        Daily { datasource, sums: sweep(tier, datasource, &edges), edges }
    });
    let starts = &daily.edges[..daily.edges.len() - 1];
    let cuts: Vec<usize> = edges.iter().map(|edge| starts.partition_point(|start| start < edge)).collect();
    let add_up = |days: &[f64]| {
        let mut sums = Vec::with_capacity(tier.servers.len() * edges.len());
        for row in days.chunks(daily.edges.len()) {
            sums.extend(cuts.windows(2).map(|cut| row[cut[0]..cut[1]].iter().sum::<f64>()).chain([0.0]));
        }
        sums
    };
    Some(Sums { excess: add_up(&daily.sums.excess), surplus: add_up(&daily.sums.surplus) })
}

fn sweep(tier: &Tier, datasource: Option<u32>, edges: &[i64]) -> Sums {
    let (survey, servers, width) = (tier.survey(), tier.servers.len(), edges.len());
    let (mut excess, mut surplus) = (vec![0.0; servers * width], vec![0.0; servers * width]);
    // The outer columns take the tails of the fields where the data ends within the picture.
    let is_open = survey.span.map_or([false; 2], |span| [edges[0] <= span.start(), edges[width - 1] >= span.end()]);
    let mut heights = Vec::new();
    for (key, pooled, weight) in survey.pooled.layers(0, datasource) {
        let pieces = pieces(pooled, servers, edges, is_open);
        for (server, (excess, surplus)) in excess.chunks_mut(width).zip(surplus.chunks_mut(width)).enumerate() {
            over_fair_share(tier.index().layer(server, key), &pieces, &mut heights);
            let (mut left, mut right) = (0.0, 0.0);
            let pairs = pieces.iter().zip(&heights);
            for ((piece, height), (mirror, mirror_height)) in pairs.clone().zip(pairs.rev()) {
                excess[piece.column] += weight * piece.cross(*height, &mut left);
                excess[mirror.column] += weight * mirror.cross(*mirror_height, &mut right);
                surplus[piece.column] += height * piece.length;
            }
        }
    }
    Sums { excess, surplus }
}

/// Covers the picture and a window on either side, beyond which nothing reaches into it.
fn pieces(pooled: &Layer, servers: usize, edges: &[i64], is_open: [bool; 2]) -> Vec<Piece> {
    let columns = edges.len() - 1;
    let (from, to) = (edges[0] - WINDOW, edges[columns] + WINDOW);
    let mut steps = pooled.steps_from(from).peekable();
    let (mut pieces, mut start, mut fair, mut passed) = (Vec::new(), from, 0.0, 0);
    while start < to {
        while let Some((_, height)) = steps.next_if(|(at, _)| *at <= start) {
            fair = height / servers as f64;
        }
        passed += usize::from(edges.get(passed) == Some(&start));
        let end = steps.peek().map_or(to, |(at, _)| *at).min(edges.get(passed).copied().unwrap_or(to));
        let column = match passed {
            0 => {
                if is_open[0] {
                    0
                } else {
                    columns
                }
            }
            _ if passed > columns && is_open[1] => columns - 1,
            _ => passed - 1,
        };
        let Step { decay, rise, .. } = Step::between(start, end);
        let (length, squared) = (units(end.abs_diff(start) as f64), rise * (1.0 + decay) / 2.0);
        pieces.push(Piece { start, column, fair, length, decay, rise, squared });
        start = end;
    }
    pieces
}

fn over_fair_share(layer: Option<&Layer>, pieces: &[Piece], heights: &mut Vec<f64>) {
    heights.clear();
    let mut height = 0.0;
    for (at, next) in layer.into_iter().flat_map(|layer| layer.steps_from(pieces[0].start)) {
        heights.extend(
            pieces[heights.len()..].iter().take_while(|piece| piece.start < at).map(|piece| height - piece.fair),
        );
        height = next;
        if heights.len() == pieces.len() {
            break;
        }
    }
    heights.extend(pieces[heights.len()..].iter().map(|piece| height - piece.fair));
}

impl Piece {
    /// Carries `field` across the piece, and gives the integral of its square.
    #[inline(always)]
    fn cross(&self, height: f64, field: &mut f64) -> f64 {
        let fading = *field - height;
        *field = height + fading * self.decay;
        height * (height * self.length + 2.0 * fading * self.rise) + fading * fading * self.squared
    }
}
