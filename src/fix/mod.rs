//! Combines the changes that findings ask of each table into one fix: a new config, its diff, and a script.

mod document;
mod report;
mod script;
mod step;
pub(crate) mod wording;

use document::{Document, Part};
pub use report::{ChangeReport, FixReport};
use serde_json::Value;
use step::Step;

use crate::diagnosis::{Conclusion, FRAGMENT, Rewrite, Snippet};
use crate::options::key;
use crate::pinot::change::Change;
use crate::plan::Model;
use crate::plan::catalog::Catalog;
use crate::{Options, format, secrets};

/// The findings that one table's fix is made of. Nobody reviews more changes at once.
const MOST_FINDINGS: usize = 100;

pub(crate) struct Fix {
    /// Without its type. `None` if no paste names it.
    pub table: Option<String>,
    pub items: Vec<Item>,
    /// The sides whose config was pasted, the offline one first; then the schema.
    documents: Vec<Document>,
    /// One for each statement, with the edits of all its findings.
    rewrites: Vec<Rewrite>,
    /// How many findings were too many.
    omitted: usize,
}

/// One change, however many findings ask for it.
pub(crate) struct Item {
    pub id: String,
    pub change: Change,
    pub title: String,
    /// The ids of the findings that ask for it.
    pub findings: Vec<String>,
    pub is_chosen: bool,
    /// The advice on a workload has chosen it, and lists it.
    pub is_ranked: bool,
    /// Why it cannot be made.
    pub obstacle: Option<String>,
    pub bytes: Option<f64>,
    /// Its price and its side effect.
    pub remarks: Vec<String>,
}

/// One for each table that a finding has a change or a rewrite for.
pub(crate) fn of<'a>(
    model: &'a Model,
    conclusions: impl Iterator<Item = &'a Conclusion>,
    options: &Options,
) -> Vec<Fix> {
    let mut tables: crate::hashing::OrderedMap<_, Vec<&Conclusion>> = Default::default();
    for conclusion in conclusions.filter(|own| !own.remedy.changes.is_empty() || own.remedy.rewrite.is_some()) {
        tables.entry(catalog(model, conclusion).table().map(str::to_ascii_lowercase)).or_default().push(conclusion);
    }
    let are_several = tables.len() > 1;
    tables.into_values().map(|own| Fix::new(catalog(model, own[0]), &own, options, are_several)).collect()
}

fn catalog<'a>(model: &'a Model, conclusion: &'a Conclusion) -> Catalog<'a> {
    Catalog::of(&model.catalog, conclusion.remedy.table.as_deref())
}

/// Where a config was pasted, makes each finding's fragments one that has the table's own entries and every other
/// finding's, so that no fragment loses anything even if it is put in place of what is there.
pub(crate) fn complete_fragments(fixes: &[Fix], model: &Model, conclusions: &mut [Conclusion]) {
    for conclusion in conclusions {
        let Some(place) = conclusion.snippets.iter().position(|snippet| snippet.label == FRAGMENT) else { continue };
        let fix = fixes.iter().find(|fix| fix.table.as_deref() == catalog(model, conclusion).table());
        let Some(mut document) =
            fix.and_then(|fix| fix.documents.first().filter(|own| own.part != Part::Schema)).cloned()
        else {
            continue;
        };
        let steps: Vec<Step> = conclusion.remedy.changes.iter().flat_map(Step::all).collect();
        let fragment = document.add(&steps).ok().map(|()| document.fragment(&steps));
        conclusion.snippets.retain(|snippet| snippet.label != FRAGMENT);
        conclusion.snippets.splice(place..place, fragment.map(|text| Snippet { label: FRAGMENT.to_owned(), text }));
    }
}

impl Fix {
    fn new(catalog: Catalog, conclusions: &[&Conclusion], options: &Options, is_one_of_several: bool) -> Fix {
        let sides = catalog
            .configs()
            .map(|(is_realtime, json)| (if is_realtime { Part::Realtime } else { Part::Offline }, json.text));
        let pasted = sides.chain(catalog.schema().map(|(json, _)| (Part::Schema, json)));
        let documents = pasted.filter_map(|(part, json)| {
            let before: Value = serde_json::from_str(&secrets::mask(json).text).ok()?;
            Some(Document { part, after: before.clone(), before })
        });
        let mut fix = Fix {
            table: catalog.table().map(str::to_owned),
            items: Vec::new(),
            documents: documents.collect(),
            rewrites: Vec::new(),
            omitted: conclusions.len().saturating_sub(MOST_FINDINGS),
        };
        let keeps_star_trees = conclusions.iter().any(|own| own.remedy.changes.contains(&Change::KeepStarTrees));
        let conclusions = &conclusions[..conclusions.len() - fix.omitted];
        let prefix = catalog.table().filter(|_| is_one_of_several).map(|table| format!("{table}:")).unwrap_or_default();
        let id = |change: &Change| format!("{prefix}{}", wording::id(change));
        let asked = || conclusions.iter().flat_map(|own| own.remedy.changes.iter().map(|change| (change, &own.id)));
        for (change, finding) in asked().filter(|(change, _)| **change != Change::KeepStarTrees) {
            fix.take(id(change), change, finding);
        }
        for at in 0..fix.items.len() {
            let asks = |own: &&&Conclusion| own.remedy.changes.iter().any(|change| id(change) == fix.items[at].id);
            let askers: Vec<_> = conclusions.iter().filter(asks).map(|own| &own.remedy).collect();
            fix.items[at].is_ranked = askers.iter().any(|own| own.is_ranked);
            fix.settle(at, catalog, options, keeps_star_trees);
            if askers.iter().all(|own| own.gains_little) {
                fix.items[at].remarks.push("The run shows little to gain.".to_owned());
            }
        }
        for remedy in conclusions.iter().map(|conclusion| &conclusion.remedy) {
            let is_made =
                |change: &Change| wording::is_optional(change) || fix.chosen().any(|item| item.id == id(change));
            if let Some(rewrite) = remedy.rewrite.as_ref().filter(|_| remedy.changes.iter().all(is_made))
                && !fix.rewrites.iter_mut().any(|known| known.join(rewrite))
            {
                fix.rewrites.push(rewrite.clone());
            }
        }
        fix
    }

