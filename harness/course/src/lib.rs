//! Turns results into grades by applying marks and the course's policy on lateness, waivers and
//! groups. This crate runs no program.
//!
//! `file` reads the course file, and `table` reads spreadsheets. `class_index` matches the students
//! that they name to the submissions. `policy` then computes the grades, as a pure function of that
//! index, the results and the `marks`.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod changes;
pub mod class;
mod class_index;
mod clock;
mod file;
mod gradebook;
mod heading;
mod lateness;
mod latest;
mod lists;
pub mod marks;
pub mod notices;
mod owners;
mod policy;
mod questions;
mod roster;
pub mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod work;

use anyhow::{Context, Result};
pub use changes::{GradeChange, ReportedGrades};
pub use file::Course;
pub use gradebook::Gradebook;
pub use heading::normalize;
use jiff::Timestamp;
pub use lateness::Lateness;
pub use policy::Records;
pub use questions::{Answer, Question, questions};
pub use roster::{Student, StudentRef};
pub use table::{Table, number};
pub use text::TextFile;
use viva_assignment::{Check, Rubric};
use viva_model::result::{BUILDS, Points, SubmissionResult};

use crate::class::Entry;

/// One student's row in the gradebook.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grade {
    pub id: String,
    pub name: Option<String>,
    /// The id of the entry that was graded. A group shares one, and work on paper has none.
    pub entry: Option<String>,
    /// The result with waivers and marks applied. `None` if nothing was handed in.
    pub result: Option<SubmissionResult>,
    /// The score after any penalty. `None` while it is pending, or if nothing was handed in.
    pub score: Option<Points>,
    /// Sentences for the student that explain how the course's policy affected this grade.
    pub notes: Vec<String>,
    pub lateness: Lateness,
    /// The deadline, after any extension.
    pub due: Option<Timestamp>,
    pub student: Student,
    /// The index of the student's team. It is the same for all members of a group.
    pub team: usize,
    /// All marks on this work, including those that were replaced.
    pub marks: Vec<marks::Mark>,
}

/// The grades of a class, sorted by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grades {
    pub students: Vec<Grade>,
    /// Notices for staff only, such as who an amendment affected and which files match no student.
    pub notices: Vec<String>,
}

impl Grades {
    pub fn of(&self, id: &str) -> Option<&Grade> {
        let found = self.students.binary_search_by(|grade| grade.id.as_str().cmp(id));
        found.ok().map(|index| &self.students[index])
    }
}

impl Course {
    /// Selects the attempt to grade for each entry. This also checks the students that the course
    /// file names, so that a mistake there is reported before any program runs.
    pub fn select_attempts(&self, entries: &mut [Entry]) -> Result<()> {
        for (entry, attempt) in class_index::ClassIndex::new(self, entries)?.attempts(entries) {
            entries[entry].take_attempt(attempt);
        }
        Ok(())
    }
}

/// Finds a check by a name that a person typed, ignoring letter case and punctuation.
pub fn check_named(name: &str, rubric: &Rubric) -> Result<Check> {
    let exact = rubric.checks.iter().find(|rule| rule.id == name);
    let alike = || {
        rubric.checks.iter().find(|rule| heading::normalize(&rule.id) == heading::normalize(name))
    };
    let builds = || (name == BUILDS).then(|| Check { id: BUILDS.to_owned(), ..Check::default() });
    exact.or_else(alike).cloned().or_else(builds).with_context(|| {
        let ids: Vec<&str> = rubric.checks.iter().map(|rule| rule.id.as_str()).collect();
        format!("there is no check `{name}`; the checks are {}", ids.join(", "))
    })
}
