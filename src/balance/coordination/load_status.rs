//! What the coordinator says is not loaded. A later answer replaces the earlier one's figures for its datasources.

use std::collections::BTreeMap;

/// By datasource.
pub type LoadStatus = BTreeMap<String, Unloaded>;

#[derive(Clone, Debug, Default)]
pub struct Unloaded {
    /// `?simple`: segments that no server has.
    pub segments: Option<u32>,
    /// The plain call: the percentage of segments that some server has.
    pub percent_loaded: Option<f64>,
    /// `?full`: the replicas that the rules want and no server has, by tier.
    pub replicas: Option<Vec<(String, u32)>>,
}

pub fn update(known: &mut LoadStatus, newer: LoadStatus) {
    for (datasource, newer) in newer {
        let known = known.entry(datasource).or_default();
        if newer.segments.is_some() || newer.percent_loaded.is_some() {
            (known.segments, known.percent_loaded) = (newer.segments, newer.percent_loaded);
        }
        known.replicas = newer.replicas.or(known.replicas.take());
    }
}
