//! Statistics and errors outside JSON: `name=value` in prose, and the console's "Query Response Stats" table.

use std::ops::ControlFlow;

use super::Found;
use crate::paste::{Document, ReadError, offset_in, table};
use crate::plan::exception::Exception;
use crate::plan::statistics::{FIELDS, telling_fields};
use crate::plan::{Response, Statistics};

pub fn read(document: &Document, found: &mut Found) -> Result<(), ReadError> {
    let mut sets = in_tables(document)?;
    if sets.is_empty() {
        sets = in_prose(document.text);
    }
    sets.retain(|(_, figures)| figures.fields().any(|(key, _)| telling_fields().contains(&key)));
    sets.extend(errors(document.text));
    for (offset, figures) in sets {
        let mut response = Response::new(document);
        response.statistics = figures;
        found.responses.push((offset, response));
    }
    Ok(())
}

/// Each row under a header of field names.
fn in_tables(document: &Document) -> Result<Vec<(usize, Statistics)>, ReadError> {
    let mut header: Vec<String> = Vec::new();
    let mut sets = Vec::new();
    table::rows(document, &mut |row| {
        let cells: Vec<&str> = match row.cells {
            [line] => line.split_whitespace().collect(),
            cells => cells.iter().map(|cell| cell.trim()).collect(),
        };
        let has_number = cells.iter().any(|cell| cell.parse::<u64>().is_ok());
        if !has_number && cells.iter().filter(|cell| FIELDS.contains(cell)).count() >= 2 {
            header = cells.into_iter().map(str::to_owned).collect();
        } else if has_number && cells.len() == header.len() {
            let mut figures = Statistics::default();
            header.iter().zip(cells).for_each(|(key, cell)| figures.set_written(key, cell));
            sets.push((row.offset, figures));
        }
        ControlFlow::Continue(())
    })?;
    Ok(sets)
}

/// A field that comes a second time belongs to another query.
fn in_prose(text: &str) -> Vec<(usize, Statistics)> {
    let mut sets: Vec<(usize, Statistics)> = Vec::new();
    for line in text.lines().filter(|line| !line.contains("requestId=")) {
        for word in line.split(|letter: char| !letter.is_ascii_alphanumeric()) {
            // Ids are too common in other text to be taken for a query's.
            if !FIELDS.contains(&word) || word.ends_with("Id") {
                continue;
            }
            let end = offset_in(line, word) + word.len();
            let Some(value) = value_at(&line[end..]) else { continue };
            if sets.last().is_none_or(|(_, figures)| figures.get(word).is_some()) {
                sets.push((offset_in(text, word), Statistics::default()));
            }
            sets.last_mut().into_iter().for_each(|(_, figures)| figures.set_written(word, &value));
        }
    }
    sets
}

/// The whole number or truth value after a name. `18,304,211` is one number; `18M` and `1.5` are not exact.
fn value_at(after_name: &str) -> Option<String> {
    let text = after_name.trim_start_matches([' ', '\t', '"', '\'', '\\', '`', '*', ':', '=', '|', ',']);
    let text = ["is ", "was ", "of "].into_iter().find_map(|verb| text.strip_prefix(verb)).unwrap_or(text);
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && !",.".contains(letter));
    let mut parts = text[..end.unwrap_or(text.len())].trim_end_matches('.').split(',');
    let mut value = parts.next()?.to_ascii_lowercase();
    let is_grouped = value.len() <= 3;
    value.extend(parts.take_while(|part| is_grouped && part.len() == 3 && part.parse::<u16>().is_ok()));
    (value.parse::<u64>().is_ok() || value.parse::<bool>().is_ok()).then_some(value)
}

/// `ProcessingException(errorCode:150, message:…)` from clients, and `Error Code: 150` from the console, whose message
/// follows on the same or the next line.
fn errors(text: &str) -> Option<(usize, Statistics)> {
    let mut exceptions = Vec::new();
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
    while let Some(line) = lines.next() {
        let Some((_, after)) = line.split_once("errorCode").or_else(|| line.split_once("Error Code")) else { continue };
        let Some(code) = value_at(after).and_then(|code| code.parse::<i32>().ok()).filter(|code| *code >= 100) else {
            continue;
        };
        let rest = after.split_once("message").map_or("", |(_, message)| message);
        let rest =
            if rest.is_empty() { lines.next_if(|next| !next.contains("Code")).unwrap_or_default() } else { rest };
        let message = rest.trim_matches([' ', '"', '\'', ':', '=']).to_owned();
        exceptions.push(Exception { code: Some(code), message });
    }
    let mut figures = Statistics::default();
    figures.exceptions = Some(exceptions).filter(|exceptions| !exceptions.is_empty());
    (!figures.is_empty()).then_some((text.len(), figures))
}
