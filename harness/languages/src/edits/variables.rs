//! Finds the variables that could be read in place of another.
//!
//! Types are not known. So a name counts as a variable only if its function computes with it,
//! compares it or assigns it, which leaves out most functions, streams and modules.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::{self, NodeReader, descendants};

/// How many other variables are offered for each place.
const MAX_OTHERS: usize = 2;

pub struct Variables<'a> {
    reader: NodeReader<'a>,
    /// For each place where a name is read, by its first byte: the first byte of its function.
    reads: HashMap<usize, Option<usize>>,
    /// Each variable, with its function.
    known: HashSet<(Option<usize>, &'a str)>,
    /// For each function, the variables that it has read so far. The latest is last.
    recent: HashMap<Option<usize>, Vec<&'a str>>,
}

impl<'a> Variables<'a> {
    pub fn new(reader: NodeReader<'a>, root: Node) -> Self {
        let table = &reader.table.edits;
        let (mut reads, mut known) = (HashMap::new(), HashSet::new());
        let mut functions: Vec<Range<usize>> = Vec::new();
        for node in descendants(root) {
            while functions.pop_if(|it| it.end <= node.start_byte()).is_some() {}
            if reader.table.functions.contains(&node.kind()) {
                functions.push(node.byte_range());
            }
            let is_operation = table.operations.contains(&node.kind());
            if !is_operation && !table.value_holders.contains(&node.kind()) {
                continue;
            }
            let function = functions.last().map(|it| it.start);
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            let is_operator =
                |it: &Node| it.kind() == "=" || !table.replacements(it.kind()).is_empty();
            let computes = is_operation && children.iter().any(is_operator);
            let is_assigned = |name: &Node| {
                let changes = ["assignment", "update"].iter().any(|it| node.kind().contains(it));
                changes && *name == children[0]
            };
            for name in children.iter().filter(|it| it.kind() == "identifier") {
                if computes {
                    known.insert((function, syntax::text(*name, reader.source)));
                }
                if !is_assigned(name) {
                    reads.insert(name.start_byte(), function);
                }
            }
        }
        Variables { reader, reads, known, recent: HashMap::new() }
    }

    /// If the node reads a variable, the others that its function read most recently. Call this
    /// for the nodes in the order of the text.
    pub fn others(&mut self, node: Node) -> Vec<&'a str> {
        let name = syntax::text(node, self.reader.source);
        let function = self.reads.get(&node.start_byte()).filter(|_| node.kind() == "identifier");
        let Some(&function) = function.filter(|it| self.known.contains(&(**it, name))) else {
            return Vec::new();
        };
        let recent = self.recent.entry(function).or_default();
        recent.retain(|it| *it != name);
        let others = recent.iter().rev().take(MAX_OTHERS).copied().collect();
        recent.push(name);
        others
    }
}
