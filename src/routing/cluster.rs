//! Every pasted table side, with whatever else was pasted about it and its servers.

use std::rc::Rc;

use super::inputs::{Inputs, Instance, Metadata, ReplicaFailure, TableId, TableType};
use super::lists::Names;
use super::pairing::{self, Slots};
use super::server_names;
use super::side::Side;
use crate::format;
use crate::pinot::table_config::TableConfig;

#[derive(Debug, Default)]
pub struct Cluster {
    /// In order of arrival.
    pub sides: Vec<Rc<Side>>,
    /// Those of every side and every instance config, in Java's order.
    pub servers: Names,
    /// By server, for pictures.
    pub short_names: Vec<String>,
    /// The servers' indexes in the order in which people count them.
    pub natural_order: Vec<u32>,
    /// By server, where its config was pasted.
    pub instances: Vec<Option<Instance>>,
    /// By server, where the live instances were pasted.
    pub is_live: Vec<Option<bool>>,
    /// For each side, the index in `servers` of each of its own.
    pub server_of: Vec<Vec<usize>>,
    /// The sides in which nothing said which state is which.
    pub guessed: Vec<usize>,
    pub failures: Vec<ReplicaFailure>,
    pub notes: Vec<String>,
}

impl Cluster {
    /// `swapped` lists the sides whose two states change places.
    pub fn assemble(inputs: &Inputs, swapped: &[usize]) -> Cluster {
        let mut cluster = Cluster { failures: inputs.failures.clone(), ..Cluster::default() };
        let all_slots = pairing::pair_up(&inputs.states);
        let is_only_table = all_slots.len() == 1 || all_slots.len() == 2 && is_hybrid(&all_slots[0], &all_slots[1]);
        let configured: Vec<TableId> = inputs.configs.iter().map(|config| table_of(config)).collect();
        let extras = Extras::of(inputs, &configured);
        let mut sides = Vec::new();
        for (index, mut slots) in all_slots.into_iter().enumerate() {
            if swapped.contains(&index) {
                slots.swap();
            } else if slots.are_guessed {
                cluster.guessed.push(index);
            }
            if !slots.superseded.is_empty() {
                let (table, pastes) = (slots.table.label(), format::list(&slots.superseded, 3));
                cluster.notes.push(format!("A later state of `{table}` takes the place of the one in {pastes}."));
            }
            sides.push(name_side(slots, &extras, is_only_table));
        }
        if let [first, second] = &mut sides[..]
            && is_only_table
        {
            share_name(first, second);
            share_name(second, first);
        }
        let mut labels = foldhash::HashMap::<String, usize>::default();
        for side in &mut sides {
            attach(side, &extras, is_only_table);
            let uses = labels.entry(side.table.label()).or_default();
            *uses += 1;
            side.label = if *uses == 1 { side.table.label() } else { format!("{} ({uses})", side.table.label()) };
        }
        if !sides.is_empty() && !inputs.metadata.is_empty() && sides.iter().all(|side| side.metadata.is_empty()) {
            cluster.notes.push("The segment metadata is of none of the pasted tables, and is not used.".to_owned());
        }
        cluster.sides = sides.into_iter().map(Rc::new).collect();
        cluster.list_servers(inputs);
        cluster
    }

    /// The config of a side's server.
    pub fn instance(&self, side: usize, server: u32) -> Option<&Instance> {
        self.instances[self.server_of[side][server as usize]].as_ref()
    }

    fn list_servers(&mut self, inputs: &Inputs) {
        let configured = inputs.instances.iter().map(|instance| instance.name.as_str());
        self.servers =
            self.sides.iter().flat_map(|side| side.servers.iter()).chain(configured).collect::<Names>().sorted();
        self.short_names = server_names::short(&self.servers);
        self.natural_order = server_names::natural_order(&self.servers);
        let index = |name: &str| self.servers.find(name).unwrap_or_default();
        self.server_of = self.sides.iter().map(|side| side.servers.iter().map(index).collect()).collect();
        self.instances = vec![None; self.servers.len()];
        for instance in &inputs.instances {
            self.instances[index(&instance.name)] = Some(instance.clone());
        }
        let live = inputs.live_instances.as_ref().map(Names::sorted);
        self.is_live = self.servers.iter().map(|name| Some(live.as_ref()?.find(name).is_some())).collect();
    }
}

/// Whether two sides look like the halves of one table.
fn is_hybrid(first: &Slots, second: &Slots) -> bool {
    let source = |slots: &Slots| Some(slots.ideal.as_ref().or(slots.external.as_ref())?.source.clone());
    let is_one_name = first.table.name.is_some() && first.table.name == second.table.name;
    let could_be_one_name = first.table.name.is_none() || second.table.name.is_none();
    first.table.kind != second.table.kind && (is_one_name || could_be_one_name && source(first) == source(second))
}

fn share_name(side: &mut Side, other_half: &Side) {
    if (side.table.name.is_none() || side.is_name_guessed)
        && other_half.table.name.is_some()
        && !other_half.is_name_guessed
    {
        (side.table.name, side.is_name_guessed) = (other_half.table.name.clone(), false);
    }
}

/// What was pasted beside the states, by the name of its table.
struct Extras<'a> {
    inputs: &'a Inputs,
    /// The table of each config.
    configured: &'a [TableId],
    configs: ByName<'a>,
    partitions: ByName<'a>,
    lineages: ByName<'a>,
    selections: ByName<'a>,
    metadata: ByName<'a>,
}

