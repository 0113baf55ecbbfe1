use super::{Evidence, rule};
use crate::balance::coordination::rules;
use crate::call;
use crate::diagnosis::{Rule, url_part};
use crate::format::{code, names, plural};
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "rules-drop-loaded-segments",
    31,
    "The pasted rules drop a segment that is on a historical, or want no replica of it, whatever the time is.",
    "A rule that loads a period comes first. It counts back from the coordinator's clock, which no paste gives.",
);

pub(super) fn check(Evidence { inventory, ends, word, .. }: &Evidence) -> Option<Finding> {
    if word.rules.is_empty() {
        return None;
    }
    let catalog = &inventory.catalog;
    let name = |datasource: u32| catalog.datasources.name(datasource);
    let chains: Vec<_> = (0..catalog.datasources.count() as u32).map(|number| word.rules.of(name(number))).collect();
    let mut dropped = vec![0_usize; chains.len()];
    for segment in 0..catalog.count() as u32 {
        let (chunk, copies) = (catalog.chunk(segment), ends.copies[segment as usize]);
        let at = chunk.datasource as usize;
        dropped[at] += usize::from(copies > 0 && rules::surely_drops(&chains[at], chunk.interval));
    }
    let datasources: Vec<&str> = (0..).zip(&dropped).filter(|(_, count)| **count > 0).map(|(at, _)| name(at)).collect();
    let command = call::router("GET", &format!("/druid/coordinator/v1/rules/{}?full", url_part(datasources.first()?)));
    let segments = plural(dropped.iter().sum::<usize>(), "loaded segment");
    let finding = RULE
        .finding(Severity::Warning, format!("The load rules drop {segments} of {}", names(&datasources, 3)))
        .evidence("Under these rules, the coordinator takes them off the historicals. A drop rule also marks them as unused.")
        .fix(
            "If that is not meant, put a rule with replicas above that one. Segments that are unused by then must also be \
             marked as used again, before a kill task deletes them from deep storage.",
        );
    Some(finding.snippet(format!("The rules of {} as they are now", code(datasources[0])), command))
}
