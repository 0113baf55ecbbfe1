use crate::diagnosis::Rule;
use crate::ingestion::snapshot::Aside;
use crate::ingestion::source::Source;
use crate::{Finding, Severity, View, format, time};

pub const RULE: Rule = Rule {
    id: "supervisor-skipped-records",
    view: View::Ingestion,
    rank: 9,
    fires: "A Druid supervisor's `recentErrors` says that it reset an expired offset by itself, which skips records. It is \
            `info` once that is over a day ago.",
    silent: "Newer errors have pushed that one out of the list.",
};

pub(super) fn check(source: &Source, aside: &Aside) -> Option<Finding> {
    let (expired, at) = aside.skipped.as_ref()?;
    let is_old = aside.said_at.zip(*at).is_some_and(|(now, then)| now.saturating_sub(then) > time::DAY);
    let when = at.map(|at| format!(" at {}", time::readable(at))).unwrap_or_default();
    let title = format!("`{}` skipped records of partition {}", source.label, format::clip(&expired.partition, 80));
    let finding = RULE.finding(if is_old { Severity::Info } else { Severity::Warning }, title).evidence(format!(
        "The stream no longer had the offset {}, and the supervisor reset it{when}, as `resetOffsetAutomatically` allows.",
        format::code(&expired.offset)
    ));
    Some(finding.fix("Backfill the gap from another source, and raise the stream's retention."))
}
