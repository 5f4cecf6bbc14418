//! Walks a syntax tree, and lists the edits that each node allows.

use std::collections::HashSet;

use tree_sitter::Node;

use super::table::{EditTable, related_functions};
use super::variables::Variables;
use super::{Edit, EditKind};
use crate::syntax::{self, NodeReader, any_language_lists, descendants, last_name, words};

/// The edits of a file, in the order of its text.
pub fn find(reader: NodeReader, root: Node) -> Vec<Edit> {
    let table = &reader.table.edits;
    let mut finder = Finder { reader, table, edits: Vec::new() };
    let mut variables = Variables::new(reader, root);
    for node in editable_nodes(reader, root) {
        finder.operators(node);
        finder.negation(node);
        finder.constant(node);
        finder.branch(node);
        finder.call(node);
        finder.statement(node);
        finder.add(EditKind::Variable, node, variables.others(node));
    }
    let mut seen = HashSet::new();
    finder.edits.retain(|edit| seen.insert((edit.bytes.clone(), edit.replacement.clone())));
    finder.edits
}

/// The nodes in the order of the text, without comments and what only starts or ends the program.
pub fn editable_nodes<'a>(
    reader: NodeReader<'a>,
    root: Node<'a>,
) -> impl Iterator<Item = Node<'a>> {
    let finder = Finder { reader, table: &reader.table.edits, edits: Vec::new() };
    let mut skip_until = 0;
    descendants(root).filter(move |node| {
        if node.start_byte() >= skip_until && finder.is_untouched(*node) {
            skip_until = node.end_byte();
        }
        node.start_byte() >= skip_until
    })
}

/// If the node is a call that only adjusts a value, that value.
pub fn without_adjusting_call(reader: NodeReader, node: Node) -> Option<String> {
    let (table, arguments) = (&reader.table.edits, node.child_by_field_name("arguments")?);
    let callee = reader.source.text[node.start_byte()..arguments.start_byte()].trim_end();
    let name = last_name(callee);
    let is_in = |names: &str| names.split_whitespace().any(|it| it == name);
    let Some(first) = arguments.named_child(0).filter(|_| is_in(table.adjusting_functions)) else {
        let object = callee[..callee.len() - name.len()].strip_suffix('.')?;
        return is_in(table.adjusting_methods).then(|| object.to_owned());
    };
    let text = syntax::text(first, reader.source);
    Some(if table.operations.contains(&first.kind()) {
        format!("({text})")
    } else {
        text.to_owned()
    })
}

/// If the node is a number in decimal digits, those digits and its suffix, as in `2.5` and `f`.
pub fn number<'a>(reader: NodeReader<'a>, node: Node) -> Option<(&'a str, &'a str)> {
    let kinds = [reader.table.numbers, reader.table.edits.other_numbers];
    if !node.is_named() || !kinds.iter().any(|kinds| kinds.contains(&node.kind())) {
        return None;
    }
    let text = syntax::text(node, reader.source).trim();
    let is_digit = |c: char| c.is_ascii_digit() || ".-".contains(c);
    let (digits, suffix) = text.split_at(text.find(|c| !is_digit(c)).unwrap_or(text.len()));
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains('.');
    let names_a_type = suffix.chars().all(|c| c.is_ascii_alphanumeric())
        && !suffix.starts_with(['x', 'X', 'b', 'B', 'o', 'O', 'e', 'E']);
    (digits.parse::<f64>().is_ok() && names_a_type && !is_octal).then_some((digits, suffix))
}

fn is_equality(operator: &str) -> bool {
    operator.starts_with("==") || operator.starts_with("!=")
}

struct Finder<'a> {
    reader: NodeReader<'a>,
    table: &'static EditTable,
    edits: Vec<Edit>,
}

