//! Druid's outputs that are not plain JSON: system tables, load-queue lines, and plans as Calcite's text or as cells.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::aliases::{Aliases, Class};
use super::expression::Dialect;
use super::vocabulary::{is_figure, is_term};
use crate::Error;
use crate::balance::read::{coordinator, is_address, queue_log, system_tables};
use crate::balance::segment_id;
use crate::paste::json::{Cursor, Json, quote};
use crate::paste::{Document, table};
use crate::plan::druid::text::operator;

pub const PLAN_LABEL: &str = "Druid plan";

pub fn is_system_table(document: &Document, label: &str) -> bool {
    ["Druid placement", "Druid servers", "Druid segments"].contains(&label) && !coordinator::is_answer(document)
}

impl Aliases {
    /// As a JSON list of rows under a header, with only the columns that are read.
    pub fn system_table(&mut self, document: &Document) -> String {
        let (mut rows, mut columns, mut width) = (Vec::new(), Vec::new(), 0);
        let mut has_header = false;
        // A damaged table was read as far as it goes, and is written as far.
        let _ = table::rows(document, &mut |row| {
            let has_name = row.cells.iter().any(|cell| is_address(cell) || segment_id::parse(cell).is_some());
            let header = (!has_name).then(|| system_tables::columns(row.cells, true)).flatten();
            let is_header = header.is_some();
            let guessed = || (row.cells.len() != width).then(|| system_tables::columns(row.cells, false))?;
            if let Some(layout) = header.or_else(guessed) {
                (columns, width, has_header) = (layout, row.cells.len(), false);
            }
            let is_row = row.cells.len() == width || (has_name && width > 0);
            if is_row && !is_header && !system_tables::is_type_row(row.cells) {
                if !std::mem::replace(&mut has_header, true) {
                    rows.push(list(columns.iter().map(|(name, _)| (*name).to_owned())));
                }
                rows.push(self.system_row(&columns, row.cells));
            }
            ControlFlow::Continue(())
        });
        if rows.is_empty() { String::new() } else { format!("[{}]", rows.join(",\n")) }
    }

    fn system_row(&mut self, columns: &[(&str, usize)], cells: &[Cow<str>]) -> String {
        let cell = |wanted: &str| {
            let place = columns.iter().find(|(name, _)| *name == wanted);
            place.and_then(|(_, at)| cells.get(*at)).map_or("", |cell| cell)
        };
        let kind = cell("kind");
        match kind {
            "S" => self.learn_datasource(cell("item"), cell("server")),
            _ => self.learn_datasource(cell("segmentid"), cell("datasource")),
        }
        list(columns.iter().map(|(name, _)| match (*name, kind, cell(name)) {
            ("kind", "H" | "R" | "S" | "G", _) => kind.to_owned(),
            ("server", "S", value) | ("datasource", _, value) => self.of(Class::Table, value),
            ("server", _, value) => self.server(value),
            ("item", "H", value) | ("tier", _, value) => self.label(value),
            ("item" | "segmentid", _, value) => self.segment(value),
            ("servertype", _, value) if !is_term(value) => self.of(Class::Other, value),
            ("servertype", _, value) => value.to_owned(),
            (_, _, value)
                if is_figure(&value.replace([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'], ""))
                    || is_figure(value) =>
            {
                value.to_owned()
            }
            _ => String::new(),
        }))
    }

    pub fn queue_log(&mut self, text: &str) -> String {
        const LONGEST_ENTRY: usize = 600;
        let mut out = String::new();
        for (at, opening) in text.match_indices("Server[") {
            let entry = queue_log::entry(&text[at + opening.len()..text.floor_char_boundary(at + LONGEST_ENTRY)]);
            let Some((name, facts, queue)) = entry.and_then(|(name, facts)| Some((name, facts.clone(), facts.queue?)))
            else {
                continue;
            };
            let kind = if facts.is_historical == Some(true) { "historical" } else { "other" };
            let (name, tier) = (self.server(name), self.label(&facts.tier.unwrap_or_default()));
            out += &format!(
                "Server[{name}, {kind}, {tier}] has {} left to load, {} left to drop",
                queue.loads, queue.drops
            );
            out.extend(queue.load_bytes.map(|bytes| format!(", {bytes} bytes queued")));
            out.extend(facts.used.map(|bytes| format!(", {bytes} bytes served")));
            out += ".\n";
        }
        out
    }

    /// A plan that was pasted as lines: Calcite's text, or a table with the response's columns.
    pub fn druid_lines(&mut self, document: &Document) -> Result<String, Error> {
        let text = self.druid_text(document.text)?;
        if !text.is_empty() {
            return Ok(text);
        }
        let mut cells = Vec::new();
        let _ = table::rows(document, &mut |row| {
            let is_plan =
                |cell: &&Cow<str>| Json::parse(cell).is_ok() || cell.lines().any(|line| operator(line).is_some());
            cells.extend(row.cells.iter().filter(is_plan).map(|cell| cell.to_string()));
            ControlFlow::Continue(())
        });
        self.json(&list(cells.into_iter()))
    }

    /// The rows of `text` that are operators, such as `DruidQueryRel(query=[{…}], signature=[…])`.
    pub fn druid_text(&mut self, text: &str) -> Result<String, Error> {
        let mut out = String::new();
        for line in text.lines() {
            let Some((name, arguments)) = operator(line) else { continue };
            let (before, after) = arguments.split_once("query=[").unwrap_or((arguments, ""));
            let mut parts: Vec<String> = Vec::new();
            for (key, value) in
                before.trim_end_matches([',', ' ']).split("], ").filter_map(|pair| pair.split_once("=["))
            {
                let value = value
                    .strip_suffix(']')
                    .filter(|_| before.trim_end_matches([',', ' ']).ends_with(value))
                    .unwrap_or(value);
                let is_known = !name.contains("Project") && is_term(key);
                let key = if is_known { key.to_owned() } else { self.column_name(key) };
                let is_word = key == "joinType" && is_term(value);
                parts.push(format!(
                    "{key}=[{}]",
                    if is_word { value.to_owned() } else { self.expression(value, Dialect::Plan) }
                ));
            }
            if let Ok(query) = Cursor::new(after).value() {
                parts.push(format!("query=[{}]", self.json(query.text)?));
            }
            let indent = " ".repeat(line.len() - line.trim_start().len());
            out += &format!("{indent}{}({})\n", if is_term(name) { name } else { "DruidOtherRel" }, parts.join(", "));
        }
        Ok(out)
    }
}

fn list(cells: impl Iterator<Item = String>) -> String {
    format!("[{}]", cells.map(|cell| quote(&cell)).collect::<Vec<_>>().join(","))
}
