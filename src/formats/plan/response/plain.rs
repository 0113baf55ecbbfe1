//! What the core module may answer for: documents in which nothing is left that another format could read.

use super::{drawn, grid};
use crate::formats::{Claim, Taken};
use crate::paste::json::Json;
use crate::paste::{Document, Kind, table};
use crate::plan::sql;

/// The keys of a request to a broker.
const REQUEST_KEYS: [&str; 3] = ["sql", "trace", "queryOptions"];

/// Whether a build with every format would make just the same of `document` as these claims did.
pub fn is_understood_whole(document: &Document, taken: &[Taken]) -> bool {
    match (document.kind, taken) {
        (_, []) => false,
        (Kind::Text, _) => is_plan_and_sql(document.text),
        (_, [Taken { claim: Claim::Aside(_), .. }]) => Json::parse(document.text)
            .is_ok_and(|json| json.is_object() && json.entries().all(|(key, _)| REQUEST_KEYS.contains(&&*key))),
        // JSON is of the first format that claims it, and none before this in the full list claims a broker's response.
        _ => true,
    }
}

fn is_plan_and_sql(text: &str) -> bool {
    let statements = sql::statements(text);
    // Druid's console copies a table as `VALUES`.
    let queries = statements.iter().filter(|(_, statement)| !sql::has_word(statement, "values"));
    // What follows a blank line may be another output.
    let queries = queries.filter(|(_, statement)| statement.lines().all(|line| !line.trim().is_empty()));
    let of_sql: foldhash::HashSet<&str> = queries.flat_map(|(_, statement)| statement.lines()).map(str::trim).collect();
    text.lines().map(str::trim).all(|line| {
        !line.contains(char::is_alphanumeric) || is_plan_row(line) || (of_sql.contains(line) && !may_be_logged(line))
    })
}

fn may_be_logged(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["trace", "debug", "info", "warn", "error", "fatal", "severe"].iter().any(|level| line.contains(level))
}

/// A row of a plan or its table's header, without a remark after it.
fn is_plan_row(line: &str) -> bool {
    let mut words =
        line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let is_header = words.all(|word| grid::COLUMNS.iter().any(|title| table::is_titled(word, title)));
    is_header || grid::from_line(line).is_some() || drawn::node(line).is_some_and(|(_, row)| line.ends_with(row))
}
