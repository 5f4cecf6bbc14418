//! The numbers that a program tries in a search, reduced to the paths on which it goes wrong.

use viva_model::result::{Branch, SearchNode};

use super::writer::{BAD, INDENT, TextWriter, WIDTH, clipped, paint};

const MAX_LINES: usize = 24;

struct Tree<'a> {
    nodes: &'a [SearchNode],
    /// The nodes to draw.
    kept: Vec<bool>,
    lines: usize,
}

pub fn write(out: &mut TextWriter, nodes: &[SearchNode]) {
    let parents = parents(nodes);
    let misses = |&index: &usize| sides(&nodes[index]).any(|(_, b)| matches!(b, Branch::Missed(_)));
    let reached = || (0..nodes.len()).filter(|&index| index == 0 || parents[index].is_some());
    let path = |index| std::iter::successors(Some(index), |&index| parents[index]);
    let mut ends: Vec<_> = reached().filter(misses).collect();
    let caption = if ends.is_empty() {
        ends.extend(reached().max_by_key(|&index| path(index).count()));
        "Your longest sequence of tries:"
    } else {
        "The numbers that your program tries, on the way to those that it never finds:"
    };
    if ends.is_empty() {
        return;
    }
    let mut tree = Tree { nodes, kept: vec![false; nodes.len()], lines: 0 };
    for index in ends.into_iter().flat_map(path) {
        tree.kept[index] = true;
    }
    out.line(&format!("{INDENT}{caption}"));
    tree.write(out, 0, INDENT, INDENT);
    if tree.lines > MAX_LINES {
        out.remark("and more");
    }
}

/// Returns the parent of each node, which is the node from which it is first reached.
fn parents(nodes: &[SearchNode]) -> Vec<Option<usize>> {
    let mut parents = vec![None; nodes.len()];
    let mut waiting: Vec<usize> = (0..nodes.len().min(1)).collect();
    while let Some(index) = waiting.pop() {
        for (_, branch) in sides(&nodes[index]) {
            if let Branch::Node(child @ 1..) = *branch
                && parents.get(child) == Some(&None)
            {
                parents[child] = Some(index);
                waiting.push(child);
            }
        }
    }
    parents
}

fn sides(node: &SearchNode) -> impl Iterator<Item = (&'static str, &Branch)> {
    [("lower", &node.lower), ("higher", &node.higher)].into_iter()
}

impl<'a> Tree<'a> {
    /// Writes a sequence of tries with no fork on one line, then what it forks into.
    fn write(&mut self, out: &mut TextWriter, mut index: usize, lead: &str, margin: &str) {
        let mut tries = Vec::new();
        let forks = loop {
            self.kept[index] = false;
            tries.push(self.nodes[index].value.to_string());
            match self.forks(index)[..] {
                [(_, &Branch::Node(only))] => index = only,
                ref forks => break forks.to_vec(),
            }
        };
        let room = WIDTH.saturating_sub(lead.chars().count()).max(WIDTH / 4);
        self.line(out, &format!("{lead}{}", clipped(&tries.join(" → "), room)));
        for (at, &(side, branch)) in forks.iter().enumerate() {
            let (joint, below) =
                if at + 1 == forks.len() { ("└─", "   ") } else { ("├─", "│  ") };
            let lead = format!("{margin}{joint} {side}: ");
            match branch {
                _ if self.lines > MAX_LINES => {}
                Branch::Node(child) => self.write(out, *child, &lead, &format!("{margin}{below}")),
                Branch::Missed(numbers) => {
                    let missed = format!("never finds {}", clipped(&ranges(numbers), WIDTH / 2));
                    self.line(out, &format!("{lead}{}", paint(BAD, &missed)));
                }
                Branch::Empty => {}
            }
        }
    }

    fn forks(&self, index: usize) -> Vec<(&'static str, &'a Branch)> {
        let drawn = |(_, branch): &(_, &Branch)| match branch {
            Branch::Empty => false,
            Branch::Node(child) => self.kept.get(*child) == Some(&true),
            Branch::Missed(_) => true,
        };
        sides(&self.nodes[index]).filter(drawn).collect()
    }

    fn line(&mut self, out: &mut TextWriter, line: &str) {
        self.lines += 1;
        if self.lines <= MAX_LINES {
            out.line(line);
        }
    }
}

/// Sorted numbers, as in `0, 1, 51 to 60`.
fn ranges(numbers: &[i64]) -> String {
    let runs = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.iter().map(i64::to_string).collect(),
    });
    runs.collect::<Vec<_>>().join(", ")
}
