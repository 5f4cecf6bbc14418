//! `viva play`: builds a student's program as `check` does, and runs it while the student types.

use std::process::ExitCode;

use anyhow::{Result, bail};
use viva_engine::{Grader, PreparedAssignment};
use viva_model::dialogue::End;
use viva_report::terminal::replay;

use super::check::print_build_failure;
use super::run_options::RunOptions;
use super::submission_args::SubmissionArgs;
use super::{FAILED, keyboard};

/// Build your program and run it here, with you typing the answers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viva play\n  viva play guess Guess.java --case 100")]
pub struct Play {
    #[command(flatten)]
    args: SubmissionArgs,
    /// Start as this case does, and say what viva types in it
    #[arg(long, allow_negative_numbers = true)]
    case: Option<String>,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Play {
    pub fn run(self) -> Result<ExitCode> {
        let (assignment, submission) = self.args.open("play")?;
        if let Some(why) = assignment.rubric.all_checkers().find_map(|it| it.why_not_playable()) {
            bail!(why);
        }
        let machine = self.run_options.machine_for_own_work()?;
        let prepared = PreparedAssignment::new(&assignment, &machine);
        let grader = Grader::new(&prepared, &machine);
        let chosen = match grader.choose_program(&submission)? {
            Ok(chosen) => chosen,
            Err(builds) => return Ok(print_build_failure(&assignment, *builds)),
        };
        let case = self.case.map(|case| chosen.replay(&case)).transpose()?;
        if case.as_ref().is_some_and(|case| case.calls.is_some()) {
            bail!(
                "this case calls functions, so there is nothing to type: use `viva check --case`"
            );
        }
        outln!("{}", replay::introduction(chosen.main(), case.as_ref()));
        let setup = case.map(|case| case.setup).unwrap_or_default();
        chosen.program.stop_reusing_runtime();
        let transcript = keyboard::play(&chosen.program, &setup)?;
        out!("\n{}", replay::ending(&transcript));
        Ok(match transcript.end {
            End::Crashed(_) | End::Limit(_) => ExitCode::from(FAILED),
            End::Exited(_) | End::Stopped => ExitCode::SUCCESS,
        })
    }
}
