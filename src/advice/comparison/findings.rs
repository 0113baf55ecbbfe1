//! The regressions of the later log, for a gate.

use super::{Comparison, Pair, Side, Trend};
use crate::diagnosis::{Conclusion, Diagnosis, Rule, Subject};
use crate::format::{self, duration, percent, plural};
use crate::options::key;
use crate::plan::Model;
use crate::plan::log::{self, findings};
use crate::{Finding, Severity, View};

const FAILS_MORE: Rule = Rule {
    id: "shapes-fail-more",
    view: View::Plan,
    rank: 2,
    fires: "Two logs are compared, and a shape's share of failed or wrong results has grown by half.",
    silent: "The later log has no such result of that shape.",
};

const FINDS_LESS: Rule = Rule {
    id: "shapes-find-less",
    view: View::Plan,
    rank: 25,
    fires: "Two logs are compared. A shape that matched rows now matches none in four queries or more, or both its matches \
            and the rows of its table have fallen by a quarter.",
    silent: "Only one of the two has fallen, as after a pruner or a star-tree.",
};

const SLOWER: Rule = Rule {
    id: "shapes-got-slower",
    view: View::Plan,
    rank: 35,
    fires: "Two logs are compared, and a shape [got slower](advice.md#two-logs), or all shapes together take a quarter and \
            5 ms a query more at their medians, or 40% more at their means.",
    silent: "The difference could be chance.",
};

const NEW: Rule = Rule {
    id: "costly-shapes-are-new",
    view: View::Plan,
    rank: 36,
    fires: "Two logs are compared. Shapes that only the later has, each slower at its median than 100 ms and than the \
            earlier log's 95th percentile, take a tenth of its time.",
    silent: "They are the rewrites that the advice on the earlier log gave.",
};

const UNPROVEN: Rule = Rule {
    id: "logs-not-comparable",
    view: View::Plan,
    rank: 37,
    fires: "Only under a gate, and at its severity: under half of the later log's time is in shapes that both logs have \
            often enough to compare.",
    silent: "Another finding fails the gate already.",
};

pub const RULES: [Rule; 5] = [FAILS_MORE, FINDS_LESS, SLOWER, NEW, UNPROVEN];

impl Comparison {
    /// Replaces the findings of the two logs together by those of the later one.
    pub fn diagnose(&self, model: &Model, diagnosis: &mut Diagnosis) {
        diagnosis.conclusions.retain(|found| !found.is_about(&Subject::Log));
        let of = |pastes| findings::conclude_on(&self.log, model.log.queries_in(pastes), Vec::new());
        let (earlier, mut later) = (of(0..self.split), of(self.split..usize::MAX));
        // Slowness that was there before is no regression, and a shape's share grows as the others get faster.
        let is_old = |id: &str| id == findings::costly_shape::RULE.id || earlier.iter().any(|old| old.id == id);
        for found in later.iter_mut().filter(|found| is_old(&found.id)) {
            found.severity = if found.severity == Severity::Warning { Severity::Info } else { found.severity };
        }
        // The evidence of these is on the log's own page.
        later.iter_mut().for_each(|found| found.focus.set(key::COMPARE, false.to_string()));
        let own = [self.fails_more(), self.finds_less(), self.slower(), self.new_and_costly()].into_iter().flatten();
        diagnosis.conclusions.extend(own.map(about_logs).chain(later));
        diagnosis.gaps.extend(self.unproven().map(about_logs));
    }

    fn with(&self, trend: Trend) -> impl Iterator<Item = &Pair> {
        self.shapes.iter().filter(move |pair| pair.trend == trend)
    }

