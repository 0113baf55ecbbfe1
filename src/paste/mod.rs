//! From bytes to documents: encodings, gzip, fences, prose and damage. Knows nothing of Pinot or Druid.

mod clean;
mod collected;
pub(crate) mod decode;
mod document;
mod edited;
#[cfg_attr(not(feature = "views"), allow(dead_code, reason = "each view uses its own part"))]
pub(crate) mod ending;
mod escape;
mod find;
#[cfg(feature = "archives")]
pub(crate) mod folder;
mod html;
pub mod json;
pub mod log;
mod offering;
mod rejoin;
mod repair;
pub(crate) mod shell;
mod shortened;
mod skipped;
#[cfg_attr(not(feature = "views"), allow(dead_code, unused_imports, reason = "each view uses its own part"))]
pub mod table;
#[cfg(feature = "routing")]
pub(crate) mod transcript;
pub mod tree;
mod unwrap;

pub use decode::too_large;
pub use document::{Document, Kind, PasteSummary, ReadError};

pub use crate::compat::reading::{Claim, Offer, Reader, Reading, read};

use std::borrow::Cow;

use crate::error::Position;
use crate::note::{self, Note, NoteKind};
use crate::{Error, secrets};
use offering::Offering;

/// The largest paste that is read, counted after decompression.
pub const MAX_BYTES: usize = 1 << 30;

/// Searching a larger ideal state or placement for credentials would add a quarter to the time that it takes to read.
const LARGEST_ALWAYS_SEARCHED: usize = 8 << 20;

/// What reading one paste gave.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// The size after decompression.
    pub bytes: usize,
    /// Repairs, and parts that were skipped.
    pub notes: Vec<Note>,
    /// Some document that is more than a remark was claimed by no reader.
    pub has_unread_parts: bool,
    /// How many were masked.
    pub credentials: usize,
}

/// Receives each document of a paste, with a list for its notes, and tells whether it was claimed.
pub(crate) type Taker<'a> = dyn FnMut(&Document, &mut Vec<Note>) -> Result<bool, ReadError> + 'a;

/// Whether a paste is searched for credentials.
#[derive(Clone, Copy)]
pub(crate) enum Search {
    /// Unless it is large JSON of which, by this test, a reader keeps only names.
    Unless(fn(&Document) -> bool),
    /// It was written anew by the formats' redactions.
    #[cfg_attr(not(feature = "views"), allow(dead_code, reason = "only a build with every view anonymises"))]
    Done,
}

/// Finds the documents in a paste and offers each in order, with credentials masked.
///
/// # Errors
/// No document was claimed, or the paste is not text, or it is larger than [`MAX_BYTES`].
pub(crate) fn offer_documents(
    name: &str,
    paste: usize,
    bytes: Vec<u8>,
    search: Search,
    take: &mut Taker,
) -> Result<Outcome, Error> {
    let read = || {
        let unpacked = decode::unpack(bytes)?;
        let mut outcome = Outcome { bytes: unpacked.bytes.len(), ..Outcome::default() };
        let text = unpacked.text(&mut outcome.notes)?;
        let (Search::Unless(is_only_names), false) = (search, IS_CORE) else {
            return offer_text(name, paste, &text, take, outcome);
        };
        let json = Document { name, paste, ..Document::new(Kind::Json, text.trim_ascii()) };
        if text.len() > LARGEST_ALWAYS_SEARCHED
            && outcome.notes.is_empty()
            && is_bracketed(json.text)
            && is_only_names(&json)
        {
            let mut notes = Vec::new();
            if take(&json, &mut notes) == Ok(true) {
                return Ok(Outcome { notes, ..outcome });
            }
        }
        // No reader sees a credential, so none can reach a model, a note or an error.
        let masked = secrets::mask(&text);
        outcome.credentials = masked.count();
        offer_text(name, paste, &masked.text, take, outcome).map_err(|error| {
            let unmasked = |at: Position| Position::of(&text, masked.source_of(&text, at.offset_in(&masked.text)));
            Error { position: error.position.map(|at| if masked.count() > 0 { unmasked(at) } else { at }), ..error }
        })
    };
    read().map_err(|error| Error { source: (!name.is_empty()).then(|| name.to_owned()), ..error })
}

fn offer_text(name: &str, paste: usize, text: &str, take: &mut Taker, outcome: Outcome) -> Result<Outcome, Error> {
    let is_partial = note::has(&outcome.notes, NoteKind::Cut);
    let whole = Document { name, paste, is_partial, ..Document::new(Kind::Text, text) };
    #[cfg(feature = "routing")]
    let mut outcome = outcome;
    #[cfg(feature = "routing")]
    if transcript::offer(whole, take, &mut outcome) {
        return Ok(outcome);
    }
    Offering::new(whole, take).run(outcome)
}

/// `name` as outputs may show it. An embed names a paste for its address.
pub(crate) fn shown_name(name: &str) -> Cow<'_, str> {
    if IS_CORE { name.into() } else { secrets::mask(name).text }
}

/// The core module refuses whatever is not one clean output in plain UTF-8, which hands the paste to the full one.
const IS_CORE: bool = cfg!(all(feature = "web", not(feature = "views")));

/// Whether it starts and ends as a JSON object or list does.
fn is_bracketed(text: &str) -> bool {
    matches!(text.as_bytes(), [b'{', .., b'}'] | [b'[', .., b']'])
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
