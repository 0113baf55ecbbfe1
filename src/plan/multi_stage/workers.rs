//! `EXPLAIN IMPLEMENTATION PLAN`: a drawn tree of `[stage]@host:port|[worker] OPERATOR`.

use foldhash::HashMap;

use super::{Indents, Operator};
use crate::plan::outline::Outline;

pub const SEND: &str = "MAIL_SEND";
pub const RECEIVE: &str = "MAIL_RECEIVE";

/// Where a row of a worker plan runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Worker {
    /// `host:port`.
    pub address: String,
    /// Not printed by Pinot 1.0.
    pub id: Option<u32>,
    /// For a send, how many workers it writes to.
    pub receivers: usize,
}

/// The plans in `text`. Lines that belong to none are passed over.
pub fn read(text: &str) -> Vec<Vec<Operator>> {
    let mut plans: Vec<Vec<Operator>> = Vec::new();
    let mut indents = Indents::default();
    for mut line in text.lines() {
        while let Some((indent, mut operator, rest)) = row(line) {
            if !indents.is_inside(indent) {
                indents = Indents::default();
                plans.push(Vec::new());
            }
            operator.depth = indents.depth(indent);
            plans.last_mut().into_iter().for_each(|plan| plan.push(std::mem::take(&mut operator)));
            line = rest;
        }
    }
    plans.retain(|plan| plan.len() > 1 && plan.iter().any(|operator| [SEND, RECEIVE].contains(&&*operator.name)));
    plans
}

/// The first row in `line`: its indent, itself and what follows it.
fn row(line: &str) -> Option<(usize, Operator, &str)> {
    let (lead, place) = line.split_once("]@")?;
    let (lead, stage) = lead.rsplit_once('[')?;
    let (place, body) = place.split_once(' ')?;
    // Pinot writes no line break after `LITERAL`.
    let (body, rest) = body.split_at(if body.starts_with("LITERAL") { "LITERAL".len() } else { body.len() });
    let body = body.split(" <-").next()?.trim_end_matches([' ', '\t', '|', '"']);
    let (address, id) = place.split_once("|[").unwrap_or((place, ""));
    let (call, receivers) = body.split_once("->{").unwrap_or((body, ""));
    let (name, attributes) = describe(call);
    let receivers = receivers.split("|[").skip(1).map(|ids| ids.split(']').next().unwrap_or(ids).split(',').count());
    let worker =
        Worker { address: address.into(), id: id.trim_end_matches(']').parse().ok(), receivers: receivers.sum() };
    let operator = Operator {
        name: name.to_owned(),
        text: format!("[{stage}]@{place} {body}"),
        attributes,
        stage: stage.parse().ok()?,
        worker: Some(worker),
        ..Operator::default()
    };
    let indent = lead.chars().rev().take_while(|letter| letter.is_whitespace() || "│├└─".contains(*letter)).count();
    name.starts_with(|letter: char| letter.is_ascii_uppercase()).then_some((indent, operator, rest))
}

/// The name in `MAIL_SEND(HASH_DISTRIBUTED)[SORTED]`, `TABLE SCAN (t) null` or `SORT LIMIT 5`, and the rest as attributes.
fn describe(call: &str) -> (&str, Vec<(String, String)>) {
    let pair = |key: &str, value: &str| (key.to_owned(), value.to_owned());
    if let Some(bounds) = call.strip_prefix("SORT ") {
        let words: Vec<&str> = bounds.split(' ').collect();
        return ("SORT", words.chunks_exact(2).map(|bound| pair(&bound[0].to_ascii_lowercase(), bound[1])).collect());
    }
    let Some((name, rest)) = call.split_once('(') else { return (call, Vec::new()) };
    let (argument, marks) = rest.split_once(')').unwrap_or((rest, ""));
    let key = if name.starts_with("MAIL_") { "distribution" } else { "table" };
    let marks = ["PARTITIONED", "SORTED"].into_iter().filter(|mark| marks.contains(mark));
    let marks = marks.map(|mark| pair(&mark.to_ascii_lowercase(), "true"));
    (name.trim_end(), std::iter::once(pair(key, argument)).chain(marks).collect())
}

/// The sender under `receive` whose operators are printed. The other workers run the same ones.
pub fn expanded_sender(outline: &Outline, receive: usize) -> Option<usize> {
    outline.children(receive).max_by_key(|sender| outline.subtree(*sender).len())
}

/// A stage that is printed under a second receive is a spool.
pub fn mark_spools(operators: &mut [Operator], outline: &Outline) {
    let mut firsts: HashMap<u64, usize> = HashMap::default();
    let mut is_copy = vec![false; operators.len()];
    for at in 0..operators.len() {
        is_copy[at] |= outline.parent(at).is_some_and(|parent| is_copy[parent]);
        if operators[at].name != RECEIVE || is_copy[at] {
            continue;
        }
        let Some(sender) = expanded_sender(outline, at) else { continue };
        outline.children(at).for_each(|other| is_copy[other] = other != sender);
        let first = *firsts.entry(operators[sender].stage.into()).or_insert(sender);
        operators[sender].shared_with = (first != sender).then_some(first);
    }
}
