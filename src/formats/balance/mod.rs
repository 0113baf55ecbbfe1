//! Readers of Druid's outputs, one for each producer.

pub mod coordinator;
pub mod load_status;
pub mod queue_log;
pub mod rules;
pub mod run_log;
pub mod settings;
pub mod system_tables;

use std::rc::Rc;

use super::{Answer, Claim, Format, Intake, Redaction, Role, written_by};
use crate::View;
use crate::balance::catalog::{Catalog, Names};
use crate::balance::inventory::{Listing, MOST_GROUPED_REPLICAS, ServerFacts};
use crate::format::{count, plural};
use crate::names::is_address;
use crate::note::{self, Note, NoteKind};
use crate::paste::table::amount;
use crate::paste::{Document, ReadError};

const VIRTUAL_STORAGE: &str = "A `storage_size` below `max_size` is taken for virtual storage. Such a disk is a cache \
                               that may be assigned more than it holds, so bytes are compared, not fullness.";

/// Adds what `read` finds to the inventory. After a failure, only unused names are left behind.
fn listed(document: &Document, intake: &mut Intake, read: impl FnOnce(&Document, &mut Stock) -> Answer) -> Answer {
    let inventory = intake.models.balance.inventory_mut();
    let (catalog, names) = (Rc::make_mut(&mut inventory.catalog), &mut inventory.server_names);
    let listing = Listing { is_partial: document.is_partial, ..Listing::default() };
    let mut stock = Stock { catalog, names, listing, skipped: 0, notes: Vec::new() };
    let Some(claim) = read(document, &mut stock)?.filter(|_| !stock.listing.is_empty()) else { return Ok(None) };
    if inventory.listings.iter().chain([&stock.listing]).map(Listing::grouped_replicas).sum::<u64>()
        > MOST_GROUPED_REPLICAS
    {
        let message = format!("the rows count more than {} replicas, which is the limit", count(MOST_GROUPED_REPLICAS));
        return Err(ReadError::new(0, message).with_hint("Paste one tier at a time."));
    }
    if stock.skipped > 0 {
        let rows = plural(stock.skipped, "row");
        intake.notes.push(Note::unread(format!(
            "Skipped {rows} of the Druid output that named no readable segment or server."
        )));
    }
    intake.notes.append(&mut stock.notes);
    inventory.listings.push(stock.listing);
    Ok(Some(claim))
}

/// Where a reader puts what it finds.
struct Stock<'a> {
    catalog: &'a mut Catalog,
    names: &'a mut Names,
    listing: Listing,
    skipped: usize,
    notes: Vec<Note>,
}

impl Stock<'_> {
    fn describe(&mut self, server: &str, facts: ServerFacts) -> u32 {
        let server = self.names.add(server);
        self.listing.servers.push((server, facts));
        server
    }

    /// With virtual storage, `max_size` is so far above the disk's size that every server would look empty.
    fn allow_for_storage(&mut self, facts: &mut ServerFacts, storage_size: Option<f64>) {
        let nominal = facts.capacity.take_if(|most| storage_size.is_some_and(|size| 0.0 < size && size < *most));
        if nominal.is_some() && !note::has(&self.notes, NoteKind::Assumed) {
            self.notes.push(Note::assumed(VIRTUAL_STORAGE));
        }
    }

    fn place(&mut self, server: &str, segment: u32) {
        self.listing.replicas.push((self.names.add(server), segment));
    }
}

/// Druid's server types are `historical`, `broker`, `indexer-executor` and so on, in either case.
fn is_historical(server_type: &str) -> bool {
    server_type.eq_ignore_ascii_case("historical")
}
