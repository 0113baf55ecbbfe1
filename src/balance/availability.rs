//! Which segments are on no server or short of replicas, from the placement, `sys.segments` and the load status.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Catalog;
use super::cluster::{Cluster, LooseEnds};
use super::coordination::{Coordination, rules};
use super::cost::Interval;
use super::inventory::Inventory;

/// With this many replicas left, one more loss costs no margin. Druid also counts brokers and tasks among the servers
/// that should hold a broadcast segment, so such a segment is often short for good.
pub const AMPLE_REPLICAS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is of an earlier paste, replaced by a newer version, or not known to be served.
    Unlisted,
    /// The rules put it on no historical.
    Unwanted,
    Served,
    /// No paste says how many replicas it should have, and it has fewer than the segments around it in time.
    Thin,
    Short,
    Unserved,
}

#[derive(Debug, Default)]
pub struct Availability {
    /// By segment.
    pub standings: Vec<Standing>,
    /// In order of their names.
    pub datasources: Vec<Datasource>,
    /// A segment that is on no server would show.
    pub is_known: bool,
    /// The segments that `sys.segments` finds lacking replicas which the placement lists.
    pub disputed: usize,
}

#[derive(Debug, Default)]
pub struct Datasource {
    pub name: String,
    /// Those that should be served, if any paste lists them.
    pub segments: Option<usize>,
    pub unserved: Tally,
    pub short: Tally,
    pub thin: Tally,
    /// The fewest replicas of a segment that is short.
    pub fewest_replicas: Option<u8>,
    /// The rules might put its unserved segments on no historical.
    pub may_be_unwanted: bool,
    /// From the load status, if it is under 100.
    pub percent_loaded: Option<f64>,
    /// By tier, from the load status or else the rules.
    pub missing_replicas: Vec<(String, u32)>,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub count: usize,
    pub span: Option<Interval>,
    pub example: Option<u32>,
    pub bytes: f64,
    /// A count of 0 means that there is none.
    is_counted: bool,
}

impl Tally {
    pub fn known(&self) -> Option<usize> {
        (self.is_counted || self.count > 0).then_some(self.count)
    }
}

impl Availability {
    pub(super) fn of(inventory: &Inventory, cluster: &Cluster, ends: &LooseEnds, word: &Coordination) -> Availability {
        let catalog = &*inventory.catalog;
        let is_whole = cluster.replica_count() > 0
            && inventory.lists_all_servers()
            && !cluster.druid_tiers().any(|tier| tier.verdict().is_partial);
        let lists_segments = inventory.listings.iter().any(|listing| !listing.segments.is_empty());
        let names = || (0..catalog.datasources.count() as u32).map(|number| catalog.datasources.name(number));
        let chains: Vec<_> = names().map(|name| word.rules.of(name)).collect();
        let is_broadcast: Vec<bool> = names().map(|name| word.rules.is_broadcast(name)).collect();
        let mut rows: Vec<Datasource> = names().map(Datasource::named).collect();
        let mut is_unplaced = vec![false; catalog.count()];
        ends.unplaced.iter().for_each(|segment| is_unplaced[*segment as usize] = true);

        let historicals = cluster
            .druid_tiers()
            .flat_map(|tier| &tier.servers)
            .filter(|own| !word.is_decommissioning(&own.name))
            .count() as u32;
        let (mut standings, mut unjudged, mut disputed) = (Vec::with_capacity(catalog.count()), Vec::new(), 0);
        for segment in 0..catalog.count() as u32 {
            let (chunk, detail) = (catalog.chunk(segment), catalog.detail(segment));
            let (datasource, placed) = (chunk.datasource as usize, ends.copies[segment as usize]);
            // The factor and the rules may be of different moments, so the stricter counts.
            let wanted = match (detail.wanted.map(u32::from), rules::wanted(&chains[datasource], chunk.interval)) {
                (_, Some(_)) if is_broadcast[datasource] => {
                    Some(if is_whole { (historicals, u32::MAX) } else { (1, u32::MAX) })
                }
                (Some(told), ruled) => Some([ruled.map_or(told, |(least, _)| least.max(told)); 2].into()),
                (None, ruled) => ruled,
            };
            let needed = wanted.map_or(1, |(least, _)| least).min(placed.into());
            disputed += usize::from(
                is_whole
                    && !catalog.is_overshadowed(segment)
                    && detail.replicas.is_some_and(|told| u32::from(told) < needed),
            );
            let copies = match is_whole && !catalog.is_group(segment) {
                true if placed > 0 || is_unplaced[segment as usize] => Some(placed),
                _ if is_whole && ends.is_on_task.contains(&segment) => None,
                _ => detail.replicas.filter(|_| placed == 0 || !is_whole),
            };
            rows[datasource].unserved.is_counted |= copies.is_some() && (lists_segments || !is_whole);
            rows[datasource].short.is_counted |= copies.is_some() && wanted.is_some();
            standings.push(match (copies, wanted) {
                _ if catalog.is_overshadowed(segment) => Standing::Unlisted,
                (Some(0) | None, Some((_, 0))) => Standing::Unwanted,
                // It is published, and no historical has taken it over.
                (None, _) if is_whole && detail.wanted.is_some() && ends.is_on_task.contains(&segment) => {
                    rows[datasource].fewest_replicas = Some(0);
                    Standing::Short
                }
                (None, _) if placed > 0 || ends.is_on_task.contains(&segment) => Standing::Served,
                (None, _) => Standing::Unlisted,
                (Some(0), _) => {
                    rows[datasource].may_be_unwanted |= wanted.is_none_or(|(least, _)| least == 0);
                    Standing::Unserved
                }
                (Some(copies), Some((least, _))) if u32::from(copies) < least => {
                    let fewest = &mut rows[datasource].fewest_replicas;
                    *fewest = Some(fewest.map_or(copies, |fewest| fewest.min(copies)));
                    Standing::Short
                }
                (Some(_), _) => {
                    unjudged.extend((is_whole && wanted.is_none()).then_some(segment));
                    Standing::Served
                }
            });
        }
        forget_replaced(catalog, &mut standings);
        thin(catalog, unjudged, &ends.copies).for_each(|segment| standings[segment as usize] = Standing::Thin);
        for (standing, segment) in standings.iter().zip(0..).filter(|(standing, _)| **standing >= Standing::Served) {
            rows[catalog.chunk(segment).datasource as usize].count(catalog, segment, *standing);
        }
        if is_whole && cluster.druid_tiers().nth(1).is_some() && !word.rules.is_empty() && word.load_status.is_empty() {
            for ((datasource, tier), missing) in missing_by_tier(catalog, cluster, &chains, &standings, ends) {
                rows[datasource as usize].missing_replicas.push((tier.to_owned(), missing));
            }
        }

        let is_known = is_whole && lists_segments || catalog.tells_replicas() || !word.load_status.is_empty();
        Availability { standings, datasources: with_load_status(rows, word), is_known, disputed }
    }

