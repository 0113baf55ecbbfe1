//! Every output that segscope reads, in the order in which a document is offered to them.

#[cfg(feature = "balance")]
mod balance;
mod bulk;
#[cfg(feature = "routing")]
mod bundle;
mod error_body;
mod format;
mod glance;
mod header;
#[cfg(feature = "ingestion")]
mod ingestion;
#[cfg(feature = "views")]
pub(crate) mod logs;
mod offer;
#[cfg(feature = "plan")]
pub(crate) mod plan;
#[cfg(feature = "views")]
pub(crate) mod redact;
#[cfg(feature = "routing")]
pub(crate) mod routing;
#[cfg(any(all(feature = "plan", not(feature = "web")), feature = "routing"))]
mod table_config;
#[cfg(any(feature = "diagnostics", feature = "routing"))]
mod version;

pub(crate) use bulk::*;
pub(crate) use format::*;
pub(crate) use glance::Glance;
pub(crate) use offer::{Models, Taken};

/// JSON is of the first format that claims it. Text may hold several.
const LISTS: &[&[Format]] = &[
    #[cfg(feature = "routing")]
    &[bundle::record::FORMAT, bundle::live_nodes::FORMAT],
    #[cfg(feature = "balance")]
    &[balance::load_status::FORMAT, balance::rules::FORMAT, balance::settings::CONFIG, balance::settings::DUTIES],
    #[cfg(any(feature = "diagnostics", feature = "routing"))]
    &[version::FORMAT],
    // The core module leaves configs to the full one.
    #[cfg(any(all(feature = "plan", not(feature = "web")), feature = "routing"))]
    &[table_config::FORMAT],
    #[cfg(feature = "diagnostics")]
    &[plan::request_log::FORMAT],
    #[cfg(feature = "plan")]
    &[plan::response::FORMAT],
    #[cfg(feature = "diagnostics")]
    &[plan::druid::FORMAT, plan::trace::FORMAT, plan::query_log::FORMAT],
    #[cfg(feature = "diagnostics")]
    &[plan::catalog::SCHEMA, plan::catalog::COLUMNS, plan::catalog::RELOAD],
    #[cfg(feature = "routing")]
    &[
        routing::debug::FORMAT,
        routing::controller::STATE_MAPS,
        routing::zookeeper::FORMAT,
        routing::controller::INSTANCE_PARTITIONS,
        routing::controller::TABLE_VIEW,
        routing::rebalance::RESULT,
        routing::rebalance::STATUS,
        routing::controller::SEGMENTS_BY_SERVER,
        routing::controller::SEGMENT_STATUSES,
        routing::controller::LINEAGE,
        routing::controller::ERROR,
        routing::instances::CONFIG,
        routing::instances::LIVE,
        routing::instances::NAMES,
        routing::metadata::SIZES,
        routing::metadata::OF_ONE,
        routing::metadata::OF_MANY,
        routing::broker::TIME_BOUNDARY,
        routing::broker::ROUTING_TABLE,
    ],
    #[cfg(feature = "balance")]
    &[
        balance::coordinator::FORMAT,
        balance::system_tables::FORMAT,
        balance::queue_log::FORMAT,
        balance::run_log::FORMAT,
    ],
    #[cfg(feature = "ingestion")]
    &[
        ingestion::consuming_info::FORMAT,
        ingestion::pause_status::FORMAT,
        ingestion::supervisor::FORMAT,
        ingestion::supervisor_list::FORMAT,
        ingestion::supervisor_stats::FORMAT,
        ingestion::rpk_json::FORMAT,
        ingestion::prometheus::FORMAT,
        ingestion::group_table::FORMAT,
        ingestion::server_log::FORMAT,
    ],
    #[cfg(feature = "routing")]
    &[bundle::reference::FORMAT],
    #[cfg(feature = "views")]
    &[logs::TEXT, logs::json::FORMAT, logs::MESSAGE],
];

pub(crate) fn all() -> impl Iterator<Item = &'static Format> {
    LISTS.iter().copied().flatten()
}

/// Whether a build with every format might read `document` otherwise than these claims did.
#[allow(unused_variables, reason = "only the core module has to ask")]
pub(crate) fn is_beyond_this_build(document: &crate::paste::Document, taken: &[Taken]) -> bool {
    cfg_select! {
        all(feature = "plan", not(feature = "diagnostics"), not(feature = "routing")) => {
            !plan::response::plain::is_understood_whole(document, taken)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_formats_share_an_id() {
        let mut ids = std::collections::HashSet::new();
        assert_eq!(super::all().find(|format| !ids.insert(format.id)).map(|format| format.id), None);
    }
}
