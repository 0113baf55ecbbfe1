//! Long runs of like siblings, folded into one marker.

use crate::figure::Node;
use crate::format;

/// Shorter runs are read at a glance.
const SHORTEST_RUN: usize = 24;

/// Puts each long run of siblings with one name and one size under a marker that starts folded. Nothing is removed.
pub fn like_siblings(nodes: Vec<Node>) -> Vec<Node> {
    let sizes = subtree_sizes(&nodes);
    // For the first node of each run to fold, how many siblings the run has.
    let mut runs = vec![0; nodes.len()];
    let mut is_in_run = vec![false; nodes.len()];
    for first in 0..nodes.len() {
        let is_like = |at: &usize| {
            let (own, other) = (&nodes[first], &nodes[*at]);
            other.depth == own.depth && other.name == own.name && sizes[*at] == sizes[first] && !other.is_marker
        };
        if !is_in_run[first] {
            let length = (first..nodes.len()).step_by(sizes[first]).take_while(is_like).map(|at| is_in_run[at] = true).count();
            runs[first] = if length >= SHORTEST_RUN { length } else { 0 };
        }
    }
    let mut folded = Vec::with_capacity(nodes.len());
    // Where each marker that is still open ends.
    let mut ends: Vec<usize> = Vec::new();
    for (at, mut node) in nodes.into_iter().enumerate() {
        ends.truncate(ends.partition_point(|end| *end > at));
        if runs[at] > 0 {
            folded.push(marker(&node, node.depth + ends.len() as u32, runs[at]));
            ends.push(at + runs[at] * sizes[at]);
        }
        node.depth += ends.len() as u32;
        folded.push(node);
    }
    folded
}

fn marker(first: &Node, depth: u32, length: usize) -> Node {
    Node {
        depth,
        name: format!("{} × {}", format::count(length), first.name),
        subject: format!("{} and others", format::clip(&first.subject, 40)),
        zone: first.zone.clone(),
        paint: first.paint,
        is_marker: true,
        starts_folded: true,
        explanation: "Siblings of one kind, folded to keep the tree readable.".to_owned(),
        ..Node::default()
    }
}

fn subtree_sizes(nodes: &[Node]) -> Vec<usize> {
    let ends = crate::plan::single_stage::subtree_ends(&nodes.iter().map(|node| node.depth).collect::<Vec<_>>());
    ends.into_iter().enumerate().map(|(at, end)| end - at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_run_folds_and_its_subtrees_move_with_it() {
        let node = |depth, name: &str| Node { depth, name: name.to_owned(), ..Node::default() };
        let mut nodes = vec![node(0, "OR")];
        (0..30).for_each(|_| nodes.extend([node(1, "AND"), node(2, "SCAN"), node(2, "SCAN")]));
        nodes.push(node(1, "INDEX"));
        let folded = like_siblings(nodes);
        let outline: Vec<_> = folded.iter().map(|node| (node.depth, node.name.as_str())).collect();
        assert_eq!(outline[..5], [(0, "OR"), (1, "30 × AND"), (2, "AND"), (3, "SCAN"), (3, "SCAN")]);
        assert_eq!(outline[91..], [(3, "SCAN"), (1, "INDEX")]);
    }
}
