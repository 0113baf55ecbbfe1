//! Whether two sides ask the same and get the same.

use foldhash::HashSet;

use crate::format::{code, count, plural};
use crate::plan::{Query, Response, sql};

#[derive(Clone, Debug, PartialEq)]
pub enum Likeness {
    SameAnswer,
    /// How it differs, as a clause.
    OtherAnswer(String),
    /// Two runs, but the rows of one are missing, or are not the query's whole answer.
    UnknownAnswer,
    /// Two plans, which have no answer.
    NotRun,
    /// They are not a before and an after: why, as a clause.
    Unrelated(String),
    /// The later run would look the same if the change had not worked: why, as a clause.
    Inconclusive(String),
}

impl Likeness {
    /// `was_broken`: the earlier run failed or lost data, which excuses other rows, and nothing else.
    pub fn of(before: &Query, after: &Query, was_broken: bool) -> Likeness {
        let [earlier, later] = [before, after].map(tables);
        if !earlier.is_empty() && !later.is_empty() && earlier != later {
            let [earlier, later] = [earlier, later].map(|names| code(&names.join(", ")));
            return Likeness::Unrelated(format!("these read different tables, {earlier} and {later}"));
        }
        let is_measured = |query: &Query| query.outcome().is_some_and(|figures| !figures.has_failures());
        let runs = before.run.as_deref().zip(after.run.as_deref());
        if was_broken && runs.is_some_and(|(earlier, later)| other_columns(earlier, later).is_some()) {
            return Likeness::Unrelated("these are different queries, with different columns".to_owned());
        }
        let answers = match runs {
            Some((earlier, later)) if is_measured(before) && is_measured(after) => answers(earlier, later),
            Some(_) => Likeness::UnknownAnswer,
            None => Likeness::NotRun,
        };
        if matches!(answers, Likeness::OtherAnswer(_)) && !was_broken {
            return answers;
        }
        // A rewrite is another query too, and only its answer tells whether it may stand in.
        if answers != Likeness::SameAnswer && are_other_queries(before, after) {
            return Likeness::Unrelated("these are different queries, not known to give the same answer".to_owned());
        }
        let doubt = match after.run.as_deref().filter(|_| runs.is_some() && is_measured(after)) {
            Some(later) if is_empty(later) => Some("the later run found no rows, which proves nothing".to_owned()),
            Some(_) if was_broken && !is_same_sql(before, after) => narrower(before, after),
            _ => None,
        };
        doubt.map_or(answers, Likeness::Inconclusive)
    }

    /// Whether what the later side lacks, or does faster, can be put down to the change.
    pub fn is_telling(&self) -> bool {
        !matches!(self, Likeness::Unrelated(_) | Likeness::Inconclusive(_))
    }
}

/// An aggregate over no docs still has a row.
fn is_empty(run: &Response) -> bool {
    ["numRowsResultSet", "numDocsScanned"].iter().any(|name| run.statistics.count(name) == Some(0))
}

fn is_same_sql(before: &Query, after: &Query) -> bool {
    before.sql.is_some() && after.sql.is_some() && !are_other_queries(before, after)
}

/// How the later run may have missed what the earlier one lost, as a clause.
fn narrower(before: &Query, after: &Query) -> Option<String> {
    // The segments of a silent server are not counted, so only the servers tell how far that run reached.
    let has_silent_server = before.count("numServersResponded") < before.count("numServersQueried");
    let unavailable = before.exceptions().iter().filter_map(|own| own.unavailable_segments());
    let reaches = [
        ("numSegmentsQueried", "segment", Some(unavailable.fold(0, u64::saturating_add))),
        ("numServersQueried", "server", has_silent_server.then_some(0)),
    ];
    reaches.into_iter().find_map(|(name, noun, uncounted)| {
        let (earlier, later) = (before.count(name)?.saturating_add(uncounted?), after.count(name).unwrap_or(0));
        (later < earlier).then(|| {
            let (later, earlier) = (plural(later, noun), count(earlier));
            format!("the later run covers {later}, the earlier {earlier}, so the loss is not known to be fixed")
        })
    })
}

