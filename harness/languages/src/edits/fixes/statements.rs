//! Fixes that add or remove a statement, or change how the branches of an `if` hang together.

use tree_sitter::Node;

use super::Odds::{Common, Rare, Uncommon};
use super::SlipKind::{Branch, Loop, Return, Statement};
use super::code::{Code, Label, ancestors, condition, is_field, is_if};
use crate::edits::Change;
use crate::syntax::descendants;

impl<'a> Code<'a> {
    pub fn statements(&mut self, node: Node<'a>) {
        let is_simple =
            self.edits.statements.contains(&node.kind()) || node.kind() == "return_statement";
        let is_branch =
            node.kind() == "if_statement" && node.child_by_field_name("alternative").is_none();
        if is_simple || is_branch {
            let mistake =
                if is_simple { "a statement too many" } else { "a special case too many" };
            self.change(Label(Uncommon, Statement, mistake), [self.removal(node)]);
        }
        if self.is_function(node) {
            self.returns(node);
        } else if is_if(node) {
            self.branches(node);
            self.early_ends(node);
        } else if self.reader.table.while_loops.contains(&node.kind()) {
            self.progress(node);
        }
    }

    fn simple(&self, text: &str) -> String {
        format!("{text}{}", self.table.terminator)
    }

    fn returns(&mut self, function: Node<'a>) {
        let Some(body) = function.child_by_field_name("body") else { return };
        let statements = self.statements_of(body);
        let is_main = self.reader.function_name(function).is_some_and(|it| self.text(it) == "main");
        let (Some(&first), Some(&last), false) = (statements.first(), statements.last(), is_main)
        else {
            return;
        };
        if last.kind() != "return_statement" {
            for value in self.returnable_values(last) {
                let change = self.insert_after(last, &self.simple(&format!("return {value}")));
                self.change(Label(Common, Return, "a missing `return`"), [change]);
            }
        }
        let near = self.scopes.near(first).into_iter();
        let parameters: Vec<_> = near
            .filter(|it| it.is_parameter && !self.table.return_if_empty.is_empty())
            .map(|it| it.name)
            .collect();
        let indent = self.indent(first);
        let step = indent.strip_prefix(self.indent(function)).unwrap_or_default();
        for name in parameters {
            let template = self.table.return_if_empty.replace("{name}", name);
            let template = template.replace('\n', &format!("\n{indent}{step}"));
            for value in ["0", name]
                .into_iter()
                .chain(self.edits.booleans)
                .chain(self.table.plain_values.iter().map(String::as_str))
            {
                let change = self.insert_before(first, &template.replace("{}", value));
                self.change(Label(Uncommon, Branch, "no case for an empty input"), [change]);
            }
        }
    }

    fn branches(&mut self, node: Node<'a>) {
        let Some(test) = node.child_by_field_name("condition") else { return };
        let is_elif = node.kind() == "elif_clause";
        let word_before = self.source()[..node.start_byte()].trim_end().strip_suffix("else");
        let follows_else = is_elif || word_before.is_some();
        let is_last = node.child_by_field_name("alternative").is_none()
            && (!is_elif || node.next_named_sibling().is_none());
        let previous = node.prev_named_sibling().filter(|it| is_if(*it) && !follows_else);
        let start = word_before.map_or(node.start_byte(), str::len);
        let keyword = start..node.child(0).map_or(start, |it| it.end_byte());
        if is_last && (follows_else || previous.is_some()) {
            let label =
                Label(Common, Branch, "a last branch that does not take all remaining cases");
            self.change(label, [Change::new(start..test.end_byte(), "else")]);
        }
        if previous.is_some() {
            let text = if self.table.indents_blocks { "elif" } else { "else if" };
            let label = Label(Common, Branch, "`if` where `else if` is needed");
            self.replace_in_family(label, keyword, text, "else if".into());
        } else if follows_else {
            let label = Label(Uncommon, Branch, "`else if` where `if` is needed");
            self.replace_in_family(label, keyword, "if", "if".into());
        } else if is_last {
            self.change(
                Label(Uncommon, Loop, "`if` where a loop is needed"),
                [Change::new(keyword, "while")],
            );
        }
        if let Some(inner) = condition(node).filter(|_| !is_last || follows_else) {
            self.replace(Label(Rare, Branch, "a special case too many"), inner, [self.edits.never]);
        }
        let alternative = node.children_by_field_name("alternative", &mut node.walk()).last();
        if let Some(alternative) = alternative.filter(|it| !is_if(*it)) {
            let before = self.source()[..alternative.start_byte()].trim_end();
            let start = before.strip_suffix("else").unwrap_or(before).trim_end().len();
            self.change(
                Label(Uncommon, Branch, "an `else` too many"),
                [Change::new(start..alternative.end_byte(), "")],
            );
        }
    }

    /// Leaves the loop or the function at the end of a branch.
    fn early_ends(&mut self, branch: Node<'a>) {
        let body = branch.child_by_field_name("consequence");
        let Some(last) = body.and_then(|it| self.statements_of(it).pop()) else { return };
        if last.kind() != "expression_statement" {
            return;
        }
        if ancestors(branch).any(|it| self.is_loop(it)) {
            for word in ["break", "continue"] {
                let change = self.insert_after(last, &self.simple(word));
                self.change(Label(Uncommon, Loop, &format!("a missing `{word}`")), [change]);
            }
        }
        for text in ["return", "return 0"] {
            let change = self.insert_after(last, &self.simple(text));
            self.change(Label(Rare, Return, "a missing `return`"), [change]);
        }
    }

    /// Counts a variable of the loop's condition up or down, or runs the body at least once.
    fn progress(&mut self, node: Node<'a>) {
        let (Some(test), Some(body)) = (condition(node), node.child_by_field_name("body")) else {
            return;
        };
        let Some(last) = self.statements_of(body).pop() else { return };
        let names =
            descendants(test).filter(|it| it.kind() == "identifier" && !is_field(*it, "function"));
        for name in names.map(|it| self.text(it)).collect::<Vec<_>>() {
            for operator in ["+=", "-="] {
                let change = self.insert_after(last, &self.simple(&format!("{name} {operator} 1")));
                self.change(Label(Uncommon, Loop, "a loop that does not count"), [change]);
            }
        }
        if node.kind() == "while_statement" && !self.table.indents_blocks {
            let end = node.end_byte();
            let changes = [
                Change::new(node.start_byte()..body.start_byte(), "do "),
                Change::new(end..end, format!(" while ({});", self.text(test))),
            ];
            self.change(Label(Uncommon, Loop, "a loop that must run at least once"), changes);
        }
    }
}
