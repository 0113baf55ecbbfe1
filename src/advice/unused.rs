//! Indexes that the config has and that no logged query could use.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::diagnosis::{Conclusion, Rule, Subject};
use crate::names::without_type;
use crate::pinot::table_config::{Index, TableConfig};
use crate::plan::log::summary::Group;
use crate::plan::log::{Queries, Query};
use crate::{Severity, View, format, time};

pub const RULE: Rule = Rule {
    id: "index-unused-in-log",
    view: View::Plan,
    rank: 95,
    fires: "A pasted table config has an index on a column that no logged query filters on, or a star-tree none of whose \
            dimensions any query names. Always `info`: no script removes an index.",
    silent: "The log has under 20 queries of the table, lacks or cuts the SQL of one, or has `IN_SUBQUERY`. A statement with a join or a \
             subquery counts as using every column that it names, in any table.",
};

const FEWEST_QUERIES: usize = 20;

/// `queries` are in order of shape.
pub fn check(
    log: &Queries,
    queries: &[&Query],
    configs: &[Rc<TableConfig>],
    cut_length: Option<usize>,
) -> Vec<Conclusion> {
    let mut by_table: HashMap<String, Vec<&TableConfig>> = HashMap::default();
    for config in configs.iter().filter(|config| !config.indexes.is_empty() || !config.star_trees.is_empty()) {
        by_table.entry(config.name.to_ascii_lowercase()).or_default().push(config);
    }
    // `IN_SUBQUERY` has its statement in a literal, which no shape shows.
    by_table.retain(|_, _| !log.lower_case_shapes().iter().any(|shape| shape.contains("subquery")));
    let mut found: Vec<_> = by_table.values().filter_map(|sides| of_table(log, queries, sides, cut_length)).collect();
    found.sort_by(|left, right| left.title.cmp(&right.title));
    found
}

fn of_table(
    log: &Queries,
    queries: &[&Query],
    sides: &[&TableConfig],
    cut_length: Option<usize>,
) -> Option<Conclusion> {
    let table = &sides[0].name;
    let is_its: Vec<bool> = (0..log.store.names.count() as u32)
        .map(|name| without_type(log.name(name)).eq_ignore_ascii_case(table))
        .collect();
    let reads_it = |query: &&Query| is_its[query.table as usize] || log.entry(query).is_multi_stage;
    let mut own: Vec<&Query> = queries.iter().copied().filter(reads_it).collect();
    let count = own.iter().filter(|query| is_its[query.table as usize]).count();
    if count < FEWEST_QUERIES
        || own.iter().any(|query| log.statement(query).is_none_or(|sql| Some(sql.len()) == cut_length))
    {
        return None;
    }
    let span = Group::of(&own).span;
    // A sorted column costs nothing, and a timestamp index serves group keys too.
    let indexes = sides
        .iter()
        .flat_map(|side| &side.indexes)
        .filter(|(index, _)| !matches!(index, Index::Sorted | Index::Timestamp));
    let mut indexes: Vec<(String, String, bool)> = indexes
        .map(|(index, column)| {
            (
                format!("the {} index of {}", index.key(), format::code(column)),
                column.to_ascii_lowercase(),
                *index == Index::Json,
            )
        })
        .collect();
    let mut trees: Vec<&Vec<String>> = sides.iter().flat_map(|side| &side.star_trees).collect();
    own.dedup_by_key(|query| query.shape);
    for shape in own.iter().filter_map(|query| query.shape) {
        if indexes.is_empty() && trees.is_empty() {
            break;
        }
        let text = log.lower_case_shapes()[shape as usize].as_str();
        let is_simple = !text.contains("join") && text.matches("select").count() == 1;
        let filter = text.find("where").map_or("", |start| &text[start..]);
        let filter = if is_simple {
            filter.rsplit_once("group by").or(filter.rsplit_once("order by")).map_or(filter, |(filter, _)| filter)
        } else {
            text
        };
        // `JSON_EXTRACT_INDEX` needs its index wherever it stands.
        indexes.retain(|(_, column, is_json)| !names(if *is_json { text } else { filter }, column));
        trees.retain(|dimensions| !dimensions.iter().any(|column| names(text, &column.to_ascii_lowercase())));
    }
    let trees = trees.into_iter().map(|dimensions| format!("the star-tree on {}", format::names(dimensions, 4)));
    let (mut unused, mut seen): (Vec<String>, _) =
        (indexes.into_iter().map(|(name, ..)| name).chain(trees).collect(), HashSet::default());
    unused.retain(|name| seen.insert(name.clone()));
    unused.first()?;
    let when = span.map(|(first, last)| {
        format!(
            ", from {} to {} ({})",
            time::readable(first),
            time::readable(last),
            format::duration(last as f64 - first as f64)
        )
    });
    let sampled = if log.store.dropped > 0 { " Pinot kept other queries out of the log." } else { "" };
    let finding = RULE
        .finding(Severity::Info, format!("No logged query uses {} of {}", format::plural(unused.len(), "index"), format::code(table)))
        .evidence(format!("The log has {} of it{}. None needs {}.{sampled}", format::plural(count, "query"), when.unwrap_or_default(), format::list(&unused, 12)))
        .fix("Keep them unless logs of all brokers, over a time that covers your rarest reports, say the same. No script removes an index.");
    Some(finding.about([Subject::Log]))
}

fn names(text: &str, column: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(column)
        .any(|(at, _)| !text[..at].ends_with(is_in_name) && !text[at + column.len()..].starts_with(is_in_name))
}
