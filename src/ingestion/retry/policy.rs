//! Pinot's two retry policies for constructing a stream client, and their exact odds.

use serde::Serialize;

const SHORT_SLEEP: i64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RetryPolicy"))]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    /// `KafkaPartitionLevelConnectionHandler`: 5 attempts, 2 s apart.
    Short,
    /// `CONSUMER_RECREATE_RETRY_POLICY`: 10 attempts; sleep k is uniform between 2^k and 2^(k+1) seconds.
    Long,
}

impl Policy {
    /// Neither policy sleeps after its last attempt.
    pub fn sleeps(self) -> u32 {
        match self {
            Policy::Short => 4,
            Policy::Long => 9,
        }
    }

    fn sleep(self, index: u32, jitter: f64) -> i64 {
        let base = 1000 << index;
        match self {
            Policy::Short => SHORT_SLEEP,
            Policy::Long => base + ((jitter * base as f64) as i64).min(base - 1),
        }
    }

    /// The start of each attempt, up to the first that comes after the outage.
    pub fn attempts(self, outage_ms: i64, attempt_ms: i64, jitter: f64) -> Vec<i64> {
        let (mut starts, mut start) = (vec![0], 0);
        for index in 0..self.sleeps() {
            if start >= outage_ms {
                break;
            }
            start += attempt_ms + self.sleep(index, jitter);
            starts.push(start);
        }
        starts
    }

    /// The earliest and latest start of the last attempt.
    pub fn last_attempt_range(self, attempt_ms: i64) -> (i64, i64) {
        let last = |jitter| (0..self.sleeps()).map(|index| attempt_ms + self.sleep(index, jitter)).sum();
        (last(0.0), last(1.0))
    }

    /// The chance that some attempt starts after the outage.
    pub fn survival(self, outage_ms: i64, attempt_ms: i64) -> f64 {
        self.success_within(self.sleeps(), outage_ms, attempt_ms)
    }

    pub fn success_by_attempt(self, outage_ms: i64, attempt_ms: i64) -> Vec<f64> {
        let mut earlier = 0.0;
        let chance = |sleeps| {
            let within = self.success_within(sleeps, outage_ms, attempt_ms);
            (within - std::mem::replace(&mut earlier, within)).max(0.0)
        };
        (0..=self.sleeps()).map(chance).collect()
    }

    fn success_within(self, sleeps: u32, outage_ms: i64, attempt_ms: i64) -> f64 {
        let to_sleep = outage_ms - i64::from(sleeps) * attempt_ms;
        match self {
            Policy::Long if sleeps > 0 => 1.0 - long_sleeps_cdf(sleeps, to_sleep as f64 / 1000.0),
            _ => f64::from(to_sleep <= i64::from(sleeps) * SHORT_SLEEP),
        }
    }
}

/// The chance that the first `count` long sleeps add up to less than `seconds`.
///
/// A sum of uniforms of widths 1, 2, 4, ... by inclusion and exclusion: each subset of the widths sums to a
/// different whole number, whose bits give the subset's sign.
fn long_sleeps_cdf(count: u32, seconds: f64) -> f64 {
    let width = f64::from((1_u32 << count) - 1);
    let excess = (seconds - width).clamp(0.0, width);
    // The sum is symmetric, and its nearer tail has fewer terms to cancel.
    let near = excess.min(width - excess);
    let term = |subset: u32| {
        let power = (near - f64::from(subset)).powi(count as i32);
        if subset.count_ones().is_multiple_of(2) { power } else { -power }
    };
    let scale: f64 = (0..count).map(|index| f64::from((index + 1) << index)).product();
    let tail = ((0..near.ceil() as u32).map(term).sum::<f64>() / scale).clamp(0.0, 1.0);
    if near < excess { 1.0 - tail } else { tail }
}
