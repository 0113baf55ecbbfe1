use crate::diagnosis::{Rule, url_part};
use crate::ingestion::source::Source;
use crate::ingestion::supervisor::Rows;
use crate::{Finding, Severity, View, call, format};

pub const RULE: Rule = Rule {
    id: "supervisor-rows-dropped",
    view: View::Ingestion,
    rank: 8,
    fires: "A Druid supervisor's `/stats` counts unparseable records, which are dropped, or rows that were ingested without \
            a value that could not be parsed. It is an error from one dropped record in a thousand.",
    silent: "Records were only thrown away, as a filter or a rejection period does on purpose, unless that is all of 1,000 or more.",
};

pub(super) fn check(source: &Source, rows: &Rows) -> Option<Finding> {
    let (name, share) = (format::code(&source.id.name), rows.unparseable as f64 / rows.total() as f64);
    let flawed = format!("{} with a value that could not be parsed", format::plural(rows.with_error, "row"));
    let (title, mut evidence) = match (rows.unparseable, rows.with_error) {
        (0, 0) if rows.processed == 0 && rows.thrown_away >= 1_000 => {
            let finding = RULE.finding(
                Severity::Warning,
                format!("{name} has thrown away all {}", format::plural(rows.thrown_away, "record")),
            );
            let fix = "Compare the records' times with `timestampSpec` and the rejection periods, and their values with the spec's filter.";
            return Some(
                finding
                    .evidence("The running tasks have ingested no row. The status and the lag do not show it.")
                    .fix(fix),
            );
        }
        (0, 0) => return None,
        (0, _) => (format!("{name} ingested {flawed}"), "Such a value is stored as null.".to_owned()),
        (dropped, _) => (
            format!("{name} dropped {} as unparseable", format::plural(dropped, "record")),
            format!(
                "That is {} of the {} that the running tasks have read, at {} a second in the last minute. The status and the lag do not show it.",
                format::percent(share),
                format::count(rows.total()),
                format::number(rows.unparseable_rate)
            ),
        ),
    };
    evidence.extend((rows.unparseable > 0 && rows.with_error > 0).then(|| format!(" It also ingested {flawed}.")));
    let finding = RULE.finding(if share >= 0.001 { Severity::Error } else { Severity::Warning }, title).evidence(evidence).fix(
        "Compare the records with the spec's `inputFormat` and `timestampSpec`. To see them, set `maxSavedParseExceptions` \
         or `logParseExceptions` in the `tuningConfig`. Dropped records are not read again, so backfill them once the cause is mended.",
    );
    let report =
        |(_, task): &(u64, String)| call::router("GET", &format!("/druid/indexer/v1/task/{}/reports", url_part(task)));
    Some(finding.snippet_if("The saved records of the task that dropped most", rows.worst_task.as_ref().map(report)))
}
