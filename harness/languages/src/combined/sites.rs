//! Finds the sites of a patch, by comparing the syntax trees before and after it.
//!
//! Both trees are needed, because a small change can alter the structure around it. A statement
//! that is inserted after `if (a)` pushes the next one out of the `if`, for example.

use std::ops::Range;

use tree_sitter::{InputEdit, Node, Parser, Point, Tree};

use super::table::{Role, SiteTable, Wrapper};
use super::text::with_additions;
use crate::edits::Patch;
use crate::{Language, Source, syntax};

/// A change that is nested more deeply is given a site further out.
const MAX_DEPTH: usize = 200;
/// How many statements may be skipped to find one that both lists have.
const MAX_SKIPPED: usize = 6;

/// A part of the original file, beside which edited copies can stand.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub start: usize,
    /// It equals `start` where statements are inserted.
    pub end: usize,
    pub kind: SiteKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteKind {
    Statements,
    Value(Wrapper),
    Effect(Wrapper),
    Global(Wrapper),
}

/// What one version has in place of a site.
#[derive(Clone, Debug, PartialEq)]
pub struct EditedCopy {
    pub site: Site,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub enum Placement {
    Copies(Vec<EditedCopy>),
    SyntaxError,
    NoSite,
}

pub struct SiteFinder<'a> {
    table: &'static SiteTable,
    source: &'a Source,
    tree: &'a Tree,
    parser: Parser,
}

impl<'a> SiteFinder<'a> {
    pub fn new(table: &'static SiteTable, source: &'a Source, tree: &'a Tree) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&Language::named(&source.language)?.module().grammar()).ok()?;
        Some(SiteFinder { table, source, tree, parser })
    }

    pub fn place(&mut self, patch: &Patch) -> Placement {
        let edited = Source { text: patch.apply(&self.source.text), ..self.source.clone() };
        let Some(tree) = self.parse(patch, &edited) else { return Placement::NoSite };
        let (old, new) = (self.tree.root_node(), tree.root_node());
        if new.has_error() && !old.has_error() {
            return Placement::SyntaxError;
        }
        let comparison = Comparison { table: self.table, old: self.source, new: &edited };
        comparison.nodes(old, new, 0).map_or(Placement::NoSite, Placement::Copies)
    }

    /// Reuses the parts of the tree that the patch leaves alone.
    fn parse(&mut self, patch: &Patch, edited: &Source) -> Option<Tree> {
        let mut tree = self.tree.clone();
        let before = self.source.text.as_bytes();
        for change in patch.changes.iter().rev() {
            let Range { start, end } = change.bytes;
            let start_position = advanced(Point::default(), &before[..start]);
            tree.edit(&InputEdit {
                start_byte: start,
                old_end_byte: end,
                new_end_byte: start + change.text.len(),
                start_position,
                old_end_position: advanced(start_position, &before[start..end]),
                new_end_position: advanced(start_position, change.text.as_bytes()),
            });
        }
        self.parser.parse(&edited.text, Some(&tree))
    }
}

fn advanced(from: Point, text: &[u8]) -> Point {
    match text.iter().rposition(|byte| *byte == b'\n') {
        None => Point::new(from.row, from.column + text.len()),
        Some(last) => {
            let rows = text.iter().filter(|byte| **byte == b'\n').count();
            Point::new(from.row + rows, text.len() - last - 1)
        }
    }
}

struct Comparison<'a> {
    table: &'static SiteTable,
    old: &'a Source,
    new: &'a Source,
}

/// A node's children, without the comments.
struct Children<'a> {
    parent: Node<'a>,
    nodes: Vec<Node<'a>>,
}

impl<'a> Children<'a> {
    fn of(parent: Node<'a>) -> Self {
        let is_code = |node: &Node| !node.is_extra() || node.is_error();
        Children { parent, nodes: parent.children(&mut parent.walk()).filter(is_code).collect() }
    }
}

