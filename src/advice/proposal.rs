//! One piece of advice, gathered from what the rules for one query say of each slice that it helps.

use super::work::Effect;
use crate::diagnosis::{Conclusion, Fidelity, Rewrite, Snippet};
use crate::fix::wording;
use crate::format::{self, code};
use crate::pinot::change::{Change, IndexKind};
use crate::plan::findings::scans::columns_in;

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    /// What `--with` and `--without` name.
    pub id: String,
    pub table: String,
    pub columns: Vec<String>,
    pub title: String,
    pub changes: Vec<Change>,
    pub helps: Vec<Help>,
    /// The title of the finding behind it.
    pub cause: String,
    pub bytes: Option<f64>,
    /// Why it is made only on request.
    pub caution: Option<String>,
    /// What else it does, or how to make it by hand.
    pub remarks: Vec<String>,
    pub snippets: Vec<Snippet>,
}

#[derive(Clone, Debug)]
pub struct Help {
    pub sample: usize,
    /// `None` if its gain cannot be estimated.
    pub effect: Option<Effect>,
    pub rewrite: Option<Rewrite>,
}

impl Proposal {
    /// What a finding about one sample proposes. `is_explained` if it rests on a real plan.
    pub fn all(found: &Conclusion, table: &str, sample: usize, is_explained: bool) -> Vec<Proposal> {
        let subject = found.columns().next().map(|column| column.0.clone());
        let rewrite = found.remedy.rewrite.as_ref().filter(|own| !matches!(own.fidelity, Fidelity::Corrected(_)));
        let is_plain = |change: &Change| matches!(change, Change::Index(IndexKind::Inverted | IndexKind::Range, _));
        let changes = &found.remedy.changes[..];
        let together = match changes {
            [] => vec![changes],
            _ => changes.chunks(if changes.iter().all(is_plain) { 1 } else { changes.len() }).collect(),
        };
        // Only a plan can show that segments lag behind their config.
        if !is_explained && changes.contains(&Change::Reload) {
            return Vec::new();
        }
        let proposal = |changes: &[Change]| {
            let effect = effect(changes.first(), subject.clone(), rewrite)?;
            let named = match changes.first() {
                Some(Change::Index(_, column)) => vec![column.clone()],
                Some(Change::StarTree { dimensions, .. }) => dimensions.clone(),
                Some(Change::Derived { expression, .. }) => {
                    columns_in(expression).map(|name| name.replace('"', "")).collect()
                }
                _ => subject.iter().flat_map(|own| columns_in(&format!("({own})")).next().map(str::to_owned)).collect(),
            };
            let mut proposal = Proposal {
                table: table.to_owned(),
                columns: named,
                changes: changes.to_vec(),
                helps: vec![Help { sample, effect: Some(effect), rewrite: rewrite.cloned() }],
                cause: found.title.clone(),
                ..Proposal::default()
            };
            proposal.name();
            Some(proposal)
        };
        together.into_iter().filter_map(proposal).collect()
    }

    /// Druid's findings change no table, and its log counts no work to estimate from.
    pub fn for_druid(found: &Conclusion, table: &str, sample: usize) -> Proposal {
        Proposal {
            id: format!("rewrite:{}", found.id),
            table: table.to_owned(),
            title: found.title.clone(),
            helps: vec![Help { sample, effect: None, rewrite: None }],
            cause: found.evidence.clone(),
            remarks: vec![found.fix.clone()],
            snippets: found.snippets.clone(),
            ..Proposal::default()
        }
    }

