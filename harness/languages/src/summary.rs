//! Summarizes a source file: whether a program can start in it, what it defines, and what it
//! needs from other files.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::{self, descendants, parse};
use crate::{Language, Source};

/// Deeper nodes are not shown to the language's module. Definitions and imports are never so deep,
/// and searching a node's ancestors would be slow.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct FileSummary {
    pub can_start: CanStart,
    /// The top-level names that other files can use.
    pub defines: BTreeSet<String>,
    /// Its functions, as the linker identifies them. No two files of a program share one.
    pub symbols: BTreeSet<String>,
    /// Every identifier in the file.
    pub mentions: BTreeSet<String>,
    /// The paths that it imports or includes. Some have no extension.
    pub imports: Vec<String>,
    /// The package that it declares. Empty if it declares none.
    pub package: String,
    /// The bytes of that declaration.
    pub package_declaration: Range<usize>,
    /// The class after which the file must be named.
    pub public_class: Option<String>,
    /// The class that has `main`, as the runtime names it.
    pub main_class: Option<String>,
    /// Other facts about the file. Each language defines its own tags.
    pub tags: BTreeSet<&'static str>,
    pub has_errors: bool,
}

/// Whether a program can start in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CanStart {
    #[default]
    No,
    /// The file is a script with top-level code, but it may be meant to be imported.
    Perhaps,
    Yes,
}

impl FileSummary {
    pub fn of(language: &Language, source: &Source) -> FileSummary {
        let Some(tree) = parse(source) else { return FileSummary::default() };
        let mut builder = SummaryBuilder { source, summary: FileSummary::default() };
        let mut ancestors: Vec<Node> = Vec::new();
        for node in descendants(tree.root_node()) {
            while ancestors.pop_if(|it| it.end_byte() <= node.start_byte()).is_some() {}
            if syntax::is_name(node) {
                builder.summary.mentions.insert(builder.text(node).to_owned());
            }
            if ancestors.len() < MAX_DEPTH {
                language.module().summarize_node(&mut builder, node, &ancestors);
            }
            ancestors.push(node);
        }
        let mut summary = builder.summary;
        summary.has_errors = tree.root_node().has_error();
        language.module().finish_summary(&mut summary, source);
        // Syntax errors can hide `main` from the parser. The compiler should report those errors.
        let may_hide_main = summary.has_errors && summary.mentions.contains("main");
        if may_hide_main && summary.can_start == CanStart::No {
            summary.can_start = CanStart::Yes;
        }
        summary
    }
}

/// A summary in progress, with helpers for reading nodes.
pub struct SummaryBuilder<'a> {
    source: &'a Source,
    pub summary: FileSummary,
}

impl<'a> SummaryBuilder<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }

    /// The text of a node's field. Empty if the node has no such field.
    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.text(child))
    }

    /// The text of a node's first child of this kind. Empty if there is none.
    pub fn child(&self, node: Node, kind: &str) -> &'a str {
        let child = node.children(&mut node.walk()).find(|child| child.kind() == kind);
        child.map_or("", |child| self.text(child))
    }

    /// Records that a program can start here. The most certain answer is kept.
    pub fn starts(&mut self, can_start: CanStart) {
        self.summary.can_start = self.summary.can_start.max(can_start);
    }

    /// Records that the file defines the name in this field of the node.
    pub fn define(&mut self, node: Node, field: &str) {
        self.summary.defines.insert(self.field(node, field).to_owned());
    }

    /// Records an import. Quotes and angle brackets around the path are removed.
    pub fn import(&mut self, path: &str) {
        self.summary.imports.push(path.trim_matches(['"', '\'', '`', '<', '>']).to_owned());
    }
}
