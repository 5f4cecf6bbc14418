//! The file for which fixes are collected, and what all kinds of fix ask about its nodes.

use std::ops::Range;

use tree_sitter::Node;

use super::scope::Scopes;
use super::table::FixTable;
use super::{Fix, Material, Odds, SlipKind};
use crate::edits::finder::{editable_nodes, number};
use crate::edits::{Change, EditTable};
use crate::syntax::{self, NodeReader};

pub struct Code<'a> {
    pub reader: NodeReader<'a>,
    pub edits: &'static EditTable,
    pub table: &'static FixTable,
    pub material: &'a Material,
    pub scopes: Scopes<'a>,
    /// The numbers in the assignment's rules, and then those in the file.
    pub numbers: Vec<&'a str>,
    pub fixes: Vec<Fix>,
    root: Node<'a>,
}

/// What a group of fixes has in common.
#[derive(Clone, Copy)]
pub struct Label<'l>(pub Odds, pub SlipKind, pub &'l str);

impl<'a> Code<'a> {
    pub fn new(reader: NodeReader<'a>, root: Node<'a>, material: &'a Material) -> Self {
        let table = FixTable::of(&reader.source.language);
        let own = syntax::descendants(root).filter_map(|node| Some(number(reader, node)?.0));
        let mut numbers = Vec::new();
        for text in material.numbers.iter().map(String::as_str).chain(own) {
            numbers.extend((!numbers.contains(&text)).then_some(text));
        }
        let (edits, scopes) = (&reader.table.edits, Scopes::new(reader, table, root));
        Code { reader, edits, table, material, scopes, numbers, fixes: Vec::new(), root }
    }

    pub fn editable_nodes(&self) -> Vec<Node<'a>> {
        editable_nodes(self.reader, self.root).collect()
    }

    pub fn source(&self) -> &'a str {
        &self.reader.source.text
    }

    pub fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.reader.source)
    }

    /// Adds one fix.
    pub fn change(&mut self, label: Label, changes: impl IntoIterator<Item = Change>) {
        let mut changes: Vec<_> = changes.into_iter().collect();
        changes.retain(|it| self.source()[it.bytes.clone()] != it.text);
        changes.sort_by_key(|it| (it.bytes.start, it.bytes.end));
        let Label(odds, kind, mistake) = label;
        self.fixes.extend(
            (!changes.is_empty()).then(|| Fix { odds, ..Fix::new(changes, kind, mistake) }),
        );
    }

    /// Adds one fix for each replacement.
    pub fn replace<T: Into<String>>(
        &mut self,
        label: Label,
        node: Node,
        with: impl IntoIterator<Item = T>,
    ) {
        for text in with {
            self.change(label, [Change::new(node.byte_range(), text)]);
        }
    }

    /// Adds one fix, which is also tried together with the others of its family.
    pub fn replace_in_family(
        &mut self,
        label: Label,
        bytes: Range<usize>,
        with: &str,
        family: String,
    ) {
        let count = self.fixes.len();
        self.change(label, [Change::new(bytes, with)]);
        if let Some(fix) = self.fixes.get_mut(count) {
            fix.family = Some(family);
        }
    }

    /// The operands and the operator of a binary operation.
    pub fn binary(&self, node: Node<'a>) -> Option<(Node<'a>, &'a str, Node<'a>)> {
        let is_binary = self.edits.operations.contains(&node.kind()) && node.child_count() == 3;
        let (left, sign, right) =
            (node.child(0).filter(|_| is_binary)?, node.child(1)?, node.child(2)?);
        (left.is_named() && !sign.is_named()).then(|| (left, self.text(sign), right))
    }

    pub fn is_number(&self, node: Node) -> bool {
        number(self.reader, node).is_some()
    }

    pub fn is_block(&self, node: Node) -> bool {
        has_kind(node, &self.table.blocks)
    }

    pub fn is_loop(&self, node: Node) -> bool {
        let table = self.reader.table;
        table.for_loops.contains(&node.kind()) || table.while_loops.contains(&node.kind())
    }

    pub fn is_function(&self, node: Node) -> bool {
        self.reader.table.functions.contains(&node.kind())
    }

    /// The statements of a block. A body without braces is its own only statement.
    pub fn statements_of(&self, body: Node<'a>) -> Vec<Node<'a>> {
        if !self.is_block(body) {
            return vec![body];
        }
        body.named_children(&mut body.walk()).filter(|it| !self.reader.is_comment(*it)).collect()
    }

    /// The white space at the start of the node's first line.
    pub fn indent(&self, node: Node) -> &'a str {
        let line = &self.source()[self.line_start(node)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn line_start(&self, node: Node) -> usize {
        node.start_byte() - node.start_position().column
    }

    /// The text of a node, for a place with another indentation.
    pub fn reindented(&self, node: Node, indent: &str) -> String {
        self.text(node).replace(&format!("\n{}", self.indent(node)), &format!("\n{indent}"))
    }

    pub fn insert_after(&self, statement: Node, text: &str) -> Change {
        let end = statement.end_byte();
        match statement.parent().is_some_and(|it| self.is_block(it)) {
            true => Change::new(end..end, format!("\n{}{text}", self.indent(statement))),
            false => Change::new(
                statement.byte_range(),
                format!("{{ {} {text} }}", self.text(statement)),
            ),
        }
    }

    pub fn insert_before(&self, statement: Node, text: &str) -> Change {
        let start = statement.start_byte();
        match statement.parent().is_some_and(|it| self.is_block(it)) {
            true => Change::new(start..start, format!("{text}\n{}", self.indent(statement))),
            false => Change::new(
                statement.byte_range(),
                format!("{{ {text} {} }}", self.text(statement)),
            ),
        }
    }

    /// Leaves an empty statement only where the grammar needs one.
    pub fn removal(&self, statement: Node<'a>) -> Change {
        let block = statement.parent().filter(|it| self.is_block(*it));
        let may_vanish =
            block.is_some_and(|it| !self.table.indents_blocks || self.statements_of(it).len() > 1);
        Change::new(
            statement.byte_range(),
            if may_vanish { "" } else { self.edits.empty_statement },
        )
    }

    /// The node's text, in brackets if an operator beside it could take it apart.
    pub fn operand(&self, node: Node) -> String {
        match self.edits.operations.contains(&node.kind()) {
            true => format!("({})", self.text(node)),
            false => self.text(node).to_owned(),
        }
    }
}

pub fn has_kind(node: Node, kinds: &[String]) -> bool {
    kinds.iter().any(|kind| kind == node.kind())
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn is_field(node: Node, field: &str) -> bool {
    node.parent().and_then(|it| it.child_by_field_name(field)) == Some(node)
}

pub fn is_if(node: Node) -> bool {
    node.is_named() && matches!(node.kind(), "if_statement" | "if_expression" | "elif_clause")
}

/// The condition of a branch or a loop, without its brackets.
pub fn condition(node: Node<'_>) -> Option<Node<'_>> {
    let whole = node.child_by_field_name("condition")?;
    let has_brackets = whole.child(0).is_some_and(|it| it.kind() == "(");
    Some(whole.named_child(0).filter(|_| has_brackets).unwrap_or(whole))
}
