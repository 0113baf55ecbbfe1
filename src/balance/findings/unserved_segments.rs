use super::{Evidence, rule};
use crate::balance::availability::{Datasource, Tally};
use crate::diagnosis::Rule;
use crate::format::{self, code, count, names, plural};
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "segments-on-no-server",
    1,
    "A segment is on no historical and no task, by a whole placement, `sys.segments` or the load status. Queries leave \
     its rows out without an error.",
    "A newer version has replaced it, or its rules put it on no historical.",
);

pub(super) fn check(evidence: &Evidence) -> Option<Finding> {
    let mut rows: Vec<&Datasource> = evidence.availability.datasources.iter().filter(|row| row.is_unserved()).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.unserved.count));
    let total = rows.iter().fold(0_usize, |total, row| total.saturating_add(row.unserved.count));
    let subject = match (&rows[..], total) {
        ([], _) => return None,
        _ if rows.iter().any(|row| row.unserved.count == 0) => "Segments".to_owned(),
        ([only], 2..) if only.segments == Some(total) => format!("All {}", plural(total, "segment")),
        _ => plural(total, "segment"),
    };
    let verb = if subject.ends_with('s') { "are" } else { "is" };
    let title = format!("{subject} of {} {verb} on no server", names(rows.iter().map(|row| &row.name), 3));
    let mut text = format!("Queries leave their rows out, without an error. {}", each(&rows, |row| &row.unserved));
    if let Some(example) = rows[0].unserved.example {
        text += &format!(" One is {}.", code(&evidence.inventory.catalog.id(example)));
    }
    if rows.iter().any(|row| row.may_be_unwanted) {
        text += " These pastes do not rule out a load rule that keeps them off the historicals on purpose.";
    }
    Some(evidence.explain(RULE.finding(Severity::Error, title).evidence(text), &rows, true))
}

/// A sentence on each of the first few datasources.
pub(super) fn each(rows: &[&Datasource], tally: fn(&Datasource) -> &Tally) -> String {
    const MOST: usize = 3;
    let sentence = |row: &&Datasource| {
        let Tally { count: number, span, .. } = *tally(row);
        let of_all = row.segments.filter(|all| *all >= number).map(|all| format!(" of {}", count(all)));
        let when = span.map(|span| format!(", within {}", span.readable()));
        let lacking = row
            .missing_replicas
            .iter()
            .map(|(tier, missing)| format!("{} missing in {}", plural(*missing, "replica"), code(tier)));
        let parts = (number > 0).then(|| count(number) + &of_all.unwrap_or_default() + &when.unwrap_or_default());
        let loaded = row.percent_loaded.map(|percent| format!("{} loaded", format::percent(percent / 100.0)));
        format!(
            "{}: {}.",
            code(&row.name),
            parts.into_iter().chain(loaded).chain(lacking).collect::<Vec<_>>().join("; ")
        )
    };
    let more = (rows.len() > MOST).then(|| format!("And {}.", plural(rows.len() - MOST, "more datasource")));
    rows.iter().take(MOST).map(sentence).chain(more).collect::<Vec<_>>().join(" ")
}
