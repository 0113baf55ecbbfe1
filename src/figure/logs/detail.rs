//! One kind of message: its chain of causes, what it names, and its first entry.

use crate::diagnosis::Snippet;
use crate::figure::{Badge, Block, Node, Paint, Section, Tree};
use crate::format;
use crate::logs::named::SORTS;
use crate::logs::{Kind, Model, tracker};
use crate::trace::Link;

/// Advice and searches are left to its finding, if it has one.
pub fn sections(model: &Model, number: usize, has_finding: bool, is_in_page: bool) -> Vec<Section> {
    let kind = model.in_order()[number];
    let mut section =
        Section::new("The first entry").caption(format!("{}: {}.", kind.mention(), super::kinds::standing(kind).0));
    section.blocks.extend(Some(facts(kind)).filter(|facts| !facts.is_empty()).map(Block::Facts));
    let source = kind.sources.first().filter(|source| !source.is_empty());
    let label = source.map_or("As pasted".to_owned(), |source| format!("From {}", format::code(source)));
    section.blocks.push(Block::Code(Snippet { label, text: kind.sample.clone() }));
    section.blocks.extend(tracker::searches(model, kind).into_iter().filter(|_| !has_finding).map(Block::Code));
    let causes = kind.failure.map(|failure| (failure, failure.causes_in(model.system_of(kind))));
    let meaning =
        causes.filter(|(_, causes)| !has_finding || is_in_page && causes.len() > 1).map(|(failure, causes)| {
            let mut section =
                Section::new(if causes.len() > 1 { "Its causes, the likeliest first" } else { "What it means" });
            let number = |place: usize| if causes.len() > 1 { format!("{}. ", place + 1) } else { String::new() };
            section.blocks.extend(causes.iter().enumerate().map(|(place, cause)| Block::Text(number(place) + cause)));
            section.blocks.extend((!has_finding).then(|| Block::Text(failure.advice())));
            section
        });
    chain(kind).into_iter().chain([section]).chain(meaning).collect()
}

fn facts(kind: &Kind) -> Vec<(String, String)> {
    let mut facts = Vec::from_iter(kind.chain.last().map(|root| ("root cause".to_owned(), root.under(&root.class))));
    facts.extend(kind.own_frame.clone().map(|frame| ("first own frame".to_owned(), frame)));
    let lists = SORTS.iter().map(|(sort, noun, _)| (noun, kind.named.of(*sort))).filter(|(_, names)| !names.is_empty());
    facts.extend(lists.map(|(noun, names)| {
        ((*noun).to_owned(), names[..names.len().min(6)].join(", ") + if names.len() > 6 { ", …" } else { "" })
    }));
    facts
}

fn chain(kind: &Kind) -> Option<Section> {
    let last = kind.chain.len().checked_sub(1).filter(|last| *last > 0)?;
    let node = |(depth, link): (usize, &Link)| {
        let is_root = depth == last;
        let facts = [
            ("class", Some(&link.class)),
            ("message", Some(&link.message)),
            ("first own frame", link.own_frame.as_ref()),
        ];
        Node {
            depth: depth as u32,
            name: link.simple_class().to_owned(),
            subject: link.message.clone(),
            paint: if is_root { Paint::Error } else { Paint::Neutral },
            badges: Vec::from_iter(is_root.then(|| Badge::new("root cause", Paint::Error))),
            is_highlighted: is_root,
            explanation: if is_root { "What failed in the first place." } else { "It wraps the exception below." }
                .to_owned(),
            facts: facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.clone()))).collect(),
            ..Node::default()
        }
    };
    let tree = Tree {
        title: "causes".to_owned(),
        nodes: kind.chain.iter().enumerate().map(node).collect(),
        legend: Vec::new(),
    };
    Some(Section::new("Caused by").with(Block::Tree(tree)))
}
