//! Reads Rust's syntax tree.

use std::ops::Range;

use tree_sitter::Node;

use crate::Source;
use crate::edits::EditTable;
use crate::summary::{CanStart, SummaryBuilder};
use crate::syntax::{SyntaxTable, is_name};

pub const TABLE: SyntaxTable = SyntaxTable {
    strings: &["string_literal", "raw_string_literal", "char_literal"],
    numbers: &["integer_literal"],
    calls: &[("call_expression", "function"), ("macro_invocation", "macro")],
    functions: &["function_item"],
    lambdas: &["closure_expression"],
    declarations: &["const_item", "static_item"],
    assignments: &[("let_declaration", "pattern", "value")],
    conditionals: &["if_expression"],
    for_loops: &["for_expression"],
    while_loops: &["while_expression", "loop_expression"],
    may_hide_loops: &["macro_definition"],
    implicitly_called: "main fmt next into_iter from default",
    iterating_functions: "map filter for_each flat_map filter_map reduce fold try_for_each retain \
        take_while successors from_fn",
    input_functions: "read_line stdin",
    edits: EDITS,
    ..SyntaxTable::EMPTY
};

const EDITS: EditTable = EditTable {
    // The arguments of a macro are a `token_tree`.
    operations: &[
        "binary_expression",
        "assignment_expression",
        "compound_assignment_expr",
        "range_expression",
        "token_tree",
    ],
    operators: &[("..", &["..="]), ("..=", &[".."])],
    other_numbers: &["float_literal"],
    whole_quotient: "f64::trunc({})",
    statements: &["expression_statement"],
    value_holders: &["arguments", "return_expression", "block"],
    untouched: &["attribute_item", "inner_attribute_item"],
    adjusting_methods: "abs round floor ceil min max rev to_lowercase to_uppercase to_ascii_lowercase to_ascii_uppercase",
    affordable_versions: 16,
    fixes: &[include_str!("fixes.toml")],
    ..EditTable::LIKE_C
};

pub fn summarize_node(builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
    match node.kind() {
        "function_item" if ancestors.len() == 1 && builder.field(node, "name") == "main" => {
            builder.starts(CanStart::Yes);
        }
        "mod_item" if node.child_by_field_name("body").is_none() => {
            let attribute = node.prev_named_sibling().map_or("", |it| builder.text(it));
            let path = attribute.strip_prefix("#[path").and_then(|it| it.split('"').nth(1));
            // A rewrite in `language.toml` removes a path that leads out of the folder.
            let path = path.filter(|path| !path.starts_with(".."));
            builder.import(path.unwrap_or(builder.field(node, "name")));
        }
        _ => {}
    }
}

/// In a call such as `text.parse::<u8>()`, the part before the type arguments.
pub fn generic_callee(node: Node) -> Option<Range<usize>> {
    let call = Some(node).filter(|node| node.kind() == "call_expression")?;
    let called =
        call.child_by_field_name("function").filter(|it| it.kind() == "generic_function")?;
    Some(called.child_by_field_name("function")?.byte_range())
}

/// The grammar does not parse a macro's arguments. There, a name before `(` counts as a call.
pub fn callee_in_macro(node: Node, source: &Source) -> Option<Range<usize>> {
    let is_called = is_name(node)
        && source.text.get(node.end_byte()..)?.starts_with('(')
        && node.parent()?.kind() == "token_tree";
    is_called.then(|| node.byte_range())
}