impl<'a> Finder<'a> {
    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.reader.source)
    }

    fn add<T: ToString>(&mut self, kind: EditKind, node: Node, with: impl IntoIterator<Item = T>) {
        let (old, line) = (self.text(node), node.start_position().row + 1);
        for (rank, replacement) in with.into_iter().map(|it| it.to_string()).enumerate() {
            if replacement != old && !old.contains('\n') {
                self.edits.push(Edit { kind, line, bytes: node.byte_range(), replacement, rank });
            }
        }
    }

    fn is_untouched(&self, node: Node) -> bool {
        self.table.untouched.contains(&node.kind())
            || node.is_error()
            || self.reader.is_comment(node)
            || self.table.operations.contains(&node.kind()) && self.is_start_condition(node)
            || self.is_exit_status(node)
    }

    fn is_start_condition(&self, node: Node) -> bool {
        let text = self.text(node);
        self.table.start_conditions.split_whitespace().any(|start| text.starts_with(start))
    }

    /// Whether the node is the `return 0` of `main`.
    fn is_exit_status(&self, node: Node) -> bool {
        let function = || {
            let mut ancestors = std::iter::successors(node.parent(), Node::parent);
            ancestors.find_map(|it| self.reader.function_name(it))
        };
        self.text(node) == "return 0;" && function().is_some_and(|name| self.text(name) == "main")
    }

    fn operators(&mut self, node: Node) {
        if !self.table.operations.contains(&node.kind()) {
            return;
        }
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        for pair in children.windows(2).filter(|pair| pair[0].is_named() && !pair[1].is_named()) {
            let operator = self.text(pair[1]);
            let kind = match operator {
                "&&" | "||" | "and" | "or" => EditKind::Logic,
                _ if operator.starts_with(['<', '>', '=', '!', '.']) => EditKind::Comparison,
                _ => EditKind::Arithmetic,
            };
            // Nobody writes `<=` by mistake to compare text.
            let compares_text = children.iter().any(|it| self.reader.is_string(*it));
            let is_likely =
                |other: &&&str| !(compares_text && is_equality(operator)) || is_equality(other);
            let others = self.table.replacements(operator).iter().filter(is_likely);
            for (rank, other) in others.enumerate() {
                let is_whole = (operator, *other) == ("/", "//");
                self.edits.push(Edit {
                    kind: if is_whole { EditKind::WholeDivision } else { kind },
                    line: pair[1].start_position().row + 1,
                    bytes: pair[1].byte_range(),
                    replacement: (*other).to_owned(),
                    rank,
                });
            }
            if operator == "/" && children.len() == 3 && !self.table.whole_quotient.is_empty() {
                let quotient = self.table.whole_quotient.replace("{}", self.text(node));
                self.add(EditKind::WholeDivision, node, [quotient]);
            }
        }
    }

    fn negation(&mut self, node: Node) {
        if self.table.negations.contains(&node.kind())
            && let (Some(sign), Some(operand)) = (node.child(0), node.named_child(0))
        {
            match self.text(sign) {
                "!" | "not" => self.add(EditKind::Logic, node, [self.text(operand)]),
                "-" => self.add(EditKind::Arithmetic, node, [self.text(operand)]),
                _ => {}
            }
        }
    }

    fn constant(&mut self, node: Node) {
        let [yes, no] = self.table.booleans;
        let text = self.text(node);
        if node.child_count() == 0 && [yes, no].contains(&text) && !node.kind().contains("string") {
            return self.add(EditKind::Constant, node, [if text == yes { no } else { yes }]);
        }
        let Some((digits, suffix)) = number(self.reader, node) else { return };
        let Some(value) = digits.parse::<f64>().ok().filter(|it| it.abs() < 1e15) else { return };
        let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len().max(1));
        let written = |value: f64| match value < 0.0 {
            // Without brackets, `a-0` would become `a--1`.
            true => format!("({value:.decimals$}{suffix})"),
            false => format!("{value:.decimals$}{suffix}"),
        };
        self.add(EditKind::Constant, node, [written(value + 1.0), written(value - 1.0)]);
    }

    /// Forgets a special case: the branch of an `if` is never taken.
    fn branch(&mut self, node: Node) {
        let is_branch = node.kind().starts_with("if_") || node.kind().starts_with("elif_");
        let Some(condition) = node.child_by_field_name("condition").filter(|_| is_branch) else {
            return;
        };
        let has_brackets = condition.child(0).is_some_and(|it| it.kind() == "(");
        let inner = condition.named_child(0).filter(|_| has_brackets).unwrap_or(condition);
        if !self.is_start_condition(inner) && !self.reads_input(inner) {
            self.add(EditKind::Logic, inner, [self.table.never]);
        }
    }

    fn call(&mut self, node: Node) {
        let Some(arguments) = node.child_by_field_name("arguments") else { return };
        self.add(EditKind::Call, node, without_adjusting_call(self.reader, node));
        let callee = self.reader.source.text[node.start_byte()..arguments.start_byte()].trim_end();
        let end = node.start_byte() + callee.len();
        if let Some(name) = node.descendant_for_byte_range(end - last_name(callee).len(), end) {
            self.add(EditKind::Call, name, related_functions(self.text(name)));
        }
    }

    fn statement(&mut self, node: Node) {
        if self.table.statements.contains(&node.kind()) && !self.reads_input(node) {
            self.add(EditKind::Statement, node, [self.table.empty_statement]);
        }
    }

    /// A program that skips a read goes on with uninitialised memory, or with the wrong line.
    fn reads_input(&self, node: Node) -> bool {
        words(self.text(node)).any(|word| any_language_lists(word, |it| it.input_functions))
    }
}
