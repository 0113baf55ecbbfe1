//! The fix in the Plan view.

#[cfg(feature = "diagnostics")]
pub(crate) mod changes;

use super::{Block, Control, Section};
use crate::Options;
use crate::diagnosis::Conclusion;
use crate::options::key;

/// One line that leads to the fix. It is all of it that the core module has.
pub(crate) fn offer<'a>(found: impl Iterator<Item = &'a Conclusion>) -> Option<Section> {
    found
        .flat_map(|conclusion| &conclusion.remedy.changes)
        .find(|change| **change != crate::pinot::change::Change::KeepStarTrees)?;
    let button = Control::button("Show the changes and their script", Options::new().with(key::FIX, true));
    let caption =
        "`segscope fix` makes the findings' changes one script, which adds to the live config and prints the way back.";
    Some(Section::new("The fix").caption(caption).with(Block::Controls(vec![button])))
}
