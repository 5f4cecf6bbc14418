//! Reads Java's syntax tree.

use tree_sitter::Node;

use crate::edits::EditTable;
use crate::summary::{CanStart, SummaryBuilder};
use crate::syntax::SyntaxTable;

pub const TABLE: SyntaxTable = SyntaxTable {
    strings: &["string_literal", "character_literal"],
    string_contents: &["string_fragment"],
    numbers: &["decimal_integer_literal"],
    array_sizes: &["dimensions_expr"],
    calls: &[("object_creation_expression", "type")],
    functions: &["method_declaration", "constructor_declaration"],
    lambdas: &["lambda_expression"],
    declarations: &["variable_declarator"],
    conditionals: &["if_statement", "while_statement"],
    for_loops: &["for_statement", "enhanced_for_statement"],
    while_loops: &["while_statement", "do_statement"],
    implicitly_called: "main run call toString next hasNext iterator",
    iterating_functions: "map filter forEach forEachOrdered flatMap reduce mapToObj mapToInt \
        removeIf iterate generate takeWhile setAll",
    input_functions: "readLine nextLine nextInt",
    edits: EDITS,
    ..SyntaxTable::EMPTY
};

const EDITS: EditTable = EditTable {
    other_numbers: &["decimal_floating_point_literal"],
    untouched: &["annotation"],
    adjusting_functions: "abs round floor ceil min max toLowerCase toUpperCase",
    adjusting_methods: "toLowerCase toUpperCase trim strip replace replaceAll reverse clone",
    affordable_versions: 16,
    fixes: &[
        EditTable::FIXES_FOR_C_STATEMENTS,
        EditTable::FIXES_FOR_C_TYPES,
        include_str!("fixes.toml"),
    ],
    ..EditTable::LIKE_C
};

/// The tag of a file whose `main` is not `public static` with a `String[]` parameter.
const SHORT_MAIN: &str = "short-main";

pub fn summarize_node(builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
    let name = builder.field(node, "name");
    if node.kind() == "package_declaration" {
        let package = builder.text(node).trim_start_matches("package").trim_end_matches(';');
        builder.summary.package = package.split_whitespace().collect();
        builder.summary.package_declaration = node.byte_range();
    } else if is_type(&node) && ancestors.len() == 1 {
        builder.define(node, "name");
        if builder.child(node, "modifiers").contains("public") {
            builder.summary.public_class.get_or_insert(name.to_owned());
        }
    } else if node.kind() == "method_declaration" && name == "main" {
        summarize_main(builder, node, ancestors);
    }
}

fn is_type(node: &Node) -> bool {
    let kinds = ["class", "interface", "enum", "record", "annotation_type"];
    node.kind().strip_suffix("_declaration").is_some_and(|kind| kinds.contains(&kind))
}

/// If a file has several `main` methods, a traditional one in the public class is preferred.
fn summarize_main(builder: &mut SummaryBuilder, method: Node, ancestors: &[Node]) {
    let modifiers = builder.child(method, "modifiers");
    let parameters = builder.field(method, "parameters");
    let takes_strings = parameters.contains("String") && parameters.contains(['[', '.']);
    let takes_nothing = parameters.trim_matches(['(', ')', ' ']).is_empty();
    let is_traditional =
        takes_strings && modifiers.contains("public") && modifiers.contains("static");
    let classes: Vec<_> =
        ancestors.iter().filter(|it| is_type(it)).map(|it| builder.field(*it, "name")).collect();
    let summary = &mut builder.summary;
    let is_in_public_class = summary.public_class.as_deref() == classes.first().copied();
    let is_best_so_far = summary.can_start == CanStart::No
        || is_traditional && (summary.tags.contains(SHORT_MAIN) || is_in_public_class);
    if (takes_strings || takes_nothing) && is_best_so_far {
        summary.main_class = (!classes.is_empty()).then(|| classes.join("$"));
        if is_traditional {
            summary.tags.remove(SHORT_MAIN);
        } else {
            summary.tags.insert(SHORT_MAIN);
        }
        builder.starts(CanStart::Yes);
    }
}