    pub fn with(&self, standing: Standing) -> impl Iterator<Item = u32> + Clone {
        self.standings.iter().zip(0..).filter(move |(own, _)| **own == standing).map(|(_, segment)| segment)
    }

    pub fn troubled(&self) -> impl Iterator<Item = &Datasource> {
        self.datasources.iter().filter(|row| row.is_troubled())
    }
}

impl Datasource {
    fn named(name: &str) -> Datasource {
        Datasource { name: name.to_owned(), ..Datasource::default() }
    }

    pub fn is_unserved(&self) -> bool {
        self.unserved.count > 0 || self.percent_loaded.is_some()
    }

    pub fn is_troubled(&self) -> bool {
        self.is_unserved() || self.is_short() || self.thin.count > 0
    }

    pub fn is_short(&self) -> bool {
        self.short.count > 0 || !self.missing_replicas.is_empty() && !self.is_unserved()
    }

    fn count(&mut self, catalog: &Catalog, segment: u32, standing: Standing) {
        if catalog.is_group(segment) {
            return;
        }
        *self.segments.get_or_insert(0) += 1;
        let tally = match standing {
            Standing::Unserved => &mut self.unserved,
            Standing::Short => &mut self.short,
            Standing::Thin => &mut self.thin,
            _ => return,
        };
        let interval = catalog.chunk(segment).interval;
        tally.count += 1;
        tally.bytes += catalog.bytes(segment).unwrap_or(f64::NAN);
        tally.example.get_or_insert(segment);
        tally.span = Some(tally.span.map_or(interval, |span| span.hull(interval)));
    }
}

/// The listed ones and those of the load status, in order of their names.
fn with_load_status(rows: Vec<Datasource>, word: &Coordination) -> Vec<Datasource> {
    let listed = rows.into_iter().filter(|row| row.segments.is_some());
    let mut rows: BTreeMap<String, Datasource> = listed.map(|row| (row.name.clone(), row)).collect();
    for (name, status) in &word.load_status {
        let row = rows.entry(name.clone()).or_insert_with(|| Datasource::named(name));
        row.unserved.count = row.unserved.count.max(status.segments.unwrap_or(0) as usize);
        row.unserved.is_counted |= status.segments.is_some() || status.percent_loaded == Some(100.0);
        row.percent_loaded = status.percent_loaded.filter(|percent| *percent < 100.0);
        row.may_be_unwanted &= status.segments.unwrap_or(0) == 0 && row.percent_loaded.is_none();
        let missing = status.replicas.iter().flatten().filter(|(_, count)| *count > 0);
        row.missing_replicas.extend(missing.filter(|_| !word.rules.is_broadcast(name)).cloned());
        row.may_be_unwanted &= row.missing_replicas.is_empty();
    }
    rows.into_values().collect()
}

