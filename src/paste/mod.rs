//! From bytes to documents: encodings, gzip, fences, prose and damage. Knows nothing of Pinot or Druid.

mod document;
pub mod json;
pub mod table;

pub use document::{Claim, Document, Kind, ReadError, Reader};

use crate::Error;

/// What reading one paste gave.
#[derive(Debug, Default)]
pub struct Reading {
    /// The size after decompression.
    pub bytes: usize,
    /// What the readers recognised, once each.
    pub contents: Vec<String>,
    /// Repairs, and parts that were skipped.
    pub notes: Vec<String>,
    /// Some document that is more than a remark was claimed by no reader.
    pub has_unread_parts: bool,
}

/// Receives each document of a paste, with a list for its notes.
pub type Offer<'a> = dyn FnMut(&Document, &mut Vec<String>) -> Result<Claim, ReadError> + 'a;

/// Finds the documents in a paste and offers each in order.
///
/// # Errors
/// No document was claimed.
pub fn read(name: &str, paste: usize, bytes: Vec<u8>, offer: &mut Offer) -> Result<Reading, Error> {
    let text = String::from_utf8_lossy(&bytes);
    let kind = if json::Json::parse(&text).is_ok() { Kind::Json } else { Kind::Text };
    let document = Document { name, paste, ..Document::new(kind, &text) };
    let mut reading = Reading { bytes: bytes.len(), ..Reading::default() };
    let claim = offer(&document, &mut reading.notes).map_err(|error| Error::new(error.message))?;
    reading.contents.push(claim.ok_or_else(|| Error::new("nothing recognised"))?);
    Ok(reading)
}
