//! What the user is told beside the answer. Code looks at a note's kind, never at its words.

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub kind: NoteKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    /// A repair or an explanation, with nothing lost.
    Remark,
    /// Something was taken to be so without evidence.
    Assumed,
    /// Some values of an output were passed over, and count as unknown.
    Skipped,
    /// An output, or a row of one, was not read, so no verdict can be good.
    Unread,
    /// A document ends in the middle.
    Cut,
    /// A document's last line is whole as it stands, but so would a longer one be.
    OpenEnd,
    /// The end of the paste is missing, and with it perhaps a further output.
    LostTail,
    /// An option was not understood.
    BadOption,
}

impl Note {
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Note {
        Note { kind, text: text.into() }
    }

    pub fn remark(text: impl Into<String>) -> Note {
        Note::new(NoteKind::Remark, text)
    }

    pub fn assumed(text: impl Into<String>) -> Note {
        Note::new(NoteKind::Assumed, text)
    }

    pub fn skipped(text: impl Into<String>) -> Note {
        Note::new(NoteKind::Skipped, text)
    }

    pub fn unread(text: impl Into<String>) -> Note {
        Note::new(NoteKind::Unread, text)
    }

    pub fn cut() -> Note {
        Note::new(NoteKind::Cut, "The text is cut off; it was read as far as it is whole, and the rest is unknown.")
    }
}

pub(crate) fn has(notes: &[Note], kind: NoteKind) -> bool {
    notes.iter().any(|note| note.kind == kind)
}

pub(crate) fn texts(notes: impl IntoIterator<Item = Note>) -> impl Iterator<Item = String> {
    notes.into_iter().map(|note| note.text)
}
