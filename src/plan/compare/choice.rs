//! Which two queries of a case are compared.

use std::rc::Rc;

use super::judgement::Judged;
use super::{Comparison, order};
use crate::options::key;
use crate::plan::pairing::Settings;
use crate::plan::{Model, Query, Response};
use crate::{Error, Options};

/// The options that choose the sides, by position among the candidates.
pub const BEFORE: &str = key::COMPARE_BEFORE;
pub const AFTER: &str = key::COMPARE_AFTER;

/// The value of `plan.query` that opens the comparison.
pub(crate) const TAB: &str = "compare";
/// Each is looked up among all queries.
const MOST_REPEATS: usize = 32;
/// Each is tried against all candidates. There are runs and three engines' plans, so among any five two are of a kind.
const MOST_TRIED: usize = 16;

/// A query that can be one side.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub label: &'a str,
    paste: usize,
    /// Whether `compare.split` puts it on the later side.
    is_later: Option<bool>,
    pub query: &'a Query,
    pub(super) explained: Option<&'a Rc<Response>>,
    pub(super) run: Option<&'a Rc<Response>>,
}

pub struct Sides<'a> {
    /// In the order they were pasted.
    pub candidates: Vec<Candidate<'a>>,
    pub before: usize,
    pub after: usize,
}

