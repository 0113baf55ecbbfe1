//! Adds up the snapshots of one source.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::flow::{self, Flow};
use super::progress;
use super::snapshot::{LISTS_ALL, Producer, Reading, ReplicaState, Snapshot, Status};
use super::source::{PARTITIONS_PER_TOPIC, Partition, Source, State};

/// Completes `source` from its snapshots, which are in the order pasted. `tasks` is a supervisor's `replicas`.
pub fn merge(
    mut source: Source,
    snapshots: &[&Snapshot],
    tasks: Option<usize>,
    interval_ms: Option<i64>,
    notes: &mut Vec<String>,
) -> Source {
    source.producers = snapshots.iter().map(|snapshot| snapshot.producer).collect();
    source.producers.sort_unstable();
    source.producers.dedup();
    let mut latest = Vec::new();
    for producer in source.producers.clone() {
        let moments = moments(snapshots.iter().copied().filter(|snapshot| snapshot.producer == producer));
        latest.push(newest(&mut source, moments, interval_ms, notes));
    }
    source.is_partial = latest.iter().all(|snapshot| snapshot.is_partial);
    latest.iter().for_each(|snapshot| add_status(&mut source.status, &snapshot.status));
    let has_roll_call =
        latest.first().is_some_and(|first| first.producer == Producer::ConsumingInfo && !first.is_partial);
    let has_every_row = has_roll_call
        || latest.iter().any(|snapshot| snapshot.producer == Producer::GroupTable && !snapshot.is_partial);

    source.partitions = partitions(latest, has_roll_call);
    let is_placed = snapshots.iter().any(|snapshot| snapshot.producer == Producer::Placement && !snapshot.is_partial);
    if !is_placed {
        // Only a whole ideal state shows that a committed segment has no successor.
        source
            .partitions
            .retain(|partition| partition.replicas.iter().any(|replica| replica.state != ReplicaState::Committed));
        if has_roll_call || tasks > Some(1) && !source.is_partial {
            add_absent_replicas(&mut source, tasks);
        }
        if has_every_row && !add_gaps(&mut source.partitions) {
            // Pinot's numbers may be those of Kinesis shards, of which most have ended.
            source.is_partial |= !has_roll_call;
        }
    }
    judge(&mut source, notes);
    source
}

/// Outputs that share no reading, such as the scrapes of two servers, are parts of one moment.
fn moments<'a>(snapshots: impl Iterator<Item = &'a Snapshot>) -> Vec<Snapshot> {
    let mut moments: Vec<Snapshot> = Vec::new();
    let mut covered = HashSet::default();
    for snapshot in snapshots {
        let is_piecemeal = matches!(snapshot.producer, Producer::Metrics | Producer::ServerInfo | Producer::TableDebug);
        let key =
            |reading: &'a Reading| (reading.partition.as_str(), reading.consumer.as_deref().filter(|_| is_piecemeal));
        let is_new_part =
            !snapshot.readings.is_empty() && !snapshot.readings.iter().any(|reading| covered.contains(&key(reading)));
        match moments.last_mut().filter(|_| is_new_part) {
            Some(moment) => {
                moment.readings.extend_from_slice(&snapshot.readings);
                add_status(&mut moment.status, &snapshot.status);
            }
            None => {
                covered = HashSet::default();
                moments.push(snapshot.clone());
            }
        }
        covered.extend(snapshot.readings.iter().map(key));
    }
    moments
}

/// The last moment, compared with the one before it.
fn newest(
    source: &mut Source,
    mut moments: Vec<Snapshot>,
    interval_ms: Option<i64>,
    notes: &mut Vec<String>,
) -> Snapshot {
    if moments.iter().all(|moment| moment.taken_at.is_some()) {
        moments.sort_by_key(|moment| moment.taken_at);
    }
    let second = moments.pop().unwrap_or_default();
    let Some(first) = moments
        .pop()
        .filter(|first| first.readings.iter().any(|reading| reading.has_lag() || reading.current.is_some()))
    else {
        return second;
    };
    let (mut later, comparison) = flow::compare(&first, &second, interval_ms);
    if !moments.is_empty() {
        notes.push("Of more than two snapshots of one source, the last two are compared.".to_owned());
    }
    if comparison.is_swapped {
        notes.push(format!(
            "The snapshots of `{}` were pasted latest first, going by their offsets and times.",
            source.label
        ));
    }
    if comparison.is_identical && comparison.interval_ms.is_none() {
        notes.push("Two snapshots have the same figures and are taken as one. If time passed between them, give the `interval`.".to_owned());
    }
    match comparison.interval_ms {
        Some(millis) if comparison.is_estimated => notes.push(format!(
            "The snapshots of `{}` seem to be {} apart, going by their last indexed rows. Give the `interval` for exact rates.",
            source.label,
            crate::format::duration(millis as f64)
        )),
        None if !comparison.is_identical => notes.push("The two snapshots have no clock. Give the `interval`, in seconds, to get rates and the time to catch up.".to_owned()),
        _ => {}
    }
    if later.readings.iter().any(|reading| reading.flow.is_some_and(|flow| flow.is_reset)) {
        notes.push(format!(
            "An offset of `{}` fell between the snapshots, as after a reset or a restart, so it gives no rate.",
            source.label
        ));
    }
    if LISTS_ALL.contains(&later.producer) && !later.is_partial && !source.has(Producer::Placement) {
        add_gone(&mut later, if comparison.is_swapped { &second } else { &first });
    }
    source.comparison = source.comparison.or(Some(comparison));
    later
}