impl Comparison<'_> {
    fn are_equal(&self, old: Node, new: Node) -> bool {
        syntax::text(old, self.old) == syntax::text(new, self.new)
    }

    /// The copies that turn `old` into `new`, if all of their sites are below `old`.
    fn nodes(&self, old: Node, new: Node, depth: usize) -> Option<Vec<EditedCopy>> {
        if old.kind_id() != new.kind_id() || depth > MAX_DEPTH {
            return None;
        }
        let kind = old.kind();
        let (old, new) = (Children::of(old), Children::of(new));
        if self.table.blocks.contains(&kind) || self.table.statement_lists.contains(&kind) {
            return self.lists(&old, &new, depth);
        }
        let all = self.pairs(&old, &new, 0..old.nodes.len(), 0..new.nodes.len(), depth)?;
        // The difference may be in text that belongs to no child, as in a literal.
        (!all.is_empty()).then_some(all)
    }

    /// Compares some children one by one.
    fn pairs(
        &self,
        old: &Children,
        new: &Children,
        removed: Range<usize>,
        added: Range<usize>,
        depth: usize,
    ) -> Option<Vec<EditedCopy>> {
        if removed.len() != added.len() {
            return None;
        }
        let mut copies = Vec::new();
        for (&before, &after) in old.nodes[removed].iter().zip(&new.nodes[added]) {
            if self.are_equal(before, after) {
                continue;
            }
            if let Some(inner) = self.nodes(before, after, depth + 1) {
                copies.extend(inner);
                continue;
            }
            let role = (self.table.role)(before, old.parent, self.old);
            if role != (self.table.role)(after, new.parent, self.new) {
                return None;
            }
            let kind = match role {
                Role::Statement => SiteKind::Statements,
                Role::Value(wrapper) => SiteKind::Value(wrapper),
                Role::Effect(wrapper) => SiteKind::Effect(wrapper),
                Role::Global(wrapper) => SiteKind::Global(wrapper),
                Role::Declaration | Role::Other => return None,
            };
            copies.push(self.copy(before.byte_range(), kind, &[after]));
        }
        Some(copies)
    }

    /// Compares two lists of statements, in which some may be inserted, removed or moved.
    fn lists(&self, old: &Children, new: &Children, depth: usize) -> Option<Vec<EditedCopy>> {
        let (mut copies, mut at, mut new_at) = (Vec::new(), 0, 0);
        while at < old.nodes.len() || new_at < new.nodes.len() {
            let (skipped, new_skipped) = self.next_equal(&old.nodes[at..], &new.nodes[new_at..]);
            let (removed, added) = (at..at + skipped, new_at..new_at + new_skipped);
            let found = self.pairs(old, new, removed.clone(), added.clone(), depth);
            let Some(found) = found.or_else(|| self.replacement(old, new, &removed, &added)) else {
                copies.push(self.rest_of_block(old, new, at, new_at)?);
                break;
            };
            copies.extend(found);
            at = old.nodes.len().min(removed.end + 1);
            new_at = new.nodes.len().min(added.end + 1);
        }
        Some(copies)
    }

    /// How many nodes of each list come before the nearest one that is in both.
    fn next_equal(&self, old: &[Node], new: &[Node]) -> (usize, usize) {
        let mut nearest_first =
            (0..=MAX_SKIPPED).flat_map(|sum| (0..=sum).map(move |one| (one, sum - one)));
        let found = nearest_first.find(|&(at, new_at)| {
            old.get(at).zip(new.get(new_at)).is_some_and(|(old, new)| self.are_equal(*old, *new))
        });
        found.unwrap_or_else(|| {
            let from_end = old.iter().rev().zip(new.iter().rev());
            let equal = from_end.take_while(|(old, new)| self.are_equal(**old, **new)).count();
            (old.len() - equal, new.len() - equal)
        })
    }

    /// The first removed statement gets all the added ones as its copy, and the others get none.
    fn replacement(
        &self,
        old: &Children,
        new: &Children,
        removed: &Range<usize>,
        added: &Range<usize>,
    ) -> Option<Vec<EditedCopy>> {
        let (before, after) = (&old.nodes[removed.clone()], &new.nodes[added.clone()]);
        if !self.have_roles(before, old.parent, self.old, &[Role::Statement])
            || !self.have_roles(after, new.parent, self.new, &[Role::Statement])
        {
            return None;
        }
        let Some((first, others)) = before.split_first() else {
            let previous = old.nodes[removed.start.checked_sub(1)?];
            // The original must stay last in its block, or it would no longer be the block's value.
            if self.table.blocks_have_values
                && removed.end + 1 == old.nodes.len()
                && self.have_roles(&[previous], old.parent, self.old, &[Role::Statement])
            {
                let edited = &new.nodes[added.start - 1..added.end];
                return Some(vec![self.copy(previous.byte_range(), SiteKind::Statements, edited)]);
            }
            let gap = previous.end_byte();
            return Some(vec![self.copy(gap..gap, SiteKind::Statements, after)]);
        };
        let others = others.iter().map(|it| self.copy(it.byte_range(), SiteKind::Statements, &[]));
        let first = self.copy(first.byte_range(), SiteKind::Statements, after);
        Some([first].into_iter().chain(others).collect())
    }

    /// A change to a declaration needs a copy of everything that can see it.
    fn rest_of_block(
        &self,
        old: &Children,
        new: &Children,
        at: usize,
        new_at: usize,
    ) -> Option<EditedCopy> {
        let (closing_brace, before) = old.nodes[at..].split_last()?;
        let (_, after) = new.nodes[new_at..].split_last()?;
        let roles = [Role::Statement, Role::Declaration];
        let can_copy = self.table.blocks.contains(&old.parent.kind())
            && self.have_roles(before, old.parent, self.old, &roles)
            && self.have_roles(after, new.parent, self.new, &roles);
        let bytes = old.nodes[at.checked_sub(1)?].end_byte()..closing_brace.start_byte();
        can_copy.then(|| self.copy(bytes, SiteKind::Statements, after))
    }

    fn have_roles(&self, nodes: &[Node], parent: Node, source: &Source, roles: &[Role]) -> bool {
        nodes.iter().all(|node| roles.contains(&(self.table.role)(*node, parent, source)))
    }

    fn copy(&self, bytes: Range<usize>, kind: SiteKind, edited: &[Node]) -> EditedCopy {
        let texts: Vec<_> =
            edited.iter().map(|node| with_additions(self.table, *node, self.new)).collect();
        let site = Site { start: bytes.start, end: bytes.end, kind };
        EditedCopy { site, text: texts.join("\n") }
    }
}
