//! The formats whose documents reach hundreds of megabytes. They keep nothing but the names and figures of segments and
//! servers, and can be read in pieces.
#![cfg_attr(
    not(any(feature = "full", all(test, feature = "views"))),
    allow(dead_code, reason = "only the page reads in pieces")
)]

use super::{Answer, Format, Glance, Intake, offer};
use crate::paste::Document;
use crate::paste::json::Cursor;

/// Reads on inside a document's outermost brackets, up to its end. A syntax error may be only the end of the piece: the
/// cursor then stands after the last whole member, and nothing has reached the models but unused names.
pub(crate) type PieceReader = Box<dyn for<'a> FnMut(&Document<'a>, &mut Cursor<'a>, &mut Intake) -> Answer>;

pub(crate) struct Bulk {
    pub format: &'static Format,
    /// Whether JSON has the shape that `open` reads, and is of no earlier format.
    pub fits: fn(&Glance) -> bool,
    pub open: fn() -> PieceReader,
}

const ALL: &[Bulk] = &[
    #[cfg(feature = "routing")]
    super::routing::controller::BULK,
    #[cfg(feature = "balance")]
    super::balance::system_tables::BULK,
];

impl Bulk {
    /// The one that reads JSON which starts so.
    pub fn of(json: &Document) -> Option<&'static Bulk> {
        let glance = Glance::of(*json);
        ALL.iter().find(|bulk| (bulk.fits)(&glance)).filter(|_| !offer::is_mixed_list(json))
    }

    pub fn includes(format: &Format) -> bool {
        ALL.iter().any(|bulk| bulk.format == format)
    }
}
