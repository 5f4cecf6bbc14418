//! Collects the text that a programmer was free to choose: comments, strings and declared names.

use tree_sitter::Node;
use unicode_width::UnicodeWidthChar;
use viva_languages::{Source, syntax};

use super::tokens::is_string;

/// Only this many characters of a line are compared.
const MAX_CHARS: usize = 200;
/// Parts of the lines that editors put in a new file.
const FROM_EDITORS: &str = "#!|-*-|template|license|todo |@param|generated|press shift|press ctrl|\
    press double|gutter|breakpoint|jetbrains|this is a sample|online|your code|this editor";
/// Parts of the kinds of syntax node that introduce a name, and the fields that hold the name.
const DECLARATIONS: [&str; 5] = ["assignment", "declar", "definition", "parameter", "for_"];
const NAME_FIELDS: [&str; 4] = ["name", "left", "declarator", "pattern"];

/// A name, or one line of a comment or a string.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Phrase {
    pub is_comment: bool,
    pub text: String,
}

pub fn of(root: Node, source: &Source) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut end = 0;
    for node in syntax::descendants(root).filter(Node::is_named) {
        let is_comment = node.kind().contains("comment");
        if node.start_byte() < end {
            continue;
        } else if is_comment || is_string(node) {
            end = node.end_byte();
            let lines = syntax::text(node, source).lines().filter(|line| is_prose(line));
            phrases.extend(lines.map(|line| Phrase::new(is_comment, line)));
        } else if DECLARATIONS.iter().any(|kind| node.kind().contains(kind)) {
            let names = declared(node).into_iter().map(|name| syntax::text(name, source));
            phrases.extend(names.map(|name| Phrase::new(false, name)));
        }
    }
    phrases
}

impl Phrase {
    fn new(is_comment: bool, line: &str) -> Phrase {
        let line: String = line.trim().chars().take(MAX_CHARS).collect();
        Phrase { is_comment, text: Vec::from_iter(line.split_whitespace()).join(" ") }
    }
}

/// A string of one word is usually a module, a format or an answer that the task requires.
fn is_prose(line: &str) -> bool {
    let has_words = line.trim().contains(' ') || !line.is_ascii();
    let line = line.to_lowercase();
    has_words && !FROM_EDITORS.split('|').any(|sign| line.contains(sign))
}

fn declared(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let mut names = Vec::new();
    for field in NAME_FIELDS {
        names.extend(node.children_by_field_name(field, &mut cursor));
    }
    for list in names.clone().into_iter().filter(|it| it.kind().ends_with("_list")) {
        names.extend(list.named_children(&mut cursor));
    }
    names.retain(|name| name.kind() == "identifier");
    names
}

/// Splits text into lowercase words, also within `snake_case` and `camelCase`. In a script that has
/// no spaces, each character is a word.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in text.replace("\\n", " ").replace("\\t", " ").chars() {
        if c.is_uppercase() && previous.is_lowercase() || c.width().max(previous.width()) == Some(2)
        {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
