//! Who serves what, and may I take this server down?

pub mod assignment;
pub mod cluster;
pub mod inputs;
pub mod lists;
mod order;
mod pairing;
mod read;
pub mod report;
pub mod segment_name;
pub mod side;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use assignment::State;
pub use cluster::Cluster;
pub use inputs::{Metadata, Slot, TableType};
pub use read::label::forcing;
pub use side::{Replica, Side};

use crate::finding::{Assessment, Rule};
use crate::paste::{Claim, Document, ReadError, Reader};
use crate::pinot::table_config::TableConfig;
use crate::{Error, Options, Report};

/// The option that lists the sides whose ideal state and external view change places.
pub const SWAP: &str = "routing.swap";

#[derive(Default)]
pub struct Model {
    inputs: inputs::Inputs,
    reads: u64,
    cluster: OnceCell<Rc<Cluster>>,
    /// The cluster as last swapped, and the sides that were.
    swapped: RefCell<Option<(Vec<usize>, Rc<Cluster>)>>,
}

impl Reader for Model {
    fn read(&mut self, document: &Document, notes: &mut Vec<String>) -> Result<Claim, ReadError> {
        let Some((label, reading)) = read::read(document)? else { return Ok(None) };
        let mut inputs = std::mem::take(&mut self.inputs);
        inputs.append(reading.inputs);
        notes.extend(reading.notes);
        *self = Model { inputs, reads: self.reads + 1, ..Model::default() };
        Ok(Some(label.to_owned()))
    }
}

impl Model {
    pub fn is_empty(&self) -> bool {
        true
    }

    /// The pasted tables. Assembled once, so asking is cheap.
    pub fn cluster(&self, options: &Options) -> Rc<Cluster> {
        let cluster = self.cluster.get_or_init(|| Rc::new(Cluster::assemble(&self.inputs, &[])));
        let is_swapped = |side: &usize| options.list(SWAP).any(|label| label == cluster.sides[*side].label);
        let sides: Vec<usize> = (0..cluster.sides.len()).filter(is_swapped).collect();
        if sides.is_empty() {
            return cluster.clone();
        }
        let mut swapped = self.swapped.borrow_mut();
        swapped.take_if(|(known, _)| *known != sides);
        swapped.get_or_insert_with(|| (sides.clone(), Rc::new(Cluster::assemble(&self.inputs, &sides)))).1.clone()
    }

    /// Differs whenever [`Model::cluster`] does: a key for caching what is derived from it.
    pub fn revision(&self, options: &Options) -> u64 {
        std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), (self.reads, options.get(SWAP)))
    }

    /// Every pasted table config, also of tables whose states were not pasted.
    pub fn configs(&self) -> &[Rc<TableConfig>] {
        &self.inputs.configs
    }

    pub fn assess(&self, _options: &Options, _assessment: &mut Assessment) -> Result<(), Error> {
        Ok(())
    }

    pub fn report(&self, _options: &Options, _report: &mut Report) -> Result<(), Error> {
        Ok(())
    }
}

pub fn rules() -> Vec<Rule> {
    Vec::new()
}
