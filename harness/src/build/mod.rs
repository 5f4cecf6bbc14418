//! From a submission to a program that runs: find its source, and build it once, in a copy.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dialogue::Transcript;
use crate::language::Source;
use crate::launch::{Command, Launcher};
use crate::result::Verdict;
use crate::submission::{File, Submission};

/// What the teacher says about building.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// The languages allowed. All, if empty.
    pub languages: Vec<String>,
    /// The teacher's files. They replace the student's of the same name, and are not judged.
    #[serde(skip)]
    pub supplied: Vec<File>,
}

/// One program that a submission holds.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The file that it starts from, as the student named it.
    pub main: String,
    /// One of [`Source::language`], or `executable`.
    pub language: String,
    /// The student's own files that belong to it, the main one first.
    pub sources: Vec<Source>,
}

/// A program that is ready to run.
#[derive(Debug)]
pub struct Built {
    pub command: Command,
    /// Files that the program may expect in its working folder.
    pub data: Vec<File>,
}

/// The programs in a submission, or the verdict of `builds` that says why there is none.
pub fn candidates(
    _submission: &Submission,
    _environment: &Environment,
) -> Result<Vec<Candidate>, Box<Verdict>> {
    Ok(Vec::new())
}

/// Builds in [`Launcher::folder`], and gives the verdict of `builds` with the program, if
/// there is one. `Err` means that the machine failed or lacks the compiler.
pub fn build(
    _candidate: &Candidate,
    _submission: &Submission,
    _environment: &Environment,
    _launcher: &Launcher,
) -> Result<(Verdict, Option<Built>)> {
    bail!("building is not written yet")
}

impl Built {
    /// Reads the end of a finished dialogue as the language means it: a stack trace with a
    /// bad exit status is a crash, and an out-of-memory error is the memory limit.
    pub fn interpret(&self, _transcript: &mut Transcript) {}
}
