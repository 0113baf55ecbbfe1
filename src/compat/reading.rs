//! Reading with notes and labels as plain strings, one domain at a time.

use crate::Error;
use crate::note::{self, Note};
use crate::paste::{self, Document, ReadError};

/// What a reader made of a document: a short label such as `ideal state`, or `None` if it is not that reader's.
pub type Claim = Option<String>;

/// Takes documents into a model.
pub trait Reader {
    /// Reads `document` if it is of a format this reader knows.
    ///
    /// # Errors
    /// The format is known but the document cannot be used. The model must be left as it was, because after a
    /// syntax error the document is repaired and offered again. JSON is claimed only after reading it to its end.
    fn read(&mut self, document: &Document, notes: &mut Vec<String>) -> Result<Claim, ReadError>;
}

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
/// No document was claimed, or the paste is not text, or it is larger than [`paste::MAX_BYTES`].
pub fn read(name: &str, paste: usize, bytes: Vec<u8>, offer: &mut Offer) -> Result<Reading, Error> {
    let mut contents = Vec::new();
    let outcome =
        paste::offer_documents(name, paste, bytes, paste::Search::Unless(|_| false), &mut |document, notes| {
            let mut texts = Vec::new();
            let Some(label) = offer(document, &mut texts)? else { return Ok(false) };
            notes.extend(texts.into_iter().map(Note::remark));
            if !contents.contains(&label) {
                contents.push(label);
            }
            Ok(true)
        })?;
    let paste::Outcome { bytes, notes, has_unread_parts, .. } = outcome;
    Ok(Reading { bytes, contents, notes: note::texts(notes).collect(), has_unread_parts })
}

/// Lends a model to an otherwise empty case, and offers the document to the formats that `is_wanted`.
macro_rules! reader {
    ($feature:literal, $model:ty, $($field:ident).+, $is_wanted:expr) => {
        #[cfg(feature = $feature)]
        impl Reader for $model {
            fn read(&mut self, document: &Document, notes: &mut Vec<String>) -> Result<Claim, ReadError> {
                let (mut case, mut typed) = (crate::Case::new(), Vec::new());
                std::mem::swap(self, &mut case.$($field).+);
                let taken = case.models().offer_among($is_wanted, document, &mut typed);
                std::mem::swap(self, &mut case.$($field).+);
                notes.extend(note::texts(typed));
                Ok(taken?.last().map(|taken| taken.label.to_owned()))
            }
        }
    };
}

reader!("plan", crate::plan::Model, plan, |format| format.views.contains(&crate::View::Plan));
reader!("diagnostics", crate::plan::log::Log, plan.log, |format| *format == crate::formats::plan::query_log::FORMAT);
reader!("routing", crate::routing::Model, routing, |format| format.views.contains(&crate::View::Routing));
reader!("balance", crate::balance::Model, balance, |format| format.views.contains(&crate::View::Balance));
reader!("ingestion", crate::ingestion::Model, ingestion, |format| format.views.contains(&crate::View::Ingestion));
