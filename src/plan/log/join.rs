//! Lines into queries: a broker's line with the lines of the servers that ran it.

use std::ops::Range;
use std::rc::Rc;

use super::shape::Shapes;
use super::{Entry, Field, Reply, Source, Store, Values};
use crate::hashing::fingerprint;

/// Older brokers count requests from 1, so a small id names different queries on other brokers and after a restart.
const SMALLEST_UNIQUE_ID: i64 = 1 << 32;
/// How far apart the lines of one query with such an id may be.
const SAME_QUERY_MS: u64 = 10 * 60_000;

pub struct Queries {
    pub store: Rc<Store>,
    /// Slowest first, so that any subset of them is in order for its percentiles.
    pub list: Vec<Query>,
    pub shapes: Vec<String>,
    /// Broker lines that repeat another, and are counted once.
    pub repeats: usize,
    /// Entries, each query's together.
    members: Vec<u32>,
    /// Not a `OnceCell`, which would cost `Case` its released `UnwindSafe`.
    lower_case_shapes: std::sync::OnceLock<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Query {
    /// The broker's line, else the slowest server's.
    pub entry: u32,
    pub at: Option<i64>,
    pub time_ms: Option<u32>,
    /// Waiting and running on its slowest server, for which the broker waited.
    pub split: Option<(u32, u32)>,
    pub outcome: Outcome,
    pub table: u32,
    pub statement: Option<u32>,
    pub shape: Option<u32>,
    members: Range<u32>,
}

/// What a line tells of the result. Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// An exception, and no data was read.
    Failed,
    /// Data was read, but a server, a segment or an exception says that some is missing.
    Incomplete,
    GroupsDropped,
    NoLossReported,
    /// Only servers' lines, which do not tell.
    Unknown,
}

impl Outcome {
    pub const PROBLEMS: [Outcome; 3] = [Outcome::Failed, Outcome::Incomplete, Outcome::GroupsDropped];

    pub fn label(self) -> &'static str {
        ["failed", "incomplete", "groups dropped", "no loss reported", crate::format::UNKNOWN][self as usize]
    }

    pub fn is_problem(self) -> bool {
        Outcome::PROBLEMS.contains(&self)
    }

    fn of(values: &Values) -> Outcome {
        let servers = values.get(Field::ServersResponded).zip(values.get(Field::ServersQueried));
        let has_loss = values.is_positive(Field::Exceptions)
            || values.is_positive(Field::SegmentsUnavailable)
            || values.is_positive(Field::PrunedInvalid)
            || servers.is_some_and(|(responded, queried)| responded < queried);
        match () {
            () if has_loss && values.get(Field::TotalDocs) == Some(0) => Outcome::Failed,
            () if has_loss => Outcome::Incomplete,
            () if values.is_positive(Field::GroupsLimitReached) => Outcome::GroupsDropped,
            () if values.get(Field::Exceptions).is_none() => Outcome::Unknown,
            () => Outcome::NoLossReported,
        }
    }
}

impl Queries {
    pub(super) fn join(store: Rc<Store>) -> Queries {
        let (mut members, repeats) = owners(&store);
        members.sort_unstable();
        let announced: foldhash::HashMap<i64, u32> = store.announced.iter().copied().collect();
        let (mut shapes, mut shape_of) = (Shapes::default(), vec![None; store.statements.count()]);
        let (mut list, mut start) = (Vec::new(), 0);
        for lines in members.chunk_by(|left, right| left.0 == right.0) {
            let mut query = summarize(&store, lines, start);
            start = query.members.end;
            let id = store.entries[query.entry as usize].request_id;
            // The announcement is not cut to the log's length limit.
            let text = |statement: u32| &**store.statements.get(statement);
            let whole = announced
                .get(&id)
                .filter(|whole| query.statement.is_none_or(|cut| text(**whole).starts_with(text(cut))));
            query.statement = whole.copied().or(query.statement);
            query.shape = query.statement.map(|at| *shape_of[at as usize].get_or_insert_with(|| shapes.add(text(at))));
            let hash = store.entries[query.entry as usize].hash;
            query.shape = query.shape.or_else(|| Some(shapes.add_hash(store.hashes.get(hash?))));
            list.push(query);
        }
        list.sort_unstable_by_key(|query| (std::cmp::Reverse(query.time_ms), query.entry));
        let members = members.into_iter().map(|(_, entry)| entry).collect();
        Queries { store, list, shapes: shapes.texts, repeats, members, lower_case_shapes: Default::default() }
    }

