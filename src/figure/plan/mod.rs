mod alike;
pub mod compare;
pub mod multi_stage;
pub mod stages;

use super::Page;
use crate::{Error, Finding, Options, plan::Model};

pub fn page(_model: &Model, _options: &Options, _findings: &[Finding]) -> Result<Page, Error> {
    Ok(Page::default())
}
