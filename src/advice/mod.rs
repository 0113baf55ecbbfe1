//! What should I change first? The rules for one query judge the shapes of a log, and their changes are ranked by the
//! time that they would save together.

mod budget;
mod caution;
pub mod comparison;
mod findings;
mod judged;
mod proposal;
mod ranking;
mod report;
mod set;
mod slices;
mod trees;
mod unused;
mod wording;
mod work;

use std::ops::Range;
use std::rc::Rc;

pub use findings::{RULE, rules};
pub use judged::{Cache, Judged};
pub use proposal::Proposal;
pub use ranking::{Ranked, Ranking};
pub use report::{AdviceReport, RewriteReport};
pub use work::Amount;
use work::{Effect, Work};

use crate::diagnosis::Conclusion;
use crate::format::code;
use crate::hashing::OrderedMap;
use crate::names::without_type;
use crate::pinot::change::{Change, IndexKind};
use crate::pinot::table_config::Index;
use crate::plan::log::{Field, Queries, Query, Values};
use crate::plan::predicted::Predictor;
use crate::plan::{self, Model};
use crate::{Options, fix};

/// What any query takes, however little it reads, unless a tenth of the log's are quicker.
const OVERHEAD_MS: f64 = 20.0;

/// A log, examined.
pub struct Workload {
    pub log: Rc<Queries>,
    pub queries: usize,
    pub shapes: usize,
    pub total: Amount,
    /// Each table's part, by its name without the type.
    tables: foldhash::HashMap<String, Amount>,
    pub samples: Vec<Sample>,
    proposals: Vec<Proposal>,
    /// The tables with advice whose config was not pasted.
    unconfigured: Vec<String>,
    pub unused: Vec<Conclusion>,
    /// The size of one replica of each table.
    sizes: foldhash::HashMap<String, f64>,
}

/// One examined query, with the totals of the slice that it stands for.
pub struct Sample {
    pub shape: u32,
    pub table: String,
    pub amount: Amount,
    /// Those with whole figures, times the slice's weight.
    queries: f64,
    /// It stands for shapes that were not examined too.
    pub is_drawn: bool,
    figures: Values,
    work: Option<Work>,
    /// The number of its group keys and a bound on its groups, where the size of the servers' answers shows it.
    groups_per_row: Option<(usize, f64)>,
    /// Why it may get no advice, or what the rules say of it without a change to make.
    pub remark: Option<String>,
}

impl Workload {
    fn of(model: &Model, pastes: Range<usize>, options: &Options) -> Workload {
        let (log, mut queries) = (model.log.queries(), model.log.queries_in(pastes.clone()));
        let predictor = Predictor::new(model, pastes, options);
        let quick = queries.get(queries.len() * 9 / 10).and_then(|query| query.time_ms);
        let overhead_ms = quick.map_or(0.0, f64::from).min(OVERHEAD_MS);
        let mut amounts = vec![Amount::default(); log.store.names.count()];
        for query in &queries {
            amounts[query.table as usize] +=
                Amount { millis: slices::millis(&[query]), entries: log.values(query).entries().unwrap_or(0.0) };
        }
        let mut workload = Workload {
            log: log.clone(),
            queries: queries.len(),
            shapes: 0,
            total: Amount::default(),
            tables: Default::default(),
            samples: Vec::new(),
            proposals: Vec::new(),
            unconfigured: Vec::new(),
            unused: Vec::new(),
            sizes: Default::default(),
        };
        for (amount, name) in amounts.into_iter().zip(0..).filter(|(amount, _)| amount.millis > 0.0) {
            workload.total += amount;
            *workload.tables.entry(without_type(log.name(name)).to_owned()).or_default() += amount;
        }
        queries.sort_by_key(|query| query.shape);
        workload.shapes =
            queries.chunk_by(|left, right| left.shape == right.shape).filter(|own| own[0].shape.is_some()).count();
        let cut_length = cut_length(log, &queries);
        workload.unused = unused::check(log, &queries, &predictor.configs, cut_length);
        let mut gathered: OrderedMap<String, OrderedMap<String, Proposal>> = Default::default();
        for slice in slices::of(&queries) {
            for proposal in workload.examine(&slice, &predictor, overhead_ms, cut_length) {
                let of_table = gathered.entry(proposal.table.clone()).or_default();
                match of_table.get_mut(&proposal.id) {
                    Some(known) => known.absorb(proposal),
                    None => _ = of_table.insert(proposal.id.clone(), proposal),
                }
            }
        }
        for (table, proposals) in gathered {
            workload.add_table(&table, proposals.into_values().collect(), &predictor);
        }
        workload
    }

