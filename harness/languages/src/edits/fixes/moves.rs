//! Fixes that move a statement: past its neighbour, or into or out of a loop or a branch.

use tree_sitter::Node;

use super::Odds::{Common, Uncommon};
use super::SlipKind::Position;
use super::code::{Code, Label, ancestors, is_if};
use crate::edits::Change;

impl<'a> Code<'a> {
    pub fn moves(&mut self, node: Node<'a>) {
        if self.is_block(node) {
            for pair in self.statements_of(node).windows(2) {
                self.neighbours(pair[0], pair[1]);
            }
        }
        if self.is_loop(node) || node.kind() == "if_statement" {
            self.out_of(node);
        }
    }

    fn is_movable(&self, statement: Node) -> bool {
        self.reader.is_statement(statement)
            && statement.kind().ends_with("statement")
            && !statement.kind().starts_with("import")
    }

    /// The body that ends where the statement ends.
    fn last_body(&self, statement: Node<'a>) -> Option<Node<'a>> {
        let alternative =
            statement.children_by_field_name("alternative", &mut statement.walk()).last();
        match alternative {
            Some(clause) if clause.kind() == "else_clause" => {
                let inner = clause.named_children(&mut clause.walk()).last()?;
                if is_if(inner) { self.last_body(inner) } else { Some(inner) }
            }
            Some(branch) if is_if(branch) => self.last_body(branch),
            Some(body) => Some(body),
            None => ["body", "consequence"].iter().find_map(|it| statement.child_by_field_name(it)),
        }
    }

    fn neighbours(&mut self, first: Node<'a>, second: Node<'a>) {
        if !self.is_movable(first) || !self.is_movable(second) {
            return;
        }
        let swap = |place: Node, other: Node| Change::new(place.byte_range(), self.text(other));
        self.change(
            Label(Uncommon, Position, "two statements in the wrong order"),
            [swap(first, second), swap(second, first)],
        );
        let inside = |statement: Node<'a>| {
            let body =
                self.last_body(statement).filter(|_| self.is_loop(statement) || is_if(statement));
            body.map(|it| self.statements_of(it)).unwrap_or_default()
        };
        let (end_of_first, start_of_second) =
            (inside(first).pop(), inside(second).first().copied());
        let label =
            Label(Uncommon, Position, "a statement outside the loop or branch that it belongs in");
        if let Some(last) = end_of_first {
            let text = self.reindented(second, self.indent(last));
            self.change(label, [self.insert_after(last, &text), self.removal(second)]);
        }
        if let Some(start) = start_of_second.filter(|_| self.is_loop(second)) {
            let text = self.reindented(first, self.indent(start));
            self.change(label, [self.removal(first), self.insert_before(start, &text)]);
        }
    }

    /// Takes the first statement to before a loop or branch, or the last one to after it.
    fn out_of(&mut self, node: Node<'a>) {
        let Some(body) = self.last_body(node) else { return };
        let statements = self.statements_of(body);
        let (Some(&first), Some(&last)) = (statements.first(), statements.last()) else { return };
        let label = Label(
            Common,
            Position,
            "a statement inside a loop or branch that it does not belong in",
        );
        if self.is_loop(node) && first.kind() == "expression_statement" && first != last {
            let text = self.reindented(first, self.indent(node));
            self.change(label, [self.insert_before(node, &text), self.removal(first)]);
        }
        // A `return` in an `else` often belongs after the loop around it.
        let around =
            ancestors(node).take_while(|it| !self.is_function(*it)).find(|it| self.is_loop(*it));
        for outer in [Some(node), around].into_iter().flatten() {
            if outer.parent().is_some_and(|it| self.is_block(it)) && self.is_movable(last) {
                let text = self.reindented(last, self.indent(outer));
                self.change(label, [self.removal(last), self.insert_after(outer, &text)]);
            }
        }
    }
}
