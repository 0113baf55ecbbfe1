//! The routing view's options, checked and typed.

use super::cluster::Cluster;
use super::inputs::TableType;
use super::keys;
use super::side::Side;
use crate::note::Note;
use crate::options::key;
use crate::pinot::table_config::TableConfig;
use crate::{Error, Options, format, time};

/// `pinot.broker.new.segment.expiration.seconds`.
pub const DEFAULT_EXPIRY_SECONDS: u32 = 300;
/// How many pairs of state maps a broker shares lists for.
pub const DEFAULT_CACHE_CAP: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selector {
    #[default]
    Balanced,
    ReplicaGroup,
    StrictReplicaGroup,
    MultiStageReplicaGroup,
}

impl Selector {
    pub const ALL: [Selector; 4] =
        [Selector::Balanced, Selector::ReplicaGroup, Selector::StrictReplicaGroup, Selector::MultiStageReplicaGroup];

    pub fn key(self) -> &'static str {
        ["balanced", "replicaGroup", "strictReplicaGroup", "multiStageReplicaGroup"][self as usize]
    }

    pub fn from_key(key: &str) -> Option<Selector> {
        Selector::ALL.into_iter().find(|selector| selector.key().eq_ignore_ascii_case(key))
    }

    /// The selector that a table config chooses, by its type or by the older builder name.
    pub fn of(config: &TableConfig) -> Selector {
        match &config.instance_selector {
            Some(name) => Selector::from_key(name).unwrap_or_default(),
            None if is_partition_aware(config) => Selector::ReplicaGroup,
            None => Selector::Balanced,
        }
    }
}

/// Whether the config has the older setting that stands for `replicaGroup` and the partition pruner.
pub fn is_partition_aware(config: &TableConfig) -> bool {
    let wanted = if config.is_realtime { "PartitionAwareRealtime" } else { "PartitionAwareOffline" };
    config.routing_table_builder.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
}

/// What the broker is taken to be set to. A change here rebuilds everything.
#[derive(Clone, Debug, PartialEq)]
pub struct Broker {
    /// In place of each table config's.
    pub selector: Option<Selector>,
    pub fixed_replica: Option<bool>,
    /// The name of a table that no paste names.
    pub table: Option<String>,
    /// The time at which segments' ages are taken. Without one, all are old.
    pub as_of: Option<i64>,
    pub expiry_seconds: u32,
    pub cache_cap: usize,
    pub is_anonymised: bool,
    /// The value of [`keys::FIXED_REPLICAS`].
    pub fixed_replicas: String,
}

impl Broker {
    pub fn read(options: &Options, cluster: &Cluster) -> Result<Broker, Error> {
        let selector = |name| {
            let known = Selector::ALL.map(Selector::key).join(", ");
            Selector::from_key(name)
                .ok_or_else(|| Error::new(format!("there is no selector `{name}`; there are {known}")))
        };
        let latest =
            || cluster.sides.iter().flat_map(|side| (0..side.segments.len()).filter_map(|at| side.created(at))).max();
        Ok(Broker {
            selector: options.get(key::SELECTOR).map(selector).transpose()?,
            fixed_replica: options.switch(key::USE_FIXED_REPLICA),
            table: options.get(key::TABLE).map(|name| crate::names::without_type(name).to_owned()),
            as_of: if options.get(key::AS_OF) == Some("latest") { latest() } else { instant(options, key::AS_OF)? },
            expiry_seconds: options.number(key::NEW_SEGMENT_SECONDS)?.unwrap_or(DEFAULT_EXPIRY_SECONDS),
            cache_cap: options.number(key::CACHE_CAP)?.unwrap_or(DEFAULT_CACHE_CAP),
            is_anonymised: options.flag(keys::ANONYMISED),
            fixed_replicas: options.get(keys::FIXED_REPLICAS).unwrap_or_default().to_owned(),
        })
    }

    pub fn is_young(&self, created: Option<i64>) -> bool {
        let age = self.as_of.zip(created).map(|(now, created)| now.saturating_sub(created));
        age.is_some_and(|age| age <= i64::from(self.expiry_seconds) * 1000)
    }

    pub fn policy(&self, side: &Side) -> Policy {
        let config = side.config.as_deref();
        let selector = self.selector.or(config.map(Selector::of)).unwrap_or_default();
        let needs_one_server = config.is_some_and(|config| config.is_upsert || config.is_dedup);
        let carried = |name: &str| {
            self.fixed_replicas.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
        };
        let told_name = side.table.name.as_ref().filter(|_| !side.is_name_guessed);
        Policy {
            selector,
            is_strict: selector == Selector::StrictReplicaGroup
                || selector == Selector::ReplicaGroup && needs_one_server,
            is_fixed: self.fixed_replica.or(config.and_then(|config| config.use_fixed_replica)) == Some(true),
            table_hash: told_name
                .or(self.table.as_ref())
                .or(side.table.name.as_ref())
                .map(|name| carried(name).unwrap_or(super::order::hash(name) & 0x7FFF_FFFF)),
            is_anonymised: self.is_anonymised,
        }
    }
}