    pub(crate) fn lower_case_shapes(&self) -> &[String] {
        self.lower_case_shapes.get_or_init(|| self.shapes.iter().map(|shape| shape.to_ascii_lowercase()).collect())
    }

    pub fn entry(&self, query: &Query) -> &Entry {
        &self.store.entries[query.entry as usize]
    }

    /// The entries in the order they were pasted, without those that repeat another.
    pub(crate) fn distinct_entries(&self) -> Vec<u32> {
        let mut entries = self.members.clone();
        entries.sort_unstable();
        entries
    }

    /// The broker's figures. Without its line, the servers' counts are added up, and the times are the slowest one's.
    pub fn values(&self, query: &Query) -> Values {
        let own = self.store.values(self.entry(query));
        if self.entry(query).source == Source::Broker || self.entry(query).request.is_some() {
            return own;
        }
        let lines: Vec<Values> = self.server_lines(query).map(|line| self.store.values(line)).collect();
        let mut total = Values::default();
        for &field in Field::ALL {
            let mut each = lines.iter().map(|line| line.get(field));
            let figure = match field {
                Field::Freshness => each.flatten().min(),
                _ if field.name().ends_with("Ms") => own.get(field),
                _ => each.try_fold(0, |sum: u64, count| Some(sum.saturating_add(count?))),
            };
            figure.into_iter().for_each(|figure| total.set(field, figure));
        }
        total
    }

    pub fn replies(&self, query: &Query) -> &[Reply] {
        self.store.replies(self.entry(query))
    }

    pub fn server_lines(&self, query: &Query) -> impl Iterator<Item = &Entry> {
        let members = &self.members[query.members.start as usize..query.members.end as usize];
        members.iter().map(|entry| &self.store.entries[*entry as usize]).filter(|entry| entry.source == Source::Server)
    }

    pub fn name(&self, name: u32) -> &str {
        self.store.names.get(name)
    }

    pub fn statement(&self, query: &Query) -> Option<&str> {
        query.statement.map(|statement| &**self.store.statements.get(statement))
    }
}

/// Pairs each entry with the entry that stands for its query, and counts the repeated broker lines it leaves out.
fn owners(store: &Store) -> (Vec<(u32, u32)>, usize) {
    let entry = |index: u32| &store.entries[index as usize];
    let mut order: Vec<u32> = (0..store.entries.len() as u32).collect();
    order.sort_unstable_by_key(|index| (entry(*index).request_id, entry(*index).at, *index));
    let (mut owners, mut repeats) = (Vec::with_capacity(order.len()), 0);
    let mut brokers: Vec<u32> = Vec::new();
    for lines in order.chunk_by(|left, right| entry(*left).request_id == entry(*right).request_id) {
        brokers.clear();
        brokers.extend(lines.iter().filter(|line| entry(**line).source == Source::Broker));
        let pasted = brokers.len();
        brokers.dedup_by(|left, right| is_repeat(store, entry(*left), entry(*right)));
        repeats += pasted - brokers.len();
        // Two servers can log the same line, so theirs are only thinned out as far as the broker's were.
        let copies = pasted / brokers.len().max(1);
        let mut seen: foldhash::HashMap<_, usize> = Default::default();
        owners.extend(brokers.iter().map(|broker| (*broker, *broker)));
        let mut orphan: Option<u32> = None;
        for &line in lines.iter().filter(|line| entry(**line).source == Source::Server) {
            let server = entry(line);
            if copies > 1 {
                let likeness = (
                    server.at,
                    server.table,
                    fingerprint(store.values(server).iter().map(|(_, number)| number).collect::<Vec<_>>()),
                );
                if *seen.entry(likeness).and_modify(|earlier| *earlier += 1).or_default() % copies != 0 {
                    continue;
                }
            }
            let next = brokers.partition_point(|broker| entry(*broker).at < server.at);
            let nearby = brokers[next.saturating_sub(2)..brokers.len().min(next + 2)].iter().copied();
            let broker = nearby.filter(|broker| is_same_query(store, entry(*broker), server));
            let owner = broker.min_by_key(|broker| gap(entry(*broker), server)).unwrap_or_else(|| {
                orphan = orphan.filter(|first| {
                    entry(*first).broker == server.broker && is_same_query(store, entry(*first), server)
                });
                *orphan.get_or_insert(line)
            });
            owners.push((owner, line));
        }
    }
    (owners, repeats)
}

