//! Puts changes, reloads and rewrites on a finding.

use super::advice::controller_call;
use crate::diagnosis::{Conclusion, FRAGMENT, Fidelity, Rewrite, Snippet};
use crate::paste::json::Json;
use crate::pinot::change::Change;
use crate::plan::Query;
use crate::plan::catalog::Reload;
use crate::plan::rewrite::{self, Edit, Statement};
use crate::release::Release;
use crate::{Finding, format};

pub fn changing(finding: Finding, query: &Query, changes: Vec<Change>) -> Conclusion {
    let fragments = changes.iter().filter_map(Change::fragment);
    let finding = fragments.fold(finding, |finding, fragment| finding.snippet(FRAGMENT, fragment));
    with_changes(finding, query, changes)
}

/// Without a word of them in the finding.
pub fn with_changes(finding: Finding, query: &Query, changes: Vec<Change>) -> Conclusion {
    let mut conclusion = Conclusion::from(finding);
    (conclusion.remedy.table, conclusion.remedy.changes) = (query.table.clone(), changes);
    conclusion
}

/// For a finding that a reload cures, unless the pastes show that one has been tried. `needed` is what the config
/// must have by then.
pub fn reloading(mut finding: Finding, query: &Query, mut needed: Vec<Change>) -> Conclusion {
    if let Some(instead) = earlier_reload(query) {
        return finding.fix(instead).into();
    }
    finding.title += ": reload";
    finding.fix += " If one has run already, do not repeat it: paste its status.";
    needed.push(Change::Reload);
    let is_offline = query.is_offline_only();
    let call = controller_call(query, "POST", "segments", if is_offline { "/reload?type=OFFLINE" } else { "/reload" });
    let finding = match is_offline {
        true => finding.snippet("Reload (rebuilds indexes on every server)", call),
        false if is_hurt_by_commit(query) && !query.is_on_or_after(Release(1, 5)) => {
            finding.fix += " Before release 1.5, a reload of this upsert table can leave its replicas with different rows, \
                            since it commits consuming segments. Reload the others one by one, as the script of \
                            `segscope fix` does.";
            finding
        }
        false => finding
            .snippet("Reload (also commits consuming segments, which before 1.5 is unsafe for partial upsert)", call),
    };
    with_changes(finding, query, needed)
}

fn earlier_reload(query: &Query) -> Option<String> {
    let rest = "If this EXPLAIN is older than that, run it again. If not, Pinot cannot build this here: before release \
                1.0, a reload gives no dictionary to a column that was stored raw, and such segments must be rebuilt. \
                The servers' logs name any other cause.";
    Some(match query.catalog()?.reload()? {
        Reload::Needed => return None,
        Reload::NotNeeded => {
            format!("The servers say that their segments match the config, so a reload would do nothing. {rest}")
        }
        Reload::Finished => format!("A reload has finished, and another would do the same. {rest}"),
        Reload::Running { done, total } => format!(
            "A reload has done {} of {}. Wait for it, and start no other. If that count stands still, the servers' logs name the cause.",
            format::count(done),
            format::plural(total, "replica")
        ),
        Reload::Failed { segments } => format!(
            "The last reload failed for {}, and another would too. Its `segmentReloadFailures` give the cause.",
            format::plural(segments, "segment")
        ),
    })
}

fn is_hurt_by_commit(query: &Query) -> bool {
    let is_fragile = |upsert: Json| {
        upsert.get("mode").is_some_and(|mode| mode.to_text().eq_ignore_ascii_case("PARTIAL"))
            || upsert.get("dropOutOfOrderRecord").and_then(Json::as_bool) == Some(true)
            || upsert.get("outOfOrderRecordColumn").is_some_and(|column| column.as_str().is_some())
    };
    query.catalog().is_some_and(|catalog| catalog.settings(&["upsertConfig"]).any(is_fragile))
}

/// Whether a reload may leave consuming segments as they are, until they commit by themselves.
pub fn leaves_consuming(query: &Query) -> bool {
    let consumes =
        query.configs.iter().any(|config| config.is_realtime) || query.count("numConsumingSegmentsQueried") > Some(0);
    consumes && (!query.is_on_or_after(Release(0, 12)) || is_hurt_by_commit(query))
}

/// A rewrite of the user's statement or, failing that, of one predicate.
pub struct Rewritten {
    rewrite: Rewrite,
    pub is_whole: bool,
}

impl Rewritten {
    pub fn of(
        query: &Query,
        predicate: Option<&str>,
        edit: impl Fn(&Statement) -> Option<(Vec<Edit>, Fidelity)>,
    ) -> Option<Rewritten> {
        let made = |statement: Statement, is_whole| {
            let (edits, fidelity) = edit(&statement)?;
            Some(Rewritten { rewrite: statement.rewrite(edits, fidelity)?, is_whole })
        };
        let whole = || made(Statement::parse(&rewrite::runnable(query.sql.as_deref()?))?, true);
        // A plan's predicate is printed without the `NOT` above it.
        let is_negated =
            query.plan().is_some_and(|plan| plan.variants.iter().any(|own| own.find("FILTER_NOT").is_some()));
        whole().or_else(|| made(Statement::predicate(predicate.filter(|_| !is_negated)?), false))
    }

    /// `is_waiting` if it works only once the finding's changes are made.
    pub fn add_to(self, conclusion: &mut Conclusion, is_waiting: bool) {
        let what = if self.is_whole { "The statement, rewritten" } else { "The filter, rewritten" };
        let when = if is_waiting { " for after the change" } else { "" };
        let label = format!("{what}{when} ({})", self.rewrite.fidelity.label());
        let place = if is_waiting { conclusion.snippets.len() } else { 0 };
        conclusion.snippets.insert(place, Snippet { label, text: self.rewrite.text() });
        conclusion.remedy.rewrite = self.is_whole.then_some(self.rewrite);
    }
}

/// Adds a rewrite that needs the conclusion's changes.
pub fn then_rewriting(mut conclusion: Conclusion, rewritten: Option<Rewritten>) -> Conclusion {
    let is_waiting = !conclusion.remedy.changes.is_empty();
    rewritten.into_iter().for_each(|rewritten| rewritten.add_to(&mut conclusion, is_waiting));
    conclusion
}
