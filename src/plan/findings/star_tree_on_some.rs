use super::advice::{consuming, highlight, segments};
use super::remedies::{changing, reloading, with_changes};
use crate::diagnosis::{Conclusion, Rule};
use crate::pinot::change::Change;
use crate::plan::Query;
use crate::plan::single_stage::{Method, Variant};
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "star-tree-not-loaded",
    view: View::Plan,
    rank: 41,
    fires: "Some segments answer from a star-tree while others aggregate raw rows.",
    silent: "The others are consuming, match nothing or need no scan, or the query turns null handling on. If the config has no \
            star-tree, it advises no reload, which would delete those that are left.",
};

pub const STAR_TREE: &str = "FILTER_STARTREE_INDEX";

pub fn is_used(query: &Query) -> bool {
    query.plan().is_some_and(|plan| plan.variants.iter().any(has_star_tree))
}

fn has_star_tree(variant: &Variant) -> bool {
    variant.find(STAR_TREE).is_some()
}

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(plan) = query.plan().filter(|_| is_used(query)) else { return };
    let reads_rows = |variant: &Variant| {
        let is_free = variant.is_empty() || variant.is_pruned() || variant.uses(Method::Metadata);
        !has_star_tree(variant) && !is_free && variant.find("FAST_FILTERED_COUNT").is_none()
    };
    let lacking = plan.segments_where(&reads_rows);
    if lacking.is_some_and(|lacking| lacking <= consuming(query)) || query.handles_nulls() {
        return;
    }
    let finding = RULE
        .finding(Severity::Warning, format!("The star-tree is missing from {}", segments(query, lacking)))
        .evidence(format!(
            "`{STAR_TREE}` answers for {}; the others filter and aggregate raw rows.",
            segments(query, plan.segments_where(&has_star_tree))
        ));
    let has_default = |catalog: crate::plan::catalog::Catalog| {
        catalog.settings(&["tableIndexConfig", "enableDefaultStarTree"]).any(|flag| flag.as_bool() == Some(true))
    };
    let conclusion = match query.config() {
        Some(config) if config.star_trees.is_empty() && !query.catalog().is_some_and(has_default) => {
            let fix = "The table config has no star-tree, so a reload builds none, and with `enableDynamicStarTreeCreation` \
                       it deletes those that are left. Put it back in `starTreeIndexConfigs` first. The metadata of a \
                       segment that has it gives its definition, under `star-tree-index`.";
            with_changes(finding.fix(fix), query, vec![Change::KeepStarTrees])
        }
        config => build(finding, query, config.map(|config| config.builds_star_trees_on_reload)),
    };
    found.push(highlight(conclusion, &[], &[STAR_TREE]));
}

/// For segments that lack a star-tree of the config. `is_dynamic` is `None` without the config.
pub fn build(finding: Finding, query: &Query, is_dynamic: Option<bool>) -> Conclusion {
    let fix = match is_dynamic {
        Some(true) => {
            let fix = "Reload the table: `enableDynamicStarTreeCreation` is on already.";
            return reloading(finding.fix(fix), query, Vec::new());
        }
        Some(false) => "Set `enableDynamicStarTreeCreation`, without which a reload builds no star-tree, then reload.",
        None => {
            "Check that `starTreeIndexConfigs` still has it, or a reload deletes those that are left. Then set \
             `enableDynamicStarTreeCreation`, without which a reload builds no star-tree, and reload."
        }
    };
    changing(finding.fix(fix), query, vec![Change::BuildStarTrees, Change::Reload])
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn silences_the_advice_for_the_scan() {
        assert_eq!(ids(&[&explain(&[(8, super::STAR_TREE), (16, SCAN)], "")]), [RULE.id]);
    }

    #[test]
    fn silent_when_the_rest_cannot_or_need_not_have_one() {
        let star = (8, super::STAR_TREE);
        assert_eq!(severity(RULE, &[&explain(&[star, (2, SCAN)], r#""numConsumingSegmentsQueried":2"#)]), None);
        assert_eq!(severity(RULE, &[&explain(&[star, (16, EMPTY)], "")]), None);
        let sql = "SET enableNullHandling=true; SELECT SUM(m) FROM t";
        assert_eq!(severity(RULE, &[sql, &explain(&[star, (16, SCAN)], "")]), None);
    }
}
