//! What only a Druid supervisor tells: tasks that have not started, offsets that are gone, and rows that were dropped.

#[derive(Clone, Debug, Default)]
pub struct Tasks {
    pub running: usize,
    /// Those without a `startTime`.
    pub waiting: Vec<String>,
    /// How many groups of partitions the tasks read, which is `taskCount`.
    pub groups: usize,
    /// How many tasks should read each partition.
    pub replicas: usize,
}

/// The stored offset that the supervisor's last error says is no longer in the stream.
#[derive(Clone, Debug)]
pub struct Expired {
    pub partition: String,
    pub offset: String,
    /// One topic of Kafka's, whose partitions and offsets are plain numbers.
    pub is_plain_kafka: bool,
    /// The supervisor has moved on by itself.
    pub is_reset: bool,
}

/// The totals of the running tasks, from `/stats`.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub processed: u64,
    pub with_error: u64,
    pub unparseable: u64,
    pub thrown_away: u64,
    /// A second, over the last minute.
    pub unparseable_rate: f64,
    /// The task that dropped most, with its count.
    pub worst_task: Option<(u64, String)>,
}

impl Expired {
    /// Reads `Previous sequenceNumber [6320] is no longer available for partition [3]`. Since Druid 28 a partition is
    /// written as `KafkaTopicPartition{partition=3, topic='null', multiTopicPartition=false}`.
    pub fn of(message: &str) -> Option<Expired> {
        let (offset, rest) = message
            .split_once("Previous sequenceNumber [")?
            .1
            .split_once("] is no longer available for partition [")?;
        let (written, rest) = rest.split_once(']')?;
        let field = |key: &str| Some(written.split_once(key)?.1.split([',', '}']).next()?.trim_matches('\''));
        let partition =
            match (field("partition="), field("topic=").filter(|_| written.contains("multiTopicPartition=true"))) {
                (Some(number), Some(topic)) => format!("{topic}:{number}"),
                (number, _) => number.unwrap_or(written).to_owned(),
            };
        let is_plain_kafka = partition.parse::<u32>().is_ok() && offset.parse::<u64>().is_ok();
        Some(Expired {
            partition,
            offset: offset.to_owned(),
            is_plain_kafka,
            is_reset: rest.contains("automatically resetting"),
        })
    }
}

impl Rows {
    pub fn total(&self) -> u64 {
        [self.with_error, self.unparseable, self.thrown_away].into_iter().fold(self.processed, u64::saturating_add)
    }
}
