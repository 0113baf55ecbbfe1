//! A single-stage operator as a node of a tree.

use std::borrow::Cow;

use crate::figure::{Badge, Key, Node, Paint};
use crate::format;
use crate::plan::glossary;
use crate::plan::single_stage::{Method, Operator};

/// A card shows less than this; the detail panel has the whole row.
const LONGEST_SUBJECT: usize = 200;

/// What is highlighted: operators' names, and the columns or expressions that they test.
pub struct Evidence<'a>(pub Vec<&'a str>);

/// The node of `rows`, which are one operator in plans that differ at most in their segments' size.
pub fn node(rows: &[&Operator], depth: u32, evidence: &Evidence) -> Node {
    let row = rows[0];
    let (name, predicate) = (row.name(), row.predicate());
    let (method, zone) = (row.method(), zone(row));
    let (paint, badge) = look(method);
    let mut facts = vec![("Row".to_owned(), row.text.clone())];
    facts.extend(predicate.map(|tested| ("Tests".to_owned(), [tested.subject, " (", tested.kind, ")"].concat())));
    let subject = match predicate {
        Some(predicate) => format::clip(predicate.text, LONGEST_SUBJECT),
        None => sizes(rows).unwrap_or_else(|| format::clip(&subject(row), LONGEST_SUBJECT)),
    };
    let is_evidence = |term: &&str| *term == name || predicate.is_some_and(|predicate| predicate.subject == *term);
    Node {
        depth,
        name: name.to_owned(),
        subject,
        zone: zone.to_owned(),
        paint,
        badges: badge.map(|text| Badge::new(text, paint)).into_iter().collect(),
        is_remote: zone == "server",
        is_highlighted: evidence.0.iter().any(is_evidence),
        explanation: glossary::explain(name).to_owned(),
        facts,
        ..Node::default()
    }
}

/// The colour and the badge of a method.
pub fn look(method: Method) -> (Paint, Option<&'static str>) {
    match method {
        Method::Index => (Paint::Good, Some("index")),
        Method::Metadata => (Paint::Good, Some("no scan")),
        Method::Scan | Method::Expression => (Paint::Warning, Some("scan")),
        Method::Empty => (Paint::Muted, Some("no match")),
        Method::Pruned => (Paint::Muted, Some("pruned")),
        Method::MatchAll => (Paint::Neutral, Some("all rows")),
        Method::Logic | Method::Other => (Paint::Neutral, None),
    }
}

/// The keys of the colours that are in use.
pub fn legend(is_used: &dyn Fn(Paint) -> bool) -> Vec<Key> {
    let keys =
        [(Paint::Good, "index or metadata"), (Paint::Warning, "row-by-row scan"), (Paint::Muted, "nothing to read")];
    keys.into_iter().filter(|(paint, _)| is_used(*paint)).map(|(paint, label)| Key::new(paint, label)).collect()
}

fn subject(row: &Operator) -> Cow<'_, str> {
    match row.body().strip_prefix("groupKeys:").and_then(|lists| lists.split_once(", aggregations:")) {
        Some((keys, aggregations)) => format!("{aggregations} by {keys}").into(),
        None => row.subject().into(),
    }
}

fn zone(row: &Operator) -> &'static str {
    match row.name() {
        name if name.starts_with("FILTER_") => "segment",
        name if name.starts_with("BROKER_") => "broker",
        name if name.split('_').any(|word| word == "COMBINE") || row.method() == Method::Pruned => "server",
        _ => "segment",
    }
}

fn sizes(rows: &[&Operator]) -> Option<String> {
    let docs = || rows.iter().filter_map(|row| row.docs());
    let (least, most) = (docs().min()?, docs().max()?);
    let from = if least < most { format!("{} to ", format::count(least)) } else { String::new() };
    Some(format!("{from}{} a segment", format::plural(most, "doc")))
}