    /// Sets its id and its title.
    pub fn name(&mut self) {
        let mark = if self.is_approximate() { ":approximate" } else { "" };
        let (id, title) = match (&self.changes[..], self.columns.first()) {
            ([], Some(column)) => (format!("rewrite:{column}"), format!("Rewrite the filters on {}", code(column))),
            ([], None) => ("rewrite:star-tree".to_owned(), "Rewrite to use the table's star-tree".to_owned()),
            ([first, ..], _) => {
                let mut titles: Vec<String> = self.changes.iter().map(wording::title).collect();
                titles[1..].iter_mut().for_each(|title| title[..1].make_ascii_lowercase());
                let rewrite = if self.rewrites().next().is_some() { ", and a rewrite" } else { "" };
                (wording::id(first), format::list(&titles, 3) + rewrite)
            }
        };
        (self.id, self.title) = (id + mark, title);
    }

    /// `inverted`, `star-tree`, `rewrite` and so on.
    pub fn kind(&self) -> &str {
        self.id.split(':').next().unwrap_or_default()
    }

    pub fn rewrites(&self) -> impl Iterator<Item = (usize, &Rewrite)> {
        self.helps.iter().filter_map(|help| Some((help.sample, help.rewrite.as_ref()?)))
    }

    pub fn is_approximate(&self) -> bool {
        self.rewrites().any(|(_, rewrite)| matches!(rewrite.fidelity, Fidelity::Approximate(_)))
    }

    pub fn is_estimated(&self) -> bool {
        self.helps.iter().any(|help| help.effect.is_some())
    }

    /// Whether making it also makes `other`.
    pub fn covers(&self, other: &Proposal) -> bool {
        let is_served = match (self.changes.first(), other.changes.first()) {
            (
                Some(Change::StarTree { dimensions, pairs }),
                Some(Change::StarTree { dimensions: needed, pairs: wanted }),
            ) => needed.iter().all(|name| dimensions.contains(name)) && wanted.iter().all(|pair| pairs.contains(pair)),
            _ => self.id == other.id,
        };
        is_served && self.table == other.table
    }

    /// Takes over the slices that `other` helps. Of two star-trees it makes one that serves both.
    pub fn absorb(&mut self, other: Proposal) {
        let joined = |own: &mut Vec<String>, more: &[String]| {
            let new: Vec<String> = more.iter().filter(|name| !own.contains(name)).cloned().collect();
            own.extend(new);
        };
        match (self.changes.first_mut(), other.changes.first()) {
            (
                Some(Change::StarTree { dimensions, pairs }),
                Some(Change::StarTree { dimensions: more, pairs: others }),
            ) => {
                joined(dimensions, more);
                joined(pairs, others);
            }
            (Some(Change::Derived { index, .. }), Some(Change::Derived { index: wanted, .. })) => {
                *index = index.or(*wanted)
            }
            _ => {}
        }
        joined(&mut self.columns, &other.columns);
        self.helps.extend(other.helps);
    }
}

/// `None` for a change that does nothing for the statement as it is logged.
fn effect(change: Option<&Change>, subject: Option<String>, rewrite: Option<&Rewrite>) -> Option<Effect> {
    use IndexKind::*;
    let is_exact = rewrite.is_some_and(|own| !matches!(own.fidelity, Fidelity::Approximate(_)));
    Some(match (change, subject) {
        (None | Some(Change::Index(Json | Text, _) | Change::Derived { .. }), _) if rewrite.is_none() => return None,
        (Some(Change::StoreNulls | Change::MergeSegments | Change::KeepStarTrees), _) => return None,
        (Some(Change::Index(kind @ (Inverted | Range), column)), _) => {
            Effect::Lookup(column.clone(), Some(*kind == Range))
        }
        (Some(Change::Index(Bloom, _) | Change::PartitionPruner), column) => Effect::Skip(column?),
        (Some(Change::TimePruner), _) => Effect::Prune,
        (Some(Change::Derived { index: None, .. }), _) => Effect::StoredKey,
        (_, None) => Effect::Tree(super::trees::UNKNOWN_SHARE),
        // A prefix of a bare column becomes a range of it.
        (None, Some(column)) if is_exact && !column.contains('(') => Effect::PlainScan(column),
        (_, Some(subject)) => Effect::Lookup(subject, None),
    })
}
