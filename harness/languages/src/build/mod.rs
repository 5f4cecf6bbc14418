//! Turns a submission into a program that can run: finds its source, copies it and builds it.

pub(crate) mod advice;
mod candidates;
mod code;
pub(crate) mod compile_errors;
pub(crate) mod copy;
mod crash;
mod driver;
mod executable;
mod functions;
pub(crate) mod group;
pub(crate) mod job;
mod own_command;
mod settings;
pub mod shell;
#[cfg(test)]
mod tests;
pub(crate) mod versions;
mod windows_commands;

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
pub use candidates::candidates;
pub use settings::BuildSettings;
use viva_model::dialogue::Place;
use viva_model::result::Verdict;
use viva_model::submission::Submission;
use viva_sandbox::{Command, Launcher, ProgramFiles, Runtime};

use crate::{Language, Source};

/// One of the programs in a submission.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The file that it starts in, as the student named it. With a driver of the teacher's, it is
    /// the first of the student's files that the driver uses.
    pub main: String,
    /// The id of a [`Language`], or `executable`.
    pub language: String,
    /// The student's own files that belong to it, with the main one first.
    pub sources: Vec<Source>,
    /// Those files and the teacher's, each with its path in the copy.
    members: Vec<group::Member>,
}

impl Candidate {
    /// Whether it starts in a supplied file.
    pub(crate) fn has_driver(&self) -> bool {
        self.members.first().is_some_and(|main| main.parsed.is_supplied)
    }
}

/// A program that is ready to run.
#[derive(Debug, Default)]
pub struct Built {
    pub command: Command,
    /// Files that the program may expect in its working folder. [`Built::files`] adds its code.
    files: ProgramFiles,
    /// The runtime of `command`, if it can be kept warm.
    pub runtime: Option<Runtime>,
    pub(crate) language: Option<&'static Language>,
    pub(crate) copy: copy::SourceCopy,
    /// The student's line for each crash handler's report that has been looked up.
    crash_places: Mutex<BTreeMap<String, Option<Place>>>,
}

/// The verdict of `builds`, and the program if it can run.
pub type BuildResult = (Verdict, Option<Built>);

/// Builds a program in [`Launcher::folder`]. `Err` means that the machine failed or does not have
/// the compiler ([`crate::toolchain::MissingTool`]).
pub fn build(
    candidate: &Candidate,
    submission: &Submission,
    settings: &BuildSettings,
    launcher: &Launcher,
) -> Result<BuildResult> {
    let Some(language) = Language::named(&candidate.language) else {
        return executable::prepare(candidate, submission, settings, launcher);
    };
    let job =
        job::BuildJob::new(language, candidate, submission, settings, launcher, launcher.folder())?;
    match &settings.command {
        Some(line) => own_command::build(job, line, &settings.run),
        None => language.module().build(&job),
    }
}

/// Prepares a script for its language's usual interpreter, without checking its syntax. `None` if
/// the program is no script.
pub fn build_unchecked(
    candidate: &Candidate,
    submission: &Submission,
    settings: &BuildSettings,
    launcher: &Launcher,
) -> Result<Option<Built>> {
    let Some(language) = Language::named(&candidate.language).filter(|it| it.interpreted) else {
        return Ok(None);
    };
    let job =
        job::BuildJob::new(language, candidate, submission, settings, launcher, launcher.folder())?;
    Ok(job.finish(job.tool().find()?, job::CompileResult::Compiled).1)
}
