//! From a thread's entries, children before parents, to phases and self times.

use super::{ServerTrace, Timing};

/// A traced class by its place in the chain of calls, innermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Pruner,
    Filter,
    FilterGroup,
    DocIds,
    Projection,
    Transform,
    ColumnRead,
    Segment,
    Combine,
    Response,
    Planning,
    Pruning,
    Other,
}

impl Step {
    pub fn of(name: &str) -> Step {
        match name {
            "SegmentPrunerService" => Step::Pruning,
            "AndFilterOperator" | "OrFilterOperator" | "NotFilterOperator" | "CombinedFilterOperator" => {
                Step::FilterGroup
            }
            _ if name.ends_with("Pruner") => Step::Pruner,
            _ if name.ends_with("PlanNode") => Step::Planning,
            _ if name.ends_with("FilterOperator") => Step::Filter,
            _ if name.ends_with("DocIdSetOperator") => Step::DocIds,
            _ if name.ends_with("ProjectionOperator") => Step::Projection,
            _ if name.ends_with("TransformOperator") => Step::Transform,
            _ if name.ends_with("BlockValSet") => Step::ColumnRead,
            _ if name.ends_with("InstanceResponseOperator") => Step::Response,
            _ if name.contains("Combine") => Step::Combine,
            _ if name.ends_with("Operator") => Step::Segment,
            _ => Step::Other,
        }
    }

    pub fn explain(self) -> &'static str {
        match self {
            Step::Pruner | Step::Pruning => "Rules segments out by their metadata",
            Step::Filter | Step::FilterGroup => "Sets up a filter; a scan's own work shows in DocIdSetOperator",
            Step::DocIds => "Finds the matching docs, scanning where no index serves",
            Step::Projection => "Hands on blocks of matching docs",
            Step::Transform => "Computes expressions",
            Step::ColumnRead => "Reads column values",
            Step::Segment => "Aggregates or selects within one segment",
            Step::Combine => "Waits for the workers and merges their results",
            Step::Response => "Wraps the server's result",
            Step::Planning => "Builds each segment's operators, looking values up in its dictionaries",
            Step::Other => "",
        }
    }

    /// Whether an entry for `inner` that comes just before this one was a call from it.
    fn encloses(self, inner: Step) -> bool {
        match self {
            Step::Pruning => inner == Step::Pruner,
            Step::ColumnRead | Step::Planning | Step::Other => false,
            _ => inner < self && inner != Step::Pruner,
        }
    }
}

/// Adds up one server's entries.
#[derive(Default)]
pub struct Tally {
    trace: ServerTrace,
    places: foldhash::HashMap<String, usize>,
    /// This thread's calls whose caller has not been seen yet.
    open: Vec<(Step, f64)>,
    is_worker: bool,
}

impl Tally {
    pub fn new(server: Option<String>) -> Tally {
        Tally { trace: ServerTrace { server, ..ServerTrace::default() }, ..Tally::default() }
    }

    pub fn add(&mut self, name: &str, millis: f64) {
        let (step, mut inner_ms) = (Step::of(name), 0.0);
        while let Some((_, millis)) = self.open.pop_if(|(inner, _)| step.encloses(*inner)) {
            inner_ms += millis;
        }
        self.open.push((step, millis));
        let operators = &mut self.trace.operators;
        let place = *self.places.entry(name.to_owned()).or_insert_with(|| {
            operators.push(Timing { name: name.to_owned(), ..Timing::default() });
            operators.len() - 1
        });
        let timing = &mut operators[place];
        timing.calls += 1;
        timing.time_ms += millis;
        timing.self_ms += (millis - inner_ms).max(0.0);
    }

    /// Closes the current thread, whose outermost calls are then all that is open.
    pub fn start_thread(&mut self, is_worker: bool) {
        let (calls, trace) = (std::mem::take(&mut self.open), &mut self.trace);
        if std::mem::replace(&mut self.is_worker, is_worker) {
            return trace.workers_ms.extend(calls.iter().map(|(_, millis)| *millis).reduce(|sum, millis| sum + millis));
        }
        for (step, millis) in calls {
            let phase = match step {
                Step::Pruner | Step::Pruning => &mut trace.pruning_ms,
                Step::Planning => &mut trace.planning_ms,
                Step::Other => continue,
                _ => &mut trace.execution_ms,
            };
            *phase.get_or_insert(0.0) += millis;
        }
    }

    pub fn finish(mut self) -> ServerTrace {
        self.start_thread(false);
        self.trace
    }
}
