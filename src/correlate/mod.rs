//! The pass after the domains, which sees all their evidence and findings.

pub(crate) mod gate;
#[cfg(feature = "views")]
mod views;

#[cfg(feature = "views")]
pub(crate) use views::{Evidence, across_views, druid_reads, known_cause};

use crate::diagnosis::Rule;

/// Every kind of finding in this build.
pub fn rules() -> Vec<Rule> {
    let lists: &[Vec<Rule>] = &[
        #[cfg(feature = "plan")]
        crate::plan::rules(),
        #[cfg(feature = "routing")]
        crate::routing::rules(),
        #[cfg(feature = "balance")]
        crate::balance::rules(),
        #[cfg(feature = "ingestion")]
        crate::ingestion::rules(),
        #[cfg(feature = "views")]
        views::rules(),
        #[cfg(feature = "views")]
        crate::logs::findings::rules(),
        #[cfg(feature = "views")]
        crate::advice::rules(),
        gate::RULES.to_vec(),
    ];
    lists.concat()
}