impl<'a> Extras<'a> {
    fn of(inputs: &'a Inputs, configured: &'a [TableId]) -> Extras<'a> {
        Extras {
            inputs,
            configured,
            configs: ByName::of(configured, |table| table),
            partitions: ByName::of(&inputs.partitions, |pasted| &pasted.table),
            lineages: ByName::of(&inputs.lineages, |pasted| &pasted.table),
            selections: ByName::of(&inputs.selections, |pasted| &pasted.table),
            metadata: ByName::of(&inputs.metadata, |pasted| &pasted.table),
        }
    }
}

/// The places in a list for each table's name, so that no table of thousands goes through the whole list.
struct ByName<'a>(foldhash::HashMap<Option<&'a str>, Vec<usize>>);

impl<'a> ByName<'a> {
    fn of<T>(items: &'a [T], table: fn(&T) -> &TableId) -> ByName<'a> {
        let mut places = foldhash::HashMap::<_, Vec<usize>>::default();
        items.iter().enumerate().for_each(|(at, item)| places.entry(table(item).name.as_deref()).or_default().push(at));
        ByName(places)
    }

    /// In order, the places of those with this name or none. Without a name, all.
    fn places(&self, name: Option<&str>) -> Vec<usize> {
        let mut places: Vec<usize> = match name {
            Some(_) => [name, None].iter().filter_map(|name| self.0.get(name)).flatten().copied().collect(),
            None => self.0.values().flatten().copied().collect(),
        };
        places.sort_unstable();
        places
    }

    fn pick<'b, T>(&self, name: Option<&str>, items: &'b [T]) -> impl DoubleEndedIterator<Item = &'b T> + use<'b, T> {
        self.places(name).into_iter().map(|at| &items[at])
    }
}

/// Joins the states, and finds the table's name in other pastes or, failing that, in its segments' names.
fn name_side(slots: Slots, extras: &Extras, is_only_table: bool) -> Side {
    let inputs = extras.inputs;
    let guess = slots.ideal.as_ref().or(slots.external.as_ref()).and_then(pairing::guess_name).map(str::to_owned);
    let mut side = Side::join(slots.ideal, slots.external);
    side.target = slots.target.map(|target| target.assignment);
    side.table = slots.table;
    if side.table.name.is_some() {
        return side;
    }
    let sized = inputs.metadata.iter().map(|pasted| (&pasted.table, &pasted.segments));
    let selected =
        inputs.selections.iter().filter_map(|selection| Some((&selection.table, &selection.servers.first()?.1)));
    let mut sharing =
        sized.chain(selected).filter(|(table, segments)| side.table.could_be(table) && side.has_any(segments));
    let by_segments = sharing.find(|(table, _)| table.name.is_some()).map(|(table, _)| table.clone());
    let configured = extras.configs.pick(guess.as_deref().filter(|_| !is_only_table), extras.configured);
    let configured: Vec<TableId> = configured.filter(|table| side.table.could_be(table)).cloned().collect();
    let by_guess = configured.iter().find(|table| table.name.is_some() && table.name == guess);
    let by_being_alone =
        configured.first().filter(|first| is_only_table && configured.iter().all(|table| table == *first));
    let told = by_segments.or(by_guess.or(by_being_alone).cloned()).unwrap_or_default();
    side.is_name_guessed = told.name.is_none() && guess.is_some();
    side.table = std::mem::take(&mut side.table).or(&told).or(&TableId { name: guess, kind: None });
    side
}

fn table_of(config: &TableConfig) -> TableId {
    let kind = if config.is_realtime { TableType::Realtime } else { TableType::Offline };
    TableId { kind: Some(kind), ..TableId::parse(&config.name) }
}

fn attach(side: &mut Side, extras: &Extras, is_only_table: bool) {
    let Extras { inputs, configured, .. } = extras;
    let told = TableId { name: side.table.name.clone().filter(|_| !side.is_name_guessed), kind: side.table.kind };
    let is_ours = |table: &TableId| side.table.is(table) || is_only_table && told.could_be(table);
    let (name, told_name) = (side.table.name.as_deref().filter(|_| !is_only_table), told.name.as_deref());
    let config = extras.configs.places(name).into_iter().rfind(|at| is_ours(&configured[*at]));
    side.config = config.map(|config| inputs.configs[config].clone());
    side.partitions = extras.partitions.pick(name, &inputs.partitions).rfind(|pasted| is_ours(&pasted.table)).cloned();
    for lineage in extras.lineages.pick(told_name, &inputs.lineages).filter(|lineage| told.could_be(&lineage.table)) {
        side.hidden.extend(lineage.hidden.iter().filter_map(|name| Some(side.segments.find(name)? as u32)));
    }
    for selection in
        extras.selections.pick(told_name, &inputs.selections).filter(|selection| told.could_be(&selection.table))
    {
        if side.table.is(&selection.table) || selection.servers.iter().any(|(_, segments)| side.has_any(segments)) {
            side.selections.push(selection.clone());
        }
    }
    for pasted in extras.metadata.pick(told_name, &inputs.metadata).filter(|pasted| told.could_be(&pasted.table)) {
        if side.has_any(&pasted.segments) || side.table.is(&pasted.table) {
            side.metadata.resize(side.segments.len(), Metadata::default());
            for (name, metadata) in pasted.segments.iter().zip(&pasted.metadata) {
                if let Some(segment) = side.segments.find(name) {
                    side.metadata[segment].update(metadata);
                }
            }
        }
    }
}
