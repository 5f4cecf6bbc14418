//! Finds the versions that made a compiler reject the combined source.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;
use viva_model::submission::paths;

use super::plan::PlannedFile;
use super::sites::{EditedCopy, SiteKind};
use super::table::SiteTable;
use super::text::{CombinedText, Origin};
use crate::{Language, syntax};

/// A compile that failed.
pub struct Rejection<'a> {
    pub language: &'static Language,
    pub table: &'static SiteTable,
    pub file: &'a PlannedFile<'a>,
    pub combined: &'a CombinedText,
    pub output: &'a str,
}

impl Rejection<'_> {
    /// The versions that have errors of their own.
    pub fn broken(&self) -> BTreeSet<usize> {
        let mut broken = self.versions_at(self.error_lines());
        let unknown = self.table.unknown_name.regex().captures_iter(self.output);
        let names = unknown.filter_map(|found| found.iter().skip(1).flatten().next());
        for name in names.map(|name| name.as_str()).collect::<BTreeSet<_>>() {
            broken.extend(self.using_out_of_scope(name));
        }
        if broken.is_empty() {
            let related = self.table.related_line.regex().captures_iter(self.output);
            broken = self.versions_at(related.filter_map(|found| found["line"].parse().ok()));
        }
        broken
    }

    /// If the errors are in the student's own lines: the versions that are likeliest to be the
    /// cause. Each may compile by itself.
    pub fn suspects(&self) -> BTreeSet<usize> {
        let functions: Vec<_> = self.error_lines().filter_map(|it| self.function_at(it)).collect();
        let is_near = |it: &EditedCopy| functions.iter().any(|all| all.contains(&it.site.start));
        if self.table.too_large.regex().is_match(self.output) {
            return self.largest(is_near);
        }
        let near_statements =
            self.versions_with(|it| is_near(it) && it.site.kind == SiteKind::Statements);
        if near_statements.is_empty() { self.versions_with(is_near) } else { near_statements }
    }

    pub fn blames_original(&self) -> bool {
        let is_original = |line| matches!(self.combined.origin(line), Some(Origin::Original(_)));
        self.error_lines().any(is_original)
    }

    /// The versions with the longest of these copies, which have a third of their text.
    fn largest(&self, counts: impl Fn(&EditedCopy) -> bool) -> BTreeSet<usize> {
        let bytes =
            |all: &[EditedCopy]| all.iter().filter(|it| counts(it)).map(|it| it.text.len()).sum();
        let sizes = self.file.copies.iter().map(|(version, copies)| (bytes(copies), *version));
        let mut sizes: Vec<(usize, usize)> = sizes.collect();
        sizes.sort();
        let mut left = sizes.iter().map(|(bytes, _)| bytes).sum::<usize>().div_ceil(3);
        let mut largest = BTreeSet::new();
        while let Some((bytes, version)) = sizes.pop().filter(|_| left > 0) {
            left = left.saturating_sub(bytes);
            largest.insert(version);
        }
        largest
    }

    fn error_lines(&self) -> impl Iterator<Item = usize> {
        let errors = self.language.error.regex().captures_iter(self.output);
        let here = errors.filter(|found| {
            paths::name(&found["file"]) == paths::name(&self.file.member.copy_path)
        });
        here.filter_map(|found| found["line"].parse().ok())
    }

    fn versions_at(&self, lines: impl Iterator<Item = usize>) -> BTreeSet<usize> {
        let versions = |line| match self.combined.origin(line) {
            Some(Origin::Versions(versions)) => versions.clone(),
            _ => Vec::new(),
        };
        lines.flat_map(versions).collect()
    }

    fn versions_with(&self, test: impl Fn(&EditedCopy) -> bool) -> BTreeSet<usize> {
        let found = self.file.copies.iter().filter(|(_, copies)| copies.iter().any(&test));
        found.map(|(version, _)| *version).collect()
    }

    /// The bytes of the outermost function around a line.
    fn function_at(&self, line: usize) -> Option<Range<usize>> {
        let Origin::Original(byte) = self.combined.origin(line)? else { return None };
        let root = self.file.tree.root_node();
        let kinds = self.language.module().syntax().functions;
        let functions = syntax::descendants(root).filter(|it| kinds.contains(&it.kind()));
        let from_line_start =
            |it: Node| it.start_byte() - it.start_position().column..it.end_byte();
        functions.map(from_line_start).find(|it| it.start <= *byte && *byte <= it.end)
    }

    /// The versions that use a name where the original neither uses it nor can see its declaration.
    fn using_out_of_scope(&self, name: &str) -> BTreeSet<usize> {
        let root = self.file.tree.root_node();
        let is_use =
            |it: &Node| syntax::is_name(*it) && syntax::text(*it, self.file.source) == name;
        // A name is certainly known from any mention of it to the end of the block around that.
        let scope = |mention: Node| {
            let around: Vec<_> = std::iter::successors(Some(mention), Node::parent).collect();
            let is_scope = |it: &&Node| {
                let table = self.language.module().syntax();
                let is_named_here = table.functions.contains(&it.kind())
                    && !around.iter().any(|it| it.kind().starts_with("parameter"));
                let lists = [self.table.blocks, table.for_loops, table.functions];
                lists.iter().any(|kinds| kinds.contains(&it.kind())) && !is_named_here
            };
            mention.start_byte()..around.iter().find(is_scope).unwrap_or(&root).end_byte()
        };
        let scopes: Vec<_> = syntax::descendants(root).filter(is_use).map(scope).collect();
        self.versions_with(|EditedCopy { site, text }| {
            let is_known = |it: &Range<usize>| it.start < site.end && site.start < it.end;
            !scopes.iter().any(is_known) && is_used_first(name, text)
        })
    }
}

/// Whether the first mention of a name in some code is a use. A declaration has another word just
/// before the name, a member has a dot or an arrow, and a string has an open quote.
fn is_used_first(name: &str, code: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut mentions =
        code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
    let first = mentions.find(|(before, after)| {
        let is_quoted = before.matches('"').count() % 2 == 1;
        !before.ends_with(is_letter) && !after.starts_with(is_letter) && !is_quoted
    });
    first.is_some_and(|(before, _)| {
        let before = before.trim_end();
        !before.ends_with(|c| is_letter(c) || c == '.') && !before.ends_with("->")
    })
}
