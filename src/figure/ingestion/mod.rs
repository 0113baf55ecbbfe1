use super::Page;
use crate::{Error, Finding, Options, ingestion::Model};

pub fn page(
    _model: &Model,
    _routing: &crate::routing::Model,
    _options: &Options,
    _findings: &[Finding],
) -> Result<Page, Error> {
    Ok(Page::default())
}
