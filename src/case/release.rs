//! The release that advice is written for: the user's word, else what the pastes reveal.

use super::Case;
use crate::Options;
use crate::format::{clip, code};
use crate::note::{Note, NoteKind};
use crate::release::{self, Releases, Signs, System};

/// The rules whose advice differs between releases. Where one of them fires, the page asks for the release.
#[cfg(feature = "views")]
const ADVICE_BY_RELEASE: &[&str] = &[
    "disabled-servers",
    "error-replicas",
    "ingestion-paused",
    "json-scan",
    "lost-to-outage",
    "no-consuming-segment",
    "partition-stalled",
    "partition-stopped",
    "partition-under-replicated",
    "pattern-scan",
    "rate-limit-caps-drain",
    "rebalance-loading",
    "replica-behind",
    "result-lacks-partition",
    "server-silent",
    "strict-exclusion",
    "table-disabled",
    "top-groups-may-be-trimmed",
    "unavailable-segments",
    "unconverged",
    "workload-advice",
];

impl Case {
    /// The option's value in force: for each system, what `options` name or else what the pastes reveal.
    pub(super) fn release(&self, options: &Options, notes: &mut Vec<Note>) -> String {
        let signs = self.signs();
        let known =
            [System::Pinot, System::Druid].map(|system| Releases::named(system, options).or(signs.releases(system)));
        if let Some(word) = release::words(options).find(|word| Releases::parse(word).is_none()) {
            let text =
                format!("The option `release` cannot be {}. It takes one such as `1.5.1`.", code(&clip(word, 80)));
            notes.push(Note::new(NoteKind::BadOption, text));
        }
        if known[System::Pinot as usize].is_none() && signs.disagree(System::Pinot) {
            notes.push(Note::remark("The pastes are from different releases of Pinot, so advice assumes none."));
        }
        known.iter().flatten().map(Releases::to_string).collect::<Vec<_>>().join(", ")
    }

    #[allow(unused_mut, reason = "only responses add to them")]
    fn signs(&self) -> Signs {
        let mut signs = self.signs;
        #[cfg(feature = "plan")]
        for response in &self.plan.responses {
            response.statistics.fields().for_each(|(field, _)| signs.see_name(field));
            if let Some(plan) = &response.plan {
                let operators = plan.head.iter().chain(plan.rows());
                operators.for_each(|operator| signs.see_name(operator.name()));
            }
        }
        signs
    }
}

/// The field that names the release, if advice depends on it. It shows the release in force.
#[cfg(feature = "views")]
pub(super) fn control(found: &[crate::diagnosis::Conclusion], options: &Options) -> Option<crate::figure::Control> {
    found.iter().any(|one| ADVICE_BY_RELEASE.contains(&&*one.id)).then(|| {
        let key = crate::options::key::RELEASE;
        crate::figure::Control::text(
            key,
            "Advice for release",
            options.get(key).unwrap_or_default(),
            "unknown, such as 1.5.1",
        )
    })
}

#[cfg(all(test, feature = "views"))]
mod tests {
    use super::*;

    const OLD_PLAN: &str = "BROKER_REDUCE(limit:10)\n  COMBINE_GROUPBY_ORDERBY\n    DOC_ID_SET\n      FILTER_EMPTY";
    const NEW_RUN: &str = r#"{"exceptions": [], "numServersQueried": 1, "numDocsScanned": 2, "groupsTrimmed": false}"#;

    fn in_force(pastes: &[&str], named: &str) -> (String, usize) {
        let (mut case, mut notes) = (Case::new(), Vec::new());
        pastes.iter().for_each(|paste| case.add("paste", *paste).unwrap());
        (case.release(&Options::new().with("release", named), &mut notes), notes.len())
    }

    #[test]
    fn the_pastes_reveal_it() {
        let trace = r#"{"exceptions": [{"errorCode": 200, "message": "at a.B.c(B.java:1) ~[pinot-all-0.12.1-jar-with-dependencies.jar:0.12.1-7d1f]"}]}"#;
        for (paste, expected) in [
            (include_str!("../../tests/fixtures/bundles/pinot-healthy.txt"), "0.11"),
            (include_str!("../../tests/fixtures/bundles/druid-healthy.txt"), "33.0"),
            (r#"{"pinot-kafka-2.0": "9.9.0", "pinot-distribution": "1.6.0-SNAPSHOT-210c295"}"#, "1.5..1.6"),
            (r#"{"pinot-core": "0.13.0-SNAPSHOT-210c295"}"#, "0.12..1.0"),
            (OLD_PLAN, "0.11"),
            (NEW_RUN, "1.4+"),
            (trace, "0.12"),
            (r#"{"exceptions": [], "numServersQueried": 1, "numDocsScanned": 2}"#, ""),
        ] {
            assert_eq!(in_force(&[paste], ""), (expected.to_owned(), 0), "{}", clip(paste, 200));
        }
    }

    #[test]
    fn signs_that_disagree_leave_it_unknown() {
        assert_eq!(in_force(&[OLD_PLAN, NEW_RUN], ""), (String::new(), 1));
    }

    #[test]
    fn the_users_word_wins_for_its_own_system() {
        assert_eq!(in_force(&[OLD_PLAN, NEW_RUN], "1.5.1"), ("1.5".to_owned(), 0));
        assert_eq!(in_force(&[OLD_PLAN], "33"), ("0.11, 33.0".to_owned(), 0));
    }
}