/// A segment can have enough replicas, and have them in the wrong tiers. Only a rule that surely applies is held to.
fn missing_by_tier<'a>(
    catalog: &Catalog,
    cluster: &'a Cluster,
    chains: &[Vec<(&str, &rules::Rule)>],
    standings: &[Standing],
    ends: &LooseEnds,
) -> BTreeMap<(u32, &'a str), u32> {
    let mut missing = BTreeMap::new();
    for tier in cluster.druid_tiers() {
        let mut held = vec![0_u32; catalog.count()];
        tier.servers
            .iter()
            .flat_map(|server| &server.replicas)
            .for_each(|replica| held[replica.segment() as usize] += 1);
        for segment in (0..catalog.count())
            .filter(|at| standings[*at] == Standing::Served && ends.copies[*at] > 0 && !catalog.is_group(*at as u32))
        {
            let chunk = catalog.chunk(segment as u32);
            let tiers =
                rules::certain(&chains[chunk.datasource as usize], chunk.interval).map_or(&[][..], rules::Rule::tiers);
            if let Some((_, wanted)) = tiers.iter().find(|(name, wanted)| *name == tier.name && *wanted > held[segment])
            {
                let count: &mut u32 = missing.entry((chunk.datasource, tier.name.as_str())).or_default();
                *count = count.saturating_add(wanted - held[segment]);
            }
        }
    }
    missing
}

/// A segment whose whole interval has newer versions is on its way out, wherever it is.
fn forget_replaced(catalog: &Catalog, standings: &mut [Standing]) {
    let is_doubted = |standing: Standing| ![Standing::Served, Standing::Unlisted].contains(&standing);
    let segments = || standings.iter().zip(0..).filter(|(standing, _)| **standing != Standing::Unlisted);
    let doubted = segments().filter(|(standing, _)| is_doubted(**standing));
    let datasources: foldhash::HashSet<u32> = doubted.map(|(_, segment)| catalog.chunk(segment).datasource).collect();
    if datasources.is_empty() {
        return;
    }
    let versioned = segments().filter(|(_, segment)| datasources.contains(&catalog.chunk(*segment).datasource));
    let mut newest_first: Vec<(u32, &str, u32)> =
        versioned.map(|(_, segment)| (catalog.chunk(segment).datasource, catalog.version(segment), segment)).collect();
    newest_first.sort_unstable_by(|left, right| right.cmp(left));
    for datasource in newest_first.chunk_by(|left, right| left.0 == right.0) {
        // The ends of the stretches that newer versions cover, by their starts.
        let mut covered: BTreeMap<i64, i64> = BTreeMap::new();
        for version in datasource.chunk_by(|left, right| left.1 == right.1) {
            for (.., segment) in version {
                let (own, standing) = (catalog.chunk(*segment).interval, &mut standings[*segment as usize]);
                if covered.range(..=own.start()).next_back().is_some_and(|(_, end)| *end >= own.end()) {
                    *standing = Standing::Unlisted;
                }
            }
            let interval = |(.., segment): &(u32, &str, u32)| catalog.chunk(*segment).interval;
            // Druid serves the older version until every partition of the newer one is loaded.
            let unserved = version.iter().filter(|(.., segment)| standings[*segment as usize] == Standing::Unserved);
            let unfinished: BTreeSet<Interval> = unserved.map(interval).collect();
            let published = version.iter().filter(|(.., segment)| !catalog.detail(*segment).is_realtime);
            for own in published.map(interval).filter(|own| !unfinished.contains(own)) {
                let (mut start, mut end) = (own.start(), own.end());
                while let Some((&from, &to)) = covered.range(..=end).next_back().filter(|(_, to)| **to >= start) {
                    covered.remove(&from);
                    (start, end) = (start.min(from), end.max(to));
                }
                covered.insert(start, end);
            }
        }
    }
}

/// Rules give a long stretch at either end of time fewer replicas, but none in the middle. A count that few segments
/// have may be a move in flight, and is no yardstick.
fn thin(catalog: &Catalog, mut segments: Vec<u32>, copies: &[u8]) -> impl Iterator<Item = u32> {
    let copies = |segment: &u32| copies[*segment as usize];
    let mut usual = vec![None; catalog.datasources.count()];
    let mut is_mixed = vec![false; usual.len()];
    for segment in &segments {
        let datasource = catalog.chunk(*segment).datasource as usize;
        is_mixed[datasource] |= *usual[datasource].get_or_insert(copies(segment)) != copies(segment);
    }
    segments.retain(|segment| is_mixed[catalog.chunk(*segment).datasource as usize]);
    segments.sort_by_cached_key(|segment| (catalog.chunk(*segment).datasource, catalog.chunk(*segment).interval));
    let mut thin = Vec::new();
    for own in segments.chunk_by(|left, right| catalog.chunk(*left).datasource == catalog.chunk(*right).datasource) {
        let is_many = |segments: &usize| segments * 5 >= own.len();
        let is_common = |count: &u8| is_many(&own.iter().filter(|segment| copies(segment) >= *count).count());
        for count in (2..=AMPLE_REPLICAS).rev().filter(is_common) {
            let has_it = |segment: &u32| copies(segment) >= count;
            let [oldest, newest] = [own.iter().position(has_it), own.iter().rev().position(has_it)]
                .map(|stretch| stretch.filter(is_many).unwrap_or(0));
            thin.extend(own[oldest..own.len() - newest].iter().filter(|segment| !has_it(segment)));
        }
    }
    thin.into_iter()
}
