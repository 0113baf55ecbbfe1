use super::Page;
use crate::{Error, Finding, Options, routing::Model};

pub fn page(_model: &Model, _options: &Options, _findings: &[Finding]) -> Result<Page, Error> {
    Ok(Page::default())
}