    /// The first few, each with `figure` of its sides.
    fn examples<'a>(&self, pairs: impl Iterator<Item = &'a Pair>, figure: fn(&Side) -> String) -> String {
        let example = |pair: &Pair| {
            let figures: Vec<String> = [&pair.before, &pair.after].into_iter().flatten().map(figure).collect();
            format!(
                "{}: {}.",
                format::code(&format::clip(&self.log.shapes[pair.shape() as usize], 160)),
                figures.join(", then ")
            )
        };
        pairs.take(3).map(example).collect::<Vec<_>>().join(" ")
    }

    fn fails_more(&self) -> Option<Finding> {
        let count = Some(self.count(Trend::FailsMore)).filter(|count| *count > 0)?;
        let figure =
            |side: &Side| format!("{} of {}", format::count(side.group.problems), format::count(side.group.count));
        let finding = FAILS_MORE
            .finding(Severity::Error, format!("More queries of {} failed or were wrong", plural(count, "shape")));
        Some(
            finding
                .evidence(self.examples(self.with(Trend::FailsMore), figure))
                .fix("Run one of them, and paste its response."),
        )
    }

    fn finds_less(&self) -> Option<Finding> {
        let count = Some(self.count(Trend::FindsLess)).filter(|count| *count > 0)?;
        let figure = |side: &Side| {
            let [matched, all] =
                [side.matched_docs, side.total_docs].map(|mean| format::number(mean.unwrap_or(f64::NAN).round()));
            format!("{matched} of {all} docs")
        };
        let finding = FINDS_LESS
            .finding(Severity::Warning, format!("The queries of {} find far fewer rows", plural(count, "shape")));
        let fix = "Check that the table has its segments, and that a rewritten filter has the right values. Their times prove nothing.";
        Some(finding.evidence(self.examples(self.with(Trend::FindsLess), figure)).fix(fix))
    }

    fn slower(&self) -> Option<Finding> {
        const FIX: &str = "If its entries scanned grew too, compare its EXPLAIN before and after. If not, look at the load and the servers.";
        let figure = |side: &Side| {
            format!(
                "median {} and p95 {}",
                duration(side.median()),
                duration(side.group.latencies.percentile(95).unwrap_or(0.0))
            )
        };
        if let count @ 1.. = self.count(Trend::Slower) {
            let finding = SLOWER.finding(Severity::Warning, format!("{} got slower", plural(count, "shape")));
            return Some(finding.evidence(self.examples(self.with(Trend::Slower), figure)).fix(FIX));
        }
        let by_medians = self.time_ratio(Side::median).filter(|ratio| *ratio >= 1.25);
        let ratio = by_medians.or(self.time_ratio(Side::mean).filter(|ratio| *ratio >= 1.4))?;
        let sum = if by_medians.is_some() { "medians" } else { "means, which a few very slow queries have raised" };
        let [before, after] = self.sides.each_ref().map(|side| side.latencies.total() / side.count as f64);
        let finding =
            SLOWER.finding(Severity::Warning, format!("The same queries take {} more time", percent(ratio - 1.0)));
        let is_clear = (ratio - 1.0) * before.min(after) >= 5.0 && self.sides.iter().all(|side| side.count >= 10);
        is_clear.then(|| {
            finding
                .evidence(format!("With each shape as often as in the earlier log, that is by their {sum}."))
                .fix("Look at the load and the servers.")
        })
    }

    fn new_and_costly(&self) -> Option<Finding> {
        let slow = self.sides[0].latencies.percentile(95)?.max(100.0);
        let costly =
            || self.with(Trend::New).filter(|pair| pair.after.as_ref().is_some_and(|side| side.median() > slow));
        let share = self.later_share(costly());
        let figure =
            |side: &Side| format!("{} with a median of {}", plural(side.group.count, "query"), duration(side.median()));
        let finding =
            NEW.finding(Severity::Warning, format!("Slow new queries take {} of the later log's time", percent(share)));
        (share >= 0.1)
            .then(|| finding.evidence(self.examples(costly(), figure)).fix("Run `segscope advise` on the later log."))
    }

    fn unproven(&self) -> Option<Finding> {
        let share =
            self.later_share(self.shapes.iter().filter(|pair| ![Trend::New, Trend::Unknown].contains(&pair.trend)));
        let finding = UNPROVEN.finding(Severity::Warning, "Most of the later log cannot be compared");
        let evidence =
            format!("Only {} of its time is in shapes that each log has about four times or more.", percent(share));
        (share < 0.5).then(|| finding.evidence(evidence).fix("Compare longer logs of the same workload."))
    }

    fn later_share<'a>(&self, pairs: impl Iterator<Item = &'a Pair>) -> f64 {
        let millis =
            pairs.filter_map(|pair| pair.after.as_ref()).fold(0.0, |sum, side| sum + side.group.latencies.total());
        millis / self.sides[1].latencies.total().max(1.0)
    }
}

fn about_logs(finding: Finding) -> Conclusion {
    finding.focus(key::PLAN_QUERY, log::PAGE).focus(key::COMPARE, true).about([Subject::Log])
}
