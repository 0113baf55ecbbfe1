//! Leaving out a result that was pasted as a table. Nothing marks it as one, except that no reader has a use for it.

use std::ops::Range;

use crate::View;
use crate::logs::entry;
use crate::options::key;
use crate::paste::json::Cursor;
use crate::paste::offset_in;
use crate::trace;
use crate::{Case, Options};

/// The paste is read again for each table, so these bound the work.
const LARGEST_PASTE: usize = 2 << 20;
const MOST_TABLES: usize = 8;

/// `text` without the tables that make no difference to its report. If one had raised a doubt, `options` carry that.
pub(super) fn without_result_tables(mut text: String, options: &mut Options) -> String {
    let mut tables = if text.len() <= LARGEST_PASTE { [tables(&text), lists(&text)].concat() } else { Vec::new() };
    tables.sort_by_key(|table| table.start);
    tables.dedup_by(|later, earlier| later.start < earlier.end);
    for table in tables.into_iter().take(MOST_TABLES).rev() {
        let is_plans_header = text[table.clone()].starts_with("PLAN,RESOURCES");
        if is_plans_header || text[table.clone()].lines().any(is_of_a_log) || read(&text[table.clone()]).is_some() {
            continue;
        }
        let rest = [&text[..table.start], "\n", &text[table.end..]].concat();
        let Some(((before, was_doubted), (after, is_doubted))) = read(&text).zip(read(&rest)) else { continue };
        if before == after {
            text = rest;
            if was_doubted && !is_doubted {
                options.set(key::UNREAD, true.to_string());
            }
        }
    }
    text
}

fn is_of_a_log(line: &str) -> bool {
    entry::has_level(line)
        || trace::is_cause(line)
        || trace::exceptions(line).any(|class| line.trim_start().starts_with(&format!("{class}: ")))
}

/// All that is made of `text` but the notes and the logs, and whether a part of it was not read.
fn read(text: &str) -> Option<(String, bool)> {
    let mut case = Case::new();
    case.add("", text).ok()?;
    // A result's cell may quote an error.
    case.logs = Default::default();
    if case.plan.statements.is_empty()
        && case.plan.configs.is_empty()
        && !View::ALL.iter().any(|view| case.has_input_for(*view))
    {
        return None;
    }
    let mut report = case.report(&Options::new().with(key::VERBOSE, true)).ok()?;
    report.notes.clear();
    report.pastes.clear();
    let statements = case.plan.statements.iter().map(|statement| &*statement.text);
    Some((serde_json::to_string(&report).ok()? + &statements.collect::<String>(), case.has_unread_note()))
}

/// The runs of two or more lines that are divided alike.
fn tables(text: &str) -> Vec<Range<usize>> {
    let lines: Vec<(&str, Option<char>)> = text.split_inclusive('\n').map(|line| (line, divider(line))).collect();
    let runs = lines.chunk_by(|a, b| a.1 == b.1).filter(|run| run.len() > 1 && run[0].1.is_some());
    let place = |first: &str, last: &str| offset_in(text, first)..offset_in(text, last) + last.len();
    runs.map(|run| place(run[0].0, run[run.len() - 1].0)).collect()
}

/// The JSON lists of lists or objects that start a line and that no reader takes. Druid answers so, and `jq` prints so.
fn lists(text: &str) -> Vec<Range<usize>> {
    let starts =
        text.lines().map(str::trim_start).filter(|line| line.starts_with('[')).map(|line| offset_in(text, line));
    let has_rows = |start: &usize| text[start + 1..].trim_ascii_start().starts_with(['[', '{']);
    let list = |start: usize| Some(start..start + Cursor::new(&text[start..]).value().ok()?.text.len());
    let lists = starts.filter(has_rows).take(4 * MOST_TABLES).filter_map(list);
    lists.filter(|list| Case::new().add("", &text[list.clone()]).is_err()).collect()
}

fn divider(line: &str) -> Option<char> {
    let line = line.trim();
    let is_rule = line.len() > 2 && line.chars().all(|mark| "+-=:| ".contains(mark) || ('─'..='╿').contains(&mark));
    let is_json = line.starts_with(['{', '[', '}', ']']) || line.contains("\":") || line.contains("\" :");
    if is_json {
        None
    } else if is_rule || line.contains(['|', '│', '┃']) {
        Some('|')
    } else if line.contains('\t') {
        Some('\t')
    } else {
        let has_bare_comma = line.split(',').skip(1).any(|cell| !cell.is_empty() && !cell.starts_with(' '));
        (has_bare_comma && !line.contains('=')).then_some(',')
    }
}
