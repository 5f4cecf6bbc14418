//! Turns a change to the value of a constant into changes to the places that use it.
//!
//! The definition of a constant cannot depend on the version, because the compiler may need its
//! value for the size of an array or the label of a `case`.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::table::{SiteTable, Wrapper};
use crate::edits::{Change, Patch};
use crate::{Source, syntax};

pub struct Constants<'a> {
    source: &'a Source,
    definitions: Vec<Definition>,
}

struct Definition {
    value: Range<usize>,
    wrapper: Wrapper,
    uses: Vec<Range<usize>>,
}

impl<'a> Constants<'a> {
    /// It leaves out a constant that may be used in another file, or where no syntax tree shows it.
    pub fn of(table: &SiteTable, source: &'a Source, tree: &Tree, others: &[&Source]) -> Self {
        let nodes = || syntax::descendants(tree.root_node());
        let is_token = |it: &Node| it.child_count() == 0 && !it.kind().ends_with("comment");
        let tokens: Vec<_> = nodes().filter(is_token).collect();
        let constants = nodes().filter_map(|node| (table.constant)(node, source));
        let definitions = constants.filter_map(|constant| {
            let name = syntax::text(constant.name, source);
            let has_name = |text: &str| syntax::words(text).any(|word| word == name);
            let uses = tokens.iter().filter(|it| has_name(syntax::text(**it, source)));
            let uses: Vec<_> = uses.filter(|it| **it != constant.name).collect();
            let sees_all = uses.iter().all(|it| syntax::is_name(**it))
                && !others.iter().any(|other| has_name(&other.text));
            sees_all.then(|| Definition {
                value: constant.value.byte_range(),
                wrapper: constant.wrapper,
                uses: uses.iter().map(|it| it.byte_range()).collect(),
            })
        });
        Constants { source, definitions: definitions.collect() }
    }

    /// A patch with the same effect that changes no constant. `None` if this one changes none, or
    /// if it also changes a use of that constant.
    pub fn inlined(&self, patch: &Patch) -> Option<Patch> {
        let mut changes = patch.changes.clone();
        let mut replaced_uses = Vec::new();
        for Definition { value, wrapper, uses } in &self.definitions {
            let is_inside =
                |it: &mut Change| value.start <= it.bytes.start && it.bytes.end <= value.end;
            let inside = changes.extract_if(.., is_inside).map(|it| {
                Change::new(it.bytes.start - value.start..it.bytes.end - value.start, it.text)
            });
            let inside = Patch { file: patch.file, changes: inside.collect() };
            if !inside.changes.is_empty() {
                let text = wrapper.around(&inside.apply(&self.source.text[value.clone()]));
                replaced_uses.extend(uses.iter().map(|it| Change::new(it.clone(), text.clone())));
            }
        }
        if changes.len() == patch.changes.len() {
            return None;
        }
        changes.extend(replaced_uses);
        changes.sort_by_key(|it| (it.bytes.start, it.bytes.end));
        let are_apart = changes.windows(2).all(|pair| pair[0].bytes.end <= pair[1].bytes.start);
        are_apart.then_some(Patch { file: patch.file, changes })
    }
}
