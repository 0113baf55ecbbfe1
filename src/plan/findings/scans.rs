//! The columns that a query's plans scan, each with what the other plans do for it.

use foldhash::HashMap;

use super::advice::{self, FEW_DOCS, MANY_ENTRIES, code, measured};
use super::hidden_plans;
use crate::pinot::change::{Change, IndexKind};
use crate::pinot::table_config::Index;
use crate::plan::Query;
use crate::plan::outline::Outline;
use crate::plan::single_stage::{Method, Operator, PlanSet, Predicate, Variant, add};
use crate::release::Release;
use crate::{Severity, format};

/// How many of a segment's rows a scan reads, fewest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Those that an index lookup beside it left.
    Narrowed,
    Whole,
    UnderOr,
}

/// A column or expression that is read row by row.
pub struct Scan<'a> {
    pub operator: &'a Operator,
    /// One that other segments answer from an index, if there is such a one.
    pub predicate: Predicate<'a>,
    pub segments: Option<u64>,
    /// The operator that other segments answer the predicate with, and how many they are.
    pub indexed: Option<(&'a str, Option<u64>)>,
    /// How many segments answer it from their sorted order, if any do.
    pub sorted: Option<Option<u64>>,
    /// The segments that can match and need not test the column at all.
    pub untested: Option<u64>,
    pub is_beside_sorted_column: bool,
    pub reach: Reach,
    /// Whether it is tested for equality, and for a range.
    tests: [bool; 2],
    /// Another scan of the query reads whole segments, and so explains the measured cost.
    has_wider_rival: bool,
    last_variant: usize,
}

/// The segments that have something, each variant counted once.
#[derive(Default)]
struct Tally<'a> {
    /// The first operator's name, the last variant, and the segments.
    counts: HashMap<(&'a str, bool), (&'a str, usize, Option<u64>)>,
}

impl<'a> Tally<'a> {
    fn count(&mut self, key: (&'a str, bool), name: &'a str, index: usize, variant: &Variant) {
        let (_, last, segments) = self.counts.entry(key).or_insert((name, index, variant.segments));
        if std::mem::replace(last, index) != index {
            *segments = add(*segments, variant.segments);
        }
    }

    fn get(&self, key: (&'a str, bool)) -> Option<(&'a str, Option<u64>)> {
        self.counts.get(&key).map(|(name, _, segments)| (*name, *segments))
    }
}

impl<'a> Scan<'a> {
    /// Those that read whole segments first.
    pub fn all(plan: &'a PlanSet) -> Vec<Scan<'a>> {
        // Index lookups by predicate and whether by sorted order; every test by its subject.
        let (mut lookups, mut tested) = (Tally::default(), Tally::default());
        for (index, variant) in plan.variants.iter().enumerate() {
            for (row, predicate) in variant.operators.iter().filter_map(|row| Some((row, row.predicate()?))) {
                tested.count((predicate.subject, false), row.name(), index, variant);
                if row.method() == Method::Index {
                    lookups.count((predicate.text, is_sorted(row)), row.name(), index, variant);
                }
            }
        }
        let can_match = plan.segments_where(&|variant| !variant.is_empty() && !variant.is_pruned());
        let mut places = HashMap::default();
        let mut scans: Vec<Scan> = Vec::new();
        for (index, variant) in plan.variants.iter().enumerate() {
            let is_beside_sorted_column = variant.operators.iter().any(is_sorted);
            for (operator, reach) in variant.operators.iter().zip(reaches(variant)) {
                let is_scan = matches!(operator.method(), Method::Scan | Method::Expression);
                let Some(predicate) = operator.predicate().filter(|_| is_scan) else { continue };
                let testing = tested.get((predicate.subject, false)).and_then(|(_, segments)| segments);
                let scan = Scan {
                    operator,
                    predicate,
                    segments: variant.segments,
                    indexed: lookups.get((predicate.text, false)),
                    sorted: lookups.get((predicate.text, true)).map(|(_, segments)| segments),
                    untested: can_match.zip(testing).map(|(all, testing)| all.saturating_sub(testing)),
                    is_beside_sorted_column,
                    reach,
                    tests: [is_equality(predicate.kind), predicate.kind == "RANGE"],
                    has_wider_rival: false,
                    last_variant: index,
                };
                let place = *places.entry(predicate.subject).or_insert(scans.len());
                match scans.get_mut(place) {
                    Some(known) => known.join(scan),
                    None => scans.push(scan),
                }
            }
        }
        let (mut wide, narrow): (Vec<Scan>, Vec<Scan>) =
            scans.into_iter().partition(|scan| scan.reach > Reach::Narrowed);
        let has_wider_rival = !wide.is_empty();
        wide.extend(narrow.into_iter().map(|scan| Scan { has_wider_rival, ..scan }));
        wide
    }

    fn join(&mut self, other: Scan<'a>) {
        if std::mem::replace(&mut self.last_variant, other.last_variant) != other.last_variant {
            self.segments = add(self.segments, other.segments);
        }
        if self.indexed.is_none() && other.indexed.is_some() {
            (self.operator, self.predicate, self.indexed) = (other.operator, other.predicate, other.indexed);
        }
        self.reach = self.reach.max(other.reach);
        self.tests = [self.tests[0] || other.tests[0], self.tests[1] || other.tests[1]];
        self.is_beside_sorted_column &= other.is_beside_sorted_column;
    }

    pub fn subject(&self) -> &'a str {
        self.predicate.subject
    }

    /// The outermost function of an expression.
    pub fn function(&self) -> Option<&'a str> {
        self.subject()
            .split_once('(')
            .map(|(function, _)| function)
            .filter(|_| self.operator.method() == Method::Expression)
    }

    /// The columns inside an expression.
    pub fn columns(&self) -> impl Iterator<Item = &'a str> {
        columns_in(self.subject())
    }

