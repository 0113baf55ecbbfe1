//! What the coordinator says is not loaded.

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

impl Unloaded {
    pub fn update(&mut self, newer: Unloaded) {
        if newer.segments.is_some() || newer.percent_loaded.is_some() {
            (self.segments, self.percent_loaded) = (newer.segments, newer.percent_loaded);
        }
        self.replicas = newer.replicas.or(self.replicas.take());
    }

    pub fn is_lacking(&self) -> bool {
        self.segments > Some(0)
            || self.percent_loaded.is_some_and(|percent| percent < 100.0)
            || self.replicas.iter().flatten().any(|(_, count)| *count > 0)
    }
}