/// Keeps the partitions that only the earlier snapshot lists, with the lag that they had.
fn add_gone(later: &mut Snapshot, earlier: &Snapshot) {
    let mut listed: HashSet<&str> = later.readings.iter().map(|reading| reading.partition.as_str()).collect();
    let mut gone: Vec<&Reading> = earlier.readings.iter().collect();
    gone.sort_by_key(|reading| Reverse(reading.lag_records));
    gone.retain(|reading| listed.insert(&reading.partition));
    later.readings.extend(gone.into_iter().map(|reading| Reading {
        partition: reading.partition.clone(),
        state: ReplicaState::Absent,
        flow: reading.lag_records.map(|lag| Flow { lag_before: Some(lag), ..Flow::default() }),
        ..Reading::default()
    }));
}

fn add_status(status: &mut Status, more: &Status) {
    status.word = status.word.take().or_else(|| more.word.clone());
    status.cause = status.cause.take().or_else(|| more.cause.clone());
    // Pause status comes last, and says the most.
    status.pause = more.pause.clone().or(status.pause.take());
    status.is_unhealthy |= more.is_unhealthy;
    status.failed_servers = status.failed_servers.max(more.failed_servers);
    status.give_ups = status.give_ups.saturating_add(more.give_ups);
}

/// `has_roll_call`: every server was asked, so a consuming replica that is not in the first snapshot did not answer.
fn partitions(latest: Vec<Snapshot>, has_roll_call: bool) -> Vec<Partition> {
    let sequence = |reading: &Reading| reading.segment_name().map(|name| name.sequence);
    let mut places: HashMap<String, (usize, Option<i32>)> = HashMap::default();
    let mut partitions = Vec::new();
    for reading in latest.iter().flat_map(|snapshot| &snapshot.readings) {
        let (place, newest) = places.entry(reading.partition.clone()).or_insert((partitions.len(), None));
        *newest = sequence(reading).max(*newest);
        if *place == partitions.len() {
            partitions.push(Partition { id: reading.partition.clone(), ..Partition::default() });
        }
    }
    for Snapshot { producer, readings, .. } in latest {
        let mut arrivals = vec![Vec::new(); partitions.len()];
        for mut reading in readings {
            let (place, newest) = places[&reading.partition];
            // A commit between two pastes leaves a lag worth showing; an old segment's state is of no interest.
            if sequence(&reading).is_none_or(|own| Some(own) == newest)
                || reading.has_lag() && reading.state.is_working()
            {
                reading.may_be_replaced &= !has_roll_call;
                arrivals[place].push(reading);
            }
        }
        for (partition, arrivals) in partitions.iter_mut().zip(arrivals).filter(|(_, arrivals)| !arrivals.is_empty()) {
            add_readings(
                &mut partition.replicas,
                arrivals,
                producer,
                has_roll_call && producer != Producer::ConsumingInfo,
            );
        }
    }
    partitions
}

