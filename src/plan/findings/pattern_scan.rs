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
            proposes, from 1.5, an FST index (IFST where case is ignored, as by `LIKE`), or else a text index with \
            `TEXT_MATCH`.",
    silent: "It proposes no FST index before 1.5, where it makes every pattern of the column heed case. Nor for a raw or \
            multi-value column, for segments that may all be consuming, or for an expression that Lucene reads \
            otherwise than Java. It proposes no range for letters where IFST is wanted.",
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
    // Before 1.5 a scan ignores case whatever the plan prints, and an FST index does not.
    let may_be_old = !wants_ifst(query, scan) && !query.is_on_or_after(Release(1, 5));
    let range = rewrite(
        match is_multi_valued {
            _ if may_be_old && matches(query, scan).any(|own| own.pattern().has_letters()) => {
                Fidelity::Approximate("the range heeds case, which `LIKE` never does, nor `REGEXP_LIKE` before 1.5")
            }
            Some(_) => Fidelity::Exact,
            // Two values of one row could each meet one end of the range.
            None => Fidelity::ExactIf("the column has one value a row"),
        },
        &|pattern, column| {
            pattern
                .range(column)
                .filter(|_| is_multi_valued != Some(true) && !(wants_ifst(query, scan) && pattern.has_letters()))
        },
    );
    let may_have_ifst = |own: Releases| own.newest == Release::FUTURE || own.all_have(Release(1, 5));
    let can_have_fst = !may_be_old
        && !scan.is_raw(query)
        && !scan.may_be_only_consuming(query)
        && is_multi_valued != Some(true)
        && matched.is_some()
        && matches(query, scan).all(|own| own.means_the_same_to_lucene())
        // Servers before 1.5 cannot parse a config that names IFST.
        && (!wants_ifst(query, scan) || query.setting.release.is_none_or(may_have_ifst));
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
            let fst = match may_be_old && !scan.is_raw(query) {
                true => " Before release 1.5, an FST index would make every pattern of the column heed case.",
                false => "",
            };
            let fix =
                format!("{index}. That matches words, not characters, so check that the result stays the same.{fst}");
            then_rewriting(advise(fix, if words.is_some() { &[IndexKind::Text] } else { &[] }), words)
        }
    })
}

/// The indexes that answer the pattern together.
pub fn indexes(query: &Query, scan: &Scan) -> &'static [IndexKind] {
    if wants_ifst(query, scan) {
        &[IndexKind::Ifst, IndexKind::Inverted]
    } else {
        &[IndexKind::Fst, IndexKind::Inverted]
    }
}

/// Every pattern that the plan has for the scan's column.
fn matches<'a>(query: &'a Query, scan: &'a Scan) -> impl Iterator<Item = Match<'a>> {
    query.rows().filter_map(|row| Match::of(row.predicate().filter(|own| own.subject == scan.subject())?.text))
}

/// Whether any of them ignores case from 1.5 on, and some server may be that new.
fn wants_ifst(query: &Query, scan: &Scan) -> bool {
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
    fn fst_only_where_it_can_be_built_and_changes_no_answer() {
        let like = "FILTER_FULL_SCAN(operator:REGEXP_LIKE,predicate:regexp_like(a,'x.y'))";
        let (plan, new) = (explain(&[(9, like)], ""), r#"{"pinot-common": "1.5.1", "pinot-distribution": "1.5.1"}"#);
        assert!(text(RULE, &[&plan, new]).contains(r#""FST""#));
        for breaking in ["a[ -]b", r"a\$", "😀"] {
            assert!(!text(RULE, &[&explain(&[(9, &like.replace("x.y", breaking))], ""), new]).contains(r#""FST""#));
        }
        assert!(!text(RULE, &[&plan]).contains(r#""FST""#));
        assert!(!text(RULE, &[&plan, &new.replace("1.5.1", "1.4.0")]).contains(r#""FST""#));
        assert!(!text(RULE, &[&plan, new, &indexes(r#""noDictionaryColumns":["a"]"#)]).contains("fst"));
        assert!(!text(RULE, &[&explain(&[(2, like)], r#""numConsumingSegmentsQueried":2"#), new]).contains("fst"));
    }
}
