//! What the six grammars call the same things.

use tree_sitter::Node;

use super::text;
use crate::Source;

/// The text of a comment. In Python, a string that stands alone is one too.
pub fn comment<'a>(node: Node<'_>, source: &'a Source) -> Option<&'a str> {
    let lone_string = source.language == "python"
        && node.kind() == "expression_statement"
        && node.child_count() == 1
        && node.child(0).is_some_and(|child| child.kind() == "string");
    (lone_string || node.kind().ends_with("comment")).then(|| text(node, source))
}

pub fn is_string(node: Node<'_>) -> bool {
    node.is_named()
        && matches!(
            node.kind(),
            "string"
                | "string_literal"
                | "raw_string_literal"
                | "template_string"
                | "char_literal"
                | "character_literal"
        )
}

pub fn is_number(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "integer" | "number" | "number_literal" | "integer_literal" | "decimal_integer_literal"
    )
}

pub fn is_name(node: Node<'_>) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
}

/// What a call calls, as written: `print`, `System.out.println`, `Scanner` or `println`.
pub fn callee<'a>(node: Node<'_>, source: &'a Source) -> Option<&'a str> {
    let field = match node.kind() {
        "call" | "call_expression" => "function",
        "method_invocation" => {
            return source
                .text
                .get(node.start_byte()..node.child_by_field_name("name")?.end_byte());
        }
        "macro_invocation" => "macro",
        "object_creation_expression" => "type",
        "new_expression" => "constructor",
        _ => return None,
    };
    let called = node.child_by_field_name(field)?;
    let without_types = match called.kind() {
        "generic_function" => called.child_by_field_name("function")?,
        _ => called,
    };
    Some(text(without_types, source))
}

/// The last name in a path: `println` of `System.out.println`.
pub fn last_name(path: &str) -> &str {
    path.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(path)
}

/// The name that a node gives to a function, if it defines one.
pub fn function_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "function_definition"
        | "function_declaration"
        | "generator_function_declaration"
        | "function_item"
        | "method_declaration"
        | "method_definition"
        | "constructor_declaration" => declared(node),
        _ => {
            let (name, value) = variable(node)?;
            let functions = [
                "lambda",
                "lambda_expression",
                "closure_expression",
                "arrow_function",
                "function_expression",
            ];
            functions.contains(&value.kind()).then_some(name)
        }
    }
}

/// The name and the value, if a node gives a plain variable its value.
pub fn variable(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let field = |name| node.child_by_field_name(name);
    let (name, value) = match node.kind() {
        "variable_declarator" | "init_declarator" | "const_item" | "static_item" => {
            (declared(node)?, field("value")?)
        }
        "let_declaration" => (field("pattern")?, field("value")?),
        "assignment" => (field("left")?, field("right")?),
        _ => return None,
    };
    is_name(name).then_some((name, value))
}

/// The name within a declaration, past C's stars, brackets and parameters.
fn declared(mut node: Node<'_>) -> Option<Node<'_>> {
    while !is_name(node) {
        node = match node.kind() {
            "reference_declarator" | "parenthesized_declarator" => node.named_child(0)?,
            _ => node.child_by_field_name("declarator").or(node.child_by_field_name("name"))?,
        };
    }
    Some(node)
}

/// The bytes of a branch that a constant switches off, as in `if (false)` or `#if 0`.
pub fn switched_off(node: Node<'_>, source: &Source) -> Option<std::ops::Range<usize>> {
    if !matches!(node.kind(), "if_statement" | "if_expression" | "preproc_if" | "while_statement") {
        return None;
    }
    let condition = node.child_by_field_name("condition")?;
    let end = node.child_by_field_name("alternative").map_or(node.end_byte(), |n| n.start_byte());
    matches!(text(condition, source).trim_matches(['(', ')', ' ']), "0" | "false" | "False")
        .then(|| condition.end_byte()..end)
}
