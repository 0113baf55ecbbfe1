//! Offers a document to the formats in their order.

use super::glance::first_value;
use super::{Claim, Format, Glance, Intake, error_body, header};
use crate::note::Note;
use crate::paste::ending::Ending;
use crate::paste::{Document, Kind, ReadError};

/// What readers fill.
pub(crate) struct Models<'a> {
    #[cfg(feature = "plan")]
    pub plan: &'a mut crate::plan::Model,
    #[cfg(feature = "routing")]
    pub routing: &'a mut crate::routing::Model,
    #[cfg(feature = "balance")]
    pub balance: &'a mut crate::balance::Model,
    #[cfg(feature = "ingestion")]
    pub ingestion: &'a mut crate::ingestion::Model,
    #[cfg(feature = "views")]
    pub logs: &'a mut crate::logs::Model,
    #[cfg_attr(not(any(feature = "diagnostics", feature = "routing")), allow(dead_code, reason = "no reader"))]
    pub signs: &'a mut crate::release::Signs,
}

/// What one format made of a document.
pub(crate) struct Taken {
    pub format: &'static Format,
    pub claim: Claim,
    pub label: &'static str,
    pub ending: Ending,
}

impl Taken {
    pub fn new(format: &'static Format, claim: Claim, ending: Ending) -> Taken {
        let label = if let Claim::As(label) | Claim::Aside(label) = claim { label } else { format.label };
        Taken { format, claim, label, ending }
    }
}

impl Models<'_> {
    /// Gives the formats that claimed `document`, which may be none.
    ///
    /// # Errors
    /// None did, and one that knew it could not use it.
    pub fn offer(self, document: &Document, notes: &mut Vec<Note>) -> Result<Vec<Taken>, ReadError> {
        // Unclaimed, its items are offered one by one.
        if document.kind != Kind::Text && is_mixed_list(document) {
            return Ok(Vec::new());
        }
        #[cfg(feature = "diagnostics")]
        super::plan::request_log::refuse_cell(document)?;
        let taken = self.offer_among(|format| !format.is_last_resort(), document, notes)?;
        match taken.is_empty() && cfg!(feature = "diagnostics") {
            true => header::refusal(document).or_else(|| error_body::refusal(document)).map_or(Ok(taken), Err),
            false => Ok(taken),
        }
    }

    pub fn offer_among(
        self,
        is_wanted: fn(&Format) -> bool,
        document: &Document,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Taken>, ReadError> {
        let Some(format) = super::all().next() else { return Ok(Vec::new()) };
        let mut intake = Intake { models: self, format, notes: Vec::new() };
        let taken = intake.offer(is_wanted, document)?;
        notes.append(&mut intake.notes);
        Ok(taken)
    }
}

/// How many items of a list must be alike for it to be one output, such as a table's rows.
const ENOUGH_ALIKE: usize = 64;

/// Whether `document` is a list, or lines, of objects that start with different keys.
pub(super) fn is_mixed_list(document: &Document) -> bool {
    let (mut cursor, is_list) = first_value(document.text);
    let mut first_keys = Vec::new();
    while (is_list || document.kind == Kind::JsonLines) && first_keys.len() < ENOUGH_ALIKE {
        let mut item = cursor.clone();
        let Ok(key) = item.enter_object().and_then(|()| item.next_key()) else { return false };
        first_keys.push(key);
        if cursor.value().is_err() {
            return false;
        }
        if if is_list { cursor.next_item() != Ok(true) } else { cursor.peek().is_none() } {
            break;
        }
    }
    // A trace's entries are keyed by phrases, not by fields.
    first_keys.iter().any(|key| *key != first_keys[0]) && first_keys.iter().flatten().all(|key| !key.contains(' '))
}

impl Intake<'_> {
    fn offer(&mut self, is_wanted: fn(&Format) -> bool, document: &Document) -> Result<Vec<Taken>, ReadError> {
        let glance = Glance::of(*document);
        let (mut taken, mut refusal) = (Vec::new(), None);
        for format in super::all().filter(|format| is_wanted(format) && (format.detect)(&glance)) {
            // A tool's own error, which its reader has explained.
            #[cfg(feature = "views")]
            if refusal.is_some()
                && *format == super::logs::TEXT
                && !document.text.lines().any(crate::logs::entry::has_level)
            {
                continue;
            }
            // Its cells would pass for plans and statements.
            #[cfg(feature = "views")]
            if taken.iter().any(|taken: &Taken| *taken.format == super::plan::request_log::FORMAT)
                && !format.is_part_of_a_log()
                && *format != super::logs::TEXT
            {
                continue;
            }
            let known = self.notes.len();
            self.format = format;
            match (format.read)(document, self) {
                Ok(None) => {}
                Ok(Some(claim)) => {
                    taken.push(Taken::new(format, claim, Ending::of(document, &self.notes[known..])));
                    if document.kind != Kind::Text && !matches!(claim, Claim::Aside(_)) {
                        break;
                    }
                }
                Err(error) if error.is_syntax && taken.is_empty() => return Err(error),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        refusal.filter(|_| taken.is_empty()).map_or(Ok(taken), Err)
    }
}
