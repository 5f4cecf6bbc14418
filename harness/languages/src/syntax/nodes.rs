//! Tells what a node of a syntax tree is, using the table and the module of its language.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::table::{SyntaxTable, any_language_lists};
use super::{LoopKind, is_name, last_name, text};
use crate::module::LanguageModule;
use crate::{Language, Source};

/// By a convention that all of the grammars follow, a node whose kind has one of these endings is
/// a statement or the head of a block.
const STATEMENT_ENDINGS: [&str; 7] =
    ["statement", "declaration", "definition", "_clause", "_item", "_arm", "_label"];

/// Answers questions about the nodes of one file.
#[derive(Clone, Copy)]
pub struct NodeReader<'a> {
    pub(crate) source: &'a Source,
    pub(super) module: &'static dyn LanguageModule,
    pub(crate) table: &'static SyntaxTable,
}

/// A node that is a loop.
pub struct LoopNode {
    pub kind: LoopKind,
    /// How many nested loops the node amounts to.
    pub levels: usize,
    /// The bytes that are not repeated, such as the expression that produces the items.
    pub runs_once: Option<Range<usize>>,
}

impl<'a> NodeReader<'a> {
    /// Parses a file. Returns `None` if its language is unknown.
    pub fn parse(source: &'a Source) -> Option<(NodeReader<'a>, Tree)> {
        let module = Language::named(&source.language)?.module();
        Some((NodeReader { source, module, table: module.syntax() }, super::parse(source)?))
    }

    /// Whether the node is a statement, or the head of a block. A block itself is not.
    pub fn is_statement(self, node: Node) -> bool {
        let kind = node.kind();
        node.is_named()
            && !self.table.not_statements.contains(&kind)
            && STATEMENT_ENDINGS.iter().any(|ending| kind.ends_with(ending))
    }

    pub(crate) fn is_comment(self, node: Node) -> bool {
        node.kind().ends_with("comment") || self.module.is_doc_string(node)
    }

    pub(crate) fn is_string(self, node: Node) -> bool {
        node.is_named() && self.table.strings.contains(&node.kind())
    }

    /// If the node is a call, what it calls as written: `print`, `System.out.println`, `Scanner`.
    pub(super) fn callee(self, node: Node) -> Option<&'a str> {
        let bytes = self.module.special_callee(node, self.source).or_else(|| {
            let (_, field) = self.table.calls.iter().find(|(kind, _)| *kind == node.kind())?;
            Some(node.child_by_field_name(field)?.byte_range())
        })?;
        self.source.text.get(bytes)
    }

    /// If the node defines a function or stores one in a variable, the function's name.
    pub(crate) fn function_name(self, node: Node<'_>) -> Option<Node<'_>> {
        if self.table.functions.contains(&node.kind()) {
            return self.declared_name(node);
        }
        let (name, value) = self.variable(node)?;
        self.table.lambdas.contains(&value.kind()).then_some(name)
    }

    /// If the node gives a value to a plain variable, the name and the value.
    pub(super) fn variable(self, node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
        let field = |name| {
            let child = node.child_by_field_name(name)?;
            let is_wrapper = self.table.name_wrappers.contains(&child.kind());
            if is_wrapper && child.named_child_count() == 1 {
                child.named_child(0)
            } else {
                Some(child)
            }
        };
        if self.table.declarations.contains(&node.kind()) {
            return self.declared_name(node).zip(field("value"));
        }
        let (_, name, value) = self.table.assignments.iter().find(|it| it.0 == node.kind())?;
        field(*name).filter(|name| is_name(*name)).zip(field(*value))
    }

    /// The name in a declaration, inside any pointers, brackets and parameters.
    fn declared_name(self, mut node: Node<'_>) -> Option<Node<'_>> {
        while !is_name(node) {
            node = if self.table.name_wrappers.contains(&node.kind()) {
                node.named_child(0)?
            } else {
                node.child_by_field_name("declarator").or(node.child_by_field_name("name"))?
            };
        }
        Some(node)
    }

    /// The bytes of a branch that a constant disables, as in `if (false)` or `#if 0`.
    pub(super) fn disabled_branch(self, node: Node) -> Option<Range<usize>> {
        if !self.table.conditionals.contains(&node.kind()) {
            return None;
        }
        let condition = node.child_by_field_name("condition")?;
        let alternative = node.child_by_field_name("alternative");
        let end = alternative.map_or(node.end_byte(), |it| it.start_byte());
        let value = text(condition, self.source).trim_matches(['(', ')', ' ']);
        matches!(value, "0" | "false" | "False").then(|| condition.end_byte()..end)
    }

    pub(super) fn as_loop(self, node: Node) -> Option<LoopNode> {
        let single = |kind, runs_once| Some(LoopNode { kind, levels: 1, runs_once });
        if let Some(special) = self.module.special_loop(node) {
            Some(special)
        } else if self.table.for_loops.contains(&node.kind()) {
            let items = node.child_by_field_name("right").or(node.child_by_field_name("value"));
            single(LoopKind::For, items.map(|items| items.byte_range()))
        } else if self.table.while_loops.contains(&node.kind()) {
            single(LoopKind::While, None)
        } else if self.callee(node).is_some_and(is_iterating_function) {
            let items = node.child_by_field_name("arguments").map(|arguments| {
                let before_arguments = node.start_byte()..arguments.start_byte();
                self.module.iterated_arguments(node, arguments).unwrap_or(before_arguments)
            });
            single(LoopKind::Chain, items)
        } else {
            None
        }
    }
}

fn is_iterating_function(path: &str) -> bool {
    [path, last_name(path)].iter().any(|name| any_language_lists(name, |it| it.iterating_functions))
}
