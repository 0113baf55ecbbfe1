//! Results of SQL on `sys.servers`, `sys.segments` and `sys.server_segments`, with or without a header.

mod batch;
mod padded;
#[cfg(feature = "views")]
mod redaction;

use std::borrow::Cow;
use std::mem::take;
use std::ops::ControlFlow;

use self::batch::{Batch, Told};
use super::{Answer, Claim, Format, Note, Stock, amount, is_address, is_historical, listed, written_by};
use crate::balance::catalog::Detail;
use crate::balance::cost::Interval;
use crate::balance::inventory::ServerFacts;
use crate::balance::segment_id;
use crate::formats::Bulk;
use crate::paste::{Document, Kind, ReadError, table};
use crate::{View, guide, time};

/// JSON that has shown no row of ours by then is someone else's. Text may start with a page of prose.
const PATIENCE_IN_JSON: usize = 8;
const PATIENCE_IN_TEXT: usize = 200;

pub const FORMAT: Format = Format {
    id: "druid-system-table",
    label: "Druid placement",
    views: &[View::Balance],
    detect: |glance| {
        !glance.is(Kind::Json)
            || !glance.document.text.trim_start().starts_with('{')
            || glance.mentions(&["\"server\"", "\"segment_id\""])
    },
    read: |document, intake| listed(document, intake, read),
    redact: written_by!(|aliases, document| Ok(vec![aliases.system_table(document)])),
};

/// A list of the objects that the query for a placement gives.
pub const BULK: Bulk = Bulk {
    format: &FORMAT,
    fits: |glance| {
        glance.document.text.starts_with('[') && glance.keys() == ["kind", "server", "item", "n", "max_size"]
    },
    open: || {
        let (mut rows, mut columns, mut so_far) = <(Rows, table::Columns, _)>::default();
        Box::new(move |document, cursor, intake| {
            listed(document, intake, |_, stock| {
                (stock.listing, stock.skipped, stock.notes) = take(&mut so_far);
                let visit = &mut |row: &table::Row| rows.visit(row.cells, stock, PATIENCE_IN_JSON);
                let outcome = table::further_rows(document, cursor, &mut columns, visit);
                if let Err(error) = outcome.and_then(|()| cursor.finish_for_good()) {
                    so_far = (take(&mut stock.listing), stock.skipped, take(&mut stock.notes));
                    return Err(error);
                }
                Ok(take(&mut rows).finish(stock).map(Claim::As))
            })
        })
    },
};

fn read(document: &Document, stock: &mut Stock) -> Answer {
    let (document, note) = &table::up_to_cut(document);
    let patience = if document.kind == Kind::Text { PATIENCE_IN_TEXT } else { PATIENCE_IN_JSON };
    let mut rows = Rows::default();
    let outcome = padded::rows(document, &mut |cells| rows.visit(cells, stock, patience));
    if let Some(layout) = rows.layout.filter(|layout| rows.label.is_none() && outcome.is_ok() && layout.width > 1) {
        let needed = match layout.shape {
            Shape::Tagged => "a `server` and an `item`",
            Shape::Replicas => "a `server` and a `segment_id`",
            Shape::Grouped => "a `server`, a `datasource`, a `start` and an `end`",
            Shape::Servers => "a `server` as host:port",
            Shape::Segments => "a `segment_id`",
        };
        let error = ReadError::new(0, format!("this result from Druid's system tables has no row with {needed}"));
        return Err(error.with_hint(format!(
            "Run it as a user who may read the system tables:\n{}",
            guide::of(View::Balance).by_hand()[0].1
        )));
    }
    let label = rows.finish(stock);
    if label.is_some() {
        stock.listing.is_partial |= document.is_partial;
        stock.notes.extend(note.clone());
    }
    outcome.map(|()| label.map(Claim::As)).or_else(|error| if label.is_some() { Err(error) } else { Ok(None) })
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Kind,
    Server,
    Item,
    Amount,
    Capacity,
    Segment,
    Datasource,
    Start,
    End,
    Size,
    Tier,
    ServerType,
    Used,
    Count,
    Bytes,
    ReplicationFactor,
    Overshadowed,
    Storage,
    Replicas,
    Rows,
    Realtime,
    ShardSpec,
}

