//! A repair is a few small edits that make a failing program pass. viva has made them to a copy of
//! the program, and has graded that copy.

use serde::{Deserialize, Serialize};

use super::{Points, Verdict};
use crate::dialogue::Place;

/// The words that open an untested idea about the source. It lasts until the end of its hint or note.
const POSSIBILITY: &str = "One possibility, which I have not tested:";

/// What the search for a repair found. Both repairs are the same if nothing is hidden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepairSearch {
    /// It makes every shown run pass, and no hidden run had a part in finding it.
    pub shown: Option<Repair>,
    /// It makes every run pass. Only staff may learn of it.
    pub complete: Option<Repair>,
    /// How many edited versions were tried.
    pub candidates: usize,
    /// The ids of the checks that were hidden during the search. A teacher can hide a check without
    /// grading again, and `shown` is then out of date.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_checks: Vec<String>,
}

/// A repair as a result has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepairResult {
    /// What the repaired program earns. `None` if a check would be pending, or if the score would
    /// tell a student about a hidden run.
    pub score: Option<Points>,
    /// Takes the place of `score` if a check would wait for a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<PendingScore>,
    pub edits: Vec<LineEdit>,
    pub slips: Vec<Slip>,
    /// How many edited versions were tried. Only staff see it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidates: Option<usize>,
    /// What the repaired program earns in each check that is not pending.
    #[serde(skip)]
    pub check_scores: Vec<(String, Points)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingScore {
    pub so_far: Points,
    pub pending: Points,
}

/// What an assignment's `max_loss` did to one check.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refund {
    /// The points that the repaired program earns in this check, and the student's does not.
    pub lost: Points,
    /// The part of them that was given back. The check's score includes it.
    pub returned: Points,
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

/// Marks a sentence as an untested idea about the source. viva shows it only if it finds no repair.
pub fn possibility(idea: &str) -> String {
    let mut letters = idea.chars();
    let first: String = letters.next().into_iter().flat_map(char::to_lowercase).collect();
    format!("{POSSIBILITY} {first}{}", letters.as_str())
}

impl Verdict {
    /// Adds a [`possibility`] to the hint.
    pub fn possibly(mut self, idea: &str) -> Self {
        let known = self.hint.map(|hint| hint + " ").unwrap_or_default();
        self.hint = Some(known + &possibility(idea));
        self
    }

    /// Removes the untested ideas about the source from the hint and the notes, and returns them.
    pub fn take_possibilities(&mut self) -> Vec<String> {
        let mut taken = Vec::new();
        let mut keep = |text: &mut String| {
            if let Some(start) = text.find(POSSIBILITY) {
                taken.push(text.split_off(start));
                text.truncate(text.trim_end().len());
            }
            !text.is_empty()
        };
        self.hint.take_if(|hint| !keep(hint));
        self.notes.retain_mut(keep);
        taken
    }
}
