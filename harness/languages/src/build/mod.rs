//! From a submission to a program that runs: find its source, and build it once, in a copy.

mod advice;
mod candidates;
mod cargo;
mod compile;
mod copy;
mod crash;
mod diagnosis;
mod executable;
mod group;
mod java;
mod portability;
mod settings;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
pub use candidates::candidates;
pub use settings::BuildSettings;
use viva_model::dialogue::Place;
use viva_model::result::Verdict;
use viva_model::submission::{File, Submission};
use viva_sandbox::{Command, Launcher, Runtime};

use crate::{Language, Source};

/// One program that a submission holds.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The file that it starts from, as the student named it.
    pub main: String,
    /// One of [`Source::language`], or `executable`.
    pub language: String,
    /// The student's own files that belong to it, the main one first.
    pub sources: Vec<Source>,
    /// Those files and the teacher's, each with its place in the copy.
    members: Vec<group::Member>,
}

/// A program that is ready to run.
#[derive(Debug, Default)]
pub struct Built {
    pub command: Command,
    /// Files that the program may expect in its working folder.
    pub data: Vec<File>,
    /// The runtime of `command`, if it is one that can be kept warm.
    pub runtime: Option<Runtime>,
    language: Option<&'static Language>,
    copy: copy::Copy,
    /// The lines that addresses in a crashed program were found to mean.
    places: Mutex<BTreeMap<String, Option<Place>>>,
}

/// Builds in [`Launcher::folder`], and gives the verdict of `builds` with the program, if
/// there is one. `Err` means that the machine failed or lacks the compiler
/// ([`crate::toolchain::MissingTool`]).
pub fn build(
    candidate: &Candidate,
    submission: &Submission,
    environment: &BuildSettings,
    launcher: &Launcher,
) -> Result<(Verdict, Option<Built>)> {
    let Some(language) = Language::named(&candidate.language) else {
        return executable::prepare(candidate, submission, environment, launcher);
    };
    let job = compile::Job::new(language, candidate, submission, environment, launcher)?;
    match cargo::Project::around(candidate, submission) {
        Some(project) => project.build(&job),
        None => versions::build(&job),
    }
}