/// By their letters in lower case, so that a spreadsheet's `Max Size` is `max_size`.
const COLUMNS: [(&str, Field); 23] = [
    ("kind", Field::Kind),
    ("server", Field::Server),
    ("item", Field::Item),
    ("n", Field::Amount),
    ("maxsize", Field::Capacity),
    ("segmentid", Field::Segment),
    ("datasource", Field::Datasource),
    ("start", Field::Start),
    ("end", Field::End),
    ("size", Field::Size),
    ("tier", Field::Tier),
    ("servertype", Field::ServerType),
    ("currsize", Field::Used),
    ("currentsize", Field::Used),
    ("segments", Field::Count),
    ("bytes", Field::Bytes),
    ("replicationfactor", Field::ReplicationFactor),
    ("isovershadowed", Field::Overshadowed),
    ("storagesize", Field::Storage),
    ("numreplicas", Field::Replicas),
    ("numrows", Field::Rows),
    ("isrealtime", Field::Realtime),
    ("shardspec", Field::ShardSpec),
];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Rows of servers (H), replicas (R), sizes (S, or F with the replication factor) and groups (G), as the queries that segscope hands out give them.
    Tagged,
    /// `sys.server_segments`, perhaps joined to the other two.
    Replicas,
    /// Counts by server, datasource and interval.
    Grouped,
    Servers,
    Segments,
}

#[derive(Clone, Copy)]
struct Layout {
    shape: Shape,
    /// The column of each field.
    columns: [usize; COLUMNS.len()],
    width: usize,
}

/// Reads rows under whichever header came last.
#[derive(Default)]
struct Rows {
    layout: Option<Layout>,
    label: Option<&'static str>,
    seen: usize,
    batch: Batch,
    /// The servers of joined rows, which repeat them.
    described: foldhash::HashSet<u32>,
    unreadable_numbers: usize,
    short_rows: usize,
}

impl Rows {
    /// Breaks if the first `patience` rows have none of ours.
    fn visit(&mut self, cells: &[Cow<str>], stock: &mut Stock, patience: usize) -> ControlFlow<()> {
        self.take(cells, stock);
        self.seen += 1;
        if self.seen > patience && self.label.is_none() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn take(&mut self, cells: &[Cow<str>], stock: &mut Stock) {
        if self.layout.is_some_and(|layout| self.read(layout, cells, stock).is_some()) {
            return;
        }
        // A later table's figures must come after these.
        self.batch.settle(stock);
        if let Some(layout) = Layout::of_header(cells) {
            self.layout = Some(layout);
        } else if let Some(layout) = Layout::of_data(cells).filter(|layout| self.read(*layout, cells, stock).is_some())
        {
            self.layout = Some(layout);
        } else if self.layout.is_some_and(|layout| layout.width == cells.len()) && !is_type_row(cells) {
            stock.skipped += 1;
        }
    }

    fn finish(mut self, stock: &mut Stock) -> Option<&'static str> {
        self.batch.settle(stock);
        if self.short_rows > 0 {
            let rows = crate::format::plural(self.short_rows, "row");
            stock.notes.push(Note::skipped(format!("Cells are missing from {rows} of the Druid output. If a terminal wrapped it, save it to a file instead.")));
        }
        if self.unreadable_numbers > 0 {
            let cells = crate::format::plural(self.unreadable_numbers, "size");
            stock.notes.push(Note::skipped(format!("Could not read {cells} as a number of bytes: taken as unknown.")));
        }
        if self.layout.is_some_and(|layout| layout.shape == Shape::Tagged) && stock.listing.groups.is_empty() {
            check_sizes(stock);
        }
        self.label
    }

