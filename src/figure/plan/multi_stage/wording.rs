//! Multi-stage operators in plain words.

use crate::plan::multi_stage::Operator;

/// Shown as a badge, or of no use at a glance.
const UNSAID: [&str; 7] =
    ["joinType", "aggType", "isSortOnSender", "isSortOnReceiver", "operator", "indexLookUp", "partitioned"];

/// What the operator works on.
pub fn subject(operator: &Operator) -> String {
    if let Some(table) = operator.table() {
        return table.to_owned();
    }
    let said: Vec<_> = operator.settings().filter(|(key, _)| !UNSAID.contains(&key.as_str())).collect();
    let part = |(key, value): &&(String, String)| match key.as_str() {
        _ if operator.kind() == "Project" && key != "columns" => key.clone(),
        "condition" | "predicate" | "distribution" | "exchangeStrategy" | "columns" | "aggregations" => {
            value.replace("_UTF-8'", "'")
        }
        "group" if value == "{}" => "no keys".to_owned(),
        _ if key.contains('#') || key.starts_with("sort") && key != "sorted" || key.starts_with("dir") => value.clone(),
        _ => format!("{key} {value}"),
    };
    said.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// How an exchange moves rows, in one word.
pub fn movement(exchange: &Operator) -> &'static str {
    let how = exchange.distribution().unwrap_or_default().to_ascii_lowercase();
    match how.as_str() {
        _ if exchange.attribute("partitioned").is_some() || how.starts_with("identity") => "stays local",
        _ if exchange.attribute("relExchangeType") == Some("PIPELINE_BREAKER") => "collected first",
        // Hashing by no key sends every row to one worker, as does having one receiver.
        _ if exchange.worker.as_ref().is_some_and(|worker| worker.receivers == 1) => "gather",
        "hash" | "singleton_exchange" => "gather",
        _ if exchange.is_shuffle() => "shuffle",
        _ if how.starts_with("broadcast") => "broadcast",
        _ => "exchange",
    }
}

/// By the first part of a name that matches, so the more specific come first.
const MEANINGS: &[(&str, &str)] = &[
    ("exchange", "A stage ends here: its rows are sent to the workers of the stage above."),
    ("mail_send", "A stage ends here: each worker sends its rows to the workers of the stage above."),
    ("mail_receive", "Takes the rows that the stage below sends."),
    ("join", "Joins its inputs. The second (right) one is held in memory. `$n` counts columns across both."),
    ("leafstage", "Hands this stage to the single-stage engine on the servers that hold the table."),
    ("instanceresponse", "Streams one server's result to the stage above."),
    ("intermediatecombine", "The servers run different plans, listed below."),
    ("alternative", "One of several plans, with the number of segments or servers that run it."),
    ("pruned", "A server ruled out all its segments from their metadata."),
    ("nosegments", "No segment is left to read."),
    ("noplaninformation", "The servers did not describe this stage."),
    ("filterfullscan", "Reads the column's values to test them. Under an AND, only for the docs that indexes left."),
    ("filterexpression", "Computes an expression for each doc. No index helps."),
    ("filterempty", "Nothing in these segments can match."),
    ("filtermatchentire", "Every doc matches, so nothing is tested."),
    ("index", "Finds the matching docs in an index."),
    ("filter", "Keeps the rows that meet the condition."),
    ("combine", "Merges the results of one server's segments."),
    ("docidset", "Passes matching docs on in batches. `maxDocs` is the batch size, summed over segments."),
    ("scan", "Reads a table."),
    ("aggregate", "Aggregates rows. A `LEAF` one does a part before the shuffle, and a `FINAL` one merges the parts."),
    ("groupby", "Groups and aggregates one segment's docs."),
    ("sort", "Sorts rows, or only applies a limit."),
    ("window", "Computes window functions, holding each partition in memory."),
    ("project", "Picks or computes columns. `$n` is the input's n-th column, from 0."),
    ("select", "Returns one segment's matching rows."),
    ("union", "Passes on the rows of all its inputs."),
    ("intersect", "Keeps the rows that are in every input."),
    ("minus", "Keeps the rows of the first input that no other has."),
    ("values", "Emits constant rows."),
    ("literal", "Emits constant rows."),
];

pub fn explanation(operator: &Operator) -> &'static str {
    let name = operator.name.to_ascii_lowercase();
    MEANINGS.iter().find(|(part, _)| name.contains(part)).map_or("", |(_, meaning)| meaning)
}
