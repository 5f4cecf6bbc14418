//! Syntax trees of students' source files.

mod constants;
mod elements;
mod loops;
mod nodes;
mod outline;
mod signatures;
mod table;

pub use constants::{NumberUse, number_literals};
pub use elements::{calls, comments, string_literals};
pub(crate) use elements::{function_names, without_comments};
pub use loops::{LoopKind, Nest};
pub(crate) use nodes::LoopNode;
pub use nodes::NodeReader;
pub use outline::Outline;
pub use signatures::{Starter, parameters, signatures};
pub(crate) use table::{SyntaxTable, any_language_lists};
use tree_sitter::{Node, Parser, Tree};
use viva_model::dialogue::Place;

use crate::{Language, Source};

/// Returns `None` if the language is unknown. A file with syntax errors still has a tree.
pub fn parse(source: &Source) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&Language::named(&source.language)?.module().grammar()).ok()?;
    parser.parse(&source.text, None)
}

/// A node and all nodes below it, in the order of the text. This does not recurse, so a deep tree
/// cannot overflow the stack.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    let mut done = false;
    std::iter::from_fn(move || {
        if done {
            return None;
        }
        let node = cursor.node();
        if !cursor.goto_first_child() {
            while !done && !cursor.goto_next_sibling() {
                done = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

/// The text of a node.
pub fn text<'a>(node: Node<'_>, source: &'a Source) -> &'a str {
    source.text.get(node.byte_range()).unwrap_or_default()
}

/// A line of a file as reports show it. Lines are counted from 1.
pub fn place(source: &Source, line: usize) -> Place {
    let code = source.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    Place { file: source.path.clone(), line, code: code.to_owned() }
}

/// The line on which a node starts, counted from 1.
fn line(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// Whether the node is a single identifier. All of the grammars use this naming convention.
pub(crate) fn is_name(node: Node<'_>) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
}

/// Splits text at each character that cannot be part of a name. Some of the parts may be empty.
pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The last name in a path: `println` in `System.out.println`.
pub(crate) fn last_name(path: &str) -> &str {
    words(path).next_back().unwrap_or(path)
}

/// A source file for a test, in this crate or another.
pub fn sample(language: &str, text: &str) -> Source {
    Source { path: "sample".to_owned(), language: language.to_owned(), text: text.to_owned() }
}
