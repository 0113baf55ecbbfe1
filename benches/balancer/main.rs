//! The workloads of `tests/oracles/druid`, as a wasm module for `benches/balancer.mjs` to time.

mod baselines;

use std::cell::RefCell;
use std::rc::Rc;

use baselines::Baseline;
use segscope::balance::balancer::{Balancer, SplitMix64, Strategy, Subject};
use segscope::balance::cluster::Cluster;
use segscope::balance::cost::{Chunk, Interval};
use segscope::balance::inventory::{Inventory, Listing, ServerFacts};
use segscope::balance::segment_id::chunk_name;
use segscope::balance::tier::System;
use segscope::time::{DAY, HOUR};

const SERVERS: usize = 200;
const SEGMENT_BYTES: f64 = 5e8;
const YEAR_2000: i64 = 946_684_800_000;
/// Datasources, intervals, their length, partitions, and segments examined.
const WORKLOADS: [(usize, i64, i64, usize, usize); 6] = [
    (1, 120_000, HOUR, 1, 1000),
    (1, 1000, HOUR, 120, 1000),
    (1, 6000, DAY, 20, 1000),
    (1, 6000, DAY, 200, 100),
    (1, 6000, DAY, 200, 1000),
    (10, 3000, DAY, 40, 1000),
];

#[derive(Default)]
struct Bench {
    inventory: Inventory,
    /// The server and the segment of each replica to examine.
    examined: Vec<(u32, u32)>,
    ours: Option<Balancer>,
    baseline: Option<Baseline>,
}

thread_local!(static BENCH: RefCell<Bench> = RefCell::default());

/// Builds workload 1 to 6 as the oracle's `generate` does, and gives how many segments it examines.
#[unsafe(no_mangle)]
extern "C" fn generate(number: usize) -> usize {
    let (datasources, intervals, length, partitions, moves) = WORKLOADS[number - 1];
    let (mut bench, mut listing, mut random) = (Bench::default(), Listing::default(), SplitMix64(number as u64));
    for server in 0..SERVERS {
        let facts =
            ServerFacts { is_historical: Some(true), capacity: Some(1e13), used: Some(0.0), ..Default::default() };
        listing.servers.push((bench.inventory.server_names.add(&format!("h{server:03}:8083")), facts));
    }
    let catalog = Rc::make_mut(&mut bench.inventory.catalog);
    for (datasource, at) in (0..datasources).flat_map(|datasource| (0..intervals).map(move |at| (datasource, at))) {
        let interval = Interval::new(YEAR_2000 + at * length, YEAR_2000 + (at + 1) * length).unwrap();
        let name = chunk_name(&format!("ds{datasource}"), interval);
        for partition in 1..=partitions {
            let (server, segment) =
                (random.below(SERVERS), catalog.add(&format!("{name}_v1_{partition}"), None).unwrap());
            listing.replicas.push((server as u32, segment));
            *listing.servers[server].1.used.as_mut().unwrap() += SEGMENT_BYTES;
        }
    }
    while bench.examined.len() < moves {
        let replica = listing.replicas[random.below(listing.replicas.len())];
        if !bench.examined.contains(&replica) {
            bench.examined.push(replica);
        }
    }
    // Rows arrive in any order, so sorting them must be paid for.
    random.sample(&mut listing.replicas, usize::MAX);
    bench.inventory.listings.push(listing);
    BENCH.set(bench);
    moves
}

/// From the unsorted rows of a paste to a balancer that is ready.
#[unsafe(no_mangle)]
extern "C" fn build() {
    BENCH.with_borrow_mut(|bench| {
        (bench.ours, bench.baseline) = (None, None);
        let tier = &Cluster::of(&bench.inventory, System::Druid).tiers[0];
        bench.ours = Some(Balancer::with_index(tier, Strategy::Cost, Rc::new(tier.new_index())));
    });
}

/// Readies implementation A (0) to D (3) in place of ours.
#[unsafe(no_mangle)]
extern "C" fn build_baseline(letter: usize) {
    BENCH.with_borrow_mut(|bench| {
        (bench.ours, bench.baseline) = (None, None);
        let replicas = bench.inventory.listings[0].replicas.iter();
        let placed = replicas.map(|(server, segment)| (*server as usize, bench.inventory.catalog.chunk(*segment)));
        bench.baseline = Some(Baseline::new(letter, SERVERS, placed));
    });
}

/// Examines one segment, moves it, and gives the server that it ends on.
#[unsafe(no_mangle)]
extern "C" fn examine(at: usize) -> usize {
    BENCH.with_borrow_mut(|bench| {
        let (source, chunk) = bench.replica(at);
        match &mut bench.baseline {
            Some(baseline) => baseline.examine(chunk, source),
            None => bench.settle(at, None).0,
        }
    })
}

/// Makes Druid's move instead of ours. Gives 0 if they are the same, 1 if they tie, and 2 otherwise.
#[unsafe(no_mangle)]
extern "C" fn follow(at: usize, druids: usize) -> usize {
    let (ours, tied) = BENCH.with_borrow_mut(|bench| bench.settle(at, Some(druids)));
    usize::from(ours != druids) + usize::from(!tied.contains(&druids))
}

impl Bench {
    fn replica(&self, at: usize) -> (usize, Chunk) {
        let (server, segment) = self.examined[at];
        (server as usize, self.inventory.catalog.chunk(segment))
    }

    fn settle(&mut self, at: usize, forced: Option<usize>) -> (usize, Vec<usize>) {
        let ((source, chunk), ours) = (self.replica(at), self.ours.as_mut().unwrap());
        let subject = Subject { chunk, bytes: SEGMENT_BYTES, holders: &[source] };
        let decision = ours.choose(&subject, Some(source)).unwrap();
        let to = forced.unwrap_or(decision.server);
        if to != source {
            ours.assign(&subject, Some(source), to);
        }
        (decision.server, decision.tied)
    }
}
