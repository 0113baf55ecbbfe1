//! Each query with its surroundings: what it reads, and what it is nested in.

use super::{DruidPlan, Period, Query, Role};

pub struct Read<'a> {
    /// The index of the query's operator.
    pub at: usize,
    pub kind: &'a str,
    pub query: &'a Query,
    /// Its `intervals`, where they are known.
    pub period: Option<Period>,
    /// The tables that its own `intervals` apply to.
    pub tables: Vec<&'a str>,
    /// It reads a table, itself or through a subquery.
    pub reaches_table: bool,
    /// The times that the enclosing queries keep of its rows.
    pub outer_period: Period,
    /// The join that takes its rows, and the query that holds that join.
    pub join: Option<(usize, &'a Query)>,
    /// Its filter operators that mention `__time`.
    pub time_filters: Vec<usize>,
}

/// What an operator inherits from those above it.
#[derive(Clone, Copy, Default)]
struct Scope {
    read: Option<usize>,
    join: Option<usize>,
    /// Within a join's right input, to which the enclosing `intervals` do not apply.
    is_right: bool,
    has_input: bool,
}

/// The queries of `plan`, in pre-order.
pub fn reads(plan: &DruidPlan) -> Vec<Read<'_>> {
    let (mut reads, mut parents, mut path) = (Vec::<Read>::new(), Vec::new(), Vec::<Scope>::new());
    for (at, operator) in plan.operators.iter().enumerate() {
        path.truncate(operator.depth as usize);
        let mut scope = Scope { has_input: false, ..path.last().copied().unwrap_or_default() };
        let is_input = !matches!(operator.role, Role::Filter { .. } | Role::Intervals(_));
        if let Some(parent) = path.last_mut().filter(|_| is_input) {
            let is_in_join = parent.join.is_some_and(|join| plan.operators[join].depth + 1 == operator.depth);
            scope.is_right |= std::mem::replace(&mut parent.has_input, true) && is_in_join;
        }
        let enclosing = scope.read.map(|read| &mut reads[read]);
        match (&operator.role, enclosing) {
            (Role::Query(query), enclosing) => {
                // Only an unlimited scan hands `__time` on unchanged and in full.
                let is_transparent = operator.name == "scan" && query.limit.is_none() && !scope.is_right;
                let outer_period = enclosing.as_ref().filter(|_| is_transparent).map(|outer| outer.wanted_period());
                let read = Read {
                    at,
                    kind: &operator.name,
                    query,
                    period: plan.period_of(query),
                    tables: Vec::new(),
                    reaches_table: false,
                    outer_period: outer_period.unwrap_or(Period::ETERNITY),
                    join: scope.join.zip(enclosing.map(|outer| outer.query)),
                    time_filters: Vec::new(),
                };
                parents.push(scope.read);
                scope = Scope { read: Some(reads.len()), ..Scope::default() };
                reads.push(read);
            }
            (Role::Table, Some(read)) => {
                read.reaches_table = true;
                read.tables.extend((!scope.is_right).then_some(operator.subject.as_str()));
            }
            (Role::Filter { is_on_time: true }, Some(read)) => read.time_filters.push(at),
            (Role::Join, _) => scope.join = Some(at),
            _ => {}
        }
        path.push(scope);
    }
    for (read, parent) in parents.into_iter().enumerate().rev() {
        if let Some(parent) = parent {
            reads[parent].reaches_table |= reads[read].reaches_table;
        }
    }
    reads
}

impl Read<'_> {
    /// The times of the rows that can reach the result.
    pub fn wanted_period(&self) -> Period {
        [self.period, self.query.filter_period].into_iter().flatten().fold(self.outer_period, Period::intersect)
    }

    /// Whether its `intervals` choose segments. A fragment is taken to read a table.
    pub fn reads_segments(&self) -> bool {
        !self.tables.is_empty() || (self.query.is_fragment && !self.reaches_table)
    }

    /// Its tables, for a sentence.
    pub fn table_names(&self) -> String {
        if self.tables.is_empty() { "the table".to_owned() } else { crate::format::names(&self.tables, 3) }
    }
}
