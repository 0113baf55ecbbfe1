//! Two logs, shape by shape, and whether the advice on the earlier one came true.

mod findings;
mod report;
mod trend;

use std::rc::Rc;

use foldhash::HashMap;

pub use findings::RULES;
pub use report::{EstimateReport, LogComparisonReport, ShapeChangeReport, ShapeSideReport};
pub use trend::Trend;

use super::{Cache, Ranking};
use crate::diagnosis::Rewrite;
use crate::options::key;
use crate::plan::Model;
use crate::plan::compare::Sides;
use crate::plan::log::summary::{Group, group_by};
use crate::plan::log::{self, Field, Queries, Query, Values};
use crate::{Error, Options};

pub struct Comparison {
    pub log: Rc<Queries>,
    /// The first paste of the later side.
    split: usize,
    /// Worst first, and then by the time that was lost or won.
    pub shapes: Rc<[Pair]>,
    pub sides: [Group; 2],
    pub estimates: Vec<Estimate>,
}

/// One shape, or one and the shape that it was rewritten to.
pub struct Pair {
    pub before: Option<Side>,
    pub after: Option<Side>,
    pub trend: Trend,
}

#[derive(Clone)]
pub struct Side {
    /// Its key is the shape.
    pub group: Group,
    /// For each query.
    pub entries: Option<f64>,
    pub cpu_ms: Option<f64>,
    matched_docs: Option<f64>,
    total_docs: Option<f64>,
}

/// What a piece of advice was to save of its shapes' time, and what they did save.
pub struct Estimate {
    pub id: String,
    pub title: String,
    pub expected: f64,
    /// `None` if the later log has none of those shapes with whole results.
    pub measured: Option<f64>,
    /// The later log has the rewrite, or scans fewer entries where it was to.
    is_seen: bool,
}

impl Comparison {
    /// `None` unless the options compare, and the pastes have logs on both sides and no two responses.
    ///
    /// # Errors
    /// As for [`Ranking::of`].
    pub fn of(model: &Model, cache: &Cache, options: &Options) -> Result<Option<Comparison>, Error> {
        let is_wanted = || options.get(key::PLAN_QUERY) == Some(log::PAGE) || Sides::choose(model, options).is_none();
        let split = options.flag(key::COMPARE).then(|| model.log.split(options)).flatten();
        let Some(split) = split.filter(|_| is_wanted()) else { return Ok(None) };
        let (log, queries) =
            (model.log.queries(), [0..split, split..usize::MAX].map(|pastes| model.log.queries_in(pastes)));
        let [before, after] = queries.each_ref().map(|queries| sides(log, queries));
        let ranking = Ranking::of(cache.get(model, 0..split, options), options)?;
        let rewritten = rewritten_shapes(&ranking, &after);
        // A rewrite may have reached only some clients. The shape that has more queries now is the one to judge.
        let successor = |shape: u32| {
            let candidates = rewritten.get(&shape).into_iter().flatten().chain([&shape]);
            candidates.filter_map(|own| after.get(own)).max_by_key(|side| side.group.count)
        };
        let mut shapes: Vec<Pair> =
            before.iter().map(|(shape, side)| Pair::new(Some(side), successor(*shape))).collect();
        let paired: foldhash::HashSet<u32> =
            shapes.iter().filter_map(|pair| Some(pair.after.as_ref()?.group.key)).collect();
        let unpaired = after.iter().filter(|(shape, _)| !paired.contains(shape));
        shapes.extend(unpaired.map(|(shape, side)| Pair::new(before.get(shape), Some(side))));
        shapes.sort_by_cached_key(|pair| (pair.trend, std::cmp::Reverse(pair.weight() as u64), pair.shape()));
        let estimates = estimates(&ranking, &|shape| Some((before.get(&shape)?, successor(shape)?)));
        Ok(Some(Comparison {
            log: log.clone(),
            split,
            shapes: shapes.into(),
            sides: queries.map(|own| Group::of(&own)),
            estimates,
        }))
    }

    pub fn count(&self, trend: Trend) -> usize {
        self.shapes.iter().filter(|pair| pair.trend == trend).count()
    }

    /// What the earlier log's queries would take now, over what they took, of the shapes that both logs have.
    pub fn time_ratio(&self, of: impl Fn(&Side) -> f64) -> Option<f64> {
        let both = self.shapes.iter().filter_map(|pair| pair.before.as_ref().zip(pair.after.as_ref()));
        let sum = |(then, now): (f64, f64), (before, after): (&Side, &Side)| {
            (then + of(before) * before.group.count as f64, now + of(after) * before.group.count as f64)
        };
        let (then, now) = both.fold((0.0, 0.0), sum);
        (then > 0.0).then_some(now / then)
    }
}

impl Pair {
    fn new(before: Option<&Side>, after: Option<&Side>) -> Pair {
        let trend = match (before, after) {
            (Some(before), Some(after)) => Trend::of(before, after),
            (None, _) => Trend::New,
            (_, None) => Trend::Gone,
        };
        Pair { before: before.cloned(), after: after.cloned(), trend }
    }

    pub fn shape(&self) -> u32 {
        self.before.as_ref().or(self.after.as_ref()).map_or(0, |side| side.group.key)
    }

