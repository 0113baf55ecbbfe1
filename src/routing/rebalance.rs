//! What a rebalance's target assignment would change.

use super::side::Side;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerChange {
    pub name: String,
    pub before: usize,
    pub added: usize,
    pub removed: usize,
}

impl ServerChange {
    pub fn after(&self) -> usize {
        self.before + self.added - self.removed
    }
}

#[derive(Debug, Default)]
pub struct Rebalance {
    /// Of either assignment, in Java's order.
    pub servers: Vec<ServerChange>,
    /// Segments that keep none of their present servers.
    pub moved_whole: usize,
}

impl Rebalance {
    pub fn of(side: &Side) -> Option<Rebalance> {
        let target = side.target.as_ref()?;
        let names = side.servers.iter().chain(target.servers.iter()).collect::<super::lists::Names>().sorted();
        let index = |name: &str| names.find(name).unwrap_or_default();
        let present_index: Vec<usize> = side.servers.iter().map(index).collect();
        let target_index: Vec<usize> = target.servers.iter().map(index).collect();
        let servers = names.iter().map(|name| ServerChange { name: name.to_owned(), ..ServerChange::default() });
        let mut rebalance = Rebalance { servers: servers.collect(), moved_whole: 0 };
        for (segment, name) in side.segments.iter().enumerate() {
            let assigned = side.replicas(segment).iter().filter(|replica| replica.is_assigned());
            let before = assigned.map(|replica| present_index[replica.server as usize]);
            before.clone().for_each(|server| rebalance.servers[server].before += 1);
            // A segment that the target does not list came after it, and stays where it is.
            let Some(in_target) = target.segments.find(name) else { continue };
            let after = target.map(in_target).iter().map(|entry| target_index[entry.server as usize]);
            let is_kept =
                |server: &usize| before.clone().any(|old| old == *server) && after.clone().any(|new| new == *server);
            before.clone().filter(|server| !is_kept(server)).for_each(|server| rebalance.servers[server].removed += 1);
            after.clone().filter(|server| !is_kept(server)).for_each(|server| rebalance.servers[server].added += 1);
            rebalance.moved_whole += usize::from(!before.clone().any(|server| is_kept(&server)));
        }
        Some(rebalance)
    }
}