    /// Adds the slice's sample, and gives what the rules propose for it.
    fn examine(
        &mut self,
        slice: &slices::Slice,
        predictor: &Predictor,
        overhead_ms: f64,
        cut_length: Option<usize>,
    ) -> Vec<Proposal> {
        let (log, whole, place) = (&*self.log, slice.whole(), self.samples.len());
        let first = whole.first().unwrap_or(&slice.queries[0]);
        self.samples.push(Sample {
            shape: slice.shape,
            table: without_type(log.name(first.table)).to_owned(),
            amount: slice.amount(log),
            queries: whole.len() as f64 * slice.weight,
            is_drawn: slice.weight != 1.0,
            figures: slices::mean_figures(log, if whole.is_empty() { slice.queries } else { &whole }),
            work: None,
            groups_per_row: None,
            remark: None,
        });
        let sample = &mut self.samples[place];
        if log.request(first).is_some() {
            let query = log.as_response(first, &[]);
            return query.conclusions().iter().map(|found| Proposal::for_druid(found, &sample.table, place)).collect();
        }
        let explained = predictor.explained(first);
        let query = match predictor.query(first, &sample.figures, explained) {
            _ if whole.is_empty() => Err("Its queries failed, so their figures count only a part of the work."),
            _ if cut_length.is_some() && log.statement(first).map(str::len) == cut_length => {
                Err("Its SQL is cut off, by `pinot.broker.query.log.length`.")
            }
            query => query,
        };
        let Ok(query) = query.map_err(|reason| sample.remark = Some(reason.to_owned())) else { return Vec::new() };
        let millis = |field| sample.figures.get(field).unwrap_or(0) as f64;
        let queued = whole.iter().filter_map(|query| query.split).map(|(waiting, _)| f64::from(waiting)).sum::<f64>()
            / whole.len() as f64;
        sample.work = Work::of(&query, millis(Field::TimeUsedMs) - queued - overhead_ms);
        sample.groups_per_row = groups_per_row(log, first, &query);
        let mut proposals = Vec::new();
        for found in query.conclusions() {
            let mut own = Proposal::all(found, &sample.table, place, explained.is_some());
            let fields = predictor.catalog(&sample.table).schema().map(|(_, fields)| fields);
            let is_stored =
                |column: &String| !column.starts_with('$') && fields.is_none_or(|fields| fields.contains_key(column));
            own.retain(|own| own.changes.is_empty() || own.columns.iter().all(is_stored));
            if own.is_empty() && sample.remark.is_none() {
                sample.remark = wording::remark(found);
            }
            proposals.extend(own);
        }
        sample.remark = sample.remark.take().or_else(|| wording::obstacle(&query));
        if sample.work.is_some() { proposals } else { Vec::new() }
    }