    /// The later shape, if it is another.
    pub fn rewritten(&self) -> Option<u32> {
        self.after.as_ref().map(|side| side.group.key).filter(|later| *later != self.shape())
    }

    fn weight(&self) -> f64 {
        let count = self.after.as_ref().or(self.before.as_ref()).map_or(0, |side| side.group.count);
        let [before, after] = [&self.before, &self.after].map(|side| side.as_ref().map_or(0.0, Side::mean));
        (after - before).abs() * count as f64
    }
}

impl Side {
    pub fn mean(&self) -> f64 {
        self.group.latencies.total() / self.group.count as f64
    }

    pub fn median(&self) -> f64 {
        self.group.latencies.percentile(50).unwrap_or(0.0)
    }
}

impl Estimate {
    pub fn outcome(&self) -> &'static str {
        match self.measured.map(|measured| measured / self.expected) {
            None => "its shapes are gone, fail or find less",
            Some(_) if !self.is_seen => "not made, or without effect",
            Some(0.75..) => "came true",
            Some(0.25..) => "came true in part",
            Some(_) => "did not come true",
        }
    }
}

fn sides(log: &Queries, queries: &[&Query]) -> HashMap<u32, Side> {
    let figures = |own: &Values| {
        let [matched, all] =
            [Field::DocsScanned, Field::TotalDocs].map(|field| own.get(field).map(|count| count as f64));
        [own.entries(), own.cpu_ms(), matched, all]
    };
    let scanned = log.totals_by(queries, &|query| query.shape, figures);
    let side = |group: Group| {
        let [entries, cpu_ms, matched_docs, total_docs] =
            scanned[group.key as usize].map(|total| Some(total? / group.count as f64));
        (group.key, Side { group, entries, cpu_ms, matched_docs, total_docs })
    };
    group_by(queries, &|query| query.shape).into_iter().map(side).collect()
}

/// For each earlier shape, the later ones that its advised rewrites make of it, each alone or all together.
fn rewritten_shapes(ranking: &Ranking, after: &HashMap<u32, Side>) -> HashMap<u32, Vec<u32>> {
    // Whoever makes a rewrite by hand may quote names otherwise.
    let key = |statement: &str| log::shape_key(statement).replace(['"', '`'], "");
    let mut by_sample: HashMap<usize, Vec<&Rewrite>> = HashMap::default();
    for (sample, rewrite) in ranking.items.iter().flat_map(|item| item.proposal.rewrites()) {
        by_sample.entry(sample).or_default().push(rewrite);
    }
    let shapes = after.keys().filter(|_| !by_sample.is_empty());
    let later: HashMap<String, u32> =
        shapes.map(|shape| (key(&ranking.workload.log.shapes[*shape as usize]), *shape)).collect();
    let mut rewritten: HashMap<u32, Vec<u32>> = HashMap::default();
    for (sample, rewrites) in by_sample {
        let mut all = rewrites[0].clone();
        rewrites[1..].iter().for_each(|more| _ = all.join(more));
        let found = rewrites.into_iter().chain([&all]).filter_map(|rewrite| later.get(&key(&rewrite.text())));
        rewritten.entry(ranking.workload.samples[sample].shape).or_default().extend(found);
    }
    rewritten.values_mut().for_each(|shapes| shapes.sort_unstable());
    rewritten
}

fn estimates<'a>(ranking: &Ranking, sides: &dyn Fn(u32) -> Option<(&'a Side, &'a Side)>) -> Vec<Estimate> {
    let estimate = |item: &super::Ranked| {
        let (mut time, mut expected, mut compared, mut measured, mut is_seen) = (0.0, 0.0, 0.0, 0.0, false);
        for (sample, saved) in ranking.savings_with(item) {
            let is_rewritten = item.proposal.rewrites().any(|(own, _)| own == sample);
            let sample = &ranking.workload.samples[sample];
            (time, expected) = (time + sample.amount.millis, expected + saved.millis);
            let Some((before, after)) = sides(sample.shape).filter(|(before, after)| {
                before.mean() > 0.0 && after.group.problems == 0 && !trend::finds_less(before, after)
            }) else {
                continue;
            };
            compared += sample.amount.millis;
            measured += sample.amount.millis * (1.0 - after.mean() / before.mean());
            // Warm caches save time too, but spare no entry.
            let fall = before.entries.zip(after.entries).map_or(0.0, |(before, after)| 1.0 - after / before.max(1.0));
            let has_fallen =
                saved.entries < sample.amount.entries / 10.0 || fall > saved.entries / sample.amount.entries / 4.0;
            is_seen |= if is_rewritten { before.group.key != after.group.key } else { has_fallen };
        }
        let (id, title, measured) =
            (item.id.clone(), item.proposal.title.clone(), (compared > 0.0).then(|| measured / compared));
        (expected > 0.0).then(|| Estimate { id, title, expected: expected / time, measured, is_seen })
    };
    let is_distinct = |item: &&super::Ranked| item.reason.is_none() || item.proposal.is_approximate();
    ranking.items.iter().filter(is_distinct).filter_map(estimate).collect()
}
