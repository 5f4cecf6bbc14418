//! Judges. Each plays its dialogues to gather evidence, then turns the evidence into
//! verdicts with pure functions. None knows of points or processes.

pub mod cases;
pub mod credits;
pub mod ending;
pub mod fish;
pub mod guess;
pub mod interactive;
pub mod magic;
pub mod mistake;
mod pause;
mod replay;
pub mod structure;
pub mod suite;
pub mod teacher;
pub mod written;

use anyhow::{Result, bail};

use crate::dialogue::Program;
use crate::language::Source;
use crate::result::Verdict;
use crate::submission::{File, Submission};
pub use replay::{Replay, Series};

/// A section of an assignment's file, which decides some of its checks.
pub trait Judge: Sync {
    /// The ids of the checks that it gives verdicts on.
    fn checks(&self) -> Vec<String>;

    /// Whether it needs the submission built. If any judge does, there is a check `builds`.
    fn needs_program(&self) -> bool {
        true
    }

    /// Those of its checks that go to a person however good the work is.
    fn always_reviewed(&self) -> Vec<String> {
        Vec::new()
    }

    /// A check's key or model answer. It is no part of any result, so that only the outputs
    /// that are meant for staff can show it.
    fn for_staff(&self, _check: &str) -> Option<String> {
        None
    }

    /// The verdicts that the files alone decide. They are given even if nothing builds.
    fn read(&self, _work: &Work) -> Result<Vec<Verdict>> {
        Ok(Vec::new())
    }

    /// The verdicts that need the program to run.
    fn play(&self, _work: &Work, _program: &dyn Program) -> Result<Vec<Verdict>> {
        Ok(Vec::new())
    }

    /// The cases that it can hold again, one at a time.
    fn cases(&self) -> Vec<Series> {
        Vec::new()
    }

    /// Holds one of [`Judge::cases`].
    fn replay(
        &self,
        _check: Option<&str>,
        number: i64,
        _work: &Work,
        _program: &dyn Program,
    ) -> Result<Replay> {
        bail!("there is no case {number}")
    }
}

/// What a judge may look at.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// The student's id, when a class is graded.
    pub student: Option<&'a str>,
    pub submission: &'a Submission,
    /// The student's own source of the program, the main file first. Empty for an executable.
    pub sources: &'a [Source],
    /// The files of the assignment's folder.
    pub assignment: &'a [File],
    pub teacher: &'a dyn teacher::Teacher,
}
