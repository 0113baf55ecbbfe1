//! One segment's cost on every server of a tier, and where each strategy would put it.

use super::{Balancer, Decision, Strategy, Subject};
use crate::Error;
use crate::balance::catalog::Catalog;
use crate::balance::cost::{Chunk, Interval, joint_cost};
use crate::balance::segment_id;
use crate::balance::tier::Tier;

/// The segment that the user asked about. It need not exist.
#[derive(Clone, Debug)]
pub struct Question {
    pub datasource: String,
    pub chunk: Chunk,
    /// Its number, if a paste names it.
    pub segment: Option<u32>,
}

impl Question {
    /// Takes a segment id, or `datasource start/end` for a segment yet to come.
    ///
    /// # Errors
    /// `text` is neither.
    pub fn parse(text: &str, catalog: &Catalog) -> Result<Question, Error> {
        if let Some(segment) = catalog.find(text).or_else(|| catalog.find(text.trim())) {
            let chunk = catalog.chunk(segment);
            let datasource = catalog.datasources.name(chunk.datasource).to_owned();
            return Ok(Question { datasource, chunk, segment: Some(segment) });
        }
        let text = text.trim();
        let typed =
            || text.rsplit_once(' ').and_then(|(name, interval)| Some((name.trim(), Interval::parse(interval)?)));
        let (name, interval) = segment_id::parse(text).or_else(typed).ok_or_else(|| {
            Error::new(format!("`{text}` is not a segment id")).with_hint(
                "Give an id such as `wiki_2025-01-01T00:00:00.000Z_2025-01-02T00:00:00.000Z_v1`, \
                 or a datasource and an interval such as `wiki 2025-01-01/2025-01-02`.",
            )
        })?;
        let chunk = Chunk { interval, datasource: catalog.datasources.find(name).unwrap_or(u32::MAX) };
        Ok(Question { datasource: name.to_owned(), chunk, segment: None })
    }
}

#[derive(Clone, Debug)]
pub struct Placement {
    /// The segment's size, or the tier's mean if that is unknown.
    pub bytes: f64,
    /// Its cost with itself, which Druid takes off on its holder.
    pub own_cost: f64,
    pub holders: Vec<usize>,
    /// One for each server.
    pub offers: Vec<Offer>,
    /// One for each of [`Strategy::ALL`].
    pub outcomes: Vec<Outcome>,
    /// Where the first new replica of a run goes by default.
    pub round_robin: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub standing: Standing,
    /// What each of [`Strategy::ALL`] compares. On a holder, without the segment itself.
    pub costs: [f64; 3],
    pub free_bytes: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Holds,
    CanLoad,
    NoRoom,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub strategy: Strategy,
    /// Where a new replica would go with round robin off.
    pub load: Option<Decision>,
    /// For each of the first holders, where its replica belongs.
    pub moves: Vec<(usize, Option<Decision>)>,
}

/// A broadcast segment is on every server, and each holder's move weighs every server again.
const MOST_HOLDERS: usize = 16;

impl Placement {
    pub fn of(tier: &Tier, question: &Question) -> Placement {
        let holders = question.segment.map_or(Vec::new(), |segment| tier.holders(segment));
        let subject = Subject { chunk: question.chunk, bytes: tier.bytes_of(question.segment), holders: &holders };
        let balancers = Strategy::ALL.map(|strategy| Balancer::new(tier, strategy));
        let (plain, weighers) = (&balancers[0], balancers.each_ref().map(|balancer| balancer.weigher(&subject, None)));
        let offer = |server: usize| {
            let standing = match holders.contains(&server) {
                true => Standing::Holds,
                false if plain.can_load(server, &subject) => Standing::CanLoad,
                false => Standing::NoRoom,
            };
            let (cost, host) = (plain.cost(server, subject.chunk, standing == Standing::Holds), &plain.hosts[server]);
            let costs = weighers.each_ref().map(|weigh| cost.total() * weigh(server));
            Offer { standing, costs, free_bytes: host.capacity.map(|_| host.free()) }
        };
        let outcome = |balancer: &Balancer| {
            let moves = holders.iter().take(MOST_HOLDERS).map(|from| (*from, balancer.choose(&subject, Some(*from))));
            Outcome { strategy: balancer.strategy, load: balancer.choose(&subject, None), moves: moves.collect() }
        };
        Placement {
            bytes: subject.bytes,
            own_cost: joint_cost(subject.chunk, subject.chunk),
            offers: (0..tier.servers.len()).map(offer).collect(),
            outcomes: balancers.iter().map(outcome).collect(),
            round_robin: plain.round_robin_order().into_iter().find(|server| plain.can_load(*server, &subject)),
            holders: holders.clone(),
        }
    }
}