    fn read(&mut self, layout: Layout, cells: &[Cow<str>], stock: &mut Stock) -> Option<()> {
        let text = |field: Field| {
            cells.get(layout.columns[field as usize]).map(|cell| &**cell).filter(|cell| !cell.is_empty())
        };
        let server = || text(Field::Server).filter(|name| could_be_server(name));
        let unreadable = std::cell::Cell::new(0);
        let number = |field: Field| {
            let value = amount(text(field).filter(|cell| !cell.eq_ignore_ascii_case("null"))?);
            unreadable.set(unreadable.get() + usize::from(value.is_none()));
            value
        };
        let facts = |tier: Field, used: Field, is_historical: Option<bool>| ServerFacts {
            tier: text(tier).map(str::to_owned),
            is_historical,
            used: number(used),
            capacity: number(Field::Capacity),
            queue: None,
        };
        let joined = || facts(Field::Tier, Field::Used, text(Field::ServerType).map(is_historical));
        match layout.shape {
            Shape::Tagged => {
                let (owner, item) = (text(Field::Server)?, text(Field::Item)?);
                match text(Field::Kind)? {
                    "R" => {
                        let key = stock.catalog.key(item, None)?;
                        self.batch.add(key, Told::OnServer(stock.names.add(owner)), stock);
                    }
                    kind @ ("S" | "F") => {
                        let key = stock.catalog.key(item, Some(owner))?;
                        let factor = (kind == "F").then(|| small_count(text(Field::Capacity)));
                        self.batch.add(key, Told::Size { bytes: number(Field::Amount), factor }, stock);
                    }
                    "G" => {
                        let count = number(Field::Amount)? as u32;
                        stock.listing.groups.push((
                            stock.names.add(owner),
                            stock.catalog.add_group(item, None)?,
                            count,
                        ));
                    }
                    "H" => drop(stock.describe(owner, facts(Field::Item, Field::Amount, Some(true)))),
                    _ => return None,
                }
            }
            Shape::Replicas => {
                let (server, id) = (server()?, text(Field::Segment)?);
                let segment = stock.catalog.add(id, text(Field::Datasource))?;
                stock.catalog.set_bytes(segment, number(Field::Size));
                stock.place(server, segment);
                if layout.width > 2 && self.described.insert(stock.names.add(server)) {
                    stock.describe(server, joined());
                }
            }
            Shape::Grouped => {
                let (server, datasource) = (server()?, text(Field::Datasource)?);
                let interval = Interval::new(time::parse(text(Field::Start)?)?, time::parse(text(Field::End)?)?)?;
                let count = if layout.has(Field::Count) { number(Field::Count)? } else { 1.0 };
                let group = stock.catalog.add_group(&segment_id::chunk_name(datasource, interval), Some(datasource))?;
                let bytes = number(Field::Bytes).or_else(|| number(Field::Size)).filter(|_| count > 0.0);
                stock.catalog.set_bytes(group, bytes.map(|bytes| bytes / count));
                stock.listing.groups.push((stock.names.add(server), group, count as u32));
                if self.described.insert(stock.names.add(server)) {
                    stock.describe(server, joined());
                }
            }
            Shape::Servers => {
                let server = server().filter(|server| is_address(server))?;
                // Without a type column, only historicals have both a tier and a disk.
                let (mut facts, has_disk) =
                    (joined(), layout.has(Field::Capacity).then(|| number(Field::Capacity) > Some(0.0)));
                stock.allow_for_storage(&mut facts, number(Field::Storage));
                stock.describe(server, ServerFacts { is_historical: facts.is_historical.or(has_disk), ..facts });
            }
            Shape::Segments => {
                let segment = stock.catalog.add(text(Field::Segment)?, text(Field::Datasource))?;
                stock.catalog.set_bytes(segment, number(Field::Size));
                stock.listing.segments.push(segment);
                *stock.catalog.detail_mut(segment) = Detail {
                    wanted: small_count(text(Field::ReplicationFactor)),
                    replicas: small_count(text(Field::Replicas)),
                    rows: text(Field::Rows).and_then(amount).unwrap_or(0.0) as f32,
                    is_realtime: small_count(text(Field::Realtime)) == Some(1),
                    is_partitioned: text(Field::ShardSpec).is_some_and(is_partitioned),
                };
                // Its replication factor is 0 too, though no rule says so.
                if text(Field::Overshadowed).and_then(amount) == Some(1.0) {
                    stock.catalog.set_overshadowed(segment);
                } else if text(Field::ReplicationFactor).and_then(amount) == Some(0.0) {
                    stock.listing.unassigned.push(segment);
                }
            }
        }
        self.unreadable_numbers += unreadable.get();
        self.short_rows += usize::from(cells.len() < layout.width);
        self.label = Some(match layout.shape {
            Shape::Servers => self.label.unwrap_or("Druid servers"),
            Shape::Segments => self.label.unwrap_or("Druid segments"),
            _ => "Druid placement",
        });
        Some(())
    }
}

