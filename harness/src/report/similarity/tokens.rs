//! A program's structure, as the set of its short runs of tokens.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use tree_sitter::Node;

use crate::language::{Source, syntax};

/// The tokens in a run: about two short statements.
const RUN: usize = 8;
/// Of one file, in bytes. No first-term program comes near it.
const MOST_READ: usize = 200_000;

/// A run of tokens, and where it stands.
pub struct Run {
    /// The same for all runs that differ only in names, texts, comments and layout.
    pub shape: u64,
    /// Counted from 1.
    pub lines: RangeInclusive<usize>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    Text,
    /// A keyword or an operator.
    Word(&'a str),
}

pub fn runs(source: &Source) -> Vec<Run> {
    let run = |run: &[(Token, usize)]| Run { shape: shape(run), lines: run[0].1..=run[RUN - 1].1 };
    tokens(source).windows(RUN).map(run).collect()
}

fn shape(run: &[(Token, usize)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (token, _) in run {
        match token {
            // What renaming keeps of a name is where else it stands.
            Token::Name(_) => run.iter().position(|(other, _)| other == token).hash(&mut hasher),
            _ => token.hash(&mut hasher),
        }
    }
    hasher.finish()
}

/// Each with its line.
fn tokens(source: &Source) -> Vec<(Token<'_>, usize)> {
    let tree = (source.text.len() <= MOST_READ).then(|| syntax::parse(source)).flatten();
    let mut tokens = Vec::new();
    let mut taken_to = 0;
    for node in tree.iter().flat_map(|tree| syntax::descendants(tree.root_node())) {
        let is_atom = node.child_count() == 0 || is_text(node) || node.kind().contains("comment");
        if is_atom && node.start_byte() >= taken_to {
            taken_to = node.end_byte();
            tokens.extend(token(node, source).map(|token| (token, node.start_position().row + 1)));
        }
    }
    // A table of numbers is data, and would outweigh all the code around it.
    tokens.dedup_by(|a, b| matches!((a.0, b.0), (Token::Number(_), Token::Number(_))));
    tokens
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

    fn shapes(language: &str, text: &str) -> Vec<u64> {
        let source = Source { path: String::new(), language: language.into(), text: text.into() };
        runs(&source).iter().map(|run| run.shape).collect()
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
