//! From bytes to documents: encodings, gzip, fences, prose and damage. Knows nothing of Pinot or Druid.

mod clean;
pub(crate) mod decode;
mod document;
mod edited;
#[cfg_attr(not(feature = "views"), allow(dead_code, reason = "each view uses its own part"))]
pub(crate) mod ending;
mod escape;
mod find;
mod html;
pub mod json;
pub mod log;
mod offering;
mod rejoin;
mod repair;
mod skipped;
#[cfg_attr(not(feature = "views"), allow(dead_code, unused_imports, reason = "each view uses its own part"))]
pub mod table;
pub mod tree;
mod unwrap;

pub use decode::too_large;
pub use document::{Claim, Document, Kind, ReadError, Reader};

use crate::Error;
use offering::Offering;

/// The largest paste that is read, counted after decompression.
pub const MAX_BYTES: usize = 1 << 30;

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
/// No document was claimed, or the paste is not text, or it is larger than [`MAX_BYTES`].
pub fn read(name: &str, paste: usize, bytes: Vec<u8>, offer: &mut Offer) -> Result<Reading, Error> {
    let read = || {
        let unpacked = decode::unpack(bytes)?;
        let mut reading = Reading { bytes: unpacked.bytes.len(), ..Reading::default() };
        let text = unpacked.text(&mut reading.notes)?;
        let is_partial = unpacked.is_cut || reading.notes.iter().any(|note| note == ending::CUT);
        Offering::new(Document { name, paste, is_partial, ..Document::new(Kind::Text, &text) }, offer).run(reading)
    };
    read().map_err(|error| Error { source: (!name.is_empty()).then(|| name.to_owned()), ..error })
}

/// The line that `text` starts with, without its line feed.
fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// At most `bytes` from the start of `text`.
fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Where `part`, a slice of `text`, starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