impl Layout {
    fn new(shape: Shape, width: usize, fields: &[(usize, Field)]) -> Layout {
        let mut columns = [usize::MAX; COLUMNS.len()];
        fields.iter().rev().for_each(|(column, field)| columns[*field as usize] = *column);
        Layout { shape, columns, width }
    }

    fn has(&self, field: Field) -> bool {
        self.columns[field as usize] != usize::MAX
    }

    fn of_header(cells: &[Cow<str>]) -> Option<Layout> {
        let field = |(column, cell): (usize, &Cow<str>)| {
            COLUMNS.iter().find(|(name, _)| table::is_titled(cell, name)).map(|(_, field)| (column, *field))
        };
        let fields: Vec<(usize, Field)> = cells.iter().enumerate().filter_map(field).collect();
        let layout = Layout::new(Shape::Tagged, cells.len(), &fields);
        let shapes: [(&[Field], Shape); 10] = [
            (&[Field::Kind, Field::Item, Field::Amount], Shape::Tagged),
            (&[Field::Kind, Field::Server, Field::Amount], Shape::Tagged),
            (&[Field::Kind, Field::Server, Field::Item], Shape::Tagged),
            (&[Field::Server, Field::Segment], Shape::Replicas),
            (&[Field::Server, Field::Datasource, Field::Start, Field::End], Shape::Grouped),
            (&[Field::Server, Field::ServerType], Shape::Servers),
            (&[Field::Server, Field::Used], Shape::Servers),
            (&[Field::Server, Field::Capacity], Shape::Servers),
            (&[Field::Server, Field::Tier], Shape::Servers),
            (&[Field::Segment], Shape::Segments),
        ];
        let (_, shape) = shapes.iter().find(|(needed, _)| needed.iter().all(|field| layout.has(*field)))?;
        Some(Layout { shape: *shape, ..layout })
    }