impl<'a> Sides<'a> {
    /// Unless the options choose, the two that have most in common, the earlier one first.
    pub fn choose(model: &'a Model, options: &Options) -> Option<Sides<'a>> {
        let candidates = candidates(model, options);
        let partner = |of: usize| {
            let own = &candidates[of];
            let is_across = |other: &Candidate| own.is_later.is_none() || own.is_later != other.is_later;
            let others = candidates.iter().enumerate().filter(|(at, other)| *at != of && is_across(other));
            let others = others.filter(|(_, other)| own.shared(other) != [false; 2]);
            others.map(|(at, other)| (own.distance(other), other.paste <= own.paste, at)).min()
        };
        let chosen = |key| options.get(key)?.parse().ok().filter(|at| *at < candidates.len());
        let pairs = (0..candidates.len().min(MOST_TRIED)).filter_map(|at| Some((partner(at)?, at)));
        let ((.., second), first) = pairs.min_by_key(|((distance, ..), at)| (*distance, *at))?;
        let other_than = |at: usize| partner(at).map_or(at, |(.., other)| other);
        let is_reversed = candidates[first].is_later.unwrap_or_else(|| {
            order::of(&candidates[first], &candidates[second]).map_or(first > second, |order| order.is_gt())
        });
        let (before, after) = match (chosen(BEFORE), chosen(AFTER)) {
            (Some(before), after) => (before, after.unwrap_or_else(|| other_than(before))),
            (None, after) => {
                let (before, later) = if is_reversed { (second, first) } else { (first, second) };
                (if after == Some(before) { later } else { before }, after.unwrap_or(later))
            }
        };
        Some(Sides { candidates, before, after })
    }

    /// Whether nothing but the order of pasting says which side is the earlier.
    pub(crate) fn is_order_guessed(&self, options: &Options) -> bool {
        let (before, after) = (&self.candidates[self.before], &self.candidates[self.after]);
        let is_same = std::ptr::eq(before.query, after.query);
        let is_given = before.is_later.is_some() || options.get(BEFORE).or(options.get(AFTER)).is_some();
        !is_same && !is_given && order::of(before, after).is_none()
    }

    /// Of all `queries`, those after the change.
    pub(crate) fn later_queries(&self, queries: &'a [Query]) -> &'a [Query] {
        let after = &self.candidates[self.after];
        match self.candidates.iter().position(|candidate| candidate.is_later == Some(true)) {
            Some(first) if after.is_later == Some(true) => &queries[first..],
            _ => std::slice::from_ref(after.query),
        }
    }

    /// Whether the later side was given with more than the query that is compared.
    pub(crate) fn leaves_some_out(&self) -> bool {
        let is_later = |candidate: &&Candidate| candidate.is_later == Some(true) && !candidate.query.is_superseded;
        self.candidates.iter().filter(is_later).nth(1).is_some()
    }

    /// Only what both sides have is diagnosed: a finding is not fixed because its evidence was not pasted.
    ///
    /// # Errors
    /// They have nothing in common, as a plan and a run.
    pub fn compare(&self) -> Result<Comparison, Error> {
        Ok(self.judge()?.comparison)
    }

    pub(crate) fn judge(&self) -> Result<Judged, Error> {
        let (before, after) = (&self.candidates[self.before], &self.candidates[self.after]);
        let shared = before.shared(after);
        if shared == [false; 2] {
            return Err(nothing_to_compare());
        }
        let mut judged = Judged::new(&before.part(shared), &after.part(shared));
        let comparison = &mut judged.comparison;
        if self.leaves_some_out() {
            comparison.summary += " The later side has further queries, which are not compared.";
        }
        for candidate in [before, after] {
            let left_out = [(candidate.explained, "EXPLAIN"), (candidate.run, "run")].into_iter().zip(shared);
            let left_out =
                left_out.filter(|((own, _), is_shared)| own.is_some() && !is_shared).map(|((_, what), _)| what);
            let caveat =
                |what| format!("The {what} in `{}` is left out: the other side has none like it.", candidate.label);
            comparison.caveats.extend(left_out.map(caveat));
        }
        Ok(judged)
    }
}

pub fn nothing_to_compare() -> Error {
    Error::new(
        "there is nothing to compare: that takes two plans of one engine, two runs, or two different logs with SQL",
    )
    .with_hint("Give the response of EXPLAIN PLAN FOR, or of the query itself, from before and from after the change.")
}

fn candidates<'a>(model: &'a Model, options: &Options) -> Vec<Candidate<'a>> {
    let Settings { split, .. } = Settings::of(options);
    let of = |query: &'a Query| {
        let (explained, run, paste) = (query.explained.as_ref(), query.run.as_ref(), query.paste);
        Candidate { label: &query.label, paste, is_later: split.map(|split| paste >= split), query, explained, run }
    };
    let mut candidates: Vec<Candidate> = model.queries(options).iter().map(of).collect();
    // Each side of a split has its repeats among its queries.
    if split.is_some() {
        return candidates;
    }
    let originals = candidates.len();
    for repeat in model.repeats.iter().take(MOST_REPEATS) {
        let response = &model.responses[repeat.of];
        let holds = |candidate: &&Candidate| {
            [candidate.explained, candidate.run].iter().flatten().any(|own| Rc::ptr_eq(own, response))
        };
        let Some(original) = candidates.iter().find(holds).filter(|original| original.paste != repeat.paste) else {
            continue;
        };
        let copy = Candidate { label: &repeat.label, paste: repeat.paste, explained: None, run: None, ..*original };
        // It joins the other half of its query, if that came in the same paste or was given again too.
        let lacks_it =
            |candidate: &Candidate| if response.is_explain() { candidate.explained } else { candidate.run }.is_none();
        let at = candidates.iter().enumerate().position(|(at, candidate)| {
            let is_copy = at >= originals && std::ptr::eq(candidate.query, copy.query);
            (candidate.paste == repeat.paste || is_copy) && lacks_it(candidate)
        });
        let at = at.unwrap_or_else(|| {
            candidates.push(copy);
            candidates.len() - 1
        });
        *if response.is_explain() { &mut candidates[at].explained } else { &mut candidates[at].run } = Some(response);
    }
    candidates.sort_by_key(|candidate| candidate.paste);
    candidates
}

impl Candidate<'_> {
    /// Whether both have a plan, and whether both have a run.
    fn shared(&self, other: &Candidate) -> [bool; 2] {
        let plans = self.explained.zip(other.explained);
        [plans.is_some_and(|(own, other)| own.engine == other.engine), self.run.and(other.run).is_some()]
    }

    /// Least for the two that are most likely meant to be compared.
    fn distance(&self, other: &Candidate) -> [bool; 5] {
        let (own, others) = (self.query, other.query);
        [
            own.is_superseded != others.is_superseded,
            order::by_name(self.label) as i8 * order::by_name(other.label) as i8 != -1,
            own.table != others.table,
            own.sql.is_some() && own.sql != others.sql,
            self.shared(other) != [true; 2],
        ]
    }

    /// Its query, with only these halves.
    fn part(&self, [has_plan, has_run]: [bool; 2]) -> Query {
        let mut query = Query::default();
        query.explained = self.explained.filter(|_| has_plan).cloned();
        query.run = self.run.filter(|_| has_run).cloned();
        (query.sql, query.table, query.configs) =
            (self.query.sql.clone(), self.query.table.clone(), self.query.configs.clone());
        (query.label, query.setting) = (self.label.to_owned(), self.query.setting.clone());
        query
    }
}