    /// The column itself, or the first one inside an expression.
    pub fn column(&self) -> &'a str {
        self.function().and(self.columns().next()).unwrap_or(self.subject())
    }

    /// The first value that it is compared with.
    pub fn literal(&self) -> Option<&'a str> {
        let after = self.predicate.text.split_once(self.subject())?.1.split_once('\'')?.1;
        if self.predicate.kind == "EQ" { after.strip_suffix('\'') } else { after.split('\'').next() }
    }

    /// The kind of index that would answer the predicate as it is written.
    pub fn wanted_index(&self) -> Option<Index> {
        match (self.function(), self.predicate.kind) {
            (Some("stdistance" | "stwithin" | "stcontains"), _) => {
                (self.columns().count() == 1 && self.subject().matches('(').count() == 1).then_some(Index::H3)
            }
            _ if self.operator.method() == Method::Expression => None,
            (_, "RANGE") => Some(Index::Range),
            (_, "REGEXP_LIKE") => Some(Index::Fst),
            (_, kind) => is_equality(kind).then_some(Index::Inverted),
        }
    }

    /// The inverted and range indexes that its predicates want, and that its column can have.
    pub fn plain_indexes(&self, query: &Query) -> Vec<Change> {
        let is_plain = self.operator.method() == Method::Scan;
        let can_have = [!self.is_raw(query), !self.is_raw(query) || self.is_numeric(query)];
        let wanted = [IndexKind::Inverted, IndexKind::Range].into_iter().enumerate();
        let wanted = wanted.filter(|(at, _)| is_plain && self.tests[*at] && can_have[*at]);
        wanted.map(|(_, kind)| Change::Index(kind, self.subject().to_owned())).collect()
    }

    pub fn is_numeric(&self, query: &Query) -> bool {
        match query.catalog().and_then(|catalog| catalog.field(self.column())) {
            Some(field) => matches!(&*field.data_type, "INT" | "LONG" | "FLOAT" | "DOUBLE" | "TIMESTAMP"),
            None => self.literal().is_some_and(|bound| format::parse_number(bound).is_some()),
        }
    }

    pub fn is_raw(&self, query: &Query) -> bool {
        is_raw(query, self.column())
    }

    pub fn may_be_only_consuming(&self, query: &Query) -> bool {
        self.segments.is_some_and(|segments| segments <= advice::consuming(query))
    }

    pub fn is_measured_cheap(&self, query: &Query) -> bool {
        measured(query, "numEntriesScannedInFilter").is_some_and(|entries| entries < MANY_ENTRIES)
    }

    /// An index gains little when the scan keeps most of what it reads. Segments that match whole add to the matches
    /// without a scan, so they are taken out first.
    pub fn mostly_matches(&self, query: &Query) -> bool {
        let unscanned = advice::estimated_docs(query, self.untested).unwrap_or(0);
        let figures = measured(query, "numDocsScanned").zip(measured(query, "numEntriesScannedInFilter"));
        figures.is_some_and(|(docs, entries)| docs.saturating_sub(unscanned) > entries / 2)
    }

    pub fn severity(&self, query: &Query) -> Severity {
        let is_costly = match measured(query, "numEntriesScannedInFilter") {
            Some(entries) => entries >= MANY_ENTRIES && !self.has_wider_rival,
            None => {
                self.reach > Reach::Narrowed
                    && advice::estimated_docs(query, self.segments).is_none_or(|docs| docs >= FEW_DOCS)
            }
        };
        if is_costly { Severity::Warning } else { Severity::Info }
    }

    pub fn evidence(&self, query: &Query) -> String {
        let reach = match self.reach {
            Reach::Narrowed => " It reads only the rows that the index lookup beside it left.",
            Reach::Whole => "",
            Reach::UnderOr => " It is under an OR, so no other filter narrows it.",
        };
        let (text, name) = (code(self.predicate.text), self.operator.name());
        format!("{text} is a `{name}` in {}.{reach}{}", advice::segments(query, self.segments), self.cost(query))
    }

    /// A sentence on what the run measured, after a space; or nothing.
    pub fn cost(&self, query: &Query) -> String {
        let Some(entries) = measured(query, "numEntriesScannedInFilter") else { return String::new() };
        let matched =
            measured(query, "numDocsScanned").map(|docs| format!(" to match {}", format::plural(docs, "doc")));
        format!(" The run scanned {}{}.", format::plural(entries, "entry"), matched.unwrap_or_default())
    }

    /// What to check before following the advice, before a space; or nothing.
    pub fn caveat(&self, query: &Query) -> &'static str {
        match measured(query, "numEntriesScannedInFilter") {
            _ if hidden_plans::unaccounted(query) > 0 => {
                "See the hidden plans first: if some use an index, a reload is enough. "
            }
            None if self.reach == Reach::Narrowed => {
                "Worth it only if a run shows a high `numEntriesScannedInFilter`. "
            }
            _ => "",
        }
    }
}