/// How the columns differ, as a clause, if both runs list theirs.
fn other_columns(before: &Response, after: &Response) -> Option<String> {
    let (earlier, later) = (&before.answer.as_ref()?.types, &after.answer.as_ref()?.types);
    let are_whole = !earlier.is_empty() && !later.is_empty() && !before.is_partial && !after.is_partial;
    if are_whole && earlier.len() != later.len() {
        return Some(format!("its columns went from {} to {}", earlier.len(), later.len()));
    }
    let (at, (from, to)) = earlier.iter().zip(later).enumerate().find(|(_, (from, to))| from != to)?;
    Some(format!("column {} turned from {} to {}", at + 1, code(from), code(to)))
}

/// Sorted, without type or database.
fn tables(query: &Query) -> Vec<String> {
    let listed = query.responses().map(|own| own.statistics.list("tablesQueried")).find(|names| !names.is_empty());
    let names: Vec<String> = match (listed, query.explain(), query.druid()) {
        (Some(listed), ..) => listed.to_vec(),
        (_, Some(explain), _) => explain.tables().iter().map(|name| (*name).to_owned()).collect(),
        // SQL names only its first table for certain, which a swapped join changes.
        _ => query.table.iter().filter(|_| query.engine() != crate::plan::Engine::MultiStage).cloned().collect(),
    };
    let bare = |name: &String| crate::names::without_type(name.rsplit('.').next().unwrap_or(name)).to_lowercase();
    let mut names: Vec<String> = names.iter().map(bare).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn answers(before: &Response, after: &Response) -> Likeness {
    let [earlier, later] = [before, after].map(|run| run.statistics.count("numRowsResultSet"));
    if let Some((earlier, later)) = earlier.zip(later).filter(|(earlier, later)| earlier != later) {
        return Likeness::OtherAnswer(format!("its rows went from {} to {}", count(earlier), count(later)));
    }
    let Some((earlier, later)) = before.answer.as_ref().zip(after.answer.as_ref()) else {
        return Likeness::UnknownAnswer;
    };
    // A link, a saved case and a paste that was shortened by hand have fewer rows than the response counts.
    let has_all_rows = |run: &Response, pasted: u64| {
        !run.is_partial && run.statistics.count("numRowsResultSet").map_or(pasted > 0, |rows| rows == pasted)
    };
    match other_columns(before, after) {
        Some(how) => Likeness::OtherAnswer(how),
        None if earlier.types.is_empty() != later.types.is_empty() => Likeness::UnknownAnswer,
        None if !has_all_rows(before, earlier.rows) || !has_all_rows(after, later.rows) => Likeness::UnknownAnswer,
        None if earlier.has_same_rows(later) => Likeness::SameAnswer,
        None => Likeness::OtherAnswer("its rows hold other values".to_owned()),
    }
}

/// By their SQL, else by their single-stage plans: another order or limit, or no predicate in common.
pub fn are_other_queries(before: &Query, after: &Query) -> bool {
    if let Some((earlier, later)) = before.sql.as_deref().zip(after.sql.as_deref()) {
        return sql::normalized(earlier) != sql::normalized(later);
    }
    let Some((earlier, later)) = before.plan().zip(after.plan()) else { return false };
    let plans = [earlier, later];
    let reduces = plans.map(|plan| plan.head.iter().find(|row| row.name() == "BROKER_REDUCE").map(|row| &row.text));
    let [earlier, later] = plans.map(|plan| {
        let rows = plan.rows();
        rows.filter_map(|row| Some(row.predicate()?.text)).collect::<HashSet<&str>>()
    });
    reduces[0].zip(reduces[1]).is_some_and(|(earlier, later)| earlier != later)
        || (!earlier.is_empty() && !later.is_empty() && earlier.is_disjoint(&later))
}
