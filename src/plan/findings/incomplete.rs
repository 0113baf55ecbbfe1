use super::advice::{controller_call, failure_title, named_in_errors, quoted};
use super::timed_out;
use crate::diagnosis::{Conclusion, Rule};
use crate::plan::Query;
use crate::plan::exception::IS_EXPLAINED;
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "result-incomplete",
    view: View::Plan,
    rank: 0,
    fires: "Part of the data was not read: fewer servers answered than were asked, or errors 305, 235, 230, 210, \
            425 or 427 name segments or servers that were missing.",
    silent: "No server answered at all, which is a timeout. While it fires, no advice is drawn from the run's \
            counts, since they are partial.",
};

pub const CODES: [i32; 6] = [305, 235, 230, 210, 425, 427];

pub fn check(query: &Query, found: &mut Vec<Conclusion>) {
    let Some(figures) = query.outcome() else { return };
    let mut losses =
        figures.exceptions().iter().filter(|loss| loss.is_one_of(&CODES) && !timed_out::is_timeout(loss, figures));
    let exception = losses.next();
    let is_timeout = figures.exceptions().iter().any(|other| timed_out::is_timeout(other, figures));
    let silent = if is_timeout { 0 } else { figures.silent_servers() };
    let unavailable = figures
        .count("numUnavailableSegments")
        .filter(|count| *count > 0)
        .or_else(|| exception?.unavailable_segments());
    let cause = match (unavailable, exception) {
        (Some(segments), _) => format!("{} had no replica to serve from", format::plural(segments, "segment")),
        _ if silent > 0 => {
            let asked = figures.count("numServersQueried").unwrap_or(silent);
            format!("{} of {} did not respond", format::count(silent), format::plural(asked, "server"))
        }
        (None, Some(exception)) => exception.meaning().cause.to_owned(),
        (None, None) => return,
    };
    let mut evidence: Vec<String> = exception.into_iter().chain(losses.take(2)).map(quoted).collect();
    evidence.push("What was not read is missing from every row, count and sum.".to_owned());
    let remedy = match exception {
        Some(exception) if exception.is_one_of(&[235]) => exception.meaning().remedy,
        Some(exception) if IS_EXPLAINED && exception.message.contains("strictReplicaGroup") => {
            "Under strict routing, a few replicas that are down take out every segment on the same servers, so the count \
             may be far above what is broken. Find those few, and do not loosen the routing of an upsert table."
        }
        Some(exception) if IS_EXPLAINED && exception.is_one_of(&[425]) => {
            "The request could not be sent, so a longer `timeoutMs` would not help. Check that the server is up and that its \
             name resolves from the broker."
        }
        _ if unavailable.is_some() => "Find the servers that are down or hold the segments in ERROR.",
        _ => "Check whether those servers are down, paused for garbage collection or just slower than `timeoutMs`.",
    };
    let is_single = query.configs.iter().any(|config| config.replication == Some(1));
    let margin = match is_single {
        true => "This table has `segmentsConfig.replication` 1, so one lost server loses data: raise it.",
        false => "With `segmentsConfig.replication` above 1, another replica can stand in.",
    };
    let finding = RULE
        .finding(Severity::Error, failure_title(query, &cause))
        .evidence(evidence.join(" "))
        .fix(format!("{remedy} Paste the table's ideal state and external view to see who serves what. {margin}"))
        .snippet("Ideal state", controller_call(query, "GET", "tables", "/idealstate"))
        .snippet("External view", controller_call(query, "GET", "tables", "/externalview"));
    found.push(finding.about(named_in_errors(query)));
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn a_silent_server_is_enough() {
        let short = run(
            r#""numServersQueried":3,"numServersResponded":2,"numDocsScanned":1,"numEntriesScannedInFilter":9000000"#,
        );
        assert_eq!(ids(&[&short]), [RULE.id], "and no advice comes from the partial counts");
        assert!(text(RULE, &[&short]).contains("1 of 3 servers"));
    }

    #[test]
    fn a_missing_segment_may_pass() {
        assert!(text(RULE, &[&failed(235, "")]).contains("passes while segments are being removed"));
    }

    #[test]
    fn silent_when_all_answered_or_none() {
        assert_eq!(severity(RULE, &[&run(r#""numServersQueried":3,"numServersResponded":3"#)]), None);
        assert_eq!(severity(RULE, &[&failed(427, r#""numServersQueried":3,"numServersResponded":0"#)]), None);
    }
}
