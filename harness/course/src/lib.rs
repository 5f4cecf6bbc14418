//! Policy: lateness, waivers, marks and groups turn results into grades. It runs no program.
//!
//! `file` reads the course file, and `table` every spreadsheet. `register` sets them against the
//! class. `policy` then gives the grades, as a pure function of those, the results and `marks`.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod class;
mod clock;
mod file;
mod gradebook;
mod heading;
mod lateness;
mod latest;
mod lists;
pub mod marks;
mod moves;
pub mod notices;
mod owners;
mod policy;
mod questions;
mod register;
mod roster;
pub mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod work;

use anyhow::{Context, Result};
pub use file::Course;
pub use gradebook::Gradebook;
pub use heading::squash;
use jiff::Timestamp;
pub use lateness::Lateness;
pub use moves::{Move, Shown};
pub use policy::Records;
pub use questions::{Answer, Question, questions};
pub use roster::{Student, Who};
pub use table::{Table, number};
pub use text::Text;
use viva_assignment::{Check, Rubric};
use viva_model::result::{BUILDS, Points, SubmissionResult};

use crate::class::Entry;

/// One student's row in the gradebook.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grade {
    pub id: String,
    pub name: Option<String>,
    /// The id of the entry that counts. A group shares one, and work on paper has none.
    pub entry: Option<String>,
    /// The result with waivers and marks applied. `None` if nothing was handed in.
    pub result: Option<SubmissionResult>,
    /// After any penalty. `None` while pending, or if nothing was handed in.
    pub score: Option<Points>,
    /// What policy did to this grade, in sentences that the student may read.
    pub notes: Vec<String>,
    pub lateness: Lateness,
    /// The deadline, after any extension.
    pub due: Option<Timestamp>,
    pub student: Student,
    /// Equal for the members of a group.
    pub team: usize,
    /// Every mark that the work was ever given.
    pub marks: Vec<marks::Mark>,
}

/// The grades of a class, sorted by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grades {
    pub students: Vec<Grade>,
    /// For staff alone: who an amendment touched, files that match nobody, and the like.
    pub notices: Vec<String>,
}

impl Grades {
    pub fn of(&self, id: &str) -> Option<&Grade> {
        let found = self.students.binary_search_by(|grade| grade.id.as_str().cmp(id));
        found.ok().map(|index| &self.students[index])
    }
}

impl Course {
    /// Gives each entry the attempt that is to be graded. A slip in the course file shows here,
    /// before any program has run.
    pub fn take_attempts(&self, entries: &mut [Entry]) -> Result<()> {
        for (entry, attempt) in register::Register::new(self, entries)?.attempts(entries) {
            entries[entry].take_attempt(attempt);
        }
        Ok(())
    }
}

/// The rule of the check that somebody typed, in any letter case.
pub fn check_named(name: &str, rubric: &Rubric) -> Result<Check> {
    let exact = rubric.checks.iter().find(|rule| rule.id == name);
    let alike =
        || rubric.checks.iter().find(|rule| heading::squash(&rule.id) == heading::squash(name));
    let builds = || (name == BUILDS).then(|| Check { id: BUILDS.to_owned(), ..Check::default() });
    exact.or_else(alike).cloned().or_else(builds).with_context(|| {
        let ids: Vec<&str> = rubric.checks.iter().map(|rule| rule.id.as_str()).collect();
        format!("there is no check `{name}`; the checks are {}", ids.join(", "))
    })
}
