//! Readers of Druid's outputs, one for each producer.

pub mod coordinator;
pub mod queue_log;
pub mod system_tables;

use std::rc::Rc;

use super::catalog::{Catalog, Names};
use super::inventory::{Inventory, Listing, MOST_GROUPED_REPLICAS, ServerFacts};
use crate::format::{count, plural};
use crate::paste::table::amount;
use crate::paste::{Claim, Document, ReadError};

type Read = fn(&Document, &mut Intake) -> Result<Option<&'static str>, ReadError>;

/// Adds `document` to the inventory if it is one of Druid's. After a failure, only unused names are left behind.
pub fn read(inventory: &mut Inventory, document: &Document, notes: &mut Vec<String>) -> Result<Claim, ReadError> {
    let readers: [Read; 3] = [coordinator::read, system_tables::read, queue_log::read];
    let (catalog, names) = (Rc::make_mut(&mut inventory.catalog), &mut inventory.server_names);
    let listing = Listing { is_partial: document.is_partial, ..Listing::default() };
    let mut intake = Intake { catalog, names, listing, skipped: 0, notes: Vec::new() };
    let mut labels = Vec::new();
    for reader in readers {
        labels.extend(reader(document, &mut intake)?);
        // Only text can hold both a table and a log.
        if !labels.is_empty() && document.kind != crate::paste::Kind::Text {
            break;
        }
    }
    if labels.is_empty() || intake.listing.is_empty() {
        return Ok(None);
    }
    if inventory.listings.iter().chain([&intake.listing]).map(Listing::grouped_replicas).sum::<u64>()
        > MOST_GROUPED_REPLICAS
    {
        let message = format!("the rows count more than {} replicas, which is the limit", count(MOST_GROUPED_REPLICAS));
        return Err(ReadError::new(0, message).with_hint("Paste one tier at a time."));
    }
    if intake.skipped > 0 {
        let rows = plural(intake.skipped, "row");
        notes.push(format!("Skipped {rows} of the Druid output that named no readable segment or server."));
    }
    notes.append(&mut intake.notes);
    inventory.listings.push(intake.listing);
    Ok(Some(labels.join(" and ")))
}

/// Where a reader puts what it finds.
struct Intake<'a> {
    catalog: &'a mut Catalog,
    names: &'a mut Names,
    listing: Listing,
    skipped: usize,
    notes: Vec<String>,
}

impl Intake<'_> {
    fn describe(&mut self, server: &str, facts: ServerFacts) -> u32 {
        let server = self.names.add(server);
        self.listing.servers.push((server, facts));
        server
    }

    fn place(&mut self, server: &str, segment: u32) {
        self.listing.replicas.push((self.names.add(server), segment));
    }
}

/// Druid's server types are `historical`, `broker`, `indexer-executor` and so on, in either case.
fn is_historical(server_type: &str) -> bool {
    server_type.eq_ignore_ascii_case("historical")
}

/// `host:port`.
pub fn is_address(text: &str) -> bool {
    text.rsplit_once(':').is_some_and(|(host, port)| {
        !host.is_empty() && !host.contains([' ', '/']) && port.len() > 1 && port.parse::<u16>().is_ok()
    })
}
