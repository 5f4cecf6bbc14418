//! Reads the syntax trees of C and C++.

use tree_sitter::Node;

use crate::edits::EditTable;
use crate::summary::{CanStart, SummaryBuilder};
use crate::syntax::{SyntaxTable, words};

pub const C_TABLE: SyntaxTable = SyntaxTable {
    strings: &["string_literal", "char_literal"],
    numbers: &["number_literal"],
    array_sizes: &["array_declarator"],
    calls: &[("call_expression", "function")],
    functions: &["function_definition"],
    declarations: &["init_declarator"],
    name_wrappers: &["parenthesized_declarator"],
    conditionals: &["if_statement", "while_statement", "preproc_if"],
    for_loops: &["for_statement"],
    while_loops: &["while_statement", "do_statement"],
    may_hide_loops: &["goto_statement"],
    macro_bodies: &["preproc_arg"],
    not_statements: &["compound_statement", "parameter_declaration"],
    implicitly_called: "main",
    input_functions: "scanf scanf_s fgets gets getchar getline getch _getch stdin",
    edits: C_EDITS,
    ..SyntaxTable::EMPTY
};

const C_EDITS: EditTable = EditTable {
    // The body of a macro counts only if it is a number.
    other_numbers: &["preproc_arg"],
    never: "0",
    untouched: &["array_declarator"],
    adjusting_functions: "abs labs llabs fabs fabsf round floor ceil tolower toupper min max fmin fmax",
    fixes: &[
        EditTable::FIXES_FOR_C_STATEMENTS,
        EditTable::FIXES_FOR_C_TYPES,
        include_str!("fixes.toml"),
    ],
    search_seconds: 6,
    ..EditTable::LIKE_C
};

pub const CPP_TABLE: SyntaxTable = SyntaxTable {
    strings: &["string_literal", "raw_string_literal", "char_literal"],
    lambdas: &["lambda_expression"],
    name_wrappers: &["parenthesized_declarator", "reference_declarator"],
    for_loops: &["for_statement", "for_range_loop"],
    not_statements: &["compound_statement", "parameter_declaration", "condition_clause"],
    iterating_functions: "for_each generate generate_n transform copy_if accumulate",
    input_functions: "cin getline",
    edits: EditTable { never: "false", affordable_versions: 12, search_seconds: 15, ..C_EDITS },
    ..C_TABLE
};

pub fn summarize_node(builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
    let is_body = |it: &Node| matches!(it.kind(), "compound_statement" | "field_declaration_list");
    let is_top_level = || !ancestors.iter().any(is_body);
    match node.kind() {
        "preproc_include" => builder.import(builder.field(node, "path")),
        "preproc_arg" => {
            let names = words(builder.text(node));
            builder.summary.mentions.extend(names.map(str::to_owned));
        }
        "function_definition" | "declaration" if is_top_level() => {
            if builder.child(node, "storage_class_specifier").is_empty() {
                for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                    summarize_declarator(builder, declarator, node.kind() == "function_definition");
                }
            }
            // In old C, `main() {...}` has no return type. The parser reads `main` as a type here,
            // or as a call below.
            if builder.text(node).starts_with("main") && builder.field(node, "type") == "main" {
                builder.starts(CanStart::Yes);
            }
        }
        "call_expression" if is_top_level() && builder.field(node, "function") == "main" => {
            builder.starts(CanStart::Yes);
        }
        _ => {}
    }
}

fn summarize_declarator(builder: &mut SummaryBuilder, declarator: Node, is_function: bool) {
    let text = builder.text(declarator);
    let head = text.split(['(', '=', '[']).next().unwrap_or_default();
    let has_parameters = text[head.len()..].starts_with('(');
    if !is_function && has_parameters && declarator.kind() != "init_declarator" {
        // A prototype defines nothing.
        return;
    }
    let names: Vec<_> = words(head).filter(|name| !name.is_empty()).collect();
    if is_function {
        if matches!(names[..], ["main" | "_tmain"]) {
            builder.starts(CanStart::Yes);
        }
        builder.summary.symbols.insert(text.split_whitespace().collect());
    }
    builder.summary.defines.extend(names.into_iter().map(str::to_owned));
}

/// Whether the node is a declaration such as `void show(int);`. The type must be primitive,
/// because `Account account(balance);` has the same syntax and does use its type.
pub fn is_prototype(node: Node) -> bool {
    let has = |field, kind| node.child_by_field_name(field).is_some_and(|it| it.kind() == kind);
    matches!(node.kind(), "declaration" | "field_declaration")
        && has("declarator", "function_declarator")
        && has("type", "primitive_type")
}
