//! `viva play`: builds a student's program as `check` does, and leaves the typing to the student.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::check::unbuilt;
use super::desk::Desk;
use super::running::Running;
use super::{FAILED, keyboard};
use crate::dialogue::End;
use crate::grading::Grader;
use crate::report::terminal::replay;

/// Build your program and run it here, with you typing the answers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viva play\n  viva play guess Guess.java --case 100")]
pub struct Play {
    #[command(flatten)]
    desk: Desk,
    /// Start as this case does, and say what viva types in it
    #[arg(long, allow_negative_numbers = true)]
    case: Option<String>,
    #[command(flatten)]
    running: Running,
}

impl Play {
    pub fn run(self) -> Result<ExitCode> {
        let (assignment, submission) = self.desk.open("play")?;
        ensure!(
            assignment.rubric.fish.is_none(),
            "Go Fish needs a server: start `viva serve`, and run your client as the handout shows"
        );
        let machine = self.running.machine_for_own_work()?;
        let grader = Grader { assignment: &assignment, machine: &machine };
        let rehearsal = match grader.rehearse(&submission)? {
            Ok(rehearsal) => rehearsal,
            Err(builds) => return Ok(unbuilt(&assignment, *builds)),
        };
        let case = self.case.map(|case| rehearsal.replay(&case)).transpose()?;
        anstream::println!("{}", replay::invitation(rehearsal.main(), case.as_ref()));
        let setup = case.map(|case| case.setup).unwrap_or_default();
        rehearsal.program.cool_down();
        let transcript = keyboard::play(&rehearsal.program, &setup)?;
        anstream::print!("\n{}", replay::ending(&transcript));
        Ok(match transcript.end {
            End::Crashed(_) | End::Limit(_) => ExitCode::from(FAILED),
            End::Exited(_) | End::Stopped => ExitCode::SUCCESS,
        })
    }
}
