//! Syntax trees of students' source files.

use tree_sitter::{Node, Parser, Tree};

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
