//! Finds the names that a file expects its package to define.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use tree_sitter::Node;
use viva_model::submission::paths;

use crate::build::group::ParsedFile;
use crate::syntax::{self, descendants, is_name};

/// Nodes at whose end the names that are declared in them go out of use.
const SCOPES: [&str; 14] = [
    "block",
    "function_declaration",
    "method_declaration",
    "func_literal",
    "function_type",
    "method_elem",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "expression_case",
    "type_case",
    "default_case",
    "communication_case",
];

/// The names that the file uses, apart from fields, local variables and imported packages.
pub fn free_names(file: &ParsedFile) -> BTreeSet<String> {
    let tree = syntax::parse(&file.source).filter(|_| !file.summary.has_errors);
    let Some(tree) = tree else { return file.summary.mentions.clone() };
    let mut locals: HashMap<&str, Vec<Range<usize>>> = HashMap::new();
    let (mut free, mut scope_ends) = (BTreeSet::new(), Vec::new());
    for node in descendants(tree.root_node()) {
        while scope_ends.pop_if(|end| *end <= node.start_byte()).is_some() {}
        if SCOPES.contains(&node.kind()) {
            scope_ends.push(node.end_byte());
        }
        // In `total := total(list)`, the second `total` is not yet the variable.
        if let Some(&end) = scope_ends.last() {
            for name in declared_names(node) {
                let places = locals.entry(syntax::text(name, &file.source)).or_default();
                places.extend([node.end_byte()..end, name.byte_range()]);
            }
        }
        if ["identifier", "type_identifier"].contains(&node.kind()) {
            let name = syntax::text(node, &file.source);
            let mut places = locals.get(name).into_iter().flatten().rev();
            if !places.any(|it| it.contains(&node.start_byte())) {
                free.insert(name.to_owned());
            }
        }
    }
    for import in &file.summary.imports {
        free.remove(paths::name(import));
    }
    free
}

/// The variables, constants or parameters that a node declares.
pub fn declared_names(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let names: Vec<_> = match node.kind() {
        "var_spec" | "const_spec" | "parameter_declaration" | "variadic_parameter_declaration" => {
            node.children_by_field_name("name", &mut cursor).collect()
        }
        "short_var_declaration" | "range_clause" | "receive_statement" => {
            let declares = node.children(&mut node.walk()).any(|it| it.kind() == ":=");
            let left = node.child_by_field_name("left").filter(|_| declares);
            left.map(|it| it.named_children(&mut cursor).collect()).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    names.into_iter().filter(|it| is_name(*it)).collect()
}
