//! Reads Python's syntax tree.

use tree_sitter::Node;
use viva_model::submission::paths;

use crate::edits::EditTable;
use crate::summary::{CanStart, SummaryBuilder};
use crate::syntax::{LoopKind, LoopNode, SyntaxTable};

pub const TABLE: SyntaxTable = SyntaxTable {
    strings: &["string"],
    numbers: &["integer"],
    calls: &[("call", "function")],
    functions: &["function_definition"],
    lambdas: &["lambda"],
    assignments: &[("assignment", "left", "right")],
    conditionals: &["if_statement", "while_statement"],
    for_loops: &["for_statement"],
    while_loops: &["while_statement"],
    iterating_functions: "map filter reduce accumulate filterfalse compress starmap",
    input_functions: "input raw_input readline stdin",
    edits: EDITS,
    ..SyntaxTable::EMPTY
};

const EDITS: EditTable = EditTable {
    operations: &[
        "binary_operator",
        "comparison_operator",
        "boolean_operator",
        "assignment",
        "augmented_assignment",
    ],
    operators: &[
        ("and", &["or"]),
        ("or", &["and"]),
        ("/", &["//", "*"]),
        ("//", &["/", "%"]),
        ("%", &["//"]),
        ("**", &["*"]),
        ("//=", &["/="]),
    ],
    negations: &["not_operator", "unary_operator"],
    other_numbers: &["float"],
    booleans: ["True", "False"],
    never: "False",
    whole_quotient: "",
    empty_statement: "pass",
    adjusting_functions: "abs fabs round floor ceil sorted reversed set min max",
    adjusting_methods: "lower upper casefold title capitalize strip lstrip rstrip replace copy",
    start_conditions: "__name__",
    affordable_versions: 60,
    fixes: &[include_str!("fixes.toml")],
    has_unchecked_names: true,
    search_seconds: 6,
    ..EditTable::LIKE_C
};

const COMPREHENSIONS: [&str; 4] =
    ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];

pub fn summarize_node(builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
    match node.kind() {
        "import_statement" | "import_from_statement" => summarize_import(builder, node),
        "function_definition" => builder.define(node, "name"),
        "class_definition" => {
            builder.define(node, "name");
            if is_annotated_early(builder, node, ancestors[0]) {
                builder.summary.tags.insert("early-annotation");
            }
        }
        "assignment" if ancestors.len() <= 2 => builder.define(node, "left"),
        "if_statement" if builder.field(node, "condition").contains("__main__") => {
            builder.starts(CanStart::Yes);
        }
        "call" if ancestors.iter().all(|it| it.kind() != "function_definition") => {
            builder.starts(CanStart::Perhaps);
        }
        _ => {}
    }
}

/// Whether an annotation names this class before the end of its definition. Before Python 3.14, that
/// is an error, except within a function's body.
fn is_annotated_early(builder: &SummaryBuilder, class: Node, root: Node) -> bool {
    let (name, text) = (builder.field(class, "name"), builder.text(root));
    let is_evaluated = |node: Node| {
        let above = || std::iter::successors(node.parent(), Node::parent);
        let is_body = |it: Node| {
            it.kind() == "block" && it.parent().is_some_and(|it| it.kind() == "function_definition")
        };
        node.kind() == "identifier"
            && above().any(|it| it.kind() == "type")
            && !above().any(is_body)
    };
    let start = root.start_byte();
    let mut uses = text[..class.end_byte() - start].match_indices(name).map(|(at, _)| start + at);
    let is_early = |at: usize| {
        let node = root.descendant_for_byte_range(at, at + name.len());
        node.is_some_and(|it| builder.text(it) == name && is_evaluated(it))
    };
    let is_imported = builder.summary.imports.iter().any(|it| paths::name(it) == name);
    !name.is_empty()
        && !is_imported
        && !text.contains("from __future__ import")
        && uses.any(is_early)
}

/// `from a.b import c` may need `a`, `a/b` and `a/b/c`. A relative import starts with `./`.
fn summarize_import(builder: &mut SummaryBuilder, node: Node) {
    let module = builder.field(node, "module_name");
    let dotted = module.trim_start_matches('.');
    let prefix = match module.len() - dotted.len() {
        0 => String::new(),
        dots => format!("./{}", "../".repeat(dots - 1)),
    };
    let mut cursor = node.walk();
    let names = node.children_by_field_name("name", &mut cursor);
    let names: Vec<_> = names.filter_map(|it| builder.text(it).split_whitespace().next()).collect();
    for name in names.into_iter().chain([""]) {
        let parts: Vec<_> =
            dotted.split('.').chain(name.split('.')).filter(|it| !it.is_empty()).collect();
        for count in 1..=parts.len() {
            builder.import(&format!("{prefix}{}", parts[..count].join("/")));
        }
    }
}

/// A comprehension is one level of loop for each of its `for` clauses.
pub fn comprehension(node: Node) -> Option<LoopNode> {
    if !COMPREHENSIONS.contains(&node.kind()) {
        return None;
    }
    let mut cursor = node.walk();
    let mut clauses = node.children(&mut cursor).filter(|it| it.kind() == "for_in_clause");
    let runs_once = clauses.next()?.child_by_field_name("right").map(|items| items.byte_range());
    Some(LoopNode { kind: LoopKind::Chain, levels: 1 + clauses.count(), runs_once })
}
