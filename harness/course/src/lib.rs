//! Turns results into grades by applying marks and the course's policy on lateness, waivers and
//! groups. This crate runs no program.
//!
//! `file` reads the course file, and `table` reads spreadsheets. `class_index` matches the students
//! that they name to the submissions. `policy` then computes the grades, as a pure function of that
//! index, the results and the `marks`.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod adjustments;
mod changes;
pub mod class;
mod class_index;
mod clock;
mod file;
mod gradebook;
mod heading;
mod items;
mod late_policy;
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
pub mod term;
#[cfg(test)]
mod tests;
mod text;
mod work;

pub use adjustments::Comment;
use anyhow::{Context, Result};
pub use changes::{GradeChange, ReportedGrades};
pub use clock::Clock;
pub use file::{AttemptRule, Course};
pub use gradebook::Gradebook;
pub use heading::normalize;
pub use items::{REPAIR_ITEM, SharedItems};
use jiff::{Timestamp, ZonedDateTime};
pub use late_policy::Charge;
pub use lateness::{FreeDays, Lateness};
pub use policy::{ClassWork, HandedIn, Records};
pub use questions::{Answer, Question, grouping_key, questions};
pub use roster::{Roster, Student, StudentRef};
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
    /// Notices for staff about this work's marks.
    pub flags: Vec<String>,
    pub comments: Vec<Comment>,
    /// A bonus or a deduction that a person must settle, with the reason.
    pub unsettled: Vec<(&'static str, String)>,
    /// An excused student has no score, whatever they handed in.
    pub is_excused: bool,
    pub lateness: Lateness,
    /// The free late days that the student spends on this work.
    pub free_days: FreeDays,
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

    /// The index of the attempt that is graded. `times` has the oldest first.
    pub fn attempt_that_counts(
        &self,
        deadline: Option<&ZonedDateTime>,
        times: &[Option<Timestamp>],
    ) -> usize {
        let is_on_time = |time: &Option<Timestamp>| {
            deadline.zip(*time).is_some_and(|(due, time)| self.clock.days_late(due, time) == 0)
        };
        let chosen =
            times.iter().rposition(is_on_time).filter(|_| self.attempt == AttemptRule::LastOnTime);
        chosen.unwrap_or(times.len().saturating_sub(1))
    }

    /// The ids of the members of each group.
    pub fn group_members(&self) -> Result<Vec<Vec<String>>> {
        let index = class_index::ClassIndex::new(self, &[])?;
        let id = |&member: &usize| index.roster.students[member].id.clone();
        Ok(index.teams.iter().map(|team| team.members.iter().map(id).collect()).collect())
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
