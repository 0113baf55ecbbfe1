use super::advice::code;
use super::columns::Advice;
use super::remedies::{Rewritten, changing, then_rewriting};
use super::scans::{Scan, is_declared};
use crate::View;
use crate::diagnosis::{Fidelity, Rule};
use crate::pinot::change::{Change, IndexKind};
use crate::pinot::table_config::Index;
use crate::plan::rewrite::pattern::{Match, Pattern};
use crate::plan::{Query, sql};
use crate::release::{Release, Releases};

pub const RULE: Rule = Rule {
    id: "pattern-scan",
    view: View::Plan,
    rank: 64,
    fires: "`LIKE` or `REGEXP_LIKE` is answered by `FILTER_FULL_SCAN`. A prefix is rewritten as a range. Otherwise it \
            proposes an FST index (IFST where case is ignored, as `LIKE` does from 1.5), or for a raw column a text \
            index with `TEXT_MATCH`.",
    silent: "It proposes no FST index for a raw or multi-value column, for segments that may all be consuming, or for \
            an expression that Lucene reads otherwise than Java. It proposes no range where case is ignored.",
};

pub fn check(query: &Query, scan: &Scan) -> Advice {
    if scan.wanted_index() != Some(Index::Fst) {
        return Advice::Pass;
    }
    let column = code(scan.subject());
    let finding = RULE
        .finding(scan.severity(query), format!("A pattern is matched against {column} row by row"))
        .evidence(scan.evidence(query));
    let advise = |fix: String, kinds: &[IndexKind]| {
        let missing = kinds.iter().filter(|kind| !is_declared(query, **kind, scan.subject()));
        let changes = missing.map(|kind| Change::Index(*kind, scan.subject().to_owned())).collect();
        changing(finding.clone().fix(scan.caveat(query).to_owned() + &fix), query, changes)
    };
    let matched = Match::of(scan.predicate.text);
    let is_multi_valued = query.catalog().and_then(|catalog| catalog.is_multi_valued(scan.subject()));
    let rewrite = |fidelity, condition: &dyn Fn(&Pattern, &str) -> Option<String>| {
        Rewritten::of(query, Some(scan.predicate.text), |statement| {
            Some((matched.as_ref()?.edits(statement, condition), fidelity))
        })
    };
    // Two values of one row could each meet one end of the range.
    let range = rewrite(
        if is_multi_valued.is_some() { Fidelity::Exact } else { Fidelity::ExactIf("the column has one value a row") },
        &|pattern, column| {
            pattern
                .range(column)
                .filter(|_| is_multi_valued != Some(true) && !(ignores_case(query, scan) && pattern.has_letters()))
        },
    );
    let may_have_ifst = |own: Releases| own.newest == Release::FUTURE || own.all_have(Release(1, 5));
    let can_have_fst = !scan.is_raw(query)
        && !scan.may_be_only_consuming(query)
        && is_multi_valued != Some(true)
        && matched.is_some()
        && matches(query, scan).all(|own| own.means_the_same_to_lucene())
        // Servers before 1.5 cannot parse a config that names IFST.
        && (!ignores_case(query, scan) || query.setting.release.is_none_or(may_have_ifst));
    let by_fst = format!("an `{}` and an inverted index, and reload", indexes(query, scan)[0].key());
    Advice::Give(match range {
        Some(range) => {
            let by_range = "A prefix is a range: filter on that. It needs no change to the table.";
            let mut conclusion = match can_have_fst && !range.is_whole {
                true => advise(
                    format!("{by_range} If the query cannot change, give {column} {by_fst}."),
                    indexes(query, scan),
                ),
                false => advise(by_range.to_owned(), &[]),
            };
            range.add_to(&mut conclusion, false);
            conclusion
        }
        None if can_have_fst => {
            advise(format!("Give {column} {by_fst}. The query stays as it is."), indexes(query, scan))
        }
        None => {
            let words = rewrite(Fidelity::Approximate("it ignores case and skips stop words"), &Pattern::text_match);
            let is_indexed = is_declared(query, IndexKind::Text, scan.subject());
            let index = if is_indexed {
                format!("{column} has a text index, which only `TEXT_MATCH` uses")
            } else {
                format!("Give {column} a `text` index, reload, and filter with `TEXT_MATCH`")
            };
            let fix = format!("{index}. That matches words, not characters, so check that the result stays the same.");
            then_rewriting(advise(fix, if words.is_some() { &[IndexKind::Text] } else { &[] }), words)
        }
    })
}

/// The indexes that answer the pattern together.
pub fn indexes(query: &Query, scan: &Scan) -> &'static [IndexKind] {
    if ignores_case(query, scan) {
        &[IndexKind::Ifst, IndexKind::Inverted]
    } else {
        &[IndexKind::Fst, IndexKind::Inverted]
    }
}

/// Every pattern that the plan has for the scan's column.
fn matches<'a>(query: &'a Query, scan: &'a Scan) -> impl Iterator<Item = Match<'a>> {
    let rows = query.rows();
    rows.filter_map(|row| Match::of(row.predicate().filter(|own| own.subject == scan.subject())?.text))
}

/// Whether any of them does, or may on some server.
fn ignores_case(query: &Query, scan: &Scan) -> bool {
    let has_like = query.sql.as_deref().is_some_and(|text| sql::has_word(text, "like"));
    let has_new_servers =
        query.setting.release.is_some_and(|own| own.newest != Release::FUTURE && !own.all_lack(Release(1, 5)));
    matches(query, scan).any(|own| own.ignores_case)
        || has_like && (has_new_servers || query.is_on_or_after(Release(1, 5)))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn fst_only_where_it_can_be_built() {
        let like = "FILTER_FULL_SCAN(operator:REGEXP_LIKE,predicate:regexp_like(a,'^x'))";
        assert!(text(RULE, &[&explain(&[(9, like)], "")]).contains(r#""FST""#));
        assert!(!text(RULE, &[&explain(&[(9, like)], ""), &indexes(r#""noDictionaryColumns":["a"]"#)]).contains("fst"));
        assert!(!text(RULE, &[&explain(&[(2, like)], r#""numConsumingSegmentsQueried":2"#)]).contains("fst"));
    }
}
