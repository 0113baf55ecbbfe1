//! Druid's `EXPLAIN PLAN FOR` responses and native queries, as trees.

mod filter;
pub mod findings;
pub(crate) mod flat;
pub(crate) mod native;
mod period;
mod reads;
pub(crate) mod text;

pub use period::Period;
pub use reads::Read;

#[cfg(feature = "diagnostics")]
pub use crate::compat::plan::read_druid as read;

/// One response, or one native query.
#[derive(Clone, Debug, Default)]
pub struct DruidPlan {
    /// In pre-order. Each branch of a top-level UNION ALL has its own root.
    pub operators: Vec<Operator>,
    /// The statement's attributes and resources, as names and values.
    pub facts: Vec<(String, String)>,
    /// An INSERT or REPLACE, which tasks run and not the Broker.
    pub is_ingestion: bool,
}

#[derive(Clone, Debug)]
pub struct Operator {
    pub depth: u32,
    /// Druid's own word for it: `groupBy`, `join`, `bound`.
    pub name: String,
    pub subject: String,
    pub role: Role,
    /// Its fields other than those that became children.
    pub facts: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub enum Role {
    Query(Query),
    /// From the first start to the last end; `None` where the dates could not be read.
    Intervals(Option<Period>),
    Filter {
        is_on_time: bool,
    },
    /// A datasource with segments, which `intervals` can skip.
    Table,
    Join,
    /// Any other datasource, or a row of Calcite's text.
    Other,
}

/// What the findings need to know of a query.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// The index of its `intervals` operator.
    pub intervals: Option<usize>,
    pub has_filter: bool,
    /// Where its filter mentions `__time`: the times at which the filter can hold.
    pub filter_period: Option<Period>,
    /// The most rows it returns.
    pub limit: Option<i64>,
    /// It gives a row for each input row or for each group.
    pub grows_with_data: bool,
    pub is_ordered: bool,
    pub max_subquery_rows: Option<i64>,
    /// Only some of its keys were pasted.
    pub is_fragment: bool,
}

impl DruidPlan {
    /// The operators of each root.
    pub fn branches(&self) -> impl Iterator<Item = &[Operator]> {
        self.operators.chunk_by(|_, next| next.depth > 0)
    }

    /// The queries, in pre-order.
    pub fn reads(&self) -> Vec<Read<'_>> {
        reads::reads(self)
    }

    fn push(&mut self, depth: u32, name: &str, subject: String, role: Role) -> &mut Operator {
        self.operators.push_mut(Operator { depth, name: name.to_owned(), subject, role, facts: Vec::new() })
    }

    /// The period of a query's `intervals`, where it is known.
    fn period_of(&self, query: &Query) -> Option<Period> {
        match self.operators[query.intervals?].role {
            Role::Intervals(period) => period,
            _ => None,
        }
    }
}

impl Operator {
    pub(crate) fn fact(&self, key: &str) -> Option<&str> {
        self.facts.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    /// Each of an `intervals` operator's own, as far as they can be read.
    pub(crate) fn periods(&self) -> impl Iterator<Item = Period> {
        self.fact("intervals").into_iter().flat_map(|list| list.split(", ")).filter_map(Period::parse)
    }

    /// What an `intervals` operator covers: a span, or several with gaps between them.
    pub(crate) fn coverage(&self) -> Option<(String, String)> {
        let Role::Intervals(Some(hull)) = self.role else { return None };
        let length = |period: Period| period.end as f64 - period.start as f64;
        let covered: f64 = self.periods().map(length).sum();
        if self.periods().nth(1).is_none() || covered >= length(hull) || hull.outside() != Period::ETERNITY {
            return Some((hull.describe(), hull.extent()));
        }
        let (count, covered) =
            (crate::format::plural(self.periods().count(), "separate interval"), crate::format::duration(covered));
        Some((format!("{count}, {covered} in all, within {}", hull.describe()), covered))
    }

    /// One row for it: `table(wikipedia)`.
    pub fn text(&self) -> String {
        if self.subject.is_empty() { self.name.clone() } else { format!("{}({})", self.name, self.subject) }
    }
}
