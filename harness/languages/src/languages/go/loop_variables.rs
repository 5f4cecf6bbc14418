//! Makes an older Go give each round of a loop its own variables, as Go 1.22 does.
//!
//! An older Go compiles a program that relies on this, and the program then prints wrong answers.

use tree_sitter::Node;

use super::names::declared_names;
use super::syntax::loop_clause;
use crate::syntax::{self, descendants};
use crate::{Pattern, Source};

/// The first version with the new meaning.
pub const SINCE: [u32; 2] = [1, 22];

/// The text with a copy of the variables at the start of each loop. Every line keeps its number.
pub fn copied_for_each_round(source: &Source) -> String {
    let mut text = source.text.clone();
    let Some(tree) = syntax::parse(source).filter(|it| !it.root_node().has_error()) else {
        return text;
    };
    let mut insertions = Vec::new();
    for node in descendants(tree.root_node()).filter(|it| it.kind() == "for_statement") {
        let Some(body) = node.child_by_field_name("body") else { continue };
        let names = names_to_copy(node, syntax::text(body, source), source);
        if !names.is_empty() {
            let copies: String =
                names.iter().map(|it| format!("{it} := {it}; _ = {it}; ")).collect();
            insertions.push((body.start_byte(), format!("{{ {copies}")));
            insertions.push((body.end_byte(), "}".to_owned()));
        }
    }
    insertions.sort();
    for (at, insertion) in insertions.iter().rev() {
        text.insert_str(*at, insertion);
    }
    text
}

/// Only a closure or a pointer can tell the difference. A counter that the body may change is not
/// copied, because the loop would not see the change.
fn names_to_copy<'a>(node: Node, body: &str, source: &'a Source) -> Vec<&'a str> {
    static KEEPS: Pattern = Pattern::new(r"\bfunc\b|[^&]&\w");
    let Some(clause) = loop_clause(node).filter(|_| KEEPS.regex().is_match(body)) else {
        return Vec::new();
    };
    let is_kept = |name: &&str| {
        let name = regex::escape(name);
        let matches =
            |pattern: String| regex::Regex::new(&pattern).is_ok_and(|it| it.is_match(body));
        let change = format!(
            r"[^&]&{name}\b|\b{name}(?:\.|\s*(?:,[^\n=(){{}}]*)?(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=[^=]))"
        );
        name != "_"
            && matches(format!(r"\b{name}\b"))
            && (clause.kind() == "range_clause" || !matches(change))
    };
    let declaration = clause.child_by_field_name("initializer").unwrap_or(clause);
    let names = declared_names(declaration).into_iter();
    names.map(|it| syntax::text(it, source)).filter(is_kept).collect()
}
