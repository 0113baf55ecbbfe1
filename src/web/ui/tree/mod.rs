//! An operator tree as a diagram and an outline that share one selection, with a detail panel.

mod diagram;
mod outline;

use std::rc::Rc;

use leptos::prelude::*;

use super::blocks::{Place, export_buttons, fresh};
use super::dom::live;
use super::parts::*;
use super::state::Local;
use crate::figure::draw::TreeLayout;
use crate::figure::{Badge, Block, TableQuery, Tree};
use crate::format;
use crate::web::parcel::Parcel;

/// A wider diagram gets more of the room than the outline.
const WIDEST_IN_HALF: f32 = 700.0;

/// A tree, and which of its nodes are folded and found.
struct Model {
    parcel: Rc<Parcel>,
    place: Place,
    is_folded: Vec<bool>,
    layout: TreeLayout,
    /// The nodes that match the search, ascending.
    matches: Vec<usize>,
}

impl Model {
    fn tree(&self) -> &Tree {
        static EMPTY: Tree = Tree { title: String::new(), nodes: Vec::new(), legend: Vec::new() };
        if let Some(Block::Tree(tree)) = self.parcel.block() { tree } else { &EMPTY }
    }

    fn with(&self, is_folded: Vec<bool>, matches: Vec<usize>) -> Rc<Model> {
        let layout = TreeLayout::new(self.tree(), &is_folded);
        Rc::new(Model { parcel: self.parcel.clone(), place: self.place, is_folded, layout, matches })
    }
}

#[derive(Clone, Copy)]
struct State {
    model: Local<Rc<Model>>,
    /// A node's index. Setting it, even to the same node, brings that node into view.
    selected: RwSignal<usize>,
}

pub fn tree(place: Place) -> AnyView {
    live(move || {
        let parcel = place.parcel.get();
        fresh(untrack(|| explorer(place, parcel)))
    })
}

fn explorer(place: Place, parcel: Rc<Parcel>) -> AnyView {
    let empty = Model { parcel, place, is_folded: Vec::new(), layout: TreeLayout::default(), matches: Vec::new() };
    let model = empty.with(empty.tree().starting_folds(), Vec::new());
    let tree = model.tree();
    if tree.nodes.is_empty() {
        return nothing();
    }
    let evidence = tree.nodes.iter().position(|node| node.is_highlighted);
    let state = State { model: RwSignal::new_local(model.clone()), selected: RwSignal::new(evidence.unwrap_or(0)) };

    let found = live(move || {
        let model = state.model.get();
        let place = model
            .matches
            .binary_search(&state.selected.get())
            .map_or(String::new(), |index| format!("{} of ", index + 1));
        label(
            "dim",
            if model.matches.is_empty() {
                String::new()
            } else {
                place + &format::plural(model.matches.len(), "match")
            },
        )
    });
    let tools = vec![
        search("Search operators".into(), Box::new(move |words, is_next| state.search(&words, is_next))),
        found,
        Button::text("quiet push", "Unfold all").on_click(move || state.fold_all(false)),
        Button::text("quiet", "Fold all").on_click(move || state.fold_all(true)),
    ];
    let panel = live(move || detail(&state.model.get_untracked(), state.selected.get()));
    let side = div("tree-side", vec![div("tree-tools", tools), outline::outline(state), panel]);
    let foot = div(
        "figure-foot",
        vec![legend(&tree.legend), export_buttons(place, &["svg", "png", "csv"], TableQuery::default)],
    );
    let class = if model.layout.width > WIDEST_IN_HALF { "tree is-wide" } else { "tree" };
    div("figure", vec![div(class, vec![diagram::diagram(state), side]), foot])
}

fn detail(model: &Model, node: usize) -> AnyView {
    let (node, (explanation, list)) = (&model.tree().nodes[node], model.parcel.detail(node));
    let head =
        [label("detail-name", &node.name), label("tag", &node.zone)].into_iter().chain(node.badges.iter().map(badge));
    let parts = vec![div("detail-head", head.collect()), paragraph("", &explanation), facts(&list)];
    view! { <div class="detail" role="group" aria-label="Selected operator" aria-live="polite" tabindex="0">{parts}</div> }.into_any()
}

fn badge(badge: &Badge) -> AnyView {
    label(painted("badge", badge.text_paint()), &badge.text)
}

impl State {
    /// Selects a node, unfolding whatever hides it.
    fn select(self, node: usize) {
        let model = self.model.get_untracked();
        let nodes = &model.tree().nodes;
        if model.layout.cards[model.layout.card_of(node)].node != node {
            let mut is_folded = model.is_folded.clone();
            let mut depth = nodes[node].depth;
            for (above, is_folded) in nodes[..node].iter().zip(&mut is_folded).rev() {
                *is_folded &= above.depth >= depth;
                depth = depth.min(above.depth);
            }
            self.model.set(model.with(is_folded, model.matches.clone()));
        }
        self.selected.set(node);
        model.place.app.host().selected(&nodes[node].name, &nodes[node].subject);
    }

    fn toggle(self, node: usize) {
        let model = self.model.get_untracked();
        let mut is_folded = model.is_folded.clone();
        is_folded[node] = !is_folded[node];
        self.model.set(model.with(is_folded, model.matches.clone()));
        self.select(node);
    }

    fn fold_all(self, fold: bool) {
        let model = self.model.get_untracked();
        let is_folded = model.tree().nodes.iter().map(|node| fold && node.depth > 0).collect();
        let model = model.with(is_folded, model.matches.clone());
        let visible = model.layout.cards[model.layout.card_of(self.selected.get_untracked())].node;
        self.model.set(model);
        self.selected.set(visible);
    }

    fn search(self, words: &str, is_next: bool) {
        let (model, needle) = (self.model.get_untracked(), words.trim().to_ascii_lowercase());
        let (nodes, has_needle) = (&model.tree().nodes, |text: &str| text.to_ascii_lowercase().contains(&needle));
        let is_match = |node: &usize| {
            has_needle(&nodes[*node].name)
                || has_needle(&nodes[*node].subject)
                || model.parcel.detail(*node).1.iter().any(|(_, value)| has_needle(value))
        };
        let matches: Vec<usize> = (0..if needle.is_empty() { 0 } else { nodes.len() }).filter(is_match).collect();
        let after = matches.iter().find(|node| is_next && **node > self.selected.get_untracked());
        let wanted = after.or(matches.first()).copied();
        self.model.set(model.with(model.is_folded.clone(), matches));
        wanted.into_iter().for_each(|node| self.select(node));
    }
}
