//! A system table, written anew with only the columns that are read.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::balance::segment_id;
use crate::formats::redact::vocabulary::{is_figure, is_term};
use crate::formats::redact::{Aliases, Class};
use crate::names::is_address;
use crate::paste::Document;
use crate::paste::json::quote;

impl Aliases {
    /// As a JSON list of rows under a header, with only the columns that are read.
    pub(super) fn system_table(&mut self, document: &Document) -> String {
        let (mut rows, mut columns, mut width) = (Vec::new(), Vec::new(), 0);
        let mut has_header = false;
        // A damaged table was read as far as it goes, and is written as far.
        let _ = super::padded::rows(document, &mut |cells| {
            let has_name = cells.iter().any(|cell| is_address(cell) || segment_id::parse(cell).is_some());
            let header = (!has_name).then(|| super::columns(cells, true)).flatten();
            let is_header = header.is_some();
            let guessed = || (cells.len() != width).then(|| super::columns(cells, false))?;
            if let Some(layout) = header.or_else(guessed) {
                (columns, width, has_header) = (layout, cells.len(), false);
            }
            let is_row = cells.len() == width || (has_name && width > 0);
            if is_row && !is_header && !super::is_type_row(cells) {
                if !std::mem::replace(&mut has_header, true) {
                    rows.push(list(columns.iter().map(|(name, _)| (*name).to_owned())));
                }
                rows.push(self.system_row(&columns, cells));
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
            "S" | "F" => self.learn_datasource(cell("item"), cell("server")),
            _ => self.learn_datasource(cell("segmentid"), cell("datasource")),
        }
        list(columns.iter().map(|(name, _)| match (*name, kind, cell(name)) {
            ("kind", "H" | "R" | "S" | "F" | "G", _) => kind.to_owned(),
            ("server", "S" | "F", value) | ("datasource", _, value) => self.of(Class::Table, value),
            ("server", _, value) => self.server(value),
            ("item", "H", value) | ("tier", _, value) => self.label(value),
            ("item" | "segmentid", _, value) => self.segment(value),
            ("shardspec", _, value) if super::is_partitioned(value) => r#"{"type":"range"}"#.to_owned(),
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
}

fn list(cells: impl Iterator<Item = String>) -> String {
    format!("[{}]", cells.map(|cell| quote(&cell)).collect::<Vec<_>>().join(","))
}
