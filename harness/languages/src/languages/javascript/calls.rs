//! Prepares a JavaScript program for `calls.cjs`. It leaves out the student's own tests and
//! dialogue, and lets the driver see functions that the file does not export.

use std::collections::BTreeSet;

use anyhow::Result;
use tree_sitter::Node;
use viva_model::call::plain_name;

use crate::Source;
use crate::build::job::BuildJob;
use crate::syntax::{descendants, parse, text};

type Names<'a> = BTreeSet<&'a str>;

/// Makes the job run this script in `support`, with the arguments that `calls.cjs` describes.
pub fn start_with_driver(job: &mut BuildJob, script: &str) -> Result<()> {
    job.copy.write("support/calls.cjs", include_str!("calls.cjs"))?;
    job.run.pop();
    job.run.push(job.copy.path(&format!("support/{script}")));
    let roots = job.copy.members.iter().filter(|member| !member.is_imported);
    job.run.extend(roots.map(|member| job.copy.path(&format!("src/{}", member.copy_path))));
    Ok(())
}

pub fn open_files(job: &BuildJob) -> Result<()> {
    let wanted: Vec<_> = job.settings.functions.iter().map(|name| plain_name(name)).collect();
    for member in &job.copy.members {
        let text = opened(&member.parsed.source, &wanted, !member.is_imported);
        job.copy.write(&format!("src/{}", member.copy_path), text)?;
    }
    Ok(())
}

/// The text of a file that tells the driver about its names. Every line keeps its number.
pub fn opened(source: &Source, wanted: &[String], is_root: bool) -> String {
    let Some(tree) = parse(source) else { return source.text.clone() };
    let root = tree.root_node();
    let statements: Vec<_> =
        root.named_children(&mut root.walk()).map(|node| Statement::of(node, source)).collect();
    let mut names: Vec<_> = statements.iter().flat_map(|it| it.declares.iter().copied()).collect();
    names.push("module.exports");
    let mut hello =
        Some(format!("vivaLoading({}, (vivaName) => eval(vivaName));", serde_json::json!(names)));
    let keeps_all = !is_root || root.has_error();
    let kept = needed(&statements, wanted);
    let (mut opened, mut end) = (String::new(), 0);
    for (statement, is_kept) in statements.iter().zip(kept) {
        let node = statement.node;
        opened += &source.text[end..node.start_byte()];
        end = node.end_byte();
        // "use strict" counts only at the start.
        let is_opening = matches!(node.kind(), "comment" | "hash_bang_line")
            || node.child(0).is_some_and(|it| it.kind() == "string");
        if let Some(hello) = hello.take_if(|_| !is_opening) {
            opened += &format!(";{hello}");
        }
        if is_kept || is_opening || keeps_all {
            opened += text(node, source);
        } else {
            opened.push(';');
            opened.extend(text(node, source).matches('\n'));
        }
    }
    opened + &source.text[end..]
}

/// A statement at the top level of a file.
struct Statement<'a> {
    node: Node<'a>,
    declares: Names<'a>,
    /// The top-level names that it may use.
    uses: Names<'a>,
    /// It declares functions or classes, or imports or exports them.
    is_definition: bool,
    /// If it is only a call, what it calls. If it is an assignment, where its left side starts.
    callee: Option<&'a str>,
    target: Option<&'a str>,
}

impl<'a> Statement<'a> {
    fn of(node: Node<'a>, source: &'a Source) -> Self {
        let declaration = node.child_by_field_name("declaration").unwrap_or(node);
        let expression = node.named_child(0).filter(|_| node.kind() == "expression_statement");
        let field = |name| Some(text(expression?.child_by_field_name(name)?, source));
        let is_function =
            |it: Node| it.kind().contains("function") || it.kind().starts_with("class");
        let mut cursor = declaration.walk();
        let mut values = declaration
            .named_children(&mut cursor)
            .filter_map(|it| it.child_by_field_name("value"));
        let is_use =
            |it: &Node| matches!(it.kind(), "identifier" | "shorthand_property_identifier");
        let uses = descendants(node).filter(is_use).filter(|it| !is_local(*it, source));
        let target = field("left").and_then(|left| left.split(['.', '[']).next());
        let mut declares = declared(declaration, source);
        declares.extend(target.filter(|it| Some(*it) == field("left")));
        Statement {
            node,
            declares,
            uses: uses.map(|it| text(it, source)).collect(),
            is_definition: is_function(declaration)
                || values.any(is_function)
                || matches!(node.kind(), "import_statement" | "export_statement")
                || matches!(target, Some("module" | "exports")),
            callee: field("function"),
            target,
        }
    }
}