/// The columns inside the brackets of an expression as a plan prints it: without the quotes that a name with a dot or
/// a space had in the query.
pub fn columns_in(expression: &str) -> impl Iterator<Item = &str> {
    let mut rest = expression;
    std::iter::from_fn(move || {
        loop {
            rest = rest[rest.find(['(', ','])? + 1..].trim_start();
            if let Some(literal) = rest.strip_prefix('\'') {
                let is_end = |(at, _): &(usize, &str)| literal[at + 1..].starts_with([',', ')']);
                rest = &literal[literal.match_indices('\'').find(is_end)?.0..];
                continue;
            }
            let (argument, after) = rest.split_at(rest.find(['(', ',', ')'])?);
            if !after.starts_with('(')
                && !matches!(argument, "" | "*" | "?")
                && format::parse_number(argument).is_none()
            {
                return Some(argument);
            }
        }
    })
}

/// Whether the config stores a column without a dictionary, or a segment does and no reload can change that.
pub fn is_raw(query: &Query, column: &str) -> bool {
    let has_it = |columns: &[String]| columns.iter().any(|raw| raw == column);
    let in_segment = || query.catalog()?.figure(|figures| has_it(&figures.raw_columns).then_some(()));
    query.config().is_some_and(|config| has_it(&config.raw_columns))
        || ((query.config().is_none() || !query.is_on_or_after(Release(1, 0))) && in_segment().is_some())
}

