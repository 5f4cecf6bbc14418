//! Reads JavaScript's syntax tree.

use tree_sitter::Node;

use crate::edits::EditTable;
use crate::summary::{CanStart, SummaryBuilder};
use crate::syntax::SyntaxTable;

pub const TABLE: SyntaxTable = SyntaxTable {
    strings: &["string", "template_string"],
    string_contents: &["string_fragment"],
    numbers: &["number"],
    calls: &[("call_expression", "function"), ("new_expression", "constructor")],
    functions: &["function_declaration", "generator_function_declaration", "method_definition"],
    lambdas: &["arrow_function", "function_expression"],
    declarations: &["variable_declarator"],
    conditionals: &["if_statement", "while_statement"],
    for_loops: &["for_statement", "for_in_statement"],
    while_loops: &["while_statement", "do_statement"],
    implicitly_called: "constructor toString next",
    iterating_functions: "map filter forEach flatMap reduce Array.from",
    input_functions: "readline stdin question prompt readSync",
    edits: EDITS,
    ..SyntaxTable::EMPTY
};

const EDITS: EditTable = EditTable {
    operations: &[
        "binary_expression",
        "assignment_expression",
        "augmented_assignment_expression",
        "update_expression",
    ],
    operators: &[("===", &["<=", ">=", "!=="]), ("!==", &[">", "<", "==="]), ("**", &["*"])],
    whole_quotient: "Math.trunc({})",
    value_holders: &["arguments", "return_statement", "template_substitution"],
    adjusting_functions: "abs round floor ceil trunc min max",
    adjusting_methods: "toLowerCase toUpperCase trim replace replaceAll reverse sort slice",
    start_conditions: "require.main",
    affordable_versions: 30,
    fixes: &[EditTable::FIXES_FOR_C_STATEMENTS, include_str!("fixes.toml")],
    has_unchecked_names: true,
    search_seconds: 8,
    ..EditTable::LIKE_C
};

/// The tag of a file that uses `import`, `export` or top-level `await`.
pub const ES_MODULE: &str = "es-module";

pub fn summarize_node(builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
    let is_function =
        |it: &Node| it.kind().contains("function") || it.kind() == "method_definition";
    let is_top_level = || !ancestors.iter().any(is_function);
    match node.kind() {
        "import_statement" | "export_statement" => {
            builder.summary.tags.insert(ES_MODULE);
            builder.import(builder.field(node, "source"));
        }
        "await" if is_top_level() => {
            builder.summary.tags.insert(ES_MODULE);
        }
        "call_expression" if ["require", "import"].contains(&builder.field(node, "function")) => {
            builder.import(builder.field(node, "arguments").trim_matches(['(', ')', ' ']));
        }
        "call_expression" | "new_expression" if is_top_level() => builder.starts(CanStart::Perhaps),
        "function_declaration" | "class_declaration" | "variable_declarator" => {
            builder.define(node, "name");
        }
        _ => {}
    }
}