/// The names that a declaration or a list of parameters introduces.
fn declared<'a>(node: Node<'a>, source: &'a Source) -> Names<'a> {
    let parts = match node.kind() {
        "lexical_declaration" | "variable_declaration" => node
            .named_children(&mut node.walk())
            .filter_map(|it| it.child_by_field_name("name"))
            .collect(),
        "formal_parameters" => node
            .named_children(&mut node.walk())
            .map(|it| it.child_by_field_name("left").unwrap_or(it))
            .collect(),
        "import_statement" | "identifier" => vec![node],
        kind if kind.ends_with("_declaration") => Vec::from_iter(node.child_by_field_name("name")),
        _ => Vec::new(),
    };
    let is_name =
        |it: &Node| matches!(it.kind(), "identifier" | "shorthand_property_identifier_pattern");
    parts.into_iter().flat_map(descendants).filter(is_name).map(|it| text(it, source)).collect()
}

/// Whether a function, a loop or a block around the name declares it.
fn is_local<'a>(name: Node<'a>, source: &'a Source) -> bool {
    /// Finding a parent is slow in a deep tree.
    const MAX_SCOPES: usize = 40;
    let declares = |node| declared(node, source).contains(text(name, source));
    let mut scopes = std::iter::successors(name.parent(), Node::parent).take(MAX_SCOPES);
    scopes.any(|scope| match scope.kind() {
        "statement_block" => scope.named_children(&mut scope.walk()).any(declares),
        "for_in_statement" => scope
            .child_by_field_name("kind")
            .and(scope.child_by_field_name("left"))
            .is_some_and(declares),
        _ => ["parameters", "parameter", "initializer"]
            .into_iter()
            .filter_map(|field| scope.child_by_field_name(field))
            .any(declares),
    })
}

/// For each statement, whether it defines something or sets up what the wanted functions use.
fn needed(statements: &[Statement], wanted: &[String]) -> Vec<bool> {
    let is_wanted = |name: &str| wanted.contains(&plain_name(name));
    let variables: Names = statements
        .iter()
        .filter(|it| !it.is_definition)
        .flat_map(|it| it.declares.clone())
        .collect();
    // A class or an object may have the functions as its methods.
    let has_wanted = |it: &Statement| it.declares.iter().any(|name| is_wanted(name));
    let is_found = statements.iter().any(has_wanted);
    let is_start = |it: &Statement| {
        has_wanted(it)
            || it.target == Some("module")
            || it.target == Some("exports")
            || !is_found && (it.is_definition || !it.declares.is_empty())
    };
    let mut kept: Vec<_> = statements.iter().map(is_start).collect();
    loop {
        let names: Names = statements
            .iter()
            .zip(&kept)
            .filter(|it| *it.1)
            .flat_map(|it| it.0.uses.clone())
            .collect();
        let data = &names & &variables;
        let is_needed = |it: &Statement| {
            let function = statements.iter().find(|other| {
                other.is_definition && it.callee.is_some_and(|name| other.declares.contains(name))
            });
            match (it.callee, function) {
                (Some(name), Some(function)) => {
                    let is_test =
                        is_wanted(name) || ["main", "test"].iter().any(|it| name.starts_with(it));
                    !(is_test || data.is_disjoint(&(&it.uses | &function.uses)))
                }
                (Some(name), None) if name.starts_with("console.") => false,
                _ if !it.declares.is_empty() => !it.declares.is_disjoint(&names),
                _ => {
                    !it.uses.is_disjoint(&data)
                        || it.target.is_some_and(|name| {
                            names.contains(name)
                                || it.uses.contains("Array")
                                || it.uses.contains("String")
                        })
                }
            }
        };
        match statements.iter().zip(&kept).position(|(it, is_kept)| !is_kept && is_needed(it)) {
            Some(index) => kept[index] = true,
            None => {
                return statements
                    .iter()
                    .zip(kept)
                    .map(|(it, is_kept)| is_kept || it.is_definition)
                    .collect();
            }
        }
    }
}
