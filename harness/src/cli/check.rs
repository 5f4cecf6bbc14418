//! `viva check`: grades one submission.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::format::Format;
use super::running::Running;
use super::{FAILED, TROUBLE};
use crate::assignment::Assignment;
use crate::grading::Grader;
use crate::result::Status;
use crate::submission::Submission;

/// Grade one submission, and say what is wrong and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva check guess Guess.java")]
pub struct Check {
    /// A bundled assignment's name, or the path of an assignment's folder
    assignment: String,
    /// A source file, an executable, a folder, a zip or a tar.gz
    submission: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show what the assignment hides. This is for its teacher
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    running: Running,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let mut assignment = Assignment::open(&self.assignment)?;
        if self.reveal {
            assignment.rubric.reveal();
        }
        let submission = Submission::open(&self.submission)?;
        let machine = self.running.machine_for_own_work()?;
        let result = Grader { assignment: &assignment, machine: &machine }.grade(None, &submission);
        let text = self.format.render(&result, &self.submission)?;
        anstream::stdout().write_all(text.as_bytes())?;
        Ok(if result.has(Status::Error) {
            ExitCode::from(TROUBLE)
        } else if result.has(Status::Failed) || result.has(Status::Blocked) {
            ExitCode::from(FAILED)
        } else {
            ExitCode::SUCCESS
        })
    }
}
