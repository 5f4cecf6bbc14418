//! Builds programs with an assignment's settings.

use anyhow::Result;
use viva_assignment::{Assignment, Rubric};
use viva_languages::build::{self, Candidate};
use viva_model::result::Verdict;
use viva_model::submission::Submission;
use viva_sandbox::Machine;

use crate::program::BuiltProgram;
use crate::starters::{self, CandidatePrograms};

/// It also builds the teacher's own programs for the checkers: see `teacher.rs`.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub assignment: &'a Assignment,
    pub machine: &'a Machine,
}

impl Builder<'_> {
    /// Builds the likeliest program of a submission. If there is none, or it does not build,
    /// the inner `Err` is the verdict of `builds`.
    pub fn first_program(
        &self,
        submission: &Submission,
    ) -> Result<Result<BuiltProgram, Box<Verdict>>> {
        match starters::programs(submission, self.assignment) {
            Ok(CandidatePrograms { candidates, .. }) => {
                let (builds, program) = self.build(&candidates[0], submission)?;
                Ok(program.ok_or(Box::new(builds)))
            }
            Err(builds) => Ok(Err(builds)),
        }
    }

    /// The verdict of `builds`, and the program if it built.
    pub(crate) fn build(
        &self,
        candidate: &Candidate,
        submission: &Submission,
    ) -> Result<(Verdict, Option<BuiltProgram>)> {
        self.build_for(&self.assignment.rubric, candidate, submission)
    }

    /// The same, with the settings and the limits of another rubric.
    pub(crate) fn build_for(
        &self,
        rubric: &Rubric,
        candidate: &Candidate,
        submission: &Submission,
    ) -> Result<(Verdict, Option<BuiltProgram>)> {
        let launcher = self.machine.launcher()?;
        let (builds, built) = build::build(candidate, submission, &rubric.build, &launcher)?;
        Ok((
            builds,
            built.map(|built| BuiltProgram::new(launcher, built, candidate, submission, rubric)),
        ))
    }
}
