use super::{Evidence, rule};
use crate::balance::tier::Tier;
use crate::diagnosis::Rule;
use crate::format::{self, code, names, plural};
use crate::options::key;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "historical-decommissioning",
    58,
    "A historical of `decommissioningNodes` is being drained, or is empty and can be stopped. It is a warning when the \
     rest of its tier cannot take its replicas.",
    "No placement lists that server.",
);

pub(super) fn drained(evidence: &Evidence) -> Option<Finding> {
    let drained = Some(&evidence.ends.drained).filter(|drained| !drained.is_empty())?;
    let title =
        format!("{} {} drained and can be stopped", names(drained, 4), if drained.len() == 1 { "is" } else { "are" });
    Some(
        RULE.finding(Severity::Info, title)
            .evidence(
                "It is in `decommissioningNodes` and holds no segment, so the score and the disk use leave it out.",
            )
            .fix("Once it is gone, take it out of `decommissioningNodes`: a new server of that name would stay empty."),
    )
}

pub(super) fn draining(evidence: &Evidence, tier: &Tier) -> Option<Finding> {
    let (leaving, staying): (Vec<_>, Vec<_>) =
        tier.servers.iter().partition(|server| evidence.word.is_decommissioning(&server.name));
    let replicas =
        Some(leaving.iter().map(|server| server.replicas.len()).sum::<usize>()).filter(|count| *count > 0)?;
    let bytes: Option<f64> = leaving.iter().map(|server| server.used).sum();
    let room: Option<f64> = staying.iter().map(|server| Some((server.capacity? - server.used?).max(0.0))).sum();
    let is_everywhere = |replica| staying.iter().all(|server| server.replicas.binary_search(replica).is_ok());
    let held = leaving.iter().flat_map(|server| &server.replicas).filter(|replica| !tier.is_broadcast(**replica));
    let homeless = held.filter(|replica| !tier.catalog.is_group(replica.segment()) && is_everywhere(replica)).count();
    let cap = evidence.coordinator.cap(evidence.cluster.replica_count());
    let obstacle = match bytes.zip(room) {
        _ if staying.is_empty() => Some(format!("No other historical is in {}.", code(&tier.name))),
        Some((bytes, room)) if bytes > room => Some(format!(
            "It holds {}, and the rest of the tier has {} free.",
            format::bytes(bytes),
            format::bytes(room)
        )),
        _ if homeless > 0 => {
            Some(format!("Every other historical of the tier has {} of them already.", format::count(homeless)))
        }
        _ => None,
    };
    let (subject, verb) =
        (names(leaving.iter().map(|server| &server.name), 4), if leaving.len() == 1 { "is" } else { "are" });
    let left = format!("{} left to move.", plural(replicas, "replica"));
    let finding = match obstacle {
        Some(obstacle) => RULE
            .finding(Severity::Warning, format!("{subject} cannot be drained"))
            .evidence(format!("{left} {obstacle}"))
            .fix("Add a historical to the tier, or lower the replicas that the load rules want in it. Do not stop it before then."),
        None => RULE
            .finding(Severity::Info, format!("{subject} {verb} being drained"))
            .evidence(match cap {
                1.. if !evidence.word.is_paused() => {
                    format!("{left} At {} a run, that takes {} or more.", format::count(cap), plural(replicas.div_ceil(cap), "run"))
                }
                _ => format!("{left} The coordinator moves none at present."),
            })
            .fix("Stop it once it holds no segment."),
    };
    Some(finding.focus(key::BALANCE_TAB, "simulation"))
}
