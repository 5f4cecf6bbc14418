//! The strings, comments and calls of one file.

use super::{descendants, kinds, line, parse, text};
use crate::Source;

/// A piece of a source file.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Where it starts, counted from 1.
    pub line: usize,
    pub text: String,
}

/// A call of a function, a method, a constructor or a macro.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Counted from 1.
    pub line: usize,
    /// As written, such as `Math.sqrt`.
    pub path: String,
    /// The last part of the path, such as `sqrt`.
    pub name: String,
}

/// The comments, with their markers. Python's docstrings are among them.
pub fn comments(source: &Source) -> Vec<Found> {
    let Some(tree) = parse(source) else { return Vec::new() };
    let mut end = 0;
    let found = descendants(tree.root_node()).filter_map(|node| {
        let comment = kinds::comment(node, source).filter(|_| node.start_byte() >= end)?;
        end = node.end_byte();
        Some(Found { line: line(node), text: comment.to_owned() })
    });
    found.collect()
}

/// The string and character literals, without their quotes and with `\n` and its like read.
pub fn string_literals(source: &Source) -> Vec<Found> {
    let Some(tree) = parse(source) else { return Vec::new() };
    let mut comment_end = 0;
    let mut found = Vec::new();
    for node in descendants(tree.root_node()) {
        if kinds::comment(node, source).is_some() {
            comment_end = comment_end.max(node.end_byte());
        } else if kinds::is_string(node) && node.start_byte() >= comment_end {
            found.push(Found { line: line(node), text: unquoted(text(node, source)) });
        }
    }
    found
}

/// The calls, in the order of the text.
pub fn calls(source: &Source) -> Vec<Call> {
    let Some(tree) = parse(source) else { return Vec::new() };
    let found = descendants(tree.root_node()).filter_map(|node| {
        let path = kinds::callee(node, source).or_else(|| call_in_macro(node, source))?;
        // In a long chain of calls, each path holds all those before it.
        let path = path.rsplit(')').next().unwrap_or(path);
        let name = kinds::last_name(path).to_owned();
        Some(Call { line: line(node), path: path.to_owned(), name })
    });
    found.collect()
}

/// Rust's grammar leaves the arguments of a macro as bare tokens: there, a call is a name
/// before a parenthesis.
pub(super) fn call_in_macro<'a>(node: tree_sitter::Node, source: &'a Source) -> Option<&'a str> {
    let called = source.language == "rust"
        && kinds::is_name(node)
        && source.text.get(node.end_byte()..)?.starts_with('(')
        && node.parent()?.kind() == "token_tree";
    called.then(|| text(node, source))
}

pub(super) fn unquoted(literal: &str) -> String {
    let quoted = literal.trim_start_matches(|c| !matches!(c, '"' | '\'' | '`'));
    let quoted = quoted.trim_end_matches('#');
    let triple = quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''"));
    let quote = if triple { 3 } else { 1 };
    let inner = quoted.get(quote..quoted.len().saturating_sub(quote)).unwrap_or_default();
    let mut value = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None => value.push(c),
            Some('n') => value.push('\n'),
            Some('r') => value.push('\r'),
            Some('t') => value.push('\t'),
            Some(itself @ ('\\' | '"' | '\'')) => value.push(itself),
            Some(other) => value.extend([c, other]),
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::super::sample;
    use super::*;

    const PROGRAMS: [(&str, &str); 6] = [
        ("java", "class A { void f() { /* it's */ Math.g(\"a\\n\", 'y'); } }"),
        ("python", "'''it's'''\nmath.g(f\"a\\n\", 'y')"),
        ("c", "void f() { /* it's */ g(\"a\\n\", 'y'); }"),
        ("cpp", "void f() { // it's\n std::g(\"a\\n\", 'y'); }"),
        ("rust", "/// it's\nfn f() { println!(\"a\\n\", x.g('y')); }"),
        ("javascript", "// it's\nMath.g(`a\\n`, 'y');"),
    ];

    #[test]
    fn every_language_gives_its_strings_comments_and_calls() {
        for (language, text) in PROGRAMS {
            let source = sample(language, text);
            let strings: Vec<_> = string_literals(&source).into_iter().map(|s| s.text).collect();
            assert_eq!(strings, ["a\n", "y"], "{language}");
            let comments = comments(&source);
            assert!(comments.len() == 1 && comments[0].text.contains("it's"), "{language}");
            assert_eq!(calls(&source).last().unwrap().name, "g", "{language}");
        }
    }
}
