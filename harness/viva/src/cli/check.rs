//! `viva check`: grades one submission.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use viva_assignment::Assignment;
use viva_engine::{Grader, PreparedAssignment, intake, kit};
use viva_model::result::{Audience, Status, Verdict};
use viva_model::submission::Submission;
use viva_report::terminal;

use super::desk::Desk;
use super::format::Format;
use super::running::Running;
use super::{FAILED, TROUBLE, watch};

/// Grade one submission, and say what is wrong and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva check guess Guess.java
  viva check --watch
  viva check --case 100

For a program of several files, name their folder.")]
pub struct Check {
    #[command(flatten)]
    desk: Desk,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Check again each time that you save, until Ctrl-C
    #[arg(long, conflicts_with = "format")]
    watch: bool,
    /// Show the whole dialogue of one case, and give no points. A failure names its case
    #[arg(long, conflicts_with = "format", allow_negative_numbers = true)]
    case: Option<String>,
    /// Show what the assignment hides. This is for its teacher
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    running: Running,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let (mut assignment, path) = self.desk.find("check")?;
        if self.reveal && kit::is_kit(&assignment) {
            eprintln!("warning: a kit holds nothing hidden, so --reveal has nothing to show");
        } else if self.reveal {
            assignment = assignment.revealed()?;
        }
        let machine = self.running.machine_for_own_work()?;
        let prepared = PreparedAssignment::new(&assignment, &machine);
        let grader = Grader::new(&prepared, &machine);
        let once = |submission: &Submission| match &self.case {
            Some(case) => replay(&grader, submission, case),
            None => self.grade(&grader, submission, &path),
        };
        if self.watch { watch::on_each_save(&path, once) } else { once(&intake::read(&path)?) }
    }

    fn grade(&self, grader: &Grader, submission: &Submission, path: &Path) -> Result<ExitCode> {
        let result = grader.result(submission);
        let text = match self.format {
            // A revealed case may have a name that `play` does not know.
            Format::Text if !self.reveal => terminal::with_commands(&result, &self.desk.operands()),
            format => format.render(&result, path)?,
        };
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

fn replay(grader: &Grader, submission: &Submission, case: &str) -> Result<ExitCode> {
    let chosen = match grader.choose_program(submission)? {
        Ok(chosen) => chosen,
        Err(builds) => return Ok(unbuilt(grader.assignment(), *builds)),
    };
    let text = terminal::replay::whole(chosen.main(), &chosen.replay(case)?);
    anstream::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Says why there is no program to run.
pub fn unbuilt(assignment: &Assignment, builds: Verdict) -> ExitCode {
    anstream::print!("{}", terminal::check(&assignment.rubric.score(builds, Audience::Student)));
    ExitCode::from(FAILED)
}
