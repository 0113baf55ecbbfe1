//! The simulation of one worker under one policy.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::{Policy, Run, Service, Visit, Workload};

/// Bounds a run whose sections take no time, and keeps three runs within a frame.
const MOST_SECTIONS: usize = 20_000;

/// A section too long for any horizon. Twenty thousand of them still fit the clock.
const MOST_WORK_MS: f64 = 1e14;

pub fn run(workload: &Workload, policy: Policy) -> Run {
    let service =
        |lag_ms| Service { peak_lag_ms: lag_ms, cleared_ms: (lag_ms == 0).then_some(0), ..Service::default() };
    let partitions: Vec<Service> = workload.partitions.iter().map(|backlog| service(backlog.lag_ms)).collect();
    let mut worker = Worker {
        workload,
        now: 0,
        positions: workload.partitions.iter().map(|backlog| -backlog.lag_ms).collect(),
        waiting_since: vec![0; partitions.len()],
        laggard: 0,
        run: Run {
            policy,
            sections: Vec::new(),
            caught_up_ms: partitions.is_empty().then_some(0),
            partitions,
            ended_ms: 0,
            is_cut_short: false,
            offset_requests: 0,
        },
    };
    let round = if policy == Policy::Sequential { Worker::sequential_round } else { Worker::fair_round };
    while worker.run.caught_up_ms.is_none() && round(&mut worker).is_continue() {}
    worker.finish()
}

struct Worker<'a> {
    workload: &'a Workload,
    now: i64,
    /// The stream time consumed so far; negative while the starting backlog lasts.
    positions: Vec<i64>,
    waiting_since: Vec<i64>,
    /// The partition that was last seen not to be caught up, so that the next check can start there.
    laggard: usize,
    run: Run,
}

impl Worker<'_> {
    fn sequential_round(&mut self) -> ControlFlow<()> {
        let (round_start, cycle) = (self.now, self.workload.cycle_ms);
        for (index, backlog) in self.workload.partitions.iter().enumerate() {
            let limit = if backlog.is_live { round_start } else { 0 };
            loop {
                self.run.offset_requests += 2;
                let gave_data = self.serve(index, cycle.min(limit - self.positions[index]))?;
                if !gave_data || backlog.lag_at(round_start, self.positions[index]) < cycle {
                    break;
                }
            }
        }
        self.sleep(cycle)
    }

    fn fair_round(&mut self) -> ControlFlow<()> {
        let cycle = self.workload.cycle_ms;
        self.run.offset_requests += 2;
        let mut queue = BinaryHeap::new();
        let mut has_empty = false;
        let mut first_pass = 0..self.positions.len();
        loop {
            let index = match first_pass.next() {
                Some(index) => index,
                None if has_empty && self.run.policy == Policy::Fair28 => return self.sleep(cycle),
                None => match queue.pop() {
                    Some(Reverse((key, _, _))) if self.now - key < cycle => {
                        return self.sleep(cycle - (self.now - key));
                    }
                    Some(Reverse((_, index, true))) => index,
                    _ => return Continue(()),
                },
            };
            let span = if self.workload.partitions[index].is_live { cycle } else { cycle.min(-self.positions[index]) };
            let gave_data = self.serve(index, span)?;
            has_empty |= !gave_data;
            queue.push(Reverse((if gave_data { self.positions[index] } else { self.now }, index, gave_data)));
        }
    }

    /// One section over `span` of stream time. Continues with whether it gave data, or breaks when the run is over.
    fn serve(&mut self, index: usize, span: i64) -> ControlFlow<(), bool> {
        let (start, span) = (self.now, span.max(0));
        self.now = self.section_end(index, span) + self.workload.overhead_ms;
        // Lag only grows between a partition's own sections, so its peak is at the end of one of them or of the run.
        self.sample(index);
        self.positions[index] += span;
        self.run.sections.push(Visit { partition: index, start_ms: start, end_ms: self.now, span_ms: span });
        if span > 0 {
            let service = &mut self.run.partitions[index];
            service.first_served_ms.get_or_insert(start);
            service.longest_wait_ms = service.longest_wait_ms.max(start - self.waiting_since[index]);
            service.cleared_ms = service.cleared_ms.or((self.positions[index] >= 0).then_some(self.now));
            self.waiting_since[index] = self.now;
        }
        if self.is_caught_up() {
            self.run.caught_up_ms = Some(self.now);
            return Break(());
        }
        if self.now >= self.workload.horizon_ms {
            return Break(());
        }
        self.run.is_cut_short = self.run.sections.len() >= MOST_SECTIONS.max(self.positions.len());
        if self.run.is_cut_short { Break(()) } else { Continue(span > 0) }
    }

    fn section_end(&self, index: usize, span: i64) -> i64 {
        let (backlog, position) = (&self.workload.partitions[index], self.positions[index]);
        let (cycle, poll) = (self.workload.cycle_ms, self.run.policy.poll_timeout_ms());
        let read = self.now + (span as f64 * backlog.rate / self.workload.capacity).ceil().min(MOST_WORK_MS) as i64;
        match self.run.policy {
            _ if span == 0 => self.now + poll,
            Policy::Sequential => read,
            // The fair loop has no end offset: it follows a live tail, or learns of the end by an empty poll.
            _ if backlog.is_live => read.max(position + cycle),
            _ if -position <= cycle => read + poll,
            _ => read,
        }
    }

    /// Ends a round. Only a section ends the run, so that its last figures are sampled.
    fn sleep(&mut self, millis: i64) -> ControlFlow<()> {
        self.now += millis;
        Continue(())
    }

    fn sample(&mut self, index: usize) {
        let peak = &mut self.run.partitions[index].peak_lag_ms;
        *peak = self.workload.partitions[index].lag_at(self.now, self.positions[index]).max(*peak);
    }

    fn is_caught_up(&mut self) -> bool {
        let is_behind = |index: &usize| {
            let position = self.positions[*index];
            position < 0 || self.workload.partitions[*index].lag_at(self.now, position) >= self.workload.cycle_ms
        };
        let laggard = (self.laggard..self.positions.len()).chain(0..self.laggard).find(is_behind);
        self.laggard = laggard.unwrap_or(0);
        laggard.is_none()
    }

    fn finish(mut self) -> Run {
        for index in 0..self.positions.len() {
            self.sample(index);
            let service = &mut self.run.partitions[index];
            // A partition that the run never got back to is still waiting.
            if service.cleared_ms.is_none() {
                service.longest_wait_ms = service.longest_wait_ms.max(self.now - self.waiting_since[index]);
            }
        }
        Run { ended_ms: self.now, ..self.run }
    }
}
