//! `viva check`: grades one submission.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::check::{Checked, Conclusion, check};
use viva_assignment::Assignment;
use viva_engine::{Grader, PreparedAssignment, intake, kit};
use viva_model::progress::{Observer, Unobserved};
use viva_model::result::{Audience, SubmissionResult, Verdict};
use viva_model::submission::Submission;
use viva_report::terminal;

use super::format::Format;
use super::repair_options::RepairOptions;
use super::run_options::RunOptions;
use super::submission_args::SubmissionArgs;
use super::{ERROR, FAILED, console, watch};

const SEARCHING: &str = "Looking for a small change that makes it pass. Ctrl-C stops this.";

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
    /// Show hidden checks and cases, and a repair's edits. This needs the teacher's assignment, not a kit
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    repair: RepairOptions,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let (mut assignment, path) = self.args.find("check")?;
        let mut audience = Audience::Student;
        if self.reveal && kit::is_kit(&assignment) {
            console::warn("a kit holds nothing hidden, so --reveal has nothing to show");
        } else if self.reveal {
            (assignment, audience) = (assignment.revealed()?, Audience::Staff);
        }
        let machine = self.run_options.machine_for_own_work()?;
        let prepared = PreparedAssignment::new(&assignment, &machine);
        let grader = Grader::new(&prepared, &machine);
        let check_once = |submission: &Submission, observer: &dyn Observer| match &self.case {
            Some(case) => replay(&grader, submission, case),
            None => {
                let mut checked = check(&grader, submission, audience, observer)?;
                self.search_and_print(&mut checked, &assignment, &path, observer)?;
                Ok(exit_status(checked.conclusion()))
            }
        };
        match self.watch {
            true => watch::on_each_save(&path, check_once),
            false => check_once(&intake::read(&path)?, &Unobserved),
        }
    }

    /// As text, the verdicts come before the search, unless a repair could change the score.
    fn search_and_print(
        &self,
        checked: &mut Checked,
        assignment: &Assignment,
        path: &Path,
        observer: &dyn Observer,
    ) -> Result<()> {
        if !self.repair.searches() || !checked.needs_search() {
            return self.print(&checked.result(), path);
        }
        let prints_verdicts_first =
            matches!(self.format, Format::Text) && assignment.rubric.repair.max_loss.is_none();
        if prints_verdicts_first {
            // Guesses and patterns are worth showing only if the search finds nothing.
            let mut result = checked.result();
            for check in &mut result.checks {
                check.verdict.take_possibilities();
                check.verdict.pattern = None;
            }
            self.print(&result, path)?;
        }
        console::while_showing(SEARCHING, || checked.search(observer))?;
        if !prints_verdicts_first {
            return self.print(&checked.result(), path);
        }
        let found = terminal::repair::after_search(&checked.result());
        if !found.is_empty() {
            out!("\n{found}");
        }
        Ok(())
    }

    fn print(&self, result: &SubmissionResult, path: &Path) -> Result<()> {
        let text = match self.format {
            // With --reveal no commands are suggested, because `play` cannot run a hidden case.
            Format::Text if !self.reveal => terminal::with_commands(result, &self.args.operands()),
            format => format.render(result, path)?,
        };
        out!("{text}");
        Ok(())
    }
}

pub fn exit_status(conclusion: Conclusion) -> ExitCode {
    match conclusion {
        Conclusion::NothingFailed => ExitCode::SUCCESS,
        Conclusion::Failed => ExitCode::from(FAILED),
        Conclusion::NotGraded => ExitCode::from(ERROR),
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
