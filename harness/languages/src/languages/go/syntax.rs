//! Reads Go's syntax tree.

use tree_sitter::Node;

use crate::edits::EditTable;
use crate::summary::{CanStart, FileSummary, SummaryBuilder};
use crate::syntax::{LoopKind, LoopNode, SyntaxTable, descendants, is_name};
use crate::{Pattern, Source};

/// The tag of a file that has a function `init`.
pub const HAS_INIT: &str = "init";
/// The tag of a file that declares a variable outside of any function.
pub const HAS_VARIABLES: &str = "variables";

pub const TABLE: SyntaxTable = SyntaxTable {
    strings: &["interpreted_string_literal", "raw_string_literal", "rune_literal"],
    numbers: &["int_literal"],
    calls: &[("call_expression", "function")],
    functions: &["function_declaration", "method_declaration"],
    lambdas: &["func_literal"],
    declarations: &["const_spec", "var_spec"],
    assignments: &[
        ("short_var_declaration", "left", "right"),
        ("assignment_statement", "left", "right"),
    ],
    name_wrappers: &["expression_list"],
    conditionals: &["if_statement"],
    for_loops: &["for_statement"],
    may_hide_loops: &["goto_statement"],
    not_statements: &["parameter_declaration", "for_clause", "range_clause"],
    implicitly_called: "main init String Error Len Less Swap",
    input_functions: "Scan Scanln Scanf Fscan Fscanln Fscanf ReadString ReadLine ReadRune",
    edits: EDITS,
    ..SyntaxTable::EMPTY
};

const EDITS: EditTable = EditTable {
    operations: &["binary_expression", "assignment_statement", "inc_statement", "dec_statement"],
    other_numbers: &["float_literal"],
    whole_quotient: "float64(int({}))",
    statements: &[
        "expression_statement",
        "assignment_statement",
        "inc_statement",
        "dec_statement",
        "break_statement",
        "continue_statement",
    ],
    empty_statement: "",
    value_holders: &["argument_list", "expression_list"],
    untouched: &["package_clause", "import_declaration"],
    adjusting_functions: "Abs Round Floor Ceil ToLower ToUpper TrimSpace",
    affordable_versions: 16,
    fixes: &[include_str!("fixes.toml")],
    ..EditTable::LIKE_C
};

/// A method is the symbol `Type.name`. It is not among the names that the file defines.
pub fn summarize_node(builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
    let is_top_level = || ancestors.iter().all(|it| it.kind() != "block");
    match node.kind() {
        "package_clause" => {
            builder.summary.package = builder.child(node, "package_identifier").to_owned();
        }
        "import_spec" => builder.import(builder.field(node, "path")),
        "method_declaration" => {
            let receiver = receiver_type(node).map_or("", |it| builder.text(it));
            builder.summary.symbols.insert(format!("{receiver}.{}", builder.field(node, "name")));
        }
        "function_declaration" => {
            let name = builder.field(node, "name");
            add_function(&mut builder.summary, name);
        }
        "var_spec" | "const_spec" | "type_spec" | "type_alias" if is_top_level() => {
            builder.summary.tags.extend((node.kind() == "var_spec").then_some(HAS_VARIABLES));
            for name in node.children_by_field_name("name", &mut node.walk()) {
                let name = Some(name).filter(|it| is_name(*it)).map_or("_", |it| builder.text(it));
                add_name(&mut builder.summary, name);
            }
        }
        _ => {}
    }
}

pub fn finish_summary(summary: &mut FileSummary, source: &Source) {
    static FUNCTION: Pattern = Pattern::new(r"(?m)^func\s+(\w+)");
    if summary.package.is_empty() {
        "main".clone_into(&mut summary.package);
    }
    if summary.has_errors {
        for found in FUNCTION.regex().captures_iter(&source.text) {
            add_function(summary, &found[1]);
        }
        // Otherwise `package main` would be taken for a function that the errors hide.
        summary.mentions.remove("main");
    }
}

fn add_function(summary: &mut FileSummary, name: &str) {
    match name {
        "main" => summary.can_start = CanStart::Yes,
        "init" => summary.tags.extend([HAS_INIT]),
        _ => add_name(summary, name),
    }
}

fn add_name(summary: &mut FileSummary, name: &str) {
    if name != "_" {
        summary.defines.insert(name.to_owned());
        summary.symbols.insert(name.to_owned());
    }
}

/// The name of the type that a method belongs to.
pub fn receiver_type(method: Node<'_>) -> Option<Node<'_>> {
    descendants(method.child_by_field_name("receiver")?).find(|it| it.kind() == "type_identifier")
}

/// The part of a `for` that has `range` or semicolons.
pub fn loop_clause(node: Node<'_>) -> Option<Node<'_>> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor).find(|it| ["for_clause", "range_clause"].contains(&it.kind()))
}

/// A `for` with only a condition, or with nothing, is what other languages call `while`.
pub fn as_loop(node: Node) -> Option<LoopNode> {
    let clause = (node.kind() == "for_statement").then(|| loop_clause(node))?;
    let kind = if clause.is_some() { LoopKind::For } else { LoopKind::While };
    let items = clause.and_then(|it| it.child_by_field_name("right"));
    Some(LoopNode { kind, levels: 1, runs_once: items.map(|it| it.byte_range()) })
}

/// Lets a rule about `sqrt` apply to `math.Sqrt`, and one about `sort` to `sort.Ints`.
pub fn usual_spelling(callee: &str) -> Option<String> {
    static SORTS: Pattern = Pattern::new(
        r"^(?:sort\.(?:Ints|Float64s|Strings|Slice|SliceStable|Stable)$|slices\.Sort)",
    );
    let (package, name) = callee.split_once('.')?;
    let (first, rest) = name.split_at_checked(1)?;
    if SORTS.regex().is_match(callee) {
        return Some(format!("{package}.sort"));
    }
    let is_standard = ["math", "sort", "slices", "strings", "strconv"].contains(&package);
    is_standard.then(|| format!("{package}.{}{rest}", first.to_lowercase()))
}
