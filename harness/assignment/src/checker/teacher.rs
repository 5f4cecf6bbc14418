//! The teacher's own programs, as a checker sees them: the reference, a judge, and tests.

use anyhow::{Result, bail};
use viva_languages::Language;
use viva_model::dialogue::{Limits, Program, Transcript};
use viva_model::submission::File;

use super::ending;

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

/// Builds the teacher's programs. Checkers get it only while no student's program runs.
pub trait Teacher: Shell {
    /// The files of the assignment's folder.
    fn files(&self) -> &[File];

    /// Builds the reference as a student's program would be built.
    fn reference(&self) -> Result<Box<dyn Program + Send>>;

    /// Builds a source file or a folder of the assignment.
    fn program(&self, path: &str, limits: Limits) -> Result<Box<dyn Program + Send>>;
}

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
