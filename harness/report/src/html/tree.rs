//! Lays out the tree of a search: lower numbers to the left, later ones further down.

use viva_model::result::{Branch, SearchNode};

// In pixels.
const DIGIT: usize = 6;
/// The least that a node takes of the width. Two nodes of one level always have an ancestor
/// between them, so each may reach into its room.
const SLOT: usize = 9;
const MARGIN: usize = 14;
/// Deeper than any search from 0 to 100 gets before it is stopped.
const DEEPEST: usize = 300;

pub struct Tree {
    pub nodes: Vec<Node>,
    pub width: usize,
    /// The distance between levels.
    level: usize,
}

pub struct Node {
    pub label: String,
    pub x: usize,
    pub width: usize,
    depth: usize,
    pub parent: Option<usize>,
    /// `tried`, `missed`, or `astray` for a number on the way to a missed secret.
    pub kind: &'static str,
}

impl Tree {
    pub fn of(searched: &[SearchNode]) -> Tree {
        let mut tree = Tree { nodes: Vec::new(), width: MARGIN, level: 0 };
        tree.place(&Branch::Node(0), 0, &mut searched.iter().map(Some).collect());
        tree.width += MARGIN;
        tree.level = (400 / tree.depth().max(1)).clamp(16, 34);
        tree
    }

    pub fn y(&self, node: &Node) -> usize {
        MARGIN + node.depth * self.level
    }

    pub fn height(&self) -> usize {
        2 * MARGIN + self.depth() * self.level
    }

    /// The line from a node up to its parent, as the points of a polyline.
    pub fn edge(&self, node: &Node) -> Option<String> {
        let parent = &self.nodes[node.parent?];
        Some(format!("{},{} {},{}", parent.x, self.y(parent), node.x, self.y(node)))
    }

    /// The secrets that are never found, for the caption.
    pub fn missed(&self) -> String {
        let missed = self.nodes.iter().filter(|node| node.kind == "missed");
        missed.map(|node| node.label.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// A phone shows only part of the tree, and starts on the side of the fault.
    pub fn misses_on_the_right(&self) -> bool {
        let first = self.nodes.iter().find(|node| node.kind == "missed");
        first.is_some_and(|node| node.x > self.width / 2)
    }

    fn depth(&self) -> usize {
        self.nodes.iter().map(|node| node.depth).max().unwrap_or(0)
    }

    /// Places a branch to the right of all that is placed. Each node is taken at most once.
    fn place(
        &mut self,
        branch: &Branch,
        depth: usize,
        left: &mut Vec<Option<&SearchNode>>,
    ) -> Option<usize> {
        let node = match branch {
            Branch::Missed(secrets) => return Some(self.push(spans(secrets), depth, "missed")),
            Branch::Node(index) if depth < DEEPEST => left.get_mut(*index)?.take()?,
            Branch::Node(_) | Branch::Empty => return None,
        };
        let lower = self.place(&node.lower, depth + 1, left);
        let here = self.push(node.value.to_string(), depth, "tried");
        let higher = self.place(&node.higher, depth + 1, left);
        for child in lower.into_iter().chain(higher) {
            self.nodes[child].parent = Some(here);
            if self.nodes[child].kind != "tried" {
                self.nodes[here].kind = "astray";
            }
        }
        Some(here)
    }

    fn push(&mut self, label: String, depth: usize, kind: &'static str) -> usize {
        let width = DIGIT * (label.chars().count().max(2) + 1);
        let slot = width - SLOT;
        self.nodes.push(Node { label, x: self.width + slot / 2, width, depth, parent: None, kind });
        self.width += slot;
        self.nodes.len() - 1
    }
}

/// Sorted numbers, with each unbroken run as its two ends.
pub fn spans(numbers: &[i64]) -> String {
    let span = |run: &[i64]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(span).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_to_a_missed_secret_stands_out_and_a_cycle_ends() {
        let node = |value, lower, higher| SearchNode { value, lower, higher };
        let tree = Tree::of(&[
            node(50.0, Branch::Node(1), Branch::Node(2)),
            node(25.0, Branch::Node(0), Branch::Node(9)),
            node(75.0, Branch::Empty, Branch::Missed(vec![76, 98, 99, 100])),
        ]);
        let drawn: Vec<_> = tree.nodes.iter().map(|node| (&*node.label, node.kind)).collect();
        let way = [("25", "tried"), ("50", "astray"), ("75", "astray"), ("76, 98–100", "missed")];
        assert_eq!(drawn, way);
        assert!(tree.nodes.is_sorted_by_key(|node| node.x));
    }
}