    fn take(&mut self, id: String, change: &Change, finding: &String) {
        let Some(known) = self.items.iter_mut().find(|item| item.id == id) else {
            let (title, obstacle, bytes, remarks) = Default::default();
            let (change, findings) = (change.clone(), vec![finding.clone()]);
            return self.items.push(Item {
                id,
                change,
                title,
                findings,
                is_chosen: false,
                is_ranked: false,
                obstacle,
                bytes,
                remarks,
            });
        };
        known.findings.extend((!known.findings.contains(finding)).then(|| finding.clone()));
        match (&mut known.change, change) {
            (Change::StarTree { pairs, .. }, Change::StarTree { pairs: more, .. }) => {
                let new: Vec<_> = more.iter().filter(|pair| !pairs.contains(pair)).cloned().collect();
                pairs.extend(new);
            }
            (Change::Derived { index, .. }, Change::Derived { index: wanted, .. }) => *index = index.or(*wanted),
            _ => {}
        }
    }

    /// Words an item, and makes its change if it is chosen and fits every pasted document.
    fn settle(&mut self, at: usize, catalog: Catalog, options: &Options, keeps_star_trees: bool) {
        let item = &mut self.items[at];
        item.title = wording::title(&item.change);
        item.bytes = wording::price(&item.change, catalog);
        item.remarks.extend(item.bytes.map(|bytes| wording::priced(bytes, catalog)));
        item.remarks.extend(wording::side_effect(&item.change).map(str::to_owned));
        let (steps, mut changed) = (Step::all(&item.change), self.documents.clone());
        item.obstacle = match keeps_star_trees && wording::needs_reload(&item.change) {
            true => Some("A reload could delete the star-trees that the config lacks. Put them back first.".to_owned()),
            false => changed.iter_mut().find_map(|document| {
                let reason = document.add(&steps).err()?;
                Some(format!("It does not fit the {}: {}.", document.part.name(), format::clip(&reason, 200)))
            }),
        };
        let is_in = |option| options.list(option).any(|id| id == item.id);
        let is_wanted = !is_in(key::FIX_WITHOUT) && (!wording::is_optional(&item.change) || is_in(key::FIX_WITH));
        item.is_chosen = (is_wanted || item.is_ranked) && item.obstacle.is_none();
        if item.is_chosen {
            self.documents = changed;
        }
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_chosen)
    }

    /// Those that the advice on a workload does not show already.
    pub fn listed(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_ranked || item.obstacle.is_some())
    }

    pub fn omission(&self) -> Option<String> {
        let more = format::plural(self.omitted, "less important finding");
        (self.omitted > 0).then(|| format!("This is for the first {MOST_FINDINGS} findings, and leaves out {more}."))
    }

    pub fn name(&self) -> String {
        self.table.as_deref().map_or("the table".to_owned(), format::code)
    }

    pub fn has_config(&self) -> bool {
        self.documents.iter().any(|document| document.part != Part::Schema)
    }

    /// A unified diff of each pasted document that changes. With none pasted, one against an empty config.
    pub fn diffs(&self) -> Vec<Snippet> {
        let steps: Vec<Step> = self.chosen().flat_map(|item| Step::all(&item.change)).collect();
        let blanks = [
            (Part::Offline, self.has_config()),
            (Part::Schema, self.documents.iter().any(|own| own.part == Part::Schema)),
        ];
        let blanks = blanks.into_iter().filter(|(_, is_pasted)| !is_pasted).map(|(part, _)| {
            let mut blank = Document { part, before: Value::Null, after: Value::Null };
            blank.show(&steps);
            blank
        });
        let documents = self.documents.iter().cloned().chain(blanks).filter(|own| own.before != own.after);
        documents.map(|document| document.diff()).collect()
    }

    pub fn rewrites(&self) -> impl Iterator<Item = Snippet> {
        let when = if self.chosen().next().is_some() { "Then run" } else { "Run" };
        let snippet = move |own: &Rewrite| Snippet {
            label: format!("{when} this instead ({})", own.fidelity.label()),
            text: own.text(),
        };
        self.rewrites.iter().map(snippet)
    }
}