/// For some types, the controller refuses one. For others it does not, and the segments then fail to load.
pub fn can_have_bloom(query: &Query, column: &str) -> bool {
    let field = query.catalog().and_then(|catalog| catalog.field(column));
    field.is_none_or(|field| format::is_among(&field.data_type, "INT LONG FLOAT DOUBLE STRING BYTES"))
}

/// Whether the config has the index.
pub fn is_declared(query: &Query, kind: IndexKind, column: &str) -> bool {
    use Index::*;
    let released = [Some(Inverted), Some(Range), Some(Bloom), Some(Json), Some(Text), Some(Fst), None, Some(H3)];
    let in_field_list = || {
        let mut fields = query.catalog()?.settings(&["fieldConfigList"]).next()?.items();
        let field = fields.find(|field| field.get("name").is_some_and(|name| name.to_text() == column))?;
        let mut types = field.get("indexTypes").into_iter().flat_map(|types| types.items());
        let is_listed = types.any(|listed| listed.to_text().eq_ignore_ascii_case(kind.key()));
        Some(
            is_listed
                || field
                    .at(&["indexes", kind.key()])
                    .is_some_and(|own| own.get("disabled").and_then(|it| it.as_bool()) != Some(true)),
        )
    };
    match released[kind as usize] {
        Some(index) => query.config().is_some_and(|config| config.has_index(index, column)),
        None => in_field_list() == Some(true),
    }
}

/// Whether a column is named as if it had a value for each row, or for each of many things.
pub fn is_named_like_key(column: &str) -> bool {
    let name = column.to_ascii_lowercase();
    column.ends_with("Id")
        || column.ends_with("ID") && name != column && column.contains(char::is_lowercase)
        || name.split('_').any(|part| ["id", "uuid", "guid", "email", "url", "ip"].contains(&part))
}

fn is_equality(kind: &str) -> bool {
    matches!(kind, "EQ" | "NOT_EQ" | "IN" | "NOT_IN")
}

fn is_sorted(row: &Operator) -> bool {
    row.name() == "FILTER_SORTED_INDEX"
}

/// The reach of each operator of a plan.
fn reaches(variant: &Variant) -> Vec<Reach> {
    let rows = &variant.operators;
    let outline = Outline::new(&mut rows.iter().map(|row| row.depth));
    // The broker drops `FILTER_COMBINED`, whose children then hang from `DOC_ID_SET`.
    let is_and = |at: usize| matches!(rows[at].name(), "FILTER_AND" | "FILTER_COMBINED" | "DOC_ID_SET");
    let mut narrows = vec![false; rows.len()];
    for at in (0..rows.len()).rev() {
        narrows[at] = match rows[at].name() {
            "FILTER_OR" => outline.children(at).all(|child| narrows[child]),
            _ if is_and(at) => outline.children(at).any(|child| narrows[child]),
            // An upsert table's mask of valid rows keeps nearly all of them.
            name => rows[at].method() == Method::Index && name != "FILTER_BITMAP",
        };
    }
    let mut reaches: Vec<Reach> = Vec::with_capacity(rows.len());
    for at in 0..rows.len() {
        reaches.push(match outline.parent(at) {
            Some(parent) if rows[parent].name() == "FILTER_OR" => Reach::UnderOr,
            Some(parent) if is_and(parent) && narrows[parent] => Reach::Narrowed,
            Some(parent) => reaches[parent],
            None => Reach::Whole,
        });
    }
    reaches
}
