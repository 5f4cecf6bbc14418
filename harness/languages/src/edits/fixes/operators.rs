//! Fixes of operators, of their order, and of conditions.

use tree_sitter::Node;

use super::Odds::{Common, Rare, Uncommon, Usual};
use super::SlipKind::{Arithmetic, Comparison, Condition};
use super::code::{Code, Label, condition, is_if};
use crate::edits::Change;

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
const ARITHMETIC: [&str; 6] = ["+", "-", "*", "/", "//", "%"];

pub fn is_comparison(operator: &str) -> bool {
    COMPARISONS.contains(&plain(operator))
}

pub fn is_arithmetic(operator: &str) -> bool {
    ARITHMETIC.contains(&operator)
}

fn is_logic(operator: &str) -> bool {
    matches!(plain(operator), "and" | "or")
}

/// One spelling for all languages.
fn plain(operator: &str) -> &str {
    match operator {
        "&&" => "and",
        "||" => "or",
        "===" => "==",
        "!==" => "!=",
        _ => operator,
    }
}

impl<'a> Code<'a> {
    pub fn operators(&mut self, node: Node<'a>) {
        self.whole_condition(node);
        if self.edits.negations.contains(&node.kind())
            && let (Some(sign), Some(operand)) = (node.child(0), node.named_child(0))
        {
            let label = match self.text(sign) {
                "-" => Label(Uncommon, Arithmetic, "a minus sign too many"),
                _ => Label(Common, Condition, "a condition the wrong way round"),
            };
            self.replace(label, node, [self.text(operand)]);
        }
        if !self.edits.operations.contains(&node.kind()) {
            return;
        }
        for sign in node.children(&mut node.walk()).filter(|it| !it.is_named()) {
            self.other_operators(sign, node);
        }
        if let Some((left, operator, right)) = self.binary(node) {
            self.operands(node, left, operator, right);
            self.brackets(node, left, operator, right);
        }
    }

    fn other_operators(&mut self, sign: Node, operation: Node) {
        let old = self.text(sign);
        let is_assignment =
            old == "=" && operation.parent().is_some_and(|it| it.kind() == "expression_statement");
        let others = match old {
            _ if is_comparison(old) => &COMPARISONS[..],
            _ if is_assignment => &["+="],
            _ => self.edits.replacements(old),
        };
        for new in others.iter().filter(|new| plain(new) != plain(old)) {
            let mistake = format!("`{}` where `{}` is needed", plain(old), plain(new));
            let adds_tie = new.strip_suffix('=') == Some(old);
            let (odds, kind, family) = match old {
                _ if adds_tie => (Usual, Comparison, "with ties"),
                _ if old.strip_suffix('=') == Some(new) => (Usual, Comparison, "without ties"),
                _ if is_comparison(old) => (Common, Comparison, &*mistake),
                _ if is_logic(old) => (Common, Condition, &*mistake),
                _ if old.starts_with('/') && new.starts_with('/') => (Usual, Arithmetic, &*mistake),
                _ => (Uncommon, Arithmetic, &*mistake),
            };
            self.replace_in_family(
                Label(odds, kind, &mistake),
                sign.byte_range(),
                new,
                family.into(),
            );
        }
    }

    fn operands(&mut self, node: Node, left: Node, operator: &str, right: Node) {
        let (first, second) = (self.text(left), self.text(right));
        if is_logic(operator) {
            self.replace(
                Label(Uncommon, Condition, "a part too many in a condition"),
                node,
                [first, second],
            );
        } else if matches!(operator, "+" | "-") && second == "1" {
            let label = Label(Usual, Arithmetic, "a value that is off by one");
            self.replace_in_family(
                label,
                left.end_byte()..node.end_byte(),
                "",
                format!("no {operator} 1"),
            );
        } else if is_arithmetic(operator) {
            self.replace(
                Label(Rare, Arithmetic, "a term too many in a calculation"),
                node,
                [first, second],
            );
        }
        if is_arithmetic(operator) && operator != "*" && !self.is_number(right) {
            let swapped = format!("{} {operator} {}", self.operand(right), self.operand(left));
            self.replace(
                Label(Uncommon, Arithmetic, "two operands in the wrong order"),
                node,
                [swapped],
            );
        }
    }

    /// Lets the outer operator go first, as in `(a + b) / 2` for `a + b / 2`.
    fn brackets(&mut self, node: Node, left: Node<'a>, operator: &str, right: Node<'a>) {
        let goes_with = |inner: &(Node, &str, Node)| {
            let both = |test: fn(&str) -> bool| test(operator) && test(inner.1);
            (both(is_arithmetic) || both(is_logic))
                && (inner.1 != operator || "-/".contains(operator))
        };
        let kind = if is_logic(operator) { Condition } else { Arithmetic };
        let around = |start, end| [Change::new(start..start, "("), Change::new(end..end, ")")];
        let label = Label(Common, kind, "missing brackets");
        if let Some((inner, ..)) = self.binary(right).filter(goes_with) {
            self.change(label, around(node.start_byte(), inner.end_byte()));
        }
        if let Some((.., inner)) = self.binary(left).filter(goes_with) {
            self.change(label, around(inner.start_byte(), node.end_byte()));
        }
    }

    fn whole_condition(&mut self, node: Node<'a>) {
        let Some(inner) = condition(node).filter(|_| is_if(node) || self.is_loop(node)) else {
            return;
        };
        if self.binary(inner).is_none_or(|(_, operator, _)| is_logic(operator)) {
            let negated = self.table.negation.replace("{}", &self.operand(inner));
            self.replace(
                Label(Uncommon, Condition, "a condition the wrong way round"),
                inner,
                [negated],
            );
        }
    }
}