fn is_repeat(store: &Store, left: &Entry, right: &Entry) -> bool {
    (left.at, left.table, left.statement) == (right.at, right.table, right.statement)
        && store.values(left).iter().eq(store.values(right).iter())
}

fn gap(left: &Entry, right: &Entry) -> Option<u64> {
    Some(left.at?.abs_diff(right.at?))
}

fn is_same_query(store: &Store, first: &Entry, server: &Entry) -> bool {
    let table = |entry: &Entry| crate::names::without_type(store.names.get(entry.table));
    server.request_id >= SMALLEST_UNIQUE_ID
        || (table(first) == table(server) && gap(first, server).is_none_or(|gap| gap <= SAME_QUERY_MS))
}

fn summarize(store: &Store, lines: &[(u32, u32)], start: u32) -> Query {
    let millis = |values: &Values, field| values.get(field).map(|millis| u32::try_from(millis).unwrap_or(u32::MAX));
    let (mut slowest, mut has_invalid_segments): (Option<(u32, Values)>, _) = (None, false);
    for &(_, line) in lines.iter().filter(|(_, line)| store.entries[*line as usize].source == Source::Server) {
        let values = store.values(&store.entries[line as usize]);
        has_invalid_segments |= values.is_positive(Field::PrunedInvalid);
        if slowest.as_ref().is_none_or(|(_, slowest)| values.get(Field::TimeUsedMs) > slowest.get(Field::TimeUsedMs)) {
            slowest = Some((line, values));
        }
    }
    let owner = lines[0].0;
    let has_broker = store.entries[owner as usize].source == Source::Broker;
    let index = slowest.as_ref().filter(|_| !has_broker).map_or(owner, |(line, _)| *line);
    let entry = &store.entries[index as usize];
    let values = store.values(entry);
    // Druid gives no partial result.
    let outcome = match Outcome::of(&values) {
        Outcome::Incomplete if entry.request.is_some() => Outcome::Failed,
        outcome => outcome,
    };
    // A native query names all its tables.
    let named = slowest.as_ref().map(|(line, _)| &store.entries[*line as usize]).filter(|line| line.request.is_some());
    Query {
        entry: index,
        at: entry.at,
        time_ms: millis(&values, Field::TimeUsedMs),
        split: slowest
            .and_then(|(_, values)| millis(&values, Field::SchedulerWaitMs).zip(millis(&values, Field::ExecutionMs))),
        outcome: if has_invalid_segments && outcome != Outcome::Failed { Outcome::Incomplete } else { outcome },
        table: named.unwrap_or(entry).table,
        statement: entry.statement.or_else(|| store.request(entry)?.outline),
        shape: None,
        members: start..start + lines.len() as u32,
    }
}