fn add_readings(replicas: &mut Vec<Reading>, arrivals: Vec<Reading>, producer: Producer, was_roll_called: bool) {
    if !matches!(producer, Producer::TableDebug | Producer::Placement) {
        // These name their consumers in other ways, if at all, so they only stand in for what is missing.
        let is_first = replicas.is_empty();
        if is_first || !replicas.iter().any(Reading::has_lag) {
            let useful = arrivals.into_iter().filter(|reading| is_first || reading.has_lag());
            replicas.extend(useful.map(|reading| Reading {
                state: if is_first { reading.state } else { ReplicaState::Unknown },
                ..reading
            }));
        }
        return;
    }
    let has_answers = replicas.iter().any(|replica| replica.consumer.is_some());
    if producer == Producer::Placement {
        replicas.retain(|replica| replica.consumer.is_some());
    }
    let is_same_segment = replicas.iter().all(|replica| replica.segment == arrivals[0].segment);
    let known: HashMap<Option<String>, usize> =
        replicas.iter().enumerate().map(|(place, replica)| (replica.consumer.clone(), place)).collect();
    for mut reading in arrivals {
        match known.get(&reading.consumer).filter(|_| reading.consumer.is_some()) {
            Some(&place) => {
                let replica = &mut replicas[place];
                replica.state = replica.state.max(reading.state);
                replica.cause = replica.cause.take().or(reading.cause);
                replica.may_be_replaced &= reading.may_be_replaced;
            }
            None if reading.state == ReplicaState::Untroubled && (has_answers || was_roll_called) => {}
            None => {
                if was_roll_called && is_same_segment && reading.state == ReplicaState::Consuming && !reading.has_lag()
                {
                    reading.state = ReplicaState::Silent;
                }
                replicas.push(reading);
            }
        }
    }
}

/// `consumingSegmentsInfo` leaves out an OFFLINE replica, and a supervisor a lost task, so only the config or
/// the other partitions show the loss.
fn add_absent_replicas(source: &mut Source, tasks: Option<usize>) {
    const MOST_REPLICAS: usize = 16;
    let most_seen = source.partitions.iter().map(|partition| partition.replication().1).max().unwrap_or(0);
    let configured = source.config.as_ref().and_then(|config| config.replication);
    let wanted = tasks.or(configured.map(|count| count as usize)).unwrap_or(most_seen);
    let state = if source.status.failed_servers > 0 { ReplicaState::Silent } else { ReplicaState::Absent };
    for partition in &mut source.partitions {
        if partition
            .replicas
            .iter()
            .any(|replica| replica.consumer.is_some() && replica.state != ReplicaState::Unassigned)
        {
            let lacking = wanted.min(MOST_REPLICAS).saturating_sub(partition.replication().1);
            partition.replicas.extend((0..lacking).map(|_| Reading {
                partition: partition.id.clone(),
                state,
                ..Reading::default()
            }));
        }
    }
}

/// Partitions are numbered from 0 without gaps. With more gaps than rows, the output was filtered instead, and this
/// gives false.
fn add_gaps(partitions: &mut Vec<Partition>) -> bool {
    let mut numbers: Vec<i64> = partitions.iter().filter_map(Partition::number).filter(|number| *number >= 0).collect();
    numbers.sort_unstable();
    let mut next = 0;
    let gaps = numbers.iter().flat_map(|&number| {
        let first = std::mem::replace(&mut next, number.saturating_add(1));
        first.max(number - number % PARTITIONS_PER_TOPIC)..number
    });
    let gaps: Vec<i64> = gaps.take(numbers.len()).collect();
    let is_whole = gaps.len() < numbers.len().max(1);
    if is_whole {
        partitions.extend(gaps.iter().map(|number| Partition { id: number.to_string(), ..Partition::default() }));
    }
    is_whole
}

fn judge(source: &mut Source, notes: &mut Vec<String>) {
    for partition in &mut source.partitions {
        // A replica that could not ask the stream for its end is as far behind as its peers' answer puts it.
        let end = partition.replicas.iter().filter_map(|replica| replica.end.as_ref()?.parse::<i64>().ok()).max();
        for replica in partition.replicas.iter_mut().filter(|replica| replica.lag_records.is_none()) {
            let current = replica.current.as_ref().and_then(|offset| offset.parse::<i64>().ok());
            replica.lag_records =
                end.zip(current).and_then(|(end, current)| end.checked_sub(current)).filter(|lag| *lag > 0);
        }
        partition.replicas.sort_by_key(|replica| Reverse((replica.lag_records, replica.lag_ms)));
    }
    progress::mark(source, notes);
    for index in 0..source.partitions.len() {
        source.partitions[index].state = source.state_of(&source.partitions[index]);
    }
    source.partitions.sort_by_cached_key(rank);
}

/// Stopped first, then by records; an unknown lag may be anything, so it comes before a lag of zero.
pub fn rank(partition: &Partition) -> impl Ord + use<> {
    let records = partition.lag_records();
    let time = partition.lag_ms().filter(|_| records.is_none());
    (
        partition.state != State::Stopped,
        Reverse((records.unwrap_or(0), records.is_none(), time)),
        partition.state,
        partition.number(),
    )
}
