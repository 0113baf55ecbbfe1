//! An operator tree, drawn with branches.

use super::line::{CODE, DIM, Line, PLAIN, style};
use super::{INDENT, Terminal};
use crate::figure::{Node, Paint, Tree};
use crate::format;

const USUAL_NODES: usize = 200;
const LEVEL_WIDTH: usize = 3;
/// The subject keeps this much, even if badges must then be cut.
const SHORTEST_SUBJECT: usize = 24;

impl Terminal {
    pub(super) fn tree(&mut self, tree: &Tree) {
        let nodes = self.unfolded(&tree.nodes);
        let shown = self.shown(nodes.len(), USUAL_NODES);
        let deepest = self.width / 2 / LEVEL_WIDTH;
        // For each ancestor: whether a sibling follows it, and its zone.
        let mut path: Vec<(bool, &str)> = Vec::new();
        for ((node, folded), has_sibling) in nodes.iter().zip(siblings_follow(&nodes)).take(shown) {
            path.truncate(node.depth as usize);
            let is_new_zone = path.last().is_none_or(|(_, zone)| *zone != node.zone);
            let branches = branches(&path, has_sibling, node.is_remote, deepest);
            let room = (self.width - INDENT).saturating_sub(branches.width());
            self.row(branches.then(card(node, is_new_zone, *folded, room)));
            path.push((has_sibling, &node.zone));
        }
        self.left_out(nodes.len() - shown, "operator");
    }

    /// The nodes to draw, each with the number folded under it.
    fn unfolded<'a>(&self, nodes: &'a [Node]) -> Vec<(&'a Node, usize)> {
        let mut kept: Vec<(&Node, usize)> = Vec::new();
        for node in nodes {
            match kept.last_mut() {
                Some((fold, count)) if fold.starts_folded && node.depth > fold.depth && !self.is_verbose => *count += 1,
                _ => kept.push((node, 0)),
            }
        }
        kept
    }
}

fn siblings_follow(nodes: &[(&Node, usize)]) -> Vec<bool> {
    let (mut follow, mut seen_at_depth) = (vec![false; nodes.len()], Vec::new());
    for (index, (node, _)) in nodes.iter().enumerate().rev() {
        seen_at_depth.resize(node.depth as usize + 1, false);
        follow[index] = std::mem::replace(&mut seen_at_depth[node.depth as usize], true);
    }
    follow
}

fn branches(path: &[(bool, &str)], has_sibling: bool, is_remote: bool, deepest: usize) -> Line {
    let Some(below_root) = path.get(1..) else { return Line::default() };
    let rails = below_root.iter().take(deepest).map(|(has_sibling, _)| if *has_sibling { "│  " } else { "   " });
    let level = if below_root.len() > deepest { format!("({}) ", path.len()) } else { String::new() };
    let (corner, edge) = (if has_sibling { '├' } else { '└' }, if is_remote { '╌' } else { '─' });
    Line::of(DIM, &format!("{}{level}{corner}{edge} ", rails.collect::<String>()))
}

fn card(node: &Node, is_new_zone: bool, folded: usize, room: usize) -> Line {
    let name = if node.is_marker { style(node.paint).italic() } else { style(node.paint).bold() };
    let name = Line::of(if node.is_highlighted { name.underline() } else { name }, &node.name);
    let mut tail = Line::default();
    for badge in &node.badges {
        tail = tail.add(PLAIN, " ").add(style(badge.paint), &format!("[{}]", badge.text));
    }
    if let Some(heat) = node.heat.filter(|heat| *heat >= 0.01) {
        let paint = if heat >= 0.5 { Paint::Warning } else { Paint::Muted };
        let bar = "▮".repeat((heat.min(1.0) * 5.0).ceil() as usize);
        tail = tail.add(style(paint), &format!(" {bar} {}", format::percent(heat.into())));
    }
    if is_new_zone && !node.zone.is_empty() {
        tail = tail.add(DIM, &format!("  · {}", node.zone));
    }
    if folded > 0 {
        tail = tail.add(DIM, &format!("  (+{} with --verbose)", format::count(folded)));
    }
    if node.subject.is_empty() {
        return name.then(tail);
    }
    let room = room.saturating_sub(name.width() + tail.width() + 1).max(SHORTEST_SUBJECT);
    name.add(PLAIN, " ").then(Line::of(CODE, &node.subject).clip(room)).then(tail)
}
