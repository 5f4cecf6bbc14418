//! The teacher's own programs, as a checker sees them: the reference, a judge, and tests.

use std::fmt;

use anyhow::{Error, Result, bail};
use viva_languages::Language;
use viva_model::dialogue::{Limits, Program, Transcript};
use viva_model::submission::File;

use super::ending;
use crate::mistake::Mistake;
use crate::{RUBRIC_FILE, TomlFile};

/// Runs commands in the same sandbox as a student's program.
pub trait Shell: Sync {
    /// A shell command that can use these languages.
    fn command(
        &self,
        line: &str,
        languages: &[&Language],
        limits: Limits,
    ) -> Result<Box<dyn Program>>;
}

/// Builds the teacher's programs. Checkers get it before any student's program runs.
pub trait Teacher: Shell {
    /// The files of the assignment's folder.
    fn files(&self) -> &[File];

    /// Builds the reference as a student's program would be built.
    fn reference(&self) -> Result<Box<dyn Program + Send>>;

    /// For a checker that may not need the reference at all, or needs it while students' programs
    /// run.
    fn reference_builder(&self) -> ProgramBuilder;

    /// Where the answers of the teacher's programs are kept between runs of viva.
    fn kept_answers(&self) -> Box<dyn KeptAnswers>;

    /// Builds a source file or a folder of the assignment.
    fn program(&self, path: &str, limits: Limits) -> Result<Box<dyn Program + Send>>;
}

pub type ProgramBuilder = Box<dyn Fn() -> Result<Box<dyn Program + Send>> + Send + Sync>;

/// Answers that stay valid until the assignment, viva or the date changes. Any may be lost.
pub trait KeptAnswers: Send + Sync {
    fn get(&self, question: &str) -> Option<String>;
    fn keep(&self, question: &str, answer: &str);
}

/// A mistake in the assignment that shows only when the teacher's programs run. Trying again cannot
/// help.
#[derive(Debug)]
pub struct TeachersMistake(String);

impl TeachersMistake {
    /// An error that names the line of `assignment.toml`. The path of the mistake starts at the
    /// check. The error reaches students too, so a secret line is not quoted.
    pub fn in_check(files: &[File], check: &str, mistake: Mistake, is_secret: bool) -> Error {
        let file = files.iter().find(|file| file.path == RUBRIC_FILE);
        let text = file.map(File::text).unwrap_or_default();
        let values: toml::Table = text.parse().unwrap_or_default();
        let is_it = |it: &toml::Value| it.get("id").and_then(|id| id.as_str()) == Some(check);
        let index = values.get("check").and_then(|all| all.as_array()?.iter().position(is_it));
        let mistake = mistake.at(index.unwrap_or_default()).at("check");
        let mut message = TomlFile::new(RUBRIC_FILE, &text).mistake(&mistake).to_string();
        if let Some((place, _)) = message.split_once(' ').filter(|_| is_secret) {
            message = format!("{place} a hidden case has a mistake: run `viva verify`");
        }
        Error::new(TeachersMistake(message))
    }
}

impl fmt::Display for TeachersMistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TeachersMistake {}

/// An error if one of the teacher's own programs crashed or reached a limit.
pub fn ensure_no_fault(name: &str, transcript: &Transcript) -> Result<()> {
    let Some(fault) = ending::fault("", "", transcript) else { return Ok(()) };
    let line = fault.place.map(|place| format!(" ({}:{})", place.file, place.line));
    bail!(fault.message.replacen("Your program", name, 1) + &line.unwrap_or_default())
}

/// For testing a checker that runs no command.
pub struct NoShell;

impl Shell for NoShell {
    fn command(&self, line: &str, _: &[&Language], _: Limits) -> Result<Box<dyn Program>> {
        bail!("there is no shell to run `{line}`")
    }
}
