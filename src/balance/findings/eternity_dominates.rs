use super::rule;
use crate::balance::measure::Spread;
use crate::balance::tier::Tier;
use crate::diagnosis::Rule;
use crate::format::{self, names, plural};
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "eternity-dominates-cost",
    92,
    "Segments that span all time (ALL granularity) make up more than half of a tier's cost.",
    "They are the tier's only segments, the lesser part of its cost, or on every server alike.",
);

pub fn check(tier: &Tier) -> Option<Finding> {
    let survey = tier.survey();
    let cost: f64 = survey.servers.iter().map(|server| server.unbounded_cost).sum();
    if cost <= survey.cost || survey.span.is_none() {
        return None;
    }
    let spreads = survey.datasources.iter().filter(|spread| spread.unbounded_replicas > 0);
    let is_everywhere = |spread: &Spread| {
        spread.servers.len() == tier.servers.len()
            && spread.servers.iter().all(|(_, held)| *held == spread.servers[0].1)
    };
    if spreads.clone().all(is_everywhere) {
        return None;
    }
    let evidence = format!(
        "{} of {} span all time and make up {} of the cost. Each is close to every other segment, so a server that \
         holds one is given fewer of the rest. The score and the heatmaps leave them out.",
        plural(spreads.clone().map(|spread| spread.unbounded_replicas).sum::<usize>(), "replica"),
        names(spreads.map(|spread| tier.datasource_name(spread.datasource)), 4),
        format::percent(cost / (cost + survey.cost))
    );
    let title = format!("Segments of ALL granularity dominate the cost in `{}`", tier.name);
    Some(RULE.finding(Severity::Info, title).evidence(evidence).fix(
        "If the data has a real time column, ingest it with a finer `segmentGranularity` (`PARTITIONED BY`). A small \
         lookup table can take a `broadcastForever` rule, which weighs on every server alike.",
    ))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    const ALL: &str = "R,h0:8083,codes_-146136543-09-08T08:23:32.096Z_146140482-04-24T15:36:27.903Z_v";

    #[test]
    fn fires_when_two_share_a_server() {
        let paste = tier(&[100; 2], &format!("{}{ALL},1,0\n{ALL}_1,1,0\n", daily("a", 20, |day| (day % 2, GIGABYTE))));
        assert!(found(&paste, RULE.id).unwrap().evidence.starts_with("2 replicas of `codes` span all time"));
    }

    #[test]
    fn silent_alone_or_beside_dense_data() {
        assert_eq!(found(&tier(&[100; 2], &format!("{ALL},1,0\n{ALL}_1,1,0\n")), RULE.id), None);
        let dense: String = ["a", "b", "c"].map(|name| daily(name, 20, |_| (1, GIGABYTE))).concat();
        assert_eq!(found(&tier(&[100; 2], &format!("{dense}{ALL},1,0\n")), RULE.id), None);
    }
}
