//! Replacements of text within one file.

use std::ops::Range;

/// The changes that turn a program into one edited version of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    /// The index of the file among the program's sources.
    pub file: usize,
    /// In the order of the text. They do not overlap, and may add or remove lines.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The bytes to replace. For an insertion, there are none.
    pub bytes: Range<usize>,
    pub text: String,
}

impl Change {
    pub fn new(bytes: Range<usize>, text: impl Into<String>) -> Change {
        Change { bytes, text: text.into() }
    }
}

impl Patch {
    pub fn apply(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for change in self.changes.iter().rev() {
            text.replace_range(change.bytes.clone(), &change.text);
        }
        text
    }
}
