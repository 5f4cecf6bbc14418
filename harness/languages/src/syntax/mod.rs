//! Syntax trees of students' source files.

mod kinds;
mod loops;
mod outline;
mod words;

pub use loops::{LoopKind, Nest};
pub use outline::Outline;
use tree_sitter::{Node, Parser, Tree};
use viva_model::dialogue::Place;
pub use words::{calls, comments, string_literals};

use super::Source;

/// `None` for a language without a grammar. A file with syntax errors still has a tree.
pub fn parse(source: &Source) -> Option<Tree> {
    let grammar = match source.language.as_str() {
        "java" => tree_sitter_java::LANGUAGE,
        "python" => tree_sitter_python::LANGUAGE,
        "c" => tree_sitter_c::LANGUAGE,
        "cpp" => tree_sitter_cpp::LANGUAGE,
        "rust" => tree_sitter_rust::LANGUAGE,
        "javascript" => tree_sitter_javascript::LANGUAGE,
        _ => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    parser.parse(&source.text, None)
}

/// A node and all below it, in the order of the text, however deep they nest.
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

/// A line of a file, counted from 1, as reports show it.
pub fn place(source: &Source, line: usize) -> Place {
    let code = source.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    Place { file: source.path.clone(), line, code: code.to_owned() }
}

/// The line on which a node starts, counted from 1.
fn line(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// A source file for a test, in this crate or another.
pub fn sample(language: &str, text: &str) -> Source {
    Source { path: "sample".to_owned(), language: language.to_owned(), text: text.to_owned() }
}
