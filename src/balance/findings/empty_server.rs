use super::rule;
use crate::balance::coordination::Coordination;
use crate::balance::tier::Tier;
use crate::diagnosis::Rule;
use crate::format::{names, plural};
use crate::options::key;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "empty-server",
    70,
    "A historical holds nothing while the others of its tier hold several segments each.",
    "It is being decommissioned, the paste is partial, or the tier has too few segments to go round.",
);

pub fn check(tier: &Tier, word: &Coordination) -> Option<Finding> {
    let empty: Vec<&str> = tier
        .servers
        .iter()
        .filter(|server| server.replicas.is_empty() && !word.is_decommissioning(&server.name))
        .map(|server| &*server.name)
        .collect();
    if empty.is_empty() || tier.replica_count() < 2 * tier.servers.len() || tier.verdict().is_partial {
        return None;
    }
    let verb = if empty.len() == 1 { "holds" } else { "hold" };
    let (others, replicas) =
        (plural(tier.servers.len() - empty.len(), "other server"), plural(tier.replica_count(), "replica"));
    let finding = RULE.finding(Severity::Warning, format!("{} in `{}` {verb} no segments", names(empty, 4), tier.name));
    let finding =
        finding.evidence(format!("The tier's {replicas} are all on {others}.")).focus(key::BALANCE_TAB, "simulation");
    let finding = finding.fix("A new server fills by itself, and the simulation shows in how many runs. If it stays empty, look for failed loads in its log.");
    let config = crate::call::router("GET", "/druid/coordinator/v1/config");
    Some(if word.config.is_some() { finding } else { finding.snippet("Whether it was drained on purpose", config) })
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn fires_beside_loaded_servers() {
        let paste = tier(&[100; 3], &daily("a", 20, |day| (day % 2, GIGABYTE)));
        assert_eq!(found(&paste, RULE.id).unwrap().title, "`h2:8083` in `hot` holds no segments");
    }

    #[test]
    fn silent_with_few_segments_or_with_rows_missing() {
        assert_eq!(found(&tier(&[100; 3], &daily("a", 2, |day| (day, GIGABYTE))), RULE.id), None);
        let paste = tier(&[100; 3], &daily("a", 20, |day| (day % 2, GIGABYTE)));
        assert_eq!(found(&paste.replace("h2:8083,hot,", "h2:8083,hot,5000"), RULE.id), None);
    }
}
