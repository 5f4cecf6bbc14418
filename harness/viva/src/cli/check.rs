//! `viva check`: grades one submission.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::check::{Checked, Conclusion, check};
use viva_assignment::Assignment;
use viva_engine::{Grader, PreparedAssignment, intake, kit};
use viva_model::progress::{Observer, Unobserved};
use viva_model::result::{Audience, Verdict};
use viva_model::submission::Submission;
use viva_report::terminal;

use super::format::Format;
use super::run_options::RunOptions;
use super::submission_args::SubmissionArgs;
use super::{ERROR, FAILED, console, watch};

/// Grade one submission, and say what is wrong and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva check guess Guess.java
  viva check --watch
  viva check --case 100

For a program of several files, name their folder.")]
pub struct Check {
    #[command(flatten)]
    args: SubmissionArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Check again each time that you save, until Ctrl-C
    #[arg(long, conflicts_with = "format")]
    watch: bool,
    /// Show the whole dialogue of one case, and give no points. A failure names its case
    #[arg(long, conflicts_with = "format", allow_negative_numbers = true)]
    case: Option<String>,
    /// Show hidden checks and cases. This needs the teacher's assignment, not a kit
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let (mut assignment, path) = self.args.find("check")?;
        if self.reveal && kit::is_kit(&assignment) {
            console::warn("a kit holds nothing hidden, so --reveal has nothing to show");
        } else if self.reveal {
            assignment = assignment.revealed()?;
        }
        let machine = self.run_options.machine_for_own_work()?;
        let prepared = PreparedAssignment::new(&assignment, &machine);
        let grader = Grader::new(&prepared, &machine);
        let check_once = |submission: &Submission, observer: &dyn Observer| match &self.case {
            Some(case) => replay(&grader, submission, case),
            None => self.print(&check(&grader, submission, observer)?, &path),
        };
        match self.watch {
            true => watch::on_each_save(&path, check_once),
            false => check_once(&intake::read(&path)?, &Unobserved),
        }
    }

    fn print(&self, Checked { result, conclusion }: &Checked, path: &Path) -> Result<ExitCode> {
        let text = match self.format {
            // With --reveal no commands are suggested, because `play` cannot run a hidden case.
            Format::Text if !self.reveal => terminal::with_commands(result, &self.args.operands()),
            format => format.render(result, path)?,
        };
        out!("{text}");
        Ok(match conclusion {
            Conclusion::NothingFailed => ExitCode::SUCCESS,
            Conclusion::Failed => ExitCode::from(FAILED),
            Conclusion::NotGraded => ExitCode::from(ERROR),
        })
    }
}

fn replay(grader: &Grader, submission: &Submission, case: &str) -> Result<ExitCode> {
    let chosen = match grader.choose_program(submission)? {
        Ok(chosen) => chosen,
        Err(builds) => return Ok(print_build_failure(grader.assignment(), *builds)),
    };
    let text = terminal::replay::whole(chosen.main(), &chosen.replay(case)?);
    out!("{}", text);
    Ok(ExitCode::SUCCESS)
}

/// Says why there is no program to run.
pub fn print_build_failure(assignment: &Assignment, builds: Verdict) -> ExitCode {
    out!("{}", terminal::check(&assignment.rubric.score(builds, Audience::Student)));
    ExitCode::from(FAILED)
}
