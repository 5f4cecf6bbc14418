//! A program's structure, as the set of its pairs of statements that have to do with each other.
//! Their order is left out, since that is the first thing that a copier changes.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use tree_sitter::Node;
use viva_languages::{Source, syntax};

/// Of the statements that use one name, each is paired with at most so many.
const MOST_PARTNERS: usize = 8;
/// Of one statement, only so many tokens count.
const MOST_TOKENS: usize = 40;
/// Of one file, in bytes. No first-term program comes near it.
const MOST_READ: usize = 200_000;
/// How the kinds of node end that are a statement, or the head of a block.
const STATEMENTS: [&str; 7] =
    ["statement", "declaration", "definition", "_clause", "_item", "_arm", "_label"];

/// Two statements, of which one governs the other, or which use the same name.
pub struct Link {
    /// The same for all links that differ only in names, texts, comments and layout.
    pub shape: u64,
    /// Counted from 1.
    pub lines: [usize; 2],
}

/// Without the statements within it.
struct Statement<'a> {
    tokens: Vec<Token<'a>>,
    line: usize,
    /// The index of the statement that it stands in.
    within: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    Text,
    /// A keyword or an operator.
    Word(&'a str),
}

pub fn links(source: &Source) -> Vec<Link> {
    let all = statements(source);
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
                let partners = earlier.iter().rev().take(MOST_PARTNERS);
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
            // What renaming keeps of a name is where else it stands.
            Token::Name(_) => tokens().position(|other| other == token).hash(&mut hasher),
            _ => token.hash(&mut hasher),
        }
    }
    hasher.finish()
}

fn statements(source: &Source) -> Vec<Statement<'_>> {
    let tree = (source.text.len() <= MOST_READ).then(|| syntax::parse(source)).flatten();
    let mut all: Vec<Statement> = Vec::new();
    // The statements that have begun, each with the byte at which it ends.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut taken_to = 0;
    for node in tree.iter().flat_map(|tree| syntax::descendants(tree.root_node())) {
        while open.pop_if(|(_, end)| *end <= node.start_byte()).is_some() {}
        let within = open.last().map(|&(index, _)| index);
        if is_statement(node) {
            open.push((all.len(), node.end_byte()));
            all.push(Statement { within, line: node.start_position().row + 1, tokens: Vec::new() });
        }
        let is_atom = node.child_count() == 0 || is_text(node) || node.kind().contains("comment");
        if is_atom && node.start_byte() >= taken_to {
            taken_to = node.end_byte();
            let statement = open.last().map(|&(index, _)| &mut all[index].tokens);
            if let Some(tokens) = statement.filter(|tokens| tokens.len() < MOST_TOKENS) {
                tokens.extend(token(node, source));
            }
        }
    }
    all
}

/// Braces are a matter of style, so a block is none.
fn is_statement(node: Node) -> bool {
    let kind = node.kind();
    let is_part =
        ["compound_statement", "condition_clause", "parameter_declaration"].contains(&kind);
    node.is_named() && !is_part && STATEMENTS.iter().any(|ending| kind.ends_with(ending))
}

fn is_text(node: Node) -> bool {
    node.is_named() && (node.kind().contains("string") || node.kind().starts_with("char"))
}

fn token<'a>(node: Node, source: &'a Source) -> Option<Token<'a>> {
    match syntax::text(node, source) {
        _ if node.kind().contains("comment") => None,
        _ if is_text(node) => Some(Token::Text),
        name if node.kind().ends_with("identifier") => Some(Token::Name(name)),
        // Brackets come and go with a student's style.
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
        links(&source).iter().map(|link| link.shape).collect()
    }

    #[test]
    fn names_texts_comments_and_layout_make_no_difference_in_any_language() {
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
