//! Pinot's placement as tiers, so that Druid's cost model can be applied to it. A table stands for a datasource.

use std::rc::Rc;

use super::cluster::Cluster;
use super::cost::Interval;
use super::inventory::{Inventory, Listing, ServerFacts};
use super::tier::System;
use crate::format::{list, plural};
use crate::routing::cluster::Cluster as Tables;
use crate::routing::side::Side;

pub fn has_times(tables: &Tables) -> bool {
    tables.sides.iter().any(|side| is_timed(side))
}

pub fn cluster(tables: &Tables) -> Cluster {
    let (mut inventory, mut listing) = (Inventory::default(), Listing::default());
    let catalog = Rc::make_mut(&mut inventory.catalog);
    for sides in sharing_servers(tables) {
        let labels: Vec<&str> = sides.iter().map(|side| tables.sides[*side].label.as_str()).collect();
        let facts = ServerFacts { tier: Some(format!("Pinot: {}", list(&labels, 2))), ..ServerFacts::default() };
        for side in sides.into_iter().map(|side| &tables.sides[side]) {
            let servers: Vec<u32> = side.servers.iter().map(|name| inventory.server_names.add(name)).collect();
            listing.servers.extend(servers.iter().map(|server| (*server, facts.clone())));
            listing.is_partial |= side.is_partial();
            for (at, (name, metadata)) in side.segments.iter().zip(&side.metadata).enumerate() {
                // Pinot's end time is inclusive.
                let Some(interval) =
                    metadata.time_range.and_then(|(start, end)| Interval::new(start, end.saturating_add(1)))
                else {
                    continue;
                };
                let segment = catalog.add_named(name, side.table.name.as_ref().unwrap_or(&side.label), interval);
                catalog.set_bytes(segment, metadata.bytes().map(|bytes| bytes as f64));
                let held = side.replicas(at).iter().filter(|replica| replica.ideal.is_online());
                listing.replicas.extend(held.map(|replica| (servers[replica.server as usize], segment)));
            }
        }
    }
    inventory.listings.push(listing);
    Cluster::of(&inventory, System::Pinot)
}

/// What [`cluster`] leaves out, found without building it.
pub fn note(tables: &Tables) -> Option<String> {
    let metadata = tables.sides.iter().filter(|side| is_timed(side)).flat_map(|side| &side.metadata);
    let untimed = metadata.filter(|metadata| metadata.time_range.is_none()).count();
    let segments = plural(untimed, "Pinot segment");
    (untimed > 0)
        .then(|| format!("The Balance view leaves out {segments} without a time range, such as consuming ones."))
}

fn is_timed(side: &Side) -> bool {
    side.metadata.iter().any(|metadata| metadata.time_range.is_some())
}

/// The timed sides, grouped where they share a server: tenants that share none must not be compared.
fn sharing_servers(tables: &Tables) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of: Vec<Option<usize>> = vec![None; tables.servers.len()];
    for side in (0..tables.sides.len()).filter(|side| is_timed(&tables.sides[*side])) {
        let mut group = vec![side];
        for joined in tables.server_of[side].iter().filter_map(|server| group_of[*server]) {
            group.append(&mut groups[joined]);
        }
        group.sort_unstable();
        group
            .iter()
            .flat_map(|side| &tables.server_of[*side])
            .for_each(|server| group_of[*server] = Some(groups.len()));
        groups.push(group);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
