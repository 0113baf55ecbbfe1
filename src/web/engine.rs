//! The worker's model: one case, and the screen last described, whose tables it serves in pages.

use wasm_bindgen::prelude::*;

use super::names::Names;
use super::parcel;
use super::wire::{self, Address};
use crate::figure::{Block, Row, Screen, Table};
use crate::options::key;
use crate::{Case, Error, Options, format, paste, share};

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    pub(super) case: Case,
    pub(super) screen: Screen,
    /// Those of the screen.
    pub(super) options: Options,
    pub(super) incoming: Vec<u8>,
    #[cfg(feature = "full")]
    pub(super) inflow: Option<crate::case::inflow::Inflow>,
    /// The rows last selected, so that scrolling does not sort again.
    selection: Option<(Address, Table, Vec<usize>)>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Makes room for a paste of `size` bytes.
    pub fn begin(&mut self, name: &str, size: f64) -> Result<(), Error> {
        self.incoming = Vec::new();
        let refusal = if size > paste::MAX_BYTES as f64 {
            paste::too_large()
        } else if self.incoming.try_reserve_exact(size as usize).is_err() {
            Error::new("there is not enough memory for it; the command line can take more than a tab")
        } else {
            return Ok(());
        };
        Err(Error { source: Some(name.to_owned()), ..refusal })
    }

    pub fn push(&mut self, chunk: &[u8]) {
        self.incoming.extend_from_slice(chunk);
    }

    /// Reads what was pushed, and tells whether this build understood all of it.
    pub fn add(&mut self, name: &str) -> Result<bool, Error> {
        let bytes = std::mem::take(&mut self.incoming);
        if !cfg!(feature = "full") && crate::formats::plan::response::broker::is_large_multi_stage_run(&bytes) {
            return Ok(false);
        }
        self.case.add(name, bytes)?;
        Ok(!self.case.has_unread_parts())
    }

    pub fn screen(&mut self, options: Vec<String>) -> Result<Vec<u8>, Error> {
        let options = wire::options_from(&options).with(key::WORKBENCH, true);
        self.screen = self.case.screen(&options)?;
        let names = self.case.as_shown(&options, |case, options| Names::of(case, options, &self.screen))?;
        (self.options, self.selection) = (options, None);
        Ok(parcel::pack(&mut self.screen, &names))
    }

    /// Empty for a view without input, which only asks its question.
    pub fn verdict(&self) -> String {
        if self.screen.views.contains(&self.screen.view) { self.screen.page.verdict.clone() } else { String::new() }
    }

    /// What each paste holds, in a few words.
    pub fn contents(&self) -> Vec<String> {
        self.screen.pastes.iter().map(|paste| format::list(&paste.contents, 3)).collect()
    }

    /// How many rows the query keeps, and those from `start` to `end`.
    pub fn rows(&mut self, address: &[u8], start: usize, end: usize) -> Result<Vec<u8>, Error> {
        let (table, selected) = self.select(address)?;
        let rows: Vec<Row> = selected.iter().take(end).skip(start).map(|index| table.row(*index)).collect();
        Ok(wire::encode(&(selected.len(), rows)))
    }

    #[wasm_bindgen(js_name = withoutResultRows)]
    pub fn without_result_rows(&self, bytes: Vec<u8>) -> Vec<u8> {
        share::without_result_rows(bytes)
    }
}

impl Engine {
    pub(super) fn block(&self, address: &[u8]) -> Result<(Address, &Block), Error> {
        let find = |address: Address| {
            let block = self.screen.page.sections.get(address.section)?.blocks.get(address.block)?;
            Some((address, block))
        };
        postcard::from_bytes(address).ok().and_then(find).ok_or_else(gone)
    }

    pub(super) fn select(&mut self, address: &[u8]) -> Result<(&Table, &[usize]), Error> {
        let (address, block) = self.block(address)?;
        if self.selection.as_ref().is_none_or(|(known, ..)| *known != address) {
            let table = match block {
                Block::Table(table) => table.clone(),
                other if cfg!(feature = "full") => other.table().ok_or_else(gone)?,
                _ => return Err(gone()),
            };
            let selected = table.select(&address.query);
            self.selection = Some((address, table, selected));
        }
        self.selection.as_ref().map(|(_, table, selected)| (table, &selected[..])).ok_or_else(gone)
    }
}

pub(super) fn gone() -> Error {
    Error::new("that figure is no longer on screen")
}
