//! The one finding that stands for all the advice.

use super::{Ranking, comparison, unused};
use crate::diagnosis::{Diagnosis, Rule, Subject};
use crate::note::Note;
use crate::options::key;
use crate::plan::log::{Field, PAGE};
use crate::{Severity, View, format};

pub const RULE: Rule = Rule {
    id: "workload-advice",
    view: View::Plan,
    rank: 64,
    fires: "Changes to a table or to its queries would remove a twentieth or more of the time in a query log, by \
            [estimate](advice.md). For Druid: plan findings concern that much of it. A warning if a query of an \
            examined shape takes a second.",
    silent: "The log holds one query, or two logs are compared.",
};

const LEAST_SHARE: f64 = 0.05;
const SLOW_MS: u64 = 1_000;

pub fn rules() -> Vec<Rule> {
    [&[RULE, unused::RULE][..], &comparison::RULES].concat()
}

impl Ranking {
    pub fn diagnose(&self, diagnosis: &mut Diagnosis) {
        let workload = &self.workload;
        diagnosis.conclusions.extend(workload.unused.iter().cloned());
        if workload.samples.iter().any(|sample| sample.is_drawn) {
            let shapes = format::plural(workload.shapes, "shape");
            diagnosis.notes.push(Note::remark(format!(
                "Of {shapes}, the advice examines the costliest and a sample of the rest, which stands for them all."
            )));
        }
        let is_estimated = self.chosen().any(|item| item.proposal.is_estimated());
        let millis = if is_estimated { self.gain().millis } else { self.concerned().millis };
        if workload.queries < 2 || millis < LEAST_SHARE * workload.total.millis || millis <= 0.0 {
            return;
        }
        let is_slow = workload.samples.iter().any(|sample| sample.figures.get(Field::TimeUsedMs) >= Some(SLOW_MS));
        let best = self.chosen().take(3).map(|item| format!("{} ({})", item.proposal.title, self.share(item)));
        let finding = RULE
            .finding(if is_slow { Severity::Warning } else { Severity::Info }, self.headline())
            .evidence(format!("The best: {}.{}", best.collect::<Vec<_>>().join("; "), self.caveat().map(|text| format!(" {text}")).unwrap_or_default()))
            .fix("See “What to change first”. `segscope advise` prints that list with its evidence, and one script for the ticked changes.")
            .focus(key::PLAN_QUERY, PAGE)
            .focus(key::ADVICE, true);
        diagnosis.conclusions.push(finding.about([Subject::Log]));
    }
}
