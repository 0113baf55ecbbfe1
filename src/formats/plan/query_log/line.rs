//! One broker or server line, of any release: each figure is found by its key and legend, never by its place.

use super::pairs::{Keys, Meaning, split_value, take_number};
use crate::plan::log::{Entry, Field, Reply, Source, Store, Values};

/// A line up to its statement.
pub struct Line<'a> {
    pub entry: Entry,
    /// What follows the pairs; after `query=`, the statement.
    pub rest: &'a str,
    pub has_query: bool,
    pub hash: &'a str,
}

/// Reads the pairs that follow `requestId=`. Gives `None` for any other message about a request.
pub fn read<'a>(store: &mut Store, keys: &mut Keys, source: Source, text: &'a str) -> Option<Line<'a>> {
    let digits = text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'-').count();
    let (request_id, mut rest) = (text[..digits].parse().ok()?, &text[digits..]);
    let mut entry = Entry { source, request_id, ..Entry::default() };
    let (mut values, mut table, mut hash, mut has_query) = (Values::default(), "", "", false);
    let first_reply = store.replies.len();
    for position in 0.. {
        // A line that was wrapped by hand continues after a comma.
        let Some(next) = rest.strip_prefix(',').map(str::trim_ascii_start) else { break };
        let Some((meaning, mut text)) = keys.read(position, next, |name, legend| Meaning::of(name, legend, source))
        else {
            break;
        };
        match meaning {
            Meaning::Query => {
                (rest, has_query) = (text, true);
                break;
            }
            Meaning::Table => table = split_value(text).0,
            Meaning::Hash => hash = split_value(text).0,
            Meaning::Broker => entry.broker = Some(store.names.add(split_value(text).0)),
            Meaning::Engine => entry.is_multi_stage = text.starts_with("multi"),
            Meaning::ServerStats => read_replies(store, &mut text),
            Meaning::Numbers(fields) => {
                let is_realtime = source == Source::Server && table.ends_with("_REALTIME");
                for field in fields {
                    if let Some((field, number)) = field.zip(take_number(&mut text)) {
                        values.set(if is_realtime { field.for_realtime() } else { field }, number);
                    }
                    let Some(next) = text.strip_prefix('/') else { break };
                    text = next;
                }
            }
        }
        rest = split_value(text).1;
    }
    if values.get(Field::TimeUsedMs).or(values.get(Field::SegmentsQueried)).is_none() {
        store.replies.truncate(first_reply);
        return None;
    }
    // Before `queryEngine` was logged, only the list of tables marked the multi-stage engine.
    entry.is_multi_stage |= table.starts_with('[');
    entry.table = match table.strip_prefix('[') {
        Some(list) => store.names.add(&sorted_list(list.trim_end_matches(']'))),
        None => store.names.add(table),
    };
    entry.replies = first_reply as u32..store.replies.len() as u32;
    entry.values = store.pack(&values);
    Some(Line { entry, rest, has_query, hash })
}

/// The broker lists a join's tables in either order.
fn sorted_list(list: &str) -> String {
    let mut names: Vec<&str> = list.split(',').map(str::trim).collect();
    names.sort_unstable();
    names.join(", ")
}

/// Reads `(Server=SubmitDelayMs,…);host_O=0,9,412,0,1;…` and steps over it.
fn read_replies(store: &mut Store, text: &mut &str) {
    let end = memchr::memchr2(b')', b'\n', text.as_bytes()).filter(|_| text.starts_with("(Server="));
    let Some(end) = end.filter(|end| text.as_bytes()[*end] == b')') else { return };
    // Releases have only ever added columns at the end.
    let columns = text[..end].bytes().filter(|byte| *byte == b',').count() + 1;
    *text = &text[end + 1..];
    while let Some(next) = text.strip_prefix(';') {
        let name_end = memchr::memchr2(b'=', b'\n', next.as_bytes()).filter(|end| next.as_bytes()[*end] == b'=');
        let Some(name_end) = name_end else { return };
        let mut reply = Reply { server: store.names.add(&next[..name_end]), figures: [-1; 5] };
        *text = &next[name_end..];
        for column in 0..columns {
            // A server that was cut off in its figures is left out, or it would seem not to have answered.
            let Some(next) =
                text.strip_prefix(['=', ',']).filter(|next| next.starts_with(|c: char| c == '-' || c.is_ascii_digit()))
            else {
                return;
            };
            *text = next;
            if let Some((figure, number)) = reply.figures.get_mut(column).zip(take_number(text)) {
                *figure = number.try_into().unwrap_or(i32::MAX);
            }
        }
        store.replies.push(reply);
    }
}