    fn add_table(&mut self, table: &str, proposals: Vec<Proposal>, predictor: &Predictor) {
        let catalog = predictor.catalog(table);
        let is_tree = |own: &Proposal| matches!(own.changes.first(), Some(Change::StarTree { .. }));
        let (own_trees, mut proposals): (Vec<_>, Vec<_>) = proposals.into_iter().partition(is_tree);
        proposals.extend(trees::share(own_trees, catalog, &self.samples));
        for proposal in proposals.iter_mut().filter(|own| own.is_estimated()) {
            proposal.name();
            let prices = proposal.changes.iter().filter(|change| fix::wording::takes_disk(change));
            proposal.bytes =
                prices.map(|change| fix::wording::price(change, catalog)).sum::<Option<f64>>().map(f64::abs);
            proposal.remarks.extend(proposal.changes.iter().filter_map(fix::wording::side_effect).map(str::to_owned));
            proposal.remarks.extend(caution::remarks(proposal, &self.log));
            proposal.caution = proposal.caution.take().or_else(|| caution::of(proposal, &self.log, predictor));
        }
        let configs: Vec<_> =
            predictor.configs.iter().filter(|config| config.name.eq_ignore_ascii_case(table)).collect();
        if configs.is_empty() && proposals.iter().any(Proposal::is_estimated) {
            self.unconfigured.push(table.to_owned());
        } else if configs.iter().all(|config| config.columns_with(Index::Sorted).next().is_none()) {
            let sorted = self.sorted_column(&proposals, catalog, configs.iter().any(|config| config.is_realtime));
            proposals.extend(sorted);
        }
        self.sizes.extend(catalog.figure(|own| own.bytes).map(|bytes| (table.to_owned(), bytes)));
        self.proposals.extend(proposals);
    }

    /// Segments have one order. It serves every plain test of its column, and takes no disk.
    fn sorted_column(
        &self,
        proposals: &[Proposal],
        catalog: plan::catalog::Catalog,
        is_realtime: bool,
    ) -> Option<Proposal> {
        let is_index =
            |own: &&Proposal| matches!(own.changes[..], [Change::Index(IndexKind::Inverted | IndexKind::Range, _)]);
        let mut by_column: OrderedMap<&str, Proposal> = Default::default();
        for index in
            proposals.iter().filter(is_index).filter(|own| catalog.is_multi_valued(&own.columns[0]) == Some(false))
        {
            let column = &index.columns[0];
            let sorted = by_column.entry(column).or_insert_with(|| Proposal {
                id: format!("sorted:{column}"),
                title: format!("Sort the segments by {}", code(column)),
                bytes: Some(0.0),
                caution: Some(
                    "It takes no disk, but the script cannot make it, and segments lose the order that they have."
                        .to_owned(),
                ),
                remarks: vec![wording::how_to_sort(column, is_realtime)],
                changes: Vec::new(),
                helps: Vec::new(),
                ..index.clone()
            });
            let effect = Some(Effect::Lookup(column.clone(), None));
            sorted
                .helps
                .extend(index.helps.iter().map(|help| proposal::Help { effect: effect.clone(), ..help.clone() }));
        }
        by_column.into_values().max_by_key(|sorted| set::Set::new(self).gain(sorted).millis as u64)
    }
}

impl Sample {
    /// The column that most of its work goes to.
    pub fn column(&self) -> &str {
        self.work.as_ref().map_or("", |work| &work.main_subject)
    }
}

/// A broker cuts a statement at its limit and leaves no mark, but several shapes then end at the longest length.
fn cut_length(log: &Queries, queries: &[&Query]) -> Option<usize> {
    let length = |query: &&Query| log.statement(query).map_or(0, str::len);
    let longest = queries.iter().map(length).max().filter(|longest| longest % 100 == 0 || longest.is_power_of_two())?;
    let mut shapes = queries.iter().filter(|query| length(query) == longest).map(|query| query.shape);
    let first = shapes.next()?;
    shapes.any(|shape| shape != first).then_some(longest)
}

/// Without a filter, and with an order, a server sends all its groups unless they are over 5,000.
fn groups_per_row(log: &Queries, logged: &Query, query: &plan::Query) -> Option<(usize, f64)> {
    let plan = query.plan().filter(|plan| plan.head.first().is_some_and(|reduce| !reduce.list("sort").is_empty()))?;
    let operators = &plan.variants.first().filter(|own| own.find("FILTER_MATCH_ENTIRE_SEGMENT").is_some())?.operators;
    let (keys, values) = (operators[0].list("groupKeys").len(), operators[0].list("aggregations").len());
    let groups =
        f64::from(log.replies(logged).iter().filter_map(|reply| reply.bytes()).max()?) / (4 * keys + 8 * values) as f64;
    let rows = query.count("totalDocs")? as f64 / query.count("numSegmentsQueried")? as f64;
    (groups < 5_000.0 && groups < rows / 10.0).then_some((keys, groups / rows))
}
