//! Fixes that print something where a program prints nothing, or that change a format together with
//! the type of its variable.

use tree_sitter::Node;

use super::Odds::{Rare, Uncommon};
use super::SlipKind::{Branch, Output, Type};
use super::code::{Code, Label, ancestors, is_if};
use super::texts::escaped;
use crate::Pattern;
use crate::edits::Change;
use crate::syntax::descendants;

/// A conversion in a format of `printf` or `scanf`. The group is its type.
static CONVERSION: Pattern = Pattern::new(r"%[-\d.]*(l*[a-z])");

impl<'a> Code<'a> {
    pub fn printing(&mut self, node: Node<'a>) {
        if is_if(node) {
            self.last_branch(node);
        } else if self.is_loop(node) && node.parent().is_some_and(|it| self.is_block(it)) {
            self.around_loop(node);
        } else if self.table.formats.contains_key(self.text(node)) && node.child_count() == 0 {
            self.retyped(node);
        }
    }

    fn print(&self, value: &str) -> String {
        self.table.print.replace("{}", value)
    }

    /// A statement with a head such as `else`, for the line of `beside`.
    fn headed(&self, head: &str, statement: &str, beside: Node) -> String {
        match self.table.indents_blocks {
            true => format!("{head}:\n{}    {statement}", self.indent(beside)),
            false => format!("{head} {{ {statement} }}"),
        }
    }

    /// Adds an `else` that prints the expected text, or a variable.
    fn last_branch(&mut self, node: Node<'a>) {
        let has_later = node.kind() == "elif_clause" && node.next_named_sibling().is_some();
        if has_later || node.child_by_field_name("alternative").is_some() {
            return;
        }
        let texts = self.material.texts.iter().map(|(_, expected)| escaped(expected));
        let texts =
            texts.filter(|text| !text.contains(|c: char| c.is_ascii_digit() || "%{".contains(c)));
        let texts = texts.map(|text| (Uncommon, self.table.print_text.replace("{}", &text)));
        let near = self.scopes.near(node).into_iter().filter(|it| it.kind.is_empty());
        let prints: Vec<_> = texts.chain(near.map(|it| (Rare, self.print(it.name)))).collect();
        for (odds, print) in prints {
            let text = format!("\n{}{}", self.indent(node), self.headed("else", &print, node));
            let change = Change::new(node.end_byte()..node.end_byte(), text);
            self.change(Label(odds, Branch, "a case in which nothing is printed"), [change]);
        }
    }

    /// Prints a result after a loop, or a zero for which the loop does not run.
    fn around_loop(&mut self, node: Node<'a>) {
        let body = node.child_by_field_name("body").map_or(0, |it| it.start_byte());
        let names = descendants(node).filter(|it| it.kind() == "identifier");
        let is_older = |name: &Node| {
            let variable = self.scopes.find(self.text(*name), node);
            variable.is_some_and(|it| it.kind.is_empty() && it.node.end_byte() < node.start_byte())
        };
        for name in names.filter(is_older).collect::<Vec<_>>() {
            let (text, print) = (self.text(name), self.print(self.text(name)));
            if name.start_byte() < body {
                let guard = self.headed(&format!("if ({text} == 0)"), &print, node);
                self.change(
                    Label(Rare, Branch, "no case for zero"),
                    [self.insert_before(node, &guard)],
                );
            }
            self.change(
                Label(Rare, Output, "a result that is not printed"),
                [self.insert_after(node, &print)],
            );
        }
    }

    /// Gives a declaration another type, and its variables the formats of that type.
    fn retyped(&mut self, written: Node<'a>) {
        let Some(declaration) = written.parent().filter(|it| it.kind() == "declaration") else {
            return;
        };
        let Some(scope) = ancestors(declaration).next() else { return };
        let mut conversions = Vec::new();
        for list in descendants(scope).filter_map(|it| it.child_by_field_name("arguments")) {
            let arguments: Vec<_> = list.named_children(&mut list.walk()).collect();
            let Some((format, values)) =
                arguments.split_first().filter(|it| self.reader.is_string(*it.0))
            else {
                continue;
            };
            for (found, value) in CONVERSION.regex().captures_iter(self.text(*format)).zip(values) {
                let variable = self.scopes.find(self.text(*value).trim_start_matches('&'), *value);
                if variable
                    .is_some_and(|it| declaration.byte_range().contains(&it.node.start_byte()))
                {
                    let bytes = found.get(1).expect("it is not optional").range();
                    conversions
                        .push(format.start_byte() + bytes.start..format.start_byte() + bytes.end);
                }
            }
        }
        for (name, letters) in self.table.formats.iter().filter(|_| !conversions.is_empty()) {
            let formats = conversions.iter().map(|bytes| Change::new(bytes.clone(), letters));
            let changes = formats.chain([Change::new(written.byte_range(), name)]);
            self.change(Label(Uncommon, Type, "a variable of the wrong type"), changes);
        }
    }
}
