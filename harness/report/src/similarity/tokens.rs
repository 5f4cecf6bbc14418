//! Describes a program's structure as a set of pairs of related statements. The order of the
//! statements is ignored, because it is the first thing that someone who copies will change.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use tree_sitter::Node;
use viva_languages::Source;
use viva_languages::syntax::{self, NodeReader};

use super::phrases::{self, Phrase};

/// A statement is paired with at most this many other statements for each name that it uses.
const MAX_PARTNERS: usize = 8;
/// Only this many tokens of a statement are compared.
const MAX_TOKENS: usize = 40;
/// Larger files are not compared. No beginner's program comes near this size.
const MAX_FILE_BYTES: usize = 200_000;

/// Two statements that use the same name, or of which one contains the other.
pub struct Link {
    /// The same for all links that differ only in names, strings, comments and layout.
    pub shape: u64,
    /// Counted from 1.
    pub lines: [usize; 2],
}

/// A statement, without the statements inside it.
struct Statement<'a> {
    tokens: Vec<Token<'a>>,
    line: usize,
    /// The index of the statement that contains it.
    within: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    String,
    /// A keyword or an operator.
    Word(&'a str),
}

/// What is compared of one file.
#[derive(Default)]
pub struct Outline {
    /// The shape of each statement.
    pub statements: Vec<u64>,
    pub links: Vec<Link>,
    pub phrases: Vec<Phrase>,
}

pub fn outline(source: &Source) -> Outline {
    let parsed = (source.text.len() <= MAX_FILE_BYTES).then(|| NodeReader::parse(source)).flatten();
    let Some((nodes, tree)) = parsed else { return Outline::default() };
    let all = statements(&nodes, tree.root_node(), source);
    let with_tokens = all.iter().filter(|statement| !statement.tokens.is_empty());
    Outline {
        statements: with_tokens.map(|statement| shape(&[statement])).collect(),
        links: links(&all),
        phrases: phrases::of(tree.root_node(), source),
    }
}

fn links(all: &[Statement]) -> Vec<Link> {
    let link =
        |a: &Statement, b: &Statement| Link { shape: shape(&[a, b]), lines: [a.line, b.line] };
    let mut sorted: Vec<_> = all.iter().filter(|statement| !statement.tokens.is_empty()).collect();
    sorted.sort_by_cached_key(|statement| shape(&[statement]));
    let (mut links, mut users) = (Vec::new(), HashMap::<&str, Vec<&Statement>>::new());
    for statement in sorted {
        links.extend(statement.within.map(|head| link(&all[head], statement)));
        for token in &statement.tokens {
            let Token::Name(name) = token else { continue };
            let earlier = users.entry(name).or_default();
            if earlier.last().is_none_or(|last| !std::ptr::eq(*last, statement)) {
                let partners = earlier.iter().rev().take(MAX_PARTNERS);
                links.extend(partners.map(|partner| link(partner, statement)));
                earlier.push(statement);
            }
        }
    }
    links
}

fn shape(statements: &[&Statement]) -> u64 {
    let tokens = || statements.iter().flat_map(|statement| &statement.tokens);
    let mut hasher = DefaultHasher::new();
    statements[0].tokens.len().hash(&mut hasher);
    for token in tokens() {
        match token {
            // A name is hashed as the position of its first use, which renaming does not change.
            Token::Name(_) => tokens().position(|other| other == token).hash(&mut hasher),
            _ => token.hash(&mut hasher),
        }
    }
    hasher.finish()
}

fn statements<'a>(nodes: &NodeReader, root: Node, source: &'a Source) -> Vec<Statement<'a>> {
    let mut all: Vec<Statement> = Vec::new();
    // The indexes of the statements around the current node, each with the byte at which it ends.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut token_end = 0;
    for node in syntax::descendants(root) {
        while open.pop_if(|(_, end)| *end <= node.start_byte()).is_some() {}
        let within = open.last().map(|&(index, _)| index);
        if nodes.is_statement(node) {
            open.push((all.len(), node.end_byte()));
            all.push(Statement { within, line: node.start_position().row + 1, tokens: Vec::new() });
        }
        let is_token =
            node.child_count() == 0 || is_string(node) || node.kind().contains("comment");
        if is_token && node.start_byte() >= token_end {
            token_end = node.end_byte();
            let statement = open.last().map(|&(index, _)| &mut all[index].tokens);
            if let Some(tokens) = statement.filter(|tokens| tokens.len() < MAX_TOKENS) {
                tokens.extend(token(node, source));
            }
        }
    }
    all
}

pub fn is_string(node: Node) -> bool {
    node.is_named() && (node.kind().contains("string") || node.kind().starts_with("char"))
}

fn token<'a>(node: Node, source: &'a Source) -> Option<Token<'a>> {
    match syntax::text(node, source) {
        _ if node.kind().contains("comment") => None,
        _ if is_string(node) => Some(Token::String),
        name if node.kind().ends_with("identifier") => Some(Token::Name(name)),
        // Brackets and punctuation depend on a student's style.
        "" | "(" | ")" | "{" | "}" | ";" | "," | ":" | "\\" => None,
        text if text.starts_with(|c: char| c.is_ascii_digit()) => Some(Token::Number(text)),
        word => Some(Token::Word(word.trim())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(language: &str, text: &str) -> std::collections::BTreeSet<u64> {
        let source = Source { path: String::new(), language: language.into(), text: text.into() };
        outline(&source).links.iter().map(|link| link.shape).collect()
    }

    #[test]
    fn names_strings_comments_and_layout_make_no_difference_in_any_language() {
        let programs = [
            ("c", "int main() { int lo = 0; while (lo < 9) { puts(\"ask\"); lo++; } }"),
            ("cpp", "int main() { int lo = 0; while (lo < 9) { std::cout << \"ask\"; lo++; } }"),
            ("java", "class A { void f() { int lo = 0; while (lo < 9) { g(\"ask\"); lo++; } } }"),
            ("javascript", "{ let lo = 0; while (lo < 9) { console.log(`ask`); lo++; } }"),
            ("rust", "fn main() { let mut lo = 0; while lo < 9 { println!(\"ask\"); lo += 1; } }"),
            ("python", "lo = 0\nwhile lo < 9:\n  print(\"ask\")\n  lo += 1\n"),
        ];
        for (language, text) in programs {
            let renamed = text.replace("lo ", "bottom ").replace("lo+", "bottom+");
            let disguised = (renamed.replace("ask", "Well?\\n").replace("{ ", "{ // mine\n"))
                .replace(":\n", ": # mine\n\n");
            let original = shapes(language, text);
            assert!(!original.is_empty(), "{language}");
            assert_eq!(original, shapes(language, &disguised), "{language}");
            assert_ne!(original, shapes(language, &text.replace("lo <", "hi <")), "{language}");
        }
    }
}
