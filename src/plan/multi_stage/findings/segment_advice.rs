//! Puts each leaf stage's segment operators before the single-stage rules.

use std::rc::Rc;

use crate::Finding;
use crate::pinot::table_config::without_type;
use crate::plan::findings::HIGHLIGHT;
use crate::plan::multi_stage::{Explain, Leaf, Marks, Picture, SegmentPlan};
use crate::plan::single_stage::{Operator, PlanSet, Variant};
use crate::plan::{Engine, Query, Response};

pub fn check(query: &Query, explain: &Explain) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    let mut seen = foldhash::HashSet::default();
    // With several tables, the query's conditions cannot be told apart.
    let sql = query.sql.clone().filter(|_| explain.tables().len() == 1);
    for leaf in explain.leaves().iter().filter(|leaf| !leaf.plans.is_empty()) {
        let alone = leaf_query(query, explain, leaf, sql.clone());
        let variants = alone.plan().map_or(&[][..], |plan| &plan.variants);
        // The rules that point at no operator are about a whole response, which a leaf is not.
        for finding in alone.findings().iter().filter(|finding| finding.focus.get(HIGHLIGHT).is_some()) {
            let is_evidence = |row: &Operator| {
                let subject = row.predicate().map(|predicate| predicate.subject);
                finding.focus.list(HIGHLIGHT).any(|term| term == row.name() || Some(term) == subject)
            };
            let marked = leaf.plans.iter().zip(variants).flat_map(|(plan, variant)| {
                let rows = variant.operators.iter().enumerate().filter(|(_, row)| is_evidence(row));
                rows.map(|(at, _)| plan.roots[0] + at)
            });
            let mut finding = Marks::point(finding.clone(), Picture::Plan, &marked.collect::<Vec<_>>());
            finding.evidence = format!("On `{}` in stage {}: {}", leaf.table, leaf.stage, finding.evidence);
            found.extend(seen.insert(format!("{} {}", leaf.table, finding.title)).then_some(finding));
        }
    }
    found
}

/// The leaf as a query of its own, with its table's config and its own share of the run.
fn leaf_query(query: &Query, explain: &Explain, leaf: &Leaf, sql: Option<Rc<str>>) -> Query {
    let variant = |plan: &SegmentPlan| {
        let rows = &explain.operators[explain.outline.subtree(plan.roots[0])];
        let operators = rows.iter().map(|row| Operator {
            text: row.single_stage_text(),
            depth: row.depth - rows[0].depth,
            ..Operator::default()
        });
        Variant { segments: Some(plan.segments), operators: operators.collect(), servers: Vec::new() }
    };
    let table = without_type(&leaf.table);
    let mut explained = Response::default();
    explained.engine = Engine::MultiStage;
    explained.plan = Some(PlanSet { head: Vec::new(), variants: leaf.plans.iter().map(variant).collect() });
    let mut alone = Query::of(Rc::new(explained), sql);
    alone.table = Some(table.to_owned());
    alone.configs =
        query.configs.iter().filter(|config| config.name.is_empty() || config.name == table).cloned().collect();
    #[cfg(feature = "logs")]
    {
        alone.run = query.stages().and_then(|stages| stages.leaf_response(table, leaf.stage)).map(Rc::new);
    }
    alone
}
