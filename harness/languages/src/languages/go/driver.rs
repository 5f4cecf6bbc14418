//! Generates the list of a Go program's functions, from which `calls.go` calls them by name.

use anyhow::Result;
use tree_sitter::Node;

use super::packages;
use super::syntax::{HAS_VARIABLES, receiver_type};
use crate::Source;
use crate::build::job::BuildJob;
use crate::calls::signature::on_one_line;
use crate::syntax::{self, descendants};

/// The driver is a package of its own, so that the student's names cannot clash with its names.
pub const PACKAGE: &str = "viva/calls";
pub const FILES: [(&str, &str); 2] = [
    ("support/calls/calls.go", include_str!("calls.go")),
    ("support/calls/values.go", include_str!("values.go")),
];
/// What those files import.
pub const IMPORTS: [&str; 9] =
    ["encoding/hex", "fmt", "io", "math", "os", "reflect", "runtime", "strconv", "strings"];

/// The driver starts in the last `init` and ends the program, so the student's `main` never runs.
pub fn add(job: &mut BuildJob) -> Result<()> {
    let (mut imports, mut entries) = (String::new(), String::new());
    for (number, package) in packages::in_build_order(job).iter().enumerate() {
        let prefix = if package.path == "main" { String::new() } else { format!("viva{number}.") };
        let mut own = String::new();
        for member in &package.members {
            own += &entries_of(&member.parsed.source, &prefix);
            // Any other name may be a function too, such as a variable that holds one.
            let names = member.parsed.summary.defines.iter();
            own.extend(names.map(|name| format!("{{Name: `{name}`}},\n")));
        }
        if !prefix.is_empty() && own.contains(&prefix) {
            imports += &format!("import viva{number} \"{}\"\n", package.path);
        }
        entries.insert_str(0, &own);
    }
    let has_variables = job.copy.summaries().any(|it| it.tags.contains(HAS_VARIABLES));
    let list = format!(
        "package main\nimport vivaCalls \"{PACKAGE}\"\n{imports}\
         func init() {{\nvivaCalls.Run({has_variables}, []vivaCalls.Function{{\n{entries}}})\n}}\n"
    );
    for (path, text) in FILES.into_iter().chain([("support/list.go", list.as_str())]) {
        job.copy.write(path, text)?;
    }
    job.extra_sources.push(job.copy.path("support/list.go"));
    Ok(())
}

/// `prefix` goes before the names of a package other than the main one.
fn entries_of(source: &Source, prefix: &str) -> String {
    let Some(tree) = syntax::parse(source) else { return String::new() };
    let root = tree.root_node();
    let mut nodes = Vec::new();
    for node in root.named_children(&mut root.walk()) {
        match node.kind() {
            "function_declaration" | "method_declaration" => nodes.push(node),
            "type_declaration" => nodes.extend(node.named_children(&mut node.walk())),
            _ => {}
        }
    }
    nodes.into_iter().filter_map(|node| entry(node, source, prefix)).collect()
}

/// An entry has no value if it is generic, or if its package does not export it.
fn entry(node: Node, source: &Source, prefix: &str) -> Option<String> {
    let text = |node: Node| syntax::text(node, source);
    let name = text(node.child_by_field_name("name")?);
    let is_visible = |name: &str| prefix.is_empty() || name.starts_with(char::is_uppercase);
    let is_generic = node.child_by_field_name("type_parameters").is_some()
        || node.child_by_field_name("receiver").is_some_and(|it| text(it).contains('['));
    let (kind, value) = match (node.kind(), receiver_type(node).map(text)) {
        (_, Some(owner)) => {
            ("Method", is_visible(owner).then(|| format!("(*{prefix}{owner}).{name}")))
        }
        ("function_declaration", _) if ["main", "init", "_"].contains(&name) => return None,
        ("function_declaration", _) => ("Plain", Some(format!("{prefix}{name}"))),
        _ if descendants(node).any(|it| it.kind() == "interface_type") => return None,
        _ => ("Type", Some(format!("(*{prefix}{name})(nil)"))),
    };
    let value = value.filter(|_| is_visible(name) && !is_generic).unwrap_or("nil".to_owned());
    let end = node.child_by_field_name("body").map_or(node.end_byte(), |it| it.start_byte());
    let head = on_one_line(&source.text[node.start_byte()..end]).replace('`', "'");
    Some(format!("{{Name: `{name}`, Kind: vivaCalls.{kind}, Head: `{head}`, Value: {value}}},\n"))
}
