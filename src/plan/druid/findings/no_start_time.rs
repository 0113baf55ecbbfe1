use super::{Found, Place};
use crate::diagnosis::Rule;
use crate::{Severity, View, time};

pub const RULE: Rule = Rule {
    id: "druid-open-time-range",
    view: View::Plan,
    rank: 67,
    fires: "A Druid query's `intervals` have an end and no start, so it reads a table from its first segment on.",
    silent: "As for `druid-no-time-filter`. A start without an end is the usual way to ask for recent data.",
};

pub(super) fn check(place: &Place) -> Found {
    let read = place.read;
    let period =
        read.period.filter(|period| period.has_no_start() && !period.is_all_time() && place.pays_for_its_time())?;
    let finding = RULE
        .finding(Severity::Warning, format!("The time range has no start: every segment of {} before {} is read", read.table_names(), time::readable(period.end)))
        .evidence("`intervals` is bounded only from above. With a bound such as `CURRENT_TIMESTAMP`, that is the whole table.")
        .fix("Add a lower bound on `__time`.")
        .snippet(super::no_time_filter::LABEL, super::no_time_filter::CONDITION);
    Some((finding, read.query.intervals.into_iter().collect()))
}
