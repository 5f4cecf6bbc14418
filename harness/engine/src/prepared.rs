//! An assignment whose checkers have done all the work that is the same for every student.

use std::borrow::Cow;

use anyhow::{Error, Result};
use viva_assignment::Assignment;
use viva_assignment::checker::Checker;
use viva_assignment::checker::teacher::TeachersMistake;
use viva_model::retry::{AFTER_ANY_FAILURE, Retry};
use viva_sandbox::Machine;

use crate::Builder;

pub struct PreparedAssignment<'a> {
    pub assignment: Cow<'a, Assignment>,
    checkers: Result<Vec<Box<dyn Checker>>>,
}

impl<'a> PreparedAssignment<'a> {
    /// Builds and runs the reference and the teacher's judge, if the checkers need them.
    ///
    /// If that fails, the error is kept. Every program that builds then gets the status `error`.
    pub fn new(assignment: &'a Assignment, machine: &Machine) -> Self {
        let prepare = |checker: &(dyn Checker + 'static)| {
            let mut checker = dyn_clone::clone_box(checker);
            checker.prepare(&Builder { assignment, machine }).map(|()| checker)
        };
        let retry =
            Retry { applies_to: |error| !error.is::<TeachersMistake>(), ..AFTER_ANY_FAILURE };
        let checkers = retry.run(|| assignment.rubric.checkers().map(prepare).collect());
        PreparedAssignment { assignment: Cow::Borrowed(assignment), checkers }
    }

    /// For a caller that keeps it for a long time.
    pub fn into_owned(self) -> PreparedAssignment<'static> {
        let assignment = Cow::Owned(self.assignment.into_owned());
        PreparedAssignment { assignment, checkers: self.checkers }
    }

    /// The checkers that are ready to run programs, or why there are none.
    pub fn checkers(&self) -> Result<&[Box<dyn Checker>], &Error> {
        self.checkers.as_deref()
    }
}
