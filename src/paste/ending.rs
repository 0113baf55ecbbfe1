//! Text that ends without a line break. A selection often does, and so does a cut; only the format tells them apart.

use super::Document;
use crate::format;
use crate::note::{self, Note, NoteKind};

/// What a format says about the last line.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// It is finished, or is no part of the data.
    #[default]
    Whole,
    /// It could be finished, but so could a longer one. It is read as it stands.
    Open,
    /// It is unfinished. This many of its bytes are still read.
    Cut(usize),
}

impl Ending {
    /// How `document` ends, by the notes of the reader that claimed it.
    pub fn of(document: &Document, notes: &[Note]) -> Ending {
        if document.is_partial || note::has(notes, NoteKind::Cut) {
            Ending::Cut(0)
        } else if note::has(notes, NoteKind::OpenEnd) {
            Ending::Open
        } else {
            Ending::Whole
        }
    }

    /// What to tell about `text`, which ends this way.
    pub fn note(self, text: &str) -> Option<Note> {
        match self {
            Ending::Whole => None,
            Ending::Open => {
                let last = text.trim_ascii_end().rsplit([' ', '\t', '\n', ',', '`']).find(|word| !word.is_empty());
                let last = format::clip(last.unwrap_or_default(), 80);
                let text = format!("The paste ends without a line break, so it may be cut off in `{last}`.");
                Some(Note::new(NoteKind::OpenEnd, text))
            }
            Ending::Cut(_) => Some(Note::cut()),
        }
    }
}

/// The last line of `text` and the line above it, unless a line break follows it.
pub fn open_line(text: &str) -> Option<(&str, &str)> {
    let start = |text: &str| memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |feed| feed + 1);
    let (before, line) = text.split_at(start(text));
    let before = before.strip_suffix('\n').unwrap_or(before);
    (!line.trim_ascii().is_empty() && !line.ends_with('\r')).then(|| (line, before[start(before)..].trim_ascii_end()))
}

/// Whether `text` opens more round brackets than it closes.
pub fn is_unclosed(text: &str) -> bool {
    text.matches('(').count() > text.matches(')').count()
}

impl<'a> Document<'a> {
    /// Whether the JSON value before `rest` may have been cut. Repair closes it, so only closing brackets follow.
    /// A line break after them tells that the end is whole, and that what was left out is elsewhere.
    pub(crate) fn is_cut_before(&self, rest: &str) -> bool {
        self.is_partial && !rest.ends_with('\n') && rest.bytes().all(|byte| b"}] \r\n\t".contains(&byte))
    }

    /// The document without what `judge` calls unfinished, given the last line and the one above it. The note is for
    /// a reader that goes on to claim the document.
    pub(crate) fn up_to_cut(&self, judge: &dyn Fn(&str, &str) -> Ending) -> (Document<'a>, Option<Note>) {
        let Some((line, above)) = (self.kind == super::Kind::Text).then(|| open_line(self.text)).flatten() else {
            return (*self, None);
        };
        let (ending, mut document) = (judge(line, above), *self);
        if let Ending::Cut(kept) = ending {
            (document.text, document.is_partial) = (&self.text[..self.text.len() - line.len() + kept], true);
        }
        (document, ending.note(self.text))
    }
}
