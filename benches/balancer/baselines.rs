//! The four ways of summing costs that Druid compared in 2023, with its arithmetic. A visits every segment, B every
//! distinct interval, C is A within the 45-day window, and D, which Druid runs, is B within the window.

use std::f64::consts::LN_2;

use foldhash::HashMap;
use segscope::balance::cost::{Chunk, Interval, WINDOW};
use segscope::time::DAY;

pub struct Baseline {
    counts_intervals: bool,
    has_window: bool,
    servers: Vec<Server>,
}

#[derive(Default)]
struct Server {
    segments: Vec<Chunk>,
    /// By start and end: the count over all datasources, and within each.
    totals: HashMap<(i64, i64), f64>,
    by_datasource: HashMap<(u32, i64, i64), f64>,
    loads: usize,
}

impl Baseline {
    pub fn new(letter: usize, servers: usize, placed: impl Iterator<Item = (usize, Chunk)>) -> Baseline {
        let servers = (0..servers).map(|_| Server::default()).collect();
        let mut baseline = Baseline { counts_intervals: letter % 2 == 1, has_window: letter >= 2, servers };
        placed.for_each(|(server, chunk)| baseline.change(server, chunk, 1.0));
        baseline
    }

    pub fn examine(&mut self, chunk: Chunk, source: usize) -> usize {
        let own = 2.0 * integral(chunk.interval, (chunk.interval.start(), chunk.interval.end()));
        let bids = self.servers.iter().enumerate().map(|(at, server)| {
            (self.cost(server, chunk) - if at == source { own } else { 0.0 }, server.loads, std::cmp::Reverse(at))
        });
        let to = bids.min_by(|left, right| left.partial_cmp(right).unwrap()).unwrap().2.0;
        if to != source {
            self.change(source, chunk, -1.0);
            self.change(to, chunk, 1.0);
        }
        to
    }

    fn cost(&self, server: &Server, chunk: Chunk) -> f64 {
        let window = chunk.interval.widened(WINDOW);
        let is_near = |(start, end): (i64, i64)| !self.has_window || (start < window.end() && window.start() < end);
        if self.counts_intervals {
            let near = server.totals.iter().filter(|(other, _)| is_near(**other));
            let same = |(start, end)| server.by_datasource.get(&(chunk.datasource, start, end)).unwrap_or(&0.0);
            return near.map(|(other, total)| (total + same(*other)) * integral(chunk.interval, *other)).sum();
        }
        let others =
            server.segments.iter().map(|other| (other.datasource, (other.interval.start(), other.interval.end())));
        let factor = |datasource| if datasource == chunk.datasource { 2.0 } else { 1.0 };
        let near = others.filter(|(_, other)| is_near(*other));
        near.map(|(datasource, other)| factor(datasource) * integral(chunk.interval, other)).sum()
    }

    fn change(&mut self, server: usize, chunk: Chunk, change: f64) {
        let (server, start, end) = (&mut self.servers[server], chunk.interval.start(), chunk.interval.end());
        server.loads += usize::from(change > 0.0);
        if self.counts_intervals {
            *server.totals.entry((start, end)).or_default() += change;
            *server.by_datasource.entry((chunk.datasource, start, end)).or_default() += change;
        } else if change > 0.0 {
            server.segments.push(chunk);
        } else {
            server.segments.swap_remove(server.segments.iter().position(|held| *held == chunk).unwrap());
        }
    }
}

fn integral(x: Interval, (start, end): (i64, i64)) -> f64 {
    let [x1, y0, y1] = [x.end(), start, end].map(|at| (at - x.start()) as f64 * (LN_2 / DAY as f64));
    let (x1, y0, y1) = if y0 < 0.0 { (y1 - y0, -y0, x1 - y0) } else { (x1, y0, y1) };
    let apart = |x1: f64, y0: f64, y1: f64| match x1 == 0.0 || y0 == y1 {
        true => 0.0,
        false => ((-y1).exp() - (-y0).exp()) - ((x1 - y1).exp() - (x1 - y0).exp()),
    };
    if y0 >= x1 {
        return apart(x1, y0, y1);
    }
    let (shared, longer) = (x1.min(y1) - y0, x1.max(y1) - y0);
    apart(y0, y0, y1) + apart(shared, shared, longer) + 2.0 * (shared + (-shared).exp() - 1.0)
}
