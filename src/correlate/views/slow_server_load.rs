//! A server that holds queries up, beside the share of the work that routing gives it.

use super::{Correlation, Evidence, presence, raised_by};
use crate::diagnosis::{Conclusion, Rule};
use crate::names::TableName;
use crate::plan::log::findings::slow_server;
use crate::routing::rebuild::{Routing, ServerTally};
use crate::{Finding, View, format};

const RULE: Rule = Rule {
    id: "slow-server-load",
    view: View::Plan,
    rank: 61,
    fires: "A log shows a slow server, and the pasted states of the table that it delays most tell whether it is down \
            by now, gets more segments than its peers, or gets its fair share. It takes the place of `log-slow-server`.",
    silent: "Several servers are slow, the name fits several, or both whole states of that table were not pasted.",
};

pub const CORRELATION: Correlation = Correlation {
    rule: RULE,
    supersedes: &[slow_server::RULE.id],
    check: |evidence, found| {
        raised_by(found, &[slow_server::RULE.id]).filter_map(|slow| check(evidence, slow)).collect()
    },
};

/// From this many times its peers' segments, the work can account for a delay.
const OVERLOAD: f64 = 1.5;

fn check(evidence: &Evidence, slow: &Conclusion) -> Option<Conclusion> {
    let (analysis, log) = (&*evidence.routing, evidence.log);
    let name = slow.servers().next().filter(|_| slow.servers().count() == 1)?;
    let server = presence::find(analysis, name)?;
    let presence = presence::of(analysis, server)?;

    let logged = log.store.names.find(&name.0)?;
    // Its share of a table whose queries it answers in time explains nothing.
    let mut delays = std::collections::BTreeMap::<u32, u64>::new();
    for query in &log.list {
        let own = log.replies(query).iter().filter(|reply| reply.server == logged);
        own.filter_map(|reply| reply.delay_ms())
            .for_each(|delay| *delays.entry(query.table).or_default() += u64::from(delay));
    }
    let table = TableName::parse(log.name(delays.into_iter().max_by_key(|(_, delay)| *delay)?.0))?;
    let is_asked = |routing: &Routing| {
        let side = &routing.side;
        let is_named = TableName::of(&side.table).is_some_and(|side| table.includes(&side));
        is_named && side.is_realtime() == name.0.ends_with("_R") && side.external.is_some() && !side.is_partial()
    };
    let shares = presence::tallies(analysis, server).filter(|(routing, _)| is_asked(routing));
    let shares = shares.filter_map(|(routing, own)| Some((routing, own.load[0], peers_load(routing, own)?)));
    let (routing, own, peers) = shares.max_by(|left, right| (left.1 / left.2).total_cmp(&(right.1 / right.2)))?;

    let (table, shown) = (&routing.side.label, format::code(&name.0));
    let share = format!(
        "{} segments of an unpruned query on `{table}`, against a mean of {} for its peers",
        format::number(own),
        format::number(peers)
    );
    let (title, told, fix) = if presence.is_down {
        let fix = "Read the end of its log for an out-of-memory error or long GC pauses, then bring it back.";
        (
            format!("{shown} held queries up, and is down in the pasted states"),
            format!("it {}", presence.account),
            fix.to_owned(),
        )
    } else if own >= OVERLOAD * peers {
        let cause = match routing.health.degraded {
            0 => "Its share comes from the assignment: look at a rebalance's dry run.",
            _ => "Other replicas are not serving, which sends their share here: mend those first.",
        };
        let title = format!("{shown} holds queries up, with {} times its peers' segments", format::number(own / peers));
        (title, format!("it gets {share}"), format!("{cause} If it stays slow: {}", slow.fix))
    } else {
        let title = format!("{shown} holds queries up, and its share of segments does not explain it");
        (title, format!("it {} and gets {share}", presence.account), slow.fix.clone())
    };
    let finding =
        RULE.finding(slow.severity, title).evidence(format!("{} In the pasted states {told}.", slow.evidence));
    Some(Finding { focus: slow.focus.clone(), ..finding.fix(fix) }.about(slow.subjects.clone()))
}

/// The mean over the side's other servers that get any segment.
fn peers_load(routing: &Routing, own: &ServerTally) -> Option<f64> {
    let peers = routing.servers.iter().filter(|other| !std::ptr::eq(*other, own) && other.load[0] > 0.0);
    let (count, sum) = peers.fold((0.0, 0.0), |(count, sum), peer| (count + 1.0, sum + peer.load[0]));
    (count > 0.0).then(|| sum / count)
}