    /// Without a header, the columns are those of our queries or of `SELECT *`.
    fn of_data(cells: &[Cow<str>]) -> Option<Layout> {
        use Field::*;
        let cell = |column: usize| cells.get(column).map_or("", |cell| cell);
        let is_id = |column: usize| is_only_an_id(cell(column));
        let is_server = |column: usize| is_address(cell(column)) && could_be_server(cell(column));
        let in_order = |shape, fields: &[Field]| {
            Some(Layout::new(shape, cells.len(), &fields.iter().copied().enumerate().collect::<Vec<_>>()))
        };
        // A spreadsheet adds empty cells up to its widest row.
        match cells.iter().rposition(|cell| !cell.is_empty())?.max(cells.len().min(5) - 1) + 1 {
            5 if is_id(2) || (cell(0) == "H" && is_server(1)) => {
                in_order(Shape::Tagged, &[Kind, Server, Item, Amount, Capacity])
            }
            2 if is_server(0) && is_id(1) => in_order(Shape::Replicas, &[Server, Segment]),
            8 if is_server(0) && time::parse(cell(4)).is_some() => {
                in_order(Shape::Grouped, &[Server, Tier, Capacity, Datasource, Start, End, Count, Bytes])
            }
            8.. if is_server(0) && !cell(1).is_empty() && cell(0).contains(cell(1)) => {
                let fields = [(0, Server), (4, ServerType), (5, Tier), (6, Used), (7, Capacity)];
                Some(Layout::new(Shape::Servers, cells.len(), &fields))
            }
            19.. if segment_id::interval_after(cell(0), cell(1)).is_some() => {
                let first = [Segment, Datasource, Start, End, Size].into_iter().enumerate();
                let rest = [
                    (7, Replicas),
                    (8, Rows),
                    (12, Realtime),
                    (13, Overshadowed),
                    (14, ShardSpec),
                    (18, ReplicationFactor),
                ];
                Some(Layout::new(Shape::Segments, cells.len(), &first.chain(rest).collect::<Vec<_>>()))
            }
            5.. if segment_id::interval_after(cell(0), cell(1)).is_some() => {
                in_order(Shape::Segments, &[Segment, Datasource, Start, End, Size])
            }
            _ => None,
        }
    }
}

/// Druid writes -1 for what it does not know yet.
fn small_count(cell: Option<&str>) -> Option<u8> {
    cell.filter(|cell| !cell.starts_with('-')).and_then(amount).map(|count| count as u8)
}

fn is_partitioned(shard_spec: &str) -> bool {
    ["hashed", "range", "single"].iter().any(|kind| shard_spec.contains(&format!("\"{kind}\"")))
}

/// A log line's time, `14:00:01,794`, splits at its comma into what looks like a host and a port.
fn could_be_server(name: &str) -> bool {
    let host = name.rsplit_once(':').map_or(name, |(host, _)| host);
    let is_ipv6 = host.starts_with('[') && host.ends_with(']');
    is_ipv6 || !host.contains([':', '[', ']'])
}

/// Not a sentence that mentions one. A datasource's name may hold anything, but a version is one word.
fn is_only_an_id(cell: &str) -> bool {
    segment_id::parse(cell).is_some() && cell.rsplit('_').next().is_some_and(|last| !last.contains([' ', ']']))
}

/// The default query gives a size for every replica, and gives them last, so a result cut at a row limit lacks some.
fn check_sizes(stock: &mut Stock) {
    let replicas = &stock.listing.replicas;
    if stock.listing.segments.is_empty() && !replicas.is_empty() {
        stock.notes.push(Note::remark(
            "The result has no rows from `sys.segments`, so sizes are unknown. A row limit may have cut it off."
                .to_owned(),
        ));
    } else {
        // The tables are read moments apart, so a few may differ.
        let unsized_replicas = replicas.iter().filter(|(_, segment)| stock.catalog.bytes(*segment).is_none()).count();
        stock.listing.is_partial |= unsized_replicas > 1 + replicas.len() / 50;
    }
}

/// The columns that are read under the header `cells`, or in rows like `cells`: each one's name and place.
#[cfg(feature = "views")]
fn columns(cells: &[Cow<str>], is_header: bool) -> Option<Vec<(&'static str, usize)>> {
    let layout = if is_header { Layout::of_header(cells) } else { Layout::of_data(cells) }?;
    let present = COLUMNS.iter().filter(|(name, field)| layout.has(*field) && *name != "currentsize");
    Some(present.map(|(name, field)| (*name, layout.columns[*field as usize])).collect())
}

/// The rows that `header`, `typesHeader` and `sqlTypesHeader` add.
fn is_type_row(cells: &[Cow<str>]) -> bool {
    let is_type = |cell: &str| ["", "STRING", "LONG", "VARCHAR", "CHAR", "BIGINT", "INTEGER"].contains(&cell);
    cells.iter().all(|cell| is_type(cell) || cell.starts_with('{') || cell.starts_with("COMPLEX"))
}
