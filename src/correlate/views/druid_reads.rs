//! What a Druid plan reads, by the pasted placement.

use std::collections::BTreeMap;

use crate::balance::availability::Standing;
use crate::balance::cost::Interval;
use crate::diagnosis::{Conclusion, Rule, Subject};
use crate::format::{self, code, count, plural};
use crate::options::key;
use crate::plan::druid::{DruidPlan, Role};
use crate::{Finding, Options, Severity, View, balance, plan};

pub const RULE: Rule = Rule {
    id: "druid-plan-reads",
    view: View::Plan,
    rank: 89,
    fires: "A Druid plan and the placement of its datasource were pasted. It gives the segments and bytes within the plan's \
            `intervals`, and their servers. It is an error if some are on no server.",
    silent: "No paste lists a segment of the plan's datasources.",
};

const MOST_QUERIES: usize = 5;
const MOST_SERVERS: usize = 6;

#[derive(Default)]
struct Reading {
    segments: usize,
    all: usize,
    bytes: f64,
    unserved: usize,
}

pub(crate) fn add(plan: &plan::Model, balance: &balance::Model, options: &Options, found: &mut Vec<Conclusion>) {
    if balance.druid().replica_count() == 0 || balance.druid().druid_tiers().any(|tier| tier.survey().has_groups) {
        return;
    }
    let plans = plan.queries(options).iter().filter_map(|query| Some((query.number, query.druid()?)));
    for (number, plan) in plans.take(MOST_QUERIES) {
        let finding = check(plan, balance).map(|finding| finding.focus(key::PLAN_QUERY, number));
        found.extend(finding.map(|finding| finding.about([Subject::Query(number)])));
    }
}

/// By table, the stretches of time that are read. A join's right table is held whole.
fn stretches(plan: &DruidPlan) -> BTreeMap<&str, Vec<Interval>> {
    let mut stretches: BTreeMap<&str, Vec<Interval>> = BTreeMap::new();
    for read in plan.reads() {
        let Some(intervals) = read
            .query
            .intervals
            .map(|at| &plan.operators[at])
            .filter(|own| matches!(own.role, Role::Intervals(Some(_))))
        else {
            continue;
        };
        for table in read.tables {
            stretches
                .entry(table)
                .or_default()
                .extend(intervals.periods().filter_map(|period| Interval::new(period.start, period.end)));
        }
    }
    stretches
}

fn check(plan: &DruidPlan, balance: &balance::Model) -> Option<Finding> {
    let (catalog, standings) = (&balance.inventory.catalog, &balance.availability().standings);
    let stretches =
        stretches(plan).into_iter().filter_map(|(table, own)| Some((catalog.datasources.find(table)?, own)));
    let stretches: BTreeMap<u32, Vec<Interval>> = stretches.collect();
    let (mut readings, mut is_read) = (BTreeMap::<u32, Reading>::new(), vec![false; standings.len()]);
    for (standing, segment) in standings.iter().zip(0..).filter(|(standing, _)| **standing >= Standing::Served) {
        let chunk = catalog.chunk(segment);
        let Some(own) = stretches.get(&chunk.datasource) else { continue };
        let reading = readings.entry(chunk.datasource).or_default();
        reading.all += 1;
        if own.iter().any(|stretch| stretch.overlap(chunk.interval).is_some()) {
            is_read[segment as usize] = true;
            reading.segments += 1;
            reading.bytes += catalog.bytes(segment).unwrap_or(f64::NAN);
            reading.unserved += usize::from(*standing == Standing::Unserved);
        }
    }
    let servers = balance.druid().druid_tiers().flat_map(|tier| &tier.servers);
    let held = servers.map(|server| {
        (server.replicas.iter().filter(|replica| is_read[replica.segment() as usize]).count(), &server.name)
    });
    let mut held: Vec<(usize, &String)> = held.filter(|(count, _)| *count > 0).collect();
    held.sort_by_key(|(count, _)| std::cmp::Reverse(*count));

    let size = |bytes: f64| if bytes.is_nan() { String::new() } else { format!(" ({})", format::bytes(bytes)) };
    let each = readings.iter().map(|(datasource, own)| {
        format!(
            "{} of {} of {}{}",
            count(own.segments),
            plural(own.all, "segment"),
            code(catalog.datasources.name(*datasource)),
            size(own.bytes)
        )
    });
    let each = Some(format::list(&each.collect::<Vec<_>>(), 4)).filter(|each| !each.is_empty())?;
    let shares: Vec<String> =
        held.iter().map(|(replicas, name)| format!("{} on {}", count(*replicas), code(name))).collect();
    let mut evidence = match shares.is_empty() {
        true => "No historical holds any of them.".to_owned(),
        false => format!(
            "Their replicas: {}. The Broker asks one replica of each, which reads only the columns that the query needs.",
            format::list(&shares, MOST_SERVERS)
        ),
    };
    if balance.druid().druid_tiers().any(|tier| tier.verdict().is_partial) {
        evidence += " The placement is partial, so there may be more.";
    }
    Some(match readings.values().map(|reading| reading.unserved).sum::<usize>() {
        0 => RULE
            .finding(Severity::Info, format!("The plan reads {each}, on {}", plural(held.len(), "historical")))
            .evidence(evidence)
            .fix("A narrower range of `__time` reads fewer. Partitioning by range or hash may skip more than is counted here."),
        unserved => Rule { rank: 2, ..RULE }
            .finding(Severity::Error, format!("The result would lack {} on no server", plural(unserved, "segment")))
            .evidence(format!("The plan covers {each}. {evidence}"))
            .fix("Druid reports no error for them. Get them loaded before trusting the result; the Balance view tells why they are not."),
    })
}
