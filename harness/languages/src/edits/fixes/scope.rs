//! The variables and functions that a file defines, and which of them a place can use.

use std::ops::Range;

use tree_sitter::Node;

use super::code::{ancestors, has_kind, is_field};
use super::table::FixTable;
use crate::syntax::{self, NodeReader, descendants};

/// How many variables are offered for one place.
const MAX_NEAR: usize = 7;

pub struct Variable<'a> {
    pub name: &'a str,
    /// Where it is introduced.
    pub node: Node<'a>,
    /// The bytes in which it can be used.
    scope: Range<usize>,
    /// Variables that can stand for each other have the same text here. It is empty for a number,
    /// and if the type is not known.
    pub kind: String,
    pub is_parameter: bool,
}

pub struct Scopes<'a> {
    variables: Vec<Variable<'a>>,
    /// Each function's name, with its number of parameters.
    pub functions: Vec<(&'a str, usize)>,
}

impl<'a> Scopes<'a> {
    pub fn new(reader: NodeReader<'a>, table: &FixTable, root: Node<'a>) -> Self {
        let mut scopes = Scopes { variables: Vec::new(), functions: Vec::new() };
        for node in descendants(root) {
            if let Some(name) = reader.function_name(node) {
                let list = descendants(node).find_map(|it| it.child_by_field_name("parameters"));
                let count = list.map_or(0, |it| it.named_child_count());
                scopes.functions.push((syntax::text(name, reader.source), count));
            }
            let name = syntax::text(node, reader.source);
            let Some(binder) = binder(node, table) else { continue };
            if has_kind(binder, &table.assigners) && scopes.find(name, node).is_some() {
                continue;
            }
            let is_scope = |it: &Node| {
                reader.table.functions.contains(&it.kind())
                    || reader.table.lambdas.contains(&it.kind())
                    || !table.indents_blocks
                        && (has_kind(*it, &table.blocks)
                            || reader.table.for_loops.contains(&it.kind()))
            };
            let is_parameter = ancestors(node)
                .take(3)
                .any(|it| it.kind().ends_with("parameters") || it.kind() == "parameter_list");
            let within = ancestors(node).find(is_scope).unwrap_or(root);
            // The parameters of a prototype are no variables.
            if within != root || !is_parameter {
                let start = if within == root { 0 } else { node.start_byte() };
                let (scope, kind) = (start..within.end_byte(), kind_of(node, reader, table));
                scopes.variables.push(Variable { name, node, scope, kind, is_parameter });
            }
        }
        scopes
    }

    /// The variable that this name means at a place.
    pub fn find(&self, name: &str, place: Node) -> Option<&Variable<'a>> {
        self.visible(place).find(|it| it.name == name)
    }

    /// The variables that a place can use, those that were introduced last first.
    pub fn near(&self, place: Node) -> Vec<&Variable<'a>> {
        let mut near: Vec<&Variable> = Vec::new();
        for variable in self.visible(place) {
            if near.len() < MAX_NEAR && near.iter().all(|it| it.name != variable.name) {
                near.push(variable);
            }
        }
        near
    }

    fn visible(&self, place: Node) -> impl Iterator<Item = &Variable<'a>> {
        // The end of a block counts as within it.
        let at = place.end_byte().saturating_sub(1);
        self.variables.iter().rev().filter(move |it| it.scope.contains(&at))
    }
}

/// If the node is a name that gets a value or is declared here, the node that does so.
pub fn binder<'a>(node: Node<'a>, table: &FixTable) -> Option<Node<'a>> {
    let parent = node.parent().filter(|_| node.kind() == "identifier")?;
    let is_value = || ["value", "right", "size"].iter().any(|field| is_field(node, field));
    (has_kind(parent, &table.binders) && !is_value()).then_some(parent)
}

fn kind_of(name: Node, reader: NodeReader, table: &FixTable) -> String {
    let mut kind = String::new();
    for node in ancestors(name).take_while(|it| !has_kind(*it, &table.blocks)).take(4) {
        if node.kind().starts_with("array_decl") || node.kind().starts_with("pointer") {
            kind += "[]";
        }
        if let Some(written) = node.child_by_field_name("type") {
            let written = syntax::text(written, reader.source);
            let is_number = written
                .split_whitespace()
                .all(|word| table.number_types.iter().any(|it| it == word));
            return if is_number { kind } else { kind + written };
        }
    }
    kind
}
