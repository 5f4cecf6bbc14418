//! Small edits of source code, such as `<=` for `<`.
//!
//! They are the slips that programmers make. So one edit can turn a correct program into a wrong
//! one, or a wrong one into a correct one. An edited program may fail to build.

pub(crate) mod compile_errors;
mod finder;
pub mod fixes;
mod patch;
mod table;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::HashMap;
use std::ops::Range;

pub use compile_errors::for_compile_error;
pub use patch::{Change, Patch};
pub(crate) use table::EditTable;

use crate::syntax::NodeReader;
use crate::{Language, Source};

/// A change within one line of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub kind: EditKind,
    /// Counted from 1.
    pub line: usize,
    bytes: Range<usize>,
    replacement: String,
    /// Its position among the edits of the same bytes. The likeliest slip has 0.
    rank: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum EditKind {
    /// `<=` for `<`.
    Comparison,
    /// A call such as `abs` or `lower` is left out, or `min` replaces `max`.
    Call,
    /// A quotient loses its fraction.
    WholeDivision,
    /// A number is off by one, or `true` replaces `false`.
    Constant,
    /// `or` replaces `and`, a negation is left out, or a branch is never taken.
    Logic,
    /// A statement is left out.
    Statement,
    /// One variable is read in place of another.
    Variable,
    /// `-` for `+`.
    Arithmetic,
}

impl Edit {
    /// The text of the edited file. Every line keeps its number.
    pub fn apply(&self, source: &Source) -> String {
        let mut text = source.text.clone();
        text.replace_range(self.bytes.clone(), &self.replacement);
        text
    }

    /// The line before and after the edit.
    pub fn lines(&self, source: &Source) -> (String, String) {
        let line = |text: &str| text.lines().nth(self.line - 1).unwrap_or_default().to_owned();
        (line(&source.text), line(&self.apply(source)))
    }
}

/// Every edit of a file, in an order that depends only on its text. The first few, however many
/// are taken, are the likeliest slips of each kind, from all over the file.
pub fn all(source: &Source) -> Vec<Edit> {
    let Some((reader, tree)) = NodeReader::parse(source) else { return Vec::new() };
    let edits = finder::find(reader, tree.root_node());
    // Reversing the bits of 0, 1, 2, ... gives an order that halves the gaps again and again.
    let mut spread: Vec<_> = (0u32..).map(u32::reverse_bits).zip(edits).collect();
    spread.sort_by_key(|(position, edit)| (edit.rank, *position));
    let mut counts = HashMap::new();
    let mut in_turns = Vec::new();
    for (_, edit) in spread {
        let count = counts.entry(edit.kind).or_insert(0);
        // Cases miss a wrong comparison far more often than any other slip.
        let turn = if edit.kind == EditKind::Comparison { *count / 3 } else { *count };
        *count += 1;
        in_turns.push((turn, edit));
    }
    in_turns.sort_by_key(|(turn, edit)| (*turn, edit.kind));
    in_turns.into_iter().map(|(_, edit)| edit).collect()
}

/// How many edited versions of a small program can be built and run in a few seconds.
pub fn affordable_versions(language: &Language) -> usize {
    language.module().syntax().edits.affordable_versions
}

/// For how long a typical machine searches for a repair of a program before it gives up.
pub fn search_seconds(language: &Language) -> u64 {
    language.module().syntax().edits.search_seconds
}