/// How one side is routed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Policy {
    pub selector: Selector,
    /// One replica that is not up excludes its server from its whole group.
    pub is_strict: bool,
    pub is_fixed: bool,
    /// What a fixed replica is chosen by; `None` when the table's name is unknown.
    pub table_hash: Option<u32>,
    /// Segments go by aliases, which a broker would walk in another order than the real names.
    pub is_anonymised: bool,
}

/// A server's part in a what-if.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outage {
    #[default]
    None,
    /// No longer enabled, but still in the external view.
    Stopped,
    /// Still enabled, but gone from the external view.
    Crashed,
}

impl Outage {
    /// For each of the cluster's servers.
    pub fn read(options: &Options, cluster: &Cluster) -> Result<Vec<Outage>, Error> {
        let mut outages = vec![Outage::None; cluster.servers.len()];
        for (flag, page_key, outage) in
            [(key::DOWN, keys::DOWN, Outage::Stopped), (key::CRASHED, keys::CRASHED, Outage::Crashed)]
        {
            for name in options.list(flag) {
                outages[find_server(cluster, name)?] = outage;
            }
            options
                .list(page_key)
                .filter_map(|name| find_server(cluster, name).ok())
                .for_each(|at| outages[at] = outage);
        }
        Ok(outages)
    }

    /// The page's lists may name servers whose paste is gone, so that is no error. It is no safe what-if either.
    pub(crate) fn problems(options: &Options, cluster: &Cluster) -> Vec<Note> {
        let named =
            [keys::DOWN, keys::CRASHED].into_iter().flat_map(|key| options.list(key).map(move |name| (key, name)));
        let unknown = named.filter(|(_, name)| find_server(cluster, name).is_err());
        unknown.map(|(key, name)| crate::options::unknown_name(key, name, cluster.servers.iter())).collect()
    }
}

/// A server by its full name, or by its host if only one has it.
fn find_server(cluster: &Cluster, name: &str) -> Result<usize, Error> {
    let is_on_host = |server: &usize| {
        let address = cluster.servers[*server].trim_start_matches("Server_");
        address.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.']))
    };
    let mut on_host = (0..cluster.servers.len()).filter(is_on_host);
    let only_one_on_host = || on_host.next().filter(|_| on_host.next().is_none());
    cluster.servers.find(name).or_else(only_one_on_host).ok_or_else(|| {
        let several: Vec<&str> = (0..cluster.servers.len()).filter(is_on_host).map(|at| &cluster.servers[at]).collect();
        if !several.is_empty() {
            let hint = format!("Name one of {}.", format::list(&several, 8));
            return Error::new(format!("`{name}` is the host of several servers")).with_hint(hint);
        }
        let known = format::list(&cluster.servers.iter().collect::<Vec<_>>(), 8);
        Error::new(format!("`{name}` is not one of the pasted servers")).with_hint(format!("They are {known}."))
    })
}

/// One query.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub request_id: Option<u64>,
    pub replica_groups: usize,
    /// An inclusive filter on the time column, in epoch milliseconds.
    pub from: Option<i64>,
    pub to: Option<i64>,
    /// The partitions that the filter's values fall into.
    pub partitions: Vec<i64>,
}

impl Query {
    pub fn read(options: &Options) -> Result<Query, Error> {
        let partition = |id: &str| {
            id.trim()
                .parse()
                .map_err(|_| Error::new(format!("the option `partition` takes ids such as 2,3, not `{id}`")))
        };
        Ok(Query {
            request_id: options.number(key::REQUEST_ID)?,
            replica_groups: at_least_one(options, key::NUM_REPLICA_GROUPS_TO_QUERY)?,
            from: instant(options, key::FROM)?,
            to: instant(options, key::TO)?,
            partitions: options
                .list(key::PARTITION)
                .flat_map(|ids| ids.split(','))
                .map(partition)
                .collect::<Result<_, _>>()?,
        })
    }

    /// The part of a time filter that one half of a hybrid table answers.
    pub fn within(&self, boundary: i64, kind: TableType) -> Query {
        match kind {
            _ if self.from.is_none() && self.to.is_none() => self.clone(),
            TableType::Offline => Query { to: Some(self.to.map_or(boundary, |to| to.min(boundary))), ..self.clone() },
            TableType::Realtime => Query { from: self.from.max(Some(boundary.saturating_add(1))), ..self.clone() },
        }
    }
}

/// A count that defaults to 1 and cannot be 0.
pub fn at_least_one(options: &Options, key: &str) -> Result<usize, Error> {
    Ok(options.number::<std::num::NonZeroUsize>(key)?.map_or(1, usize::from))
}

fn instant(options: &Options, key: &str) -> Result<Option<i64>, Error> {
    let refuse = |text| {
        Error::new(format!(
            "the option `{key}` takes a time such as 2026-08-21T09:35Z or epoch milliseconds, not `{text}`"
        ))
    };
    let parse = |text: &str| text.parse().ok().or_else(|| time::parse(text));
    options.get(key).map(|text| parse(text.trim()).ok_or_else(|| refuse(text))).transpose()
}
