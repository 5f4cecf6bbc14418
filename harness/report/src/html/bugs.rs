//! The section of the class report that lists the students by bug.

use askama::Template;
use viva_course::{Grade, Grades};

use super::student::Finding;
use super::{Link, label, prose};
use crate::bugs::Bug;

/// The most mistakes that are listed for one bug.
const MAX_MISTAKES: usize = 4;

#[derive(Template)]
#[template(path = "bugs.html")]
pub struct BugSection<'a> {
    grades: &'a Grades,
    /// The bugs of several students.
    pub shared: &'a [Bug],
    single: &'a [Bug],
}

impl askama::filters::HtmlSafe for BugSection<'_> {}

impl<'a> BugSection<'a> {
    /// `bugs` has the commonest first.
    pub fn of(grades: &'a Grades, bugs: &'a [Bug]) -> Self {
        let (shared, single) = bugs.split_at(bugs.partition_point(|bug| bug.students.len() > 1));
        BugSection { grades, shared, single }
    }

    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && self.single.is_empty()
    }

    pub fn members(&self, bug: &'a Bug) -> impl Iterator<Item = &'a Grade> {
        bug.students.iter().map(|&student| &self.grades.students[student])
    }

    fn example(&self, bug: &Bug) -> &'a Grade {
        &self.grades.students[bug.example.student]
    }

    fn finding(&self, bug: &Bug) -> Option<Finding<'a>> {
        self.example(bug).result.as_ref()?.check(&bug.example.check).map(Finding::of)
    }
}
