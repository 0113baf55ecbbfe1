//! Invented tiers, and the plain pairwise sum that the fields are held against.

use std::rc::Rc;

use segscope::balance::balancer::SplitMix64;
use segscope::balance::cost::{Chunk, Interval, WINDOW, joint_cost};
use segscope::balance::tier::Tier;
use segscope::time::{DAY, iso};
use segscope::{Case, Options};

pub const GIGABYTE: u64 = 1_000_000_000;

pub struct Segment {
    pub datasource: &'static str,
    pub interval: Interval,
    pub bytes: u64,
    pub servers: Vec<usize>,
}

pub fn days(first: i64, count: i64) -> Interval {
    Interval::new(first * DAY, (first + count) * DAY).unwrap()
}

/// `partitions` segments a day, each on the server that `place` gives for its number.
pub fn daily(day_count: usize, partitions: usize, mut place: impl FnMut(usize) -> (usize, u64)) -> Vec<Segment> {
    let segment = |number: usize| {
        let (server, bytes) = place(number);
        Segment { datasource: "a", interval: days((number / partitions) as i64, 1), bytes, servers: vec![server] }
    };
    (0..day_count * partitions).map(segment).collect()
}

pub fn scattered(servers: usize, day_count: usize, partitions: usize) -> Vec<Segment> {
    let mut random = SplitMix64(7);
    daily(day_count, partitions, |_| (random.below(servers), GIGABYTE))
}

pub fn id(segments: &[Segment], at: usize) -> String {
    let Segment { datasource, interval, .. } = &segments[at];
    format!("{datasource}_{}_{}_v_{}", iso(interval.start()), iso(interval.end()), at + 1)
}

/// The default query's result for servers `h0:8083`, `h1:8083`… of these capacities in gigabytes.
pub fn paste(capacities: &[u64], segments: &[Segment]) -> String {
    let mut text = String::from("kind,server,item,n,max_size\n");
    for (server, capacity) in capacities.iter().enumerate() {
        let used: u64 =
            segments.iter().filter(|segment| segment.servers.contains(&server)).map(|held| held.bytes).sum();
        text += &format!("H,h{server}:8083,hot,{used},{}\n", capacity * GIGABYTE);
    }
    for (at, segment) in segments.iter().enumerate() {
        let id = id(segments, at);
        text += &format!("S,{},{id},{},0\n", segment.datasource, segment.bytes);
        text.extend(segment.servers.iter().map(|server| format!("R,h{server}:8083,{id},1,0\n")));
    }
    text
}

pub fn case(capacities: &[u64], segments: &[Segment]) -> Case {
    crate::support::pasted(&[&paste(capacities, segments)])
}

pub fn first_tier(case: &Case) -> Rc<Tier> {
    case.balance.cluster(&case.routing, &Options::new()).tiers[0].clone()
}

/// Druid's placement cost, by its definition.
pub fn pairwise<'a>(probe: Chunk, others: impl IntoIterator<Item = &'a Chunk>) -> f64 {
    let is_near = |other: &&Chunk| probe.interval.widened(WINDOW).overlap(other.interval).is_some();
    others.into_iter().filter(is_near).map(|other| joint_cost(probe, *other)).sum()
}
