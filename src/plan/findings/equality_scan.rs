use super::advice::code;
use super::columns::Advice;
use super::remedies::changing;
use super::scans::{Scan, can_have_bloom, is_declared};
use crate::View;
use crate::diagnosis::Rule;
use crate::pinot::change::{Change, IndexKind};
use crate::pinot::table_config::Index;
use crate::plan::Query;

pub const RULE: Rule = Rule {
    id: "needs-inverted-index",
    view: View::Plan,
    rank: 62,
    fires: "`=`, `IN` or their negations are answered by `FILTER_FULL_SCAN`. Only `info` beside an index lookup \
            under an AND, or when little is scanned.",
    silent: "The run shows that most scanned rows match, or the query sets `skipIndexes`. A raw column can have no \
            inverted index, so for a lookup it proposes a bloom filter.",
};

pub fn check(query: &Query, scan: &Scan) -> Advice {
    if scan.wanted_index() != Some(Index::Inverted) {
        return Advice::Pass;
    }
    if scan.mostly_matches(query) {
        return Advice::Withhold;
    }
    let column = code(scan.subject());
    let (fix, changes) = match scan.is_raw(query) {
        true => for_raw_column(query, scan),
        false => (format!("Add {column} to `invertedIndexColumns` and reload."), scan.plain_indexes(query)),
    };
    let finding = RULE
        .finding(scan.severity(query), format!("{column} is scanned: no inverted index serves it"))
        .evidence(scan.evidence(query))
        .fix(scan.caveat(query).to_owned() + &fix);
    Advice::Give(changing(finding, query, changes))
}

/// A value that is in every segment lets a bloom filter skip none.
const FEW_VALUES: f64 = 1_000.0;

fn for_raw_column(query: &Query, scan: &Scan) -> (String, Vec<Change>) {
    let raw = format!("{} is stored raw, and an inverted index needs a dictionary.", code(scan.subject()));
    let has_few_values =
        query.catalog().and_then(|catalog| catalog.cardinality(scan.subject())).is_some_and(|count| count < FEW_VALUES);
    if has_few_values
        || !matches!(scan.predicate.kind, "EQ" | "IN")
        || !can_have_bloom(query, scan.subject())
        || is_declared(query, IndexKind::Bloom, scan.subject())
    {
        let how = "To give it one, take it out of `noDictionaryColumns` and set any `encodingType` of it to DICTIONARY. From \
                   release 1.0 a reload then builds both; before that, only new segments get them.";
        return (format!("{raw} {how}"), Vec::new());
    }
    let fix =
        format!("{raw} Add it to `bloomFilterColumns` and reload: servers then skip the segments that lack the value.");
    (fix, vec![Change::Index(IndexKind::Bloom, scan.subject().to_owned())])
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn the_fix_keeps_the_columns_already_indexed() {
        let said = text(RULE, &[&explain(&[(9, SCAN)], ""), &indexes(r#""invertedIndexColumns":["z"]"#)]);
        assert!(said.contains(r#"{"tableIndexConfig":{"invertedIndexColumns":["z","a"]}}"#), "{said}");
    }

    #[test]
    fn weighs_what_was_measured() {
        let plan = explain(&[(9, SCAN)], "");
        assert_eq!(severity(RULE, &[&plan]), Some(Warning));
        assert_eq!(ids(&[&plan, &scanned(9_000_000, 5)]), [RULE.id], "one diagnosis for both");
        assert_eq!(severity(RULE, &[&plan, &scanned(900, 5)]), Some(Info));
        assert_eq!(severity(RULE, &[&plan, &scanned(9_000_000, 8_000_000)]), None);
    }

    #[test]
    fn an_indexed_sibling_makes_it_minor() {
        assert_eq!(
            severity(RULE, &[&explain(&[(9, &format!("FILTER_AND\n {OTHER_INDEX}\n {SCAN}"))], "")]),
            Some(Info)
        );
    }

    #[test]
    fn heeds_raw_columns_and_skipped_indexes() {
        let plan = explain(&[(9, SCAN)], "");
        assert!(text(RULE, &[&plan, &indexes(r#""noDictionaryColumns":["a"]"#)]).contains("is stored raw"));
        assert_eq!(severity(RULE, &["SET skipIndexes='a=inverted'; SELECT SUM(m) FROM t WHERE a = 1", &plan]), None);
    }
}
