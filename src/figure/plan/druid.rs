//! A Druid plan as a tree.

use super::alike::fold_alike;
use crate::figure::{Badge, Block, Key, Node, Paint, Section, Tree};
use crate::plan::druid::{DruidPlan, Operator, Role};
use crate::plan::findings::HIGHLIGHT;
use crate::plan::outline::fingerprint;
use crate::{Options, format};

/// What the plan is, for when nothing is wrong with it.
pub fn verdict(plan: &DruidPlan) -> String {
    let Some(root) = plan.operators.first() else { return String::new() };
    let reads = plan.reads();
    let tables = plan.operators.iter().filter(|operator| matches!(operator.role, Role::Table));
    match reads.iter().find(|read| read.reads_segments()) {
        Some(read) => {
            let period = read.query.intervals.and_then(|at| plan.operators[at].coverage());
            let period = period.map(|(period, _)| format!(" over {period}")).unwrap_or_default();
            format!("A Druid `{}` that reads {}{period}.", root.name, read.table_names())
        }
        None if reads.is_empty() && tables.clone().next().is_some() => format!(
            "A Druid logical plan on {}. It holds no native query, so which segments it reads is not known; explain it without `plannerStrategy`.",
            format::names(tables.map(|table| &table.subject), 3)
        ),
        None if root.name.starts_with("Bindable") => {
            "A query on Druid's system tables, which the Broker answers without reading a segment.".to_owned()
        }
        None => format!("A Druid `{}` that reads no segments.", root.name),
    }
}

pub fn sections(plan: &DruidPlan, options: &Options) -> Vec<Section> {
    let mut nodes: Vec<Node> = plan.operators.iter().map(node).collect();
    // An outer query usually says eternity, which costs nothing: only the nearest query chooses segments.
    for read in plan.reads() {
        let (Some(at), Some(period)) = (read.query.intervals, read.period) else { continue };
        let (text, paint) = match read.reads_segments() {
            false => ("chooses no segments".to_owned(), Paint::Muted),
            true => (
                plan.operators[at].coverage().unwrap_or_default().1,
                if period.has_no_start() { Paint::Warning } else { Paint::Good },
            ),
        };
        nodes[at].paint = paint;
        nodes[at].badges.push(Badge::new(text, paint));
    }
    for at in options.list(HIGHLIGHT).filter_map(|at| at.parse::<usize>().ok()) {
        if let Some(node) = nodes.get_mut(at) {
            node.is_highlighted = true;
        }
    }
    let keys = [
        (Paint::Good, "skips segments by time"),
        (Paint::Warning, "reads every segment"),
        (Paint::Accent, "condition on __time"),
    ];
    let used = keys.into_iter().filter(|(paint, _)| nodes.iter().any(|node| node.paint == *paint));
    let legend = used.map(|(paint, label)| Key::new(paint, label)).collect();
    let branches = plan.branches().count();
    if branches > 1 {
        nodes.iter_mut().for_each(|node| node.depth += 1);
        nodes.insert(
            0,
            Node {
                name: "UNION ALL".to_owned(),
                subject: format::plural(branches, "branch"),
                is_marker: true,
                ..Node::default()
            },
        );
    }
    // A subject starts with its column or table, so a long OR over one column folds.
    let likeness =
        |node: &Node| fingerprint(&format!("{} {}", node.name, node.subject.split(' ').next().unwrap_or_default()));
    let labels: Vec<u64> = nodes.iter().map(likeness).collect();
    let tree = Tree { title: "Druid plan".to_owned(), nodes: fold_alike(nodes, &|at| labels[at]).0, legend };
    let caption = "Each query with its intervals, its filter and what it reads. Only the nearest query's intervals skip a table's segments. A plan alone cannot tell what the query cost.";
    let mut sections = vec![Section::new("Druid plan").caption(caption).with(Block::Tree(tree))];
    if !plan.facts.is_empty() {
        sections.push(Section::new("Statement").collapsed().with(Block::Facts(plan.facts.clone())));
    }
    sections
}

fn node(operator: &Operator) -> Node {
    let mut node = Node {
        depth: operator.depth,
        name: operator.name.clone(),
        subject: operator.subject.clone(),
        explanation: explain(operator).to_owned(),
        facts: operator.facts.clone(),
        ..Node::default()
    };
    match &operator.role {
        Role::Query(query) => {
            node.badges.extend((operator.depth > 0).then(|| Badge::new("subquery", Paint::Neutral)));
            node.badges
                .extend(query.limit.map(|limit| Badge::new(format!("limit {}", format::count(limit)), Paint::Neutral)));
        }
        Role::Filter { is_on_time: true } => {
            node.paint = Paint::Accent;
            node.badges.push(Badge::new("on __time", Paint::Accent));
        }
        _ => {}
    }
    node
}

fn explain(operator: &Operator) -> &'static str {
    match (&operator.role, operator.name.as_str()) {
        (Role::Intervals(_), _) => "The Broker sends the query only to segments that overlap these times.",
        (Role::Filter { is_on_time: true }, _) => {
            "A condition on time that is tested inside each segment. It skips none."
        }
        (Role::Filter { .. }, _) => "Part of the filter, which is applied inside each segment.",
        (Role::Table, _) => "A table, read from its segments on Historicals and running tasks.",
        (Role::Join, _) => "A hash join. All inputs but the leftmost are held in memory, and subqueries are run first.",
        (_, "scan") => "Returns rows without aggregating them.",
        (_, "timeseries") => "Aggregates, grouping by time at most.",
        (_, "topN") => "Ranks the values of one dimension. Each segment gives only its own top, so it is approximate.",
        (_, "groupBy") => "Aggregates exactly, by any dimensions.",
        (_, "windowOperator") => "Computes window functions over its input.",
        (_, "query") => "Part of a query whose type was not pasted.",
        (_, "union") => "Reads several tables as one.",
        (_, "unnest") => "Gives one row for each element of an array.",
        (_, "lookup" | "globalTable") => "Held in memory on every server.",
        (_, "inline") => "Rows written into the query itself.",
        (_, "external") => "Files outside Druid, read by tasks.",
        _ => "",
    }
}
