//! The coordinator's load-queue log lines:
//! `Server[h:8083, historical, hot] has 37 left to load, 0 left to drop, 1,024 bytes queued, 4,096 bytes served.`

use super::{Intake, amount, is_historical};
use crate::balance::inventory::{Queue, ServerFacts};
use crate::format::plural;
use crate::paste::ending::Ending;
use crate::paste::{Document, Kind, ReadError, log};

pub(super) fn read(document: &Document, intake: &mut Intake) -> Result<Option<&'static str>, ReadError> {
    if document.kind == Kind::Json {
        return Ok(None);
    }
    let (document, note) = document.up_to_cut(&last_line);
    let (text, mut lines, mut servers) = (document.text, 0, foldhash::HashSet::default());
    for at in memchr::memmem::find_iter(text.as_bytes(), "Server[") {
        // Entries are short; the bound keeps one endless line from being searched again and again.
        if let Some((name, facts)) = entry(&text[at + "Server[".len()..text.floor_char_boundary(at + 600)]) {
            servers.insert(intake.describe(name, facts));
            lines += 1;
        }
    }
    intake.listing.is_one_server |= servers.len() == 1;
    if lines > servers.len() {
        let (lines, servers) = (plural(lines, "load-queue line"), plural(servers.len(), "server"));
        intake.notes.push(format!("The log has {lines} for {servers}: the last line of each server is used."));
    }
    intake.listing.is_partial |= document.is_partial && lines > 0;
    intake.notes.extend(note.filter(|_| lines > 0));
    Ok((lines > 0).then_some("Druid load-queue log"))
}

/// Each figure is read only with the words after it, so half a line gives no half figure.
fn last_line(line: &str, above: &str) -> Ending {
    match () {
        () if line.contains("bytes served") => Ending::Whole,
        () if line.contains("Server[") => Ending::Cut(line.len()),
        () => log::last_line(line, above),
    }
}

pub fn entry(text: &str) -> Option<(&str, ServerFacts)> {
    let (server, figures) = text.split_once("] has")?;
    let mut parts = server.splitn(3, ',').map(str::trim);
    let (name, server_type, tier) = (parts.next().filter(|name| !name.contains('\n'))?, parts.next()?, parts.next()?);
    let words: Vec<&str> = figures.split("Server[").next()?.split_whitespace().collect();
    let before = |phrase: &[&str]| {
        let is_phrase = |run: &&[&str]| run[1..].iter().zip(phrase).all(|(word, wanted)| word.starts_with(wanted));
        amount(words.windows(phrase.len() + 1).find(is_phrase)?[0].trim_matches(['[', ']']))
    };
    let (loads, drops) = (before(&["left", "to", "load"])? as u64, before(&["left", "to", "drop"])? as u64);
    let facts = ServerFacts {
        tier: Some(tier.to_owned()),
        is_historical: Some(is_historical(server_type)),
        used: before(&["bytes", "served"]),
        capacity: None,
        queue: Some(Queue { loads, drops, load_bytes: before(&["bytes", "queued"]) }),
    };
    Some((name, facts))
}
