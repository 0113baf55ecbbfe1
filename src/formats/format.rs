//! What a format is: how it is recognised, read and anonymised.
#![cfg_attr(
    not(feature = "views"),
    allow(dead_code, unused_macros, reason = "only a build with every view anonymises")
)]

use super::{Glance, Models};
use crate::View;
use crate::note::Note;
use crate::paste::{Document, ReadError};

pub(crate) struct Format {
    /// Stable, in kebab case.
    pub id: &'static str,
    /// What the list of pastes calls it.
    pub label: &'static str,
    /// The views that it gives evidence to, and that a cut in it leaves in doubt.
    pub views: &'static [View],
    /// A quick look. `read` may still find that the document is not its own.
    pub detect: fn(&Glance) -> bool,
    /// On failure it leaves the models as they were, because damaged JSON is repaired and offered again.
    pub read: fn(&Document, &mut Intake) -> Answer,
    pub redact: Redaction,
}

impl Format {
    /// It is offered only a paste of which nothing else was read.
    pub fn is_last_resort(&self) -> bool {
        cfg_select! {
            feature = "views" => { *self == super::logs::MESSAGE }
            _ => false,
        }
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Format) -> bool {
        self.id == other.id
    }
}

/// `None` if the document is not of the format after all.
pub(crate) type Answer = Result<Option<Claim>, ReadError>;

/// A format's word that a document is its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Claim {
    Plain,
    /// With a label more exact than the format's.
    As(&'static str),
    /// Only what stands beside outputs, such as SQL. It is named in the list of pastes if nothing else is.
    Aside(&'static str),
    /// A part of a document that was read already.
    Repeat,
}

/// Where a reader puts what it finds.
pub(crate) struct Intake<'m> {
    pub models: Models<'m>,
    pub format: &'static Format,
    pub notes: Vec<Note>,
}

/// How a format is anonymised. Whatever this does not account for gets an alias or is left out.
pub(crate) struct Redaction {
    /// The JSON fields whose strings have a role, separated by spaces.
    pub values: &'static [(Role, &'static str)],
    /// The JSON fields whose keys have one.
    pub keys: &'static [(Role, &'static str)],
    /// Writes the document under aliases, as one or more outputs.
    #[cfg(feature = "views")]
    pub write: fn(&mut super::redact::Aliases, &Document) -> Result<Vec<String>, crate::Error>,
}

impl Redaction {
    /// Member by member.
    pub const JSON: Redaction = Redaction {
        values: &[],
        keys: &[],
        #[cfg(feature = "views")]
        write: |aliases, document| Ok(vec![aliases.json(document.text)?]),
    };

    pub const fn values(self, values: &'static [(Role, &'static str)]) -> Redaction {
        Redaction { values, ..self }
    }

    pub const fn keys(self, keys: &'static [(Role, &'static str)]) -> Redaction {
        Redaction { keys, ..self }
    }
}

/// A redaction with a writer of its own, which a build that does not anonymise leaves out.
macro_rules! written_by {
    ($write:expr) => {
        $crate::formats::Redaction {
            #[cfg(feature = "views")]
            write: $write,
            ..$crate::formats::Redaction::JSON
        }
    };
}
#[cfg(any(feature = "plan", feature = "routing"))]
pub(super) use written_by;

/// What a string is, or what the keys of an object are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Table,
    Datasource,
    Server,
    Segment,
    Column,
    Topic,
    /// A consumer group.
    Group,
    Label,
    Literal,
    Sql,
    Expression,
    Operator,
    Message,
    /// A part of a lineage entry in ZooKeeper: a list of segments, a state or a time.
    Lineage,
    /// Stream partitions and other ids.
    Id,
    /// A field, a word of the system's or a figure.
    Plain,
}
