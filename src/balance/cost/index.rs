//! The placement cost of any segment on any server of a tier.

use foldhash::HashMap;

use super::{Chunk, Interval, Layer, SCALE, Step};

/// A placement cost in hours², by what it comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub finite: f64,
    /// Against segments that span all time. Kept apart because one such pair costs 10¹⁴ and would hide the rest.
    pub unbounded: f64,
}

impl Cost {
    pub fn total(self) -> f64 {
        self.finite + self.unbounded
    }
}

/// What each server holds, as layers. Servers are numbered in the order they were added.
#[derive(Clone, Debug, Default)]
pub struct CostIndex {
    /// Finite segments, then unbounded ones.
    servers: Vec<[Shelf; 2]>,
}

/// Segments of one server. Each counts in two layers, which is the factor 2 within a datasource.
#[derive(Clone, Debug, Default)]
struct Shelf {
    all: Layer,
    datasources: Datasources,
}

#[derive(Clone, Debug, Default)]
enum Datasources {
    #[default]
    None,
    /// Its layer would equal `all`.
    One(u32),
    Many(HashMap<u32, Layer>),
}

impl CostIndex {
    /// Adds a server that holds these chunks, each with its count of segments, in the chunks' own order.
    pub fn add_server(&mut self, holdings: &[(Chunk, u32)]) {
        self.servers.push([Shelf::new(holdings, false), Shelf::new(holdings, true)]);
    }

    /// Druid's placement cost. If the server holds the segment (`is_held`), the segment itself is left out.
    pub fn cost(&self, server: usize, chunk: Chunk, is_held: bool) -> Cost {
        let [finite, unbounded] = [false, true].map(|is_unbounded| {
            let own = f64::from(is_held && chunk.interval.is_unbounded() == is_unbounded);
            let shelf = &self.servers[server][usize::from(is_unbounded)];
            shelf.sum(chunk.datasource, |layer| layer.against_window(chunk.interval, own))
        });
        Cost { finite, unbounded }
    }

    /// Whether the cost on a server that does not hold the segment is sure to be above `limit`. Most servers are ruled
    /// out by their first layer, for a fraction of the work.
    #[inline]
    pub fn exceeds(&self, server: usize, chunk: Chunk, limit: f64) -> bool {
        let floor = |layer: &Layer| SCALE * layer.at_least(chunk.interval);
        let mut sum = 0.0;
        self.servers[server].iter().any(|shelf| {
            sum += match &shelf.datasources {
                Datasources::None => 0.0,
                Datasources::One(only) if *only == chunk.datasource => 2.0 * floor(&shelf.all),
                _ => floor(&shelf.all),
            };
            if let (Datasources::Many(layers), true) = (&shelf.datasources, sum <= limit) {
                sum += layers.get(&chunk.datasource).map_or(0.0, floor);
            }
            sum > limit
        })
    }

    /// The share of a held, finite segment's cost that arises in `part` of its interval, against finite segments and
    /// without the window.
    pub fn cost_within(&self, server: usize, chunk: Chunk, part: Interval) -> f64 {
        let whole = chunk.interval;
        let own_rest = Step::between(whole.start, part.start).rise + Step::between(part.end, whole.end).rise;
        let own_rest = own_rest * Step::over(part).rise;
        self.servers[server][0].sum(chunk.datasource, |layer| (layer.against(part, 1.0) - own_rest).max(0.0))
    }

    pub fn load(&mut self, server: usize, chunk: Chunk) {
        self.servers[server][usize::from(chunk.interval.is_unbounded())].change(chunk, 1.0);
    }

    /// The server must hold a segment of `chunk`.
    pub fn unload(&mut self, server: usize, chunk: Chunk) {
        self.servers[server][usize::from(chunk.interval.is_unbounded())].change(chunk, -1.0);
    }

    /// Every pair of a server's finite segments, each also with itself.
    pub fn energy(&self, server: usize) -> f64 {
        let layers = self.layers(server, None);
        SCALE * layers.iter().map(|(_, layer, weight)| weight * layer.energy()).sum::<f64>()
    }

    /// The finite layers of a server in a fixed order: the datasource (`None` for all), the layer and how often it
    /// counts. With `only`, that datasource as if it were alone.
    pub(in crate::balance) fn layers(&self, server: usize, only: Option<u32>) -> Vec<(Option<u32>, &Layer, f64)> {
        let shelf = &self.servers[server][0];
        match (&shelf.datasources, only) {
            (_, Some(_)) => self.layer(server, only).map(|layer| (only, layer, 2.0)).into_iter().collect(),
            (Datasources::Many(layers), None) => {
                let mut datasources: Vec<u32> = layers.keys().copied().collect();
                datasources.sort_unstable();
                let each = datasources.iter().map(|datasource| (Some(*datasource), &layers[datasource], 1.0));
                each.chain([(None, &shelf.all, 1.0)]).collect()
            }
            _ => vec![(None, &shelf.all, 2.0)],
        }
    }

    pub(in crate::balance) fn layer(&self, server: usize, datasource: Option<u32>) -> Option<&Layer> {
        let shelf = &self.servers[server][0];
        match (&shelf.datasources, datasource) {
            (Datasources::Many(layers), Some(datasource)) => layers.get(&datasource),
            (Datasources::One(only), Some(datasource)) if *only != datasource => None,
            _ => Some(&shelf.all),
        }
    }
}

impl Shelf {
    fn new(holdings: &[(Chunk, u32)], is_unbounded: bool) -> Shelf {
        let kept = || holdings.iter().filter(|(chunk, _)| chunk.interval.is_unbounded() == is_unbounded);
        let Some((first, _)) = kept().next() else { return Shelf::default() };
        let mut intervals = Vec::with_capacity(holdings.len());
        intervals.extend(kept().map(|(chunk, count)| (chunk.interval, *count)));
        // Datasources mostly share their intervals.
        intervals.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        let all = Layer::new(&intervals);
        if kept().all(|(chunk, _)| chunk.datasource == first.datasource) {
            return Shelf { all, datasources: Datasources::One(first.datasource) };
        }
        let mut lists: HashMap<u32, Vec<(Interval, u32)>> = HashMap::default();
        for (chunk, count) in kept() {
            lists.entry(chunk.datasource).or_default().push((chunk.interval, *count));
        }
        let layers = lists.into_iter().map(|(datasource, intervals)| (datasource, Layer::new(&intervals)));
        Shelf { all, datasources: Datasources::Many(layers.collect()) }
    }

    #[inline(always)]
    fn sum(&self, datasource: u32, integral: impl Fn(&Layer) -> f64) -> f64 {
        SCALE
            * match &self.datasources {
                Datasources::None => 0.0,
                Datasources::One(only) => integral(&self.all) * if *only == datasource { 2.0 } else { 1.0 },
                Datasources::Many(layers) => integral(&self.all) + layers.get(&datasource).map_or(0.0, integral),
            }
    }

    fn change(&mut self, chunk: Chunk, change: f64) {
        match self.datasources {
            Datasources::None => self.datasources = Datasources::One(chunk.datasource),
            Datasources::One(only) if only != chunk.datasource => {
                self.datasources = Datasources::Many([(only, self.all.clone())].into_iter().collect());
            }
            _ => {}
        }
        self.all.change(chunk.interval, change);
        if let Datasources::Many(layers) = &mut self.datasources {
            layers.entry(chunk.datasource).or_default().change(chunk.interval, change);
        }
    }
}
