//! Lays out the tree of a search: lower numbers to the left, later ones further down.

use viva_model::result::{Branch, SearchNode};

// In pixels.
const DIGIT: usize = 6;
/// How much of a node's width may overlap its neighbours. Two nodes on one level always have an
/// ancestor between them, so they never touch.
const OVERLAP: usize = 9;
const MARGIN: usize = 14;
/// Deeper than any search from 0 to 100 gets before it is stopped.
const MAX_DEPTH: usize = 300;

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
    /// `tried`, `missed`, or `before-miss` for a number on the path to a missed secret.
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

    /// Whether the first missed secret is in the right half. A phone shows only part of the tree,
    /// so the page starts scrolled to that side.
    pub fn misses_on_the_right(&self) -> bool {
        let first = self.nodes.iter().find(|node| node.kind == "missed");
        first.is_some_and(|node| node.x > self.width / 2)
    }

    fn depth(&self) -> usize {
        self.nodes.iter().map(|node| node.depth).max().unwrap_or(0)
    }

    /// Places a branch to the right of the nodes that are already placed. Each node is placed at
    /// most once, so a cycle cannot cause an endless loop.
    fn place(
        &mut self,
        branch: &Branch,
        depth: usize,
        left: &mut Vec<Option<&SearchNode>>,
    ) -> Option<usize> {
        let node = match branch {
            Branch::Missed(secrets) => return Some(self.push(spans(secrets), depth, "missed")),
            Branch::Node(index) if depth < MAX_DEPTH => left.get_mut(*index)?.take()?,
            Branch::Node(_) | Branch::Empty => return None,
        };
        let lower = self.place(&node.lower, depth + 1, left);
        let here = self.push(node.value.to_string(), depth, "tried");
        let higher = self.place(&node.higher, depth + 1, left);
        for child in lower.into_iter().chain(higher) {
            self.nodes[child].parent = Some(here);
            if self.nodes[child].kind != "tried" {
                self.nodes[here].kind = "before-miss";
            }
        }
        Some(here)
    }

    fn push(&mut self, label: String, depth: usize, kind: &'static str) -> usize {
        let width = DIGIT * (label.chars().count().max(2) + 1);
        let slot = width - OVERLAP;
        self.nodes.push(Node { label, x: self.width + slot / 2, width, depth, parent: None, kind });
        self.width += slot;
        self.nodes.len() - 1
    }
}

/// Formats sorted numbers, with consecutive numbers as a range such as `98–100`.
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
    fn the_path_to_a_missed_secret_is_highlighted_and_cycles_are_ignored() {
        let node = |value, lower, higher| SearchNode { value, lower, higher };
        let tree = Tree::of(&[
            node(50.0, Branch::Node(1), Branch::Node(2)),
            node(25.0, Branch::Node(0), Branch::Node(9)),
            node(75.0, Branch::Empty, Branch::Missed(vec![76, 98, 99, 100])),
        ]);
        let drawn: Vec<_> = tree.nodes.iter().map(|node| (&*node.label, node.kind)).collect();
        let way = [
            ("25", "tried"),
            ("50", "before-miss"),
            ("75", "before-miss"),
            ("76, 98–100", "missed"),
        ];
        assert_eq!(drawn, way);
        assert!(tree.nodes.is_sorted_by_key(|node| node.x));
    }
}
