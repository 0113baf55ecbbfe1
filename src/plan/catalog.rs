//! What the pastes tell of a table beyond its `TableConfig`: the config's own text, its columns' types and
//! cardinalities, its size, and whether it was reloaded.

use std::rc::Rc;

use foldhash::HashMap;

use crate::paste::json::Json;

/// One output about one table.
#[derive(Debug)]
pub(crate) struct Entry {
    /// Without its type. Empty if the output does not name it.
    pub table: String,
    pub paste: usize,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    /// One side's bare config.
    Config {
        is_realtime: bool,
        json: String,
    },
    Schema {
        json: String,
        fields: HashMap<String, Field>,
    },
    Figures(Figures),
    Reload(Reload),
}

/// A column as the schema has it.
#[derive(Debug)]
pub(crate) struct Field {
    /// In capitals.
    pub data_type: String,
    pub is_multi_valued: bool,
    pub is_metric: bool,
    pub default_value: Option<String>,
}

/// Of one replica.
#[derive(Debug, Default)]
pub(crate) struct Figures {
    pub segments: Option<f64>,
    pub rows_per_segment: Option<f64>,
    pub bytes: Option<f64>,
    /// The distinct values in one segment, by column.
    pub cardinalities: HashMap<String, f64>,
    /// Known only from a segment's own metadata.
    pub fields: HashMap<String, Field>,
    pub raw_columns: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reload {
    Needed,
    NotNeeded,
    Running { done: u64, total: u64 },
    Failed { segments: u64 },
    Finished,
}

/// The entries of one table. Of each kind, the last counts.
#[derive(Clone, Copy)]
pub(crate) struct Catalog<'a> {
    entries: &'a [Rc<Entry>],
    table: Option<&'a str>,
}

impl<'a> Catalog<'a> {
    /// Without a name, it is the only table that the entries name.
    pub fn of(entries: &'a [Rc<Entry>], table: Option<&'a str>) -> Catalog<'a> {
        let mut names = entries.iter().map(|entry| entry.table.as_str()).filter(|name| !name.is_empty());
        // A query may spell its table in any case.
        let table = table.map(|own| names.clone().find(|name| name.eq_ignore_ascii_case(own)).unwrap_or(own));
        Catalog { entries, table: table.or_else(|| names.next().filter(|first| names.all(|name| name == *first))) }
    }

    pub fn table(self) -> Option<&'a str> {
        self.table
    }

    fn newest_first(self, name: Option<&str>) -> impl Iterator<Item = &'a Content> {
        let is_its = move |table: &str| table.is_empty() || name.is_some_and(|name| name.eq_ignore_ascii_case(table));
        self.entries.iter().rev().filter(move |entry| is_its(&entry.table)).map(|entry| &entry.content)
    }

    /// The offline side first.
    pub fn configs(self) -> impl Iterator<Item = (bool, Json<'a>)> {
        [false, true].into_iter().filter_map(move |side| {
            self.newest_first(self.table).find_map(|content| match content {
                Content::Config { is_realtime, json } if *is_realtime == side => Some((side, Json::parse(json).ok()?)),
                _ => None,
            })
        })
    }

    /// The value at `path` in each side's config.
    pub fn settings(self, path: &'a [&'a str]) -> impl Iterator<Item = Json<'a>> {
        self.configs().filter_map(move |(_, config)| config.at(path))
    }

    pub fn schema(self) -> Option<(&'a str, &'a HashMap<String, Field>)> {
        let named = |name: Option<&str>| {
            self.newest_first(name).find_map(|content| match content {
                Content::Schema { json, fields } => Some((json.as_str(), fields)),
                _ => None,
            })
        };
        // Before 1.0, a schema could have a name of its own.
        named(self.table).or_else(|| named(Some(&self.settings(&["segmentsConfig", "schemaName"]).next()?.as_str()?)))
    }

    pub fn figure<T>(self, pick: impl Fn(&'a Figures) -> Option<T>) -> Option<T> {
        self.newest_first(self.table).find_map(|content| match content {
            Content::Figures(figures) => pick(figures),
            _ => None,
        })
    }

    pub fn field(self, column: &str) -> Option<&'a Field> {
        self.schema().and_then(|(_, fields)| fields.get(column)).or_else(|| self.figure(|own| own.fields.get(column)))
    }

    pub fn is_multi_valued(self, column: &str) -> Option<bool> {
        self.field(column).map(|field| field.is_multi_valued)
    }

    /// In one segment.
    pub fn cardinality(self, column: &str) -> Option<f64> {
        self.figure(|own| own.cardinalities.get(column).copied())
    }

    pub fn rows_per_segment(self) -> Option<f64> {
        self.figure(|own| own.rows_per_segment)
    }

    pub fn reload(self) -> Option<Reload> {
        self.newest_first(self.table).find_map(|content| match content {
            Content::Reload(reload) => Some(*reload),
            _ => None,
        })
    }
}
