use super::advice::code;
use super::columns::Advice;
use super::remedies::{Rewritten, changing, leaves_consuming, reloading, then_rewriting};
use super::scans::{Scan, is_declared};
use crate::View;
use crate::diagnosis::{Fidelity, Rule};
use crate::paste::json::Json;
use crate::pinot::change::{Change, IndexKind};
use crate::plan::catalog::Catalog;
use crate::plan::{Query, rewrite};
use crate::release::Release;

pub const RULE: Rule = Rule {
    id: "json-scan",
    view: View::Plan,
    rank: 65,
    fires: "A filter reads JSON (`JSON_EXTRACT_SCALAR`) or a map key row by row.",
    silent: "It asks for the index before the rewrite, since `JSON_MATCH` fails without one, and only for the \
            rewrite if the table config has the index.",
};

pub fn check(query: &Query, scan: &Scan) -> Advice {
    let is_map = scan.operator.name() == "FILTER_MAP";
    if !is_map && !scan.function().is_some_and(|function| function.starts_with("jsonextract")) {
        return Advice::Pass;
    }
    let name = scan.operator.setting("column").filter(|_| is_map).unwrap_or(scan.column());
    let column = code(name);
    // Before 0.12, `jsonIndexConfigs` is accepted and ignored.
    let is_ignored = query.setting.release.is_some_and(|own| own.all_lack(Release(0, 12)))
        && !query
            .config()
            .is_some_and(|config| config.listed(crate::pinot::table_config::Index::Json).any(|own| own == name));
    let is_indexed = is_declared(query, IndexKind::Json, name) && !is_ignored;
    let is_narrow = is_indexed && query.catalog().is_some_and(|catalog| leaves_out(catalog, name));
    let rewritten = Rewritten::of(query, Some(scan.predicate.text), |statement| {
        let (edits, fidelity) = rewrite::json::edits(statement, scan.subject()).filter(|_| !is_narrow)?;
        let fidelity = match query.handles_nulls() {
            true => fidelity.max(Fidelity::Approximate("it takes a null for no match, also under `NOT`")),
            false => fidelity,
        };
        let waiting = Fidelity::ExactIf("the segments that consume now have committed");
        Some((edits, if !is_indexed && leaves_consuming(query) { fidelity.max(waiting) } else { fidelity }))
    });
    let rewrite = match rewritten {
        Some(_) => "filter with `JSON_MATCH`",
        None => "rewrite the filter as `JSON_MATCH`. Check the result: it compares text and knows no default value",
    };
    let fix = match (is_map, is_indexed) {
        (true, true) => {
            format!("Reload the table: {column} has a JSON index in its config, but these segments do not use it.")
        }
        (true, false) => format!("Give {column} a JSON index and reload; map filters then use the index."),
        (false, true) if is_narrow => format!(
            "{column} has a JSON index that leaves some paths or values out, and `JSON_MATCH` finds no row by those. \
             Use it only if the index has this one."
        ),
        (false, true) => format!("{column} has a JSON index, which this function does not use: {rewrite}."),
        (false, false) => {
            format!("First give {column} a JSON index and reload, since `JSON_MATCH` fails without it. Then {rewrite}.")
        }
    };
    let finding = RULE
        .finding(
            scan.severity(query),
            format!("The {} in {column} is read row by row", if is_map { "map" } else { "JSON" }),
        )
        .evidence(scan.evidence(query))
        .fix(scan.caveat(query).to_owned() + &fix);
    let changes = Vec::from_iter((!is_indexed).then(|| Change::Index(IndexKind::Json, name.to_owned())));
    Advice::Give(match is_map && is_indexed {
        true => reloading(finding, query, changes),
        false => then_rewriting(changing(finding, query, changes), rewritten),
    })
}

fn leaves_out(catalog: Catalog, column: &str) -> bool {
    const LIMITS: [&str; 7] =
        ["includePaths", "excludePaths", "excludeFields", "indexPaths", "excludeArray", "maxLevels", "maxValueLength"];
    let listed = catalog.settings(&["tableIndexConfig", "jsonIndexConfigs"]).filter_map(|all| all.get(column));
    let fields = catalog.settings(&["fieldConfigList"]).flat_map(|list| list.items());
    let fields = fields.filter(|field| field.get("name").is_some_and(|name| name.to_text() == column));
    let is_set = |limit: Json| !["null", "false", "[]", "[ ]", "0", "-1"].contains(&limit.text);
    let mut indexes = listed.chain(fields.filter_map(|field| field.at(&["indexes", "json"])));
    indexes.any(|index| LIMITS.iter().filter_map(|key| index.get(key)).any(is_set))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn the_index_comes_before_the_rewrite() {
        let plan = explain(&[(9, &expression("jsonextractscalar(j,'$.os','STRING') = 'ios'"))], "");
        assert_eq!(ids(&[&plan]), [RULE.id]);
        let said = text(RULE, &[&plan]);
        assert!(said.contains("First give `j`") && said.contains(r#"JSON_MATCH("j", '"$.os"=''ios''')"#), "{said}");
        assert!(!text(RULE, &[&plan, &indexes(r#""jsonIndexColumns":["j"]"#)]).contains("jsonIndexColumns"));
    }

    #[test]
    fn a_column_keeps_its_whole_name() {
        for column in ["payload.attrs", "order-attrs", "order attrs", "user's"] {
            let plan =
                explain(&[(9, &expression(&format!("jsonextractscalar({column},'$.os','STRING') = 'ios'")))], "");
            let said = text(RULE, &[&plan]);
            assert!(said.contains(&format!("First give `{column}`")), "{said}");
        }
    }

    #[test]
    fn a_map_filter_scans_only_when_it_delegates_to_an_expression() {
        let map = |to| {
            format!(
                "FILTER_MAP(column:m,key:k,indexLookUp:map_index,operator:EQ,predicate:item(m,'k') = '1',delegateTo:{to})"
            )
        };
        assert!(text(RULE, &[&explain(&[(9, &map("expression_filter"))], "")]).contains("The map in `m`"));
        assert!(ids(&[&explain(&[(9, &map("json_match"))], "")]).is_empty());
    }
}
