//! Why is this query slow, and is its result complete?

pub mod compare;
pub mod multi_stage;
pub mod outline;
pub mod report;
pub mod stages;

use crate::finding::{Assessment, Rule};
use crate::paste::{Claim, Document, ReadError, Reader};
use crate::{Error, Options, Report};

#[derive(Default)]
pub struct Model {}

impl Reader for Model {
    fn read(&mut self, _document: &Document, _notes: &mut Vec<String>) -> Result<Claim, ReadError> {
        Ok(None)
    }
}

impl Model {
    pub fn is_empty(&self) -> bool {
        true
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
