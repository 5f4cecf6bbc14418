//! Lists the strings, comments and calls of one file.

use super::{NodeReader, descendants, last_name, line, text};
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

/// The comments, with their markers. Strings that serve as comments are included.
pub fn comments(source: &Source) -> Vec<Found> {
    let Some((nodes, tree)) = NodeReader::parse(source) else { return Vec::new() };
    let mut end = 0;
    let mut found = Vec::new();
    for node in descendants(tree.root_node()) {
        if nodes.is_comment(node) && node.start_byte() >= end {
            end = node.end_byte();
            found.push(Found { line: line(node), text: text(node, source).to_owned() });
        }
    }
    found
}

/// The text of a file without its comments and its language's `string_contents`.
pub fn without_comments(source: &Source) -> String {
    let Some((nodes, tree)) = NodeReader::parse(source) else { return source.text.clone() };
    let is_removed =
        |kind| nodes.table.string_contents.contains(&kind) || kind.ends_with("comment");
    let (mut code, mut from) = (String::new(), 0);
    for node in descendants(tree.root_node()).filter(|node| is_removed(node.kind())) {
        code += source.text.get(from..node.start_byte()).unwrap_or_default();
        from = from.max(node.end_byte());
    }
    code + source.text.get(from..).unwrap_or_default()
}

/// The string and character literals, without their quotes and with common escapes decoded.
pub fn string_literals(source: &Source) -> Vec<Found> {
    let Some((nodes, tree)) = NodeReader::parse(source) else { return Vec::new() };
    let mut comment_end = 0;
    let mut found = Vec::new();
    for node in descendants(tree.root_node()) {
        if nodes.is_comment(node) {
            comment_end = comment_end.max(node.end_byte());
        } else if nodes.is_string(node) && node.start_byte() >= comment_end {
            found.push(Found { line: line(node), text: unquoted(text(node, source)) });
        }
    }
    found
}

/// The names of the functions and methods that the file defines.
pub fn function_names(source: &Source) -> Vec<String> {
    let Some((nodes, tree)) = NodeReader::parse(source) else { return Vec::new() };
    let names = descendants(tree.root_node()).filter_map(|node| nodes.function_name(node));
    names.map(|name| text(name, source).to_owned()).collect()
}

/// The calls, in the order of the text. A call is listed once for each of its spellings.
pub fn calls(source: &Source) -> Vec<Call> {
    let Some((nodes, tree)) = NodeReader::parse(source) else { return Vec::new() };
    let found = descendants(tree.root_node()).filter_map(|node| {
        let path = nodes.callee(node)?;
        // In a chain of calls, each path contains all of the earlier calls. Those are removed.
        let path = path.rsplit(')').next().unwrap_or(path);
        let paths = [path.to_owned()].into_iter().chain(nodes.module.usual_spelling(path));
        Some(paths.map(move |path| Call { line: line(node), name: last_name(&path).into(), path }))
    });
    found.flatten().collect()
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
