//! `viva unattended`: what the scripts of `viva autograder` run. It is `check` for other people's
//! code, which it never runs unprotected.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::format::Format;
use super::running::Running;
use crate::assignment::{Assignment, RUBRIC_FILE};
use crate::grading::Grader;
use crate::judge::teacher::REFERENCE;
use crate::launch::{Machine, Protection, become_nobody};
use crate::result::{BUILDS, Status};
use crate::submission::{File, Submission, paths};

const AS_NOBODY: &str =
    "This machine lacks viva's usual sandbox, so the program ran as an unprivileged user.";
const ALL_HIDDEN: &str = "Its runs could share files there, so no check shows its details.";

/// Grade one submission for a course system. The exit status is 0 if a result was printed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva unattended source/guess submission --format gradescope")]
pub struct Unattended {
    /// The assignment's folder
    assignment: PathBuf,
    submission: PathBuf,
    #[arg(long, value_enum)]
    format: Format,
    #[command(flatten)]
    running: Running,
}

impl Unattended {
    pub fn run(self) -> Result<ExitCode> {
        let rubric_file = std::path::absolute(self.assignment.join(RUBRIC_FILE))?;
        let mut assignment = Assignment::open(&rubric_file.to_string_lossy())?;
        let submission = Submission::open(&self.submission)?;
        let mut notes = Vec::new();
        let machine = self.running.machine().or_else(|_| {
            let machine = self.running.probe()?;
            let prepared = prepare_for_sharing(&mut assignment, &machine);
            drop(machine);
            notes =
                prepared.and_then(|notes| become_nobody(&rubric_file).map(|()| notes)).context(
                    "nothing was graded, since this machine lacks Landlock or seccomp. \
                 Download the submissions, and use `viva grade`. The lesser protection will not do",
                )?;
            self.running.probe()
        })?;
        let mut result =
            Grader { assignment: &assignment, machine: &machine }.grade(None, &submission);
        result.notes.extend(notes.into_iter().map(str::to_owned));
        anstream::stdout().write_all(self.format.render(&result, &self.submission)?.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Without the sandbox, all that viva starts can read the others' folders. This sees to it that
/// no secret will be in any, and gives the notes that tell of it.
fn prepare_for_sharing(
    assignment: &mut Assignment,
    machine: &Machine,
) -> Result<Vec<&'static str>> {
    let rubric = &assignment.rubric;
    ensure!(rubric.judge.is_none(), "a student's program could read and change the judge");
    let mut rules = rubric.rules.iter();
    let hides = rules.any(|rule| rule.hidden || rule.cases.iter().any(|case| case.hidden));
    ensure!(
        !hides || machine.protections().contains(&Protection::Network),
        "a student's program could send the hidden cases over the network"
    );
    rehearse(assignment, machine)?;
    if !hides {
        return Ok(vec![AS_NOBODY]);
    }
    // A program could keep a hidden case's input in a file, and print it in a case that is shown.
    assignment.rubric.rules.iter_mut().for_each(|rule| rule.hidden = true);
    Ok(vec![AS_NOBODY, ALL_HIDDEN])
}

/// Grades the reference. Judges keep what they learn from it, and so never build it again.
fn rehearse(assignment: &Assignment, machine: &Machine) -> Result<()> {
    let moved = |file: &File| {
        let path = paths::within(REFERENCE, &file.path)?.to_owned();
        Some(File { path, bytes: file.bytes.clone() })
    };
    let files: Vec<_> = assignment.files.iter().filter_map(moved).collect();
    if !files.is_empty() {
        let result =
            Grader { assignment, machine }.grade(None, &Submission { files, refused: None });
        let built = result.check(BUILDS).is_none_or(|it| it.verdict.status == Status::Passed);
        ensure!(built && !result.has(Status::Error), "the reference does not run here");
    }
    Ok(())
}
