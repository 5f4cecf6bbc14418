//! A repair is a few small edits that make a failing program pass. viva has made them to a copy of
//! the program, and has graded that copy.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::dialogue::Place;

/// What the search for a repair found. Both repairs are the same if nothing is hidden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepairSearch {
    /// It makes every shown run pass, and no hidden run had a part in finding it.
    pub shown: Option<Repair>,
    /// It makes every run pass. Only staff may learn of it.
    pub complete: Option<Repair>,
    /// How many edited versions were tried.
    pub candidates: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    /// In the order of the files and their lines.
    pub edits: Vec<LineEdit>,
    /// One for each edit that the search made, in the same order. One slip may span several lines.
    pub slips: Vec<Slip>,
    /// The verdicts on the repaired program.
    pub verdicts: Vec<Verdict>,
}

/// Replaces one whole line of the file as it was handed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineEdit {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub before: String,
    /// It may hold several lines, or none.
    pub after: String,
}

/// The mistake that one edit corrects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    /// The same in every language, such as `comparison`.
    pub kind: String,
    /// The first line that the edit changes.
    pub place: Place,
    /// All the lines that it changes.
    pub lines: Vec<usize>,
    /// For the student. It completes "a change to ...", as in "a comparison", and does not give the
    /// edit away.
    pub subject: String,
    /// For staff. It completes "The program has ...", as in "`<` where `<=` is needed". It has none
    /// of the student's own names, so that equal slips have equal words.
    pub mistake: String,
}
