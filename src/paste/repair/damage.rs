//! The kinds of damage that are repaired, and what the user is told about each.

use crate::note::{Note, NoteKind};

#[derive(Clone, Copy, Debug)]
pub enum Damage {
    Escaped,
    Prefixed,
    NoBraces,
    StartCut,
    EndCut,
    LastNumber,
    Elision,
    Unreadable,
    Remark,
    Comma,
    Bracket,
    Quoting,
    SmartQuotes,
    Wrapped,
    WrappedText,
    OpenFence,
    Shortened,
}

/// Each kind's note, and whether data was lost to it.
const KINDS: [(Damage, &str, bool); 17] = [
    (Damage::Escaped, "Text that was escaped inside a string was unescaped.", false),
    (Damage::Prefixed, "A prefix on every line of the JSON was taken off.", false),
    (Damage::NoBraces, "The JSON is a fragment without its outer braces; they were added.", false),
    (Damage::StartCut, "The start of the JSON is cut off; it was read from the first whole value.", true),
    (Damage::EndCut, "The JSON is cut off; it was read up to the last whole value, and the rest is unknown.", true),
    (Damage::LastNumber, "The JSON ends in a number that may have lost digits; it was left out.", true),
    (Damage::Elision, "Parts of the JSON were left out with `...` or a remark; what stood there is unknown.", true),
    (Damage::Unreadable, "Some values in the JSON could not be read and were left out.", true),
    (Damage::Remark, "Comments and remarks in the JSON were skipped.", false),
    (Damage::Comma, "Missing or extra commas in the JSON were corrected.", false),
    (Damage::Bracket, "Brackets in the JSON do not match; the open ones were closed.", true),
    (Damage::Quoting, "Python's or other quoting and spelling was read as JSON.", false),
    (Damage::SmartQuotes, "Curly quotes in the JSON were read as straight ones.", false),
    (Damage::Wrapped, "Lines that were broken in the middle of a JSON value were joined.", false),
    (Damage::WrappedText, "Lines that were broken at the edge of a terminal were joined.", false),
    (Damage::OpenFence, "A code fence is never closed, so the end of the paste may be missing.", false),
    (Damage::Shortened, "Lines were left out with `...` or a remark; what stood there is unknown.", true),
];

/// A set of [`Damage`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Damages(u32);

impl Damages {
    pub fn add(&mut self, damage: Damage) {
        *self = self.with(damage);
    }

    pub fn with(self, damage: Damage) -> Damages {
        Damages(self.0 | 1 << damage as u32)
    }

    pub fn union(self, other: Damages) -> Damages {
        Damages(self.0 | other.0)
    }

    pub fn has(self, damage: Damage) -> bool {
        self.with(damage) == self
    }

    pub fn loses_data(self) -> bool {
        KINDS.iter().any(|(damage, _, is_loss)| *is_loss && self.has(*damage))
    }

    pub fn notes(self) -> impl Iterator<Item = Note> {
        KINDS.iter().filter(move |(damage, ..)| self.has(*damage)).map(|(damage, text, is_loss)| match damage {
            Damage::EndCut | Damage::OpenFence => Note::new(NoteKind::LostTail, *text),
            _ if *is_loss => Note::skipped(*text),
            _ => Note::remark(*text),
        })
    }
}
