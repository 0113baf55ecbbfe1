use serde_json::json;

use super::{Evidence, calls, rule};
use crate::balance::sizes::{Sizes, TARGET_ROWS};
use crate::diagnosis::Rule;
use crate::format::{self, code, count, names, plural};
use crate::options::key;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "segments-need-compaction",
    72,
    "Compaction would remove at least half of a datasource's segments, and 50 or more. From 1,000 it is a warning: each \
     segment costs the coordinator, the brokers and every query that reads it.",
    "Segments are at least half of Druid's target of 500 MB or five million rows, or their sizes are not in the paste.",
);

const FEWEST: usize = 50;
const MANY: usize = 1000;
const MOST_CONFIGS: usize = 3;

pub(super) fn check(evidence: &Evidence, sizes: &[Sizes]) -> Option<Finding> {
    let gain = |sizes: &Sizes| sizes.segments - sizes.fewest();
    let worth: Vec<&Sizes> = sizes.iter().filter(|sizes| gain(sizes) >= FEWEST.max(sizes.fewest())).collect();
    let name = |sizes: &Sizes| evidence.inventory.catalog.datasources.name(sizes.datasource);
    let severity = if gain(worth.first()?) >= MANY { Severity::Warning } else { Severity::Info };
    let title = format!(
        "Compaction could turn {} of {} into {}",
        plural(worth.iter().map(|sizes| sizes.segments).sum::<usize>(), "segment"),
        names(worth.iter().map(|sizes| name(sizes)), 3),
        count(worth.iter().map(|sizes| sizes.fewest()).sum::<usize>())
    );
    let mut finding = RULE.finding(severity, title).focus(key::BALANCE_TAB, "sizes").fix(
        "Turn on automatic compaction. It takes task slots, and rewrites all but the newest day. If the datasource is \
         partitioned by hash or range, put that `partitionsSpec` in the config, or queries lose their pruning.",
    );
    for sizes in worth.into_iter().take(MOST_CONFIGS) {
        // A coarser granularity changes what a later job may overwrite, so it is proposed only where it is the gain.
        let coarser = sizes.coarser.filter(|(_, left)| sizes.compacted - left >= FEWEST);
        let crowded = (!sizes.crowded.is_empty())
            .then(|| format!(", {} with segments to merge", plural(sizes.crowded.len(), "interval")));
        finding.evidence += &format!(
            "{}{}: {} with a median of {}{}.",
            if finding.evidence.is_empty() { "" } else { " " },
            code(name(sizes)),
            plural(sizes.segments, "segment"),
            format::bytes(sizes.median_bytes),
            crowded.unwrap_or_default()
        );
        if sizes.is_partitioned {
            finding.evidence += " It is partitioned by hash or range, so no config is proposed for it.";
            continue;
        }
        let mut config = json!({
            "dataSource": name(sizes),
            "skipOffsetFromLatest": "P1D",
            "tuningConfig": {"partitionsSpec": {"type": "dynamic", "maxRowsPerSegment": TARGET_ROWS as u32}},
        });
        let mut label = format!("Compact {}, unless it has a config already", code(name(sizes)));
        if let Some((granularity, _)) = coarser {
            config["granularitySpec"] = json!({"segmentGranularity": granularity});
            label += &format!(
                "; segments then span a {0}, so retention rules and reindexing act on whole {0}s",
                granularity.to_lowercase()
            );
        }
        finding = finding.snippet(label, calls::add_compaction(name(sizes), &config));
    }
    Some(finding)
}
