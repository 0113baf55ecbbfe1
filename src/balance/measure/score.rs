//! Cost mostly shows where data is dense, which no balancer can change. The score shows what placement adds to that.

/// Druid's greedy balancer itself ends at up to 0.25 on sparse data.
pub const BALANCED_SCORE: f64 = 0.3;

/// What a tier's replicas would cost if placed ideally or at random, for any number of servers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yardstick {
    /// Every pair of replicas, each also with itself.
    pub(super) pooled: f64,
    /// Each replica with itself.
    pub(super) own: f64,
    /// Each replica with every replica of its own segment. These never share a server.
    pub(super) siblings: f64,
}

impl Yardstick {
    /// No placement costs less. It is reached when every server holds an equal share of every moment, and is
    /// negative for data too sparse for that.
    pub fn lower_bound(self, servers: usize) -> f64 {
        self.pooled / servers as f64 - self.own
    }

    /// The mean cost of placing replicas at random.
    pub fn random(self, servers: usize) -> f64 {
        ((self.pooled - self.siblings) / servers as f64).max(0.0)
    }

    /// 0 at the lower bound and 1 at random. `None` where those two agree, as with one server.
    pub fn score(self, cost: f64, servers: usize) -> Option<f64> {
        let ideal = self.lower_bound(servers).max(0.0);
        let room = self.random(servers) - ideal;
        (servers > 1 && room > 1e-11 * self.pooled).then(|| ((cost - ideal) / room).max(0.0))
    }
}
