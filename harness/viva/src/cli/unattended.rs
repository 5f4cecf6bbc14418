//! `viva unattended`: what the scripts of `viva autograder` run. It is `check` for other people's
//! code, which it never runs unprotected.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use viva_app::check::check;
use viva_assignment::{Assignment, REFERENCE, RUBRIC_FILE};
use viva_engine::{Grader, PreparedAssignment, intake};
use viva_model::progress::Unobserved;
use viva_model::result::{Audience, BUILDS, Status, SubmissionResult};
use viva_model::submission::Submission;
use viva_sandbox::{Machine, Protection, drop_root_privileges};

use super::format::Format;
use super::repair_options::RepairOptions;
use super::run_options::RunOptions;
use crate::catalog::CATALOG;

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
    repair: RepairOptions,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Unattended {
    pub fn run(self) -> Result<ExitCode> {
        let rubric_file = std::path::absolute(self.assignment.join(RUBRIC_FILE))?;
        let assignment = Assignment::open(&rubric_file.to_string_lossy(), &CATALOG)?;
        let submission = intake::read(&self.submission)?;
        let result = match self.run_options.machine() {
            Ok(machine) => {
                self.grade(&PreparedAssignment::new(&assignment, &machine), &machine, &submission)?
            }
            Err(_) => self.grade_as_nobody(assignment, &rubric_file, &submission)?,
        };
        out!("{}", self.format.render(&result, &self.submission)?);
        Ok(ExitCode::SUCCESS)
    }

    fn grade(
        &self,
        prepared: &PreparedAssignment,
        machine: &Machine,
        submission: &Submission,
    ) -> Result<SubmissionResult> {
        let grader = Grader::new(prepared, machine);
        let mut checked = check(&grader, submission, Audience::Student, &Unobserved)?;
        if self.repair.searches() {
            checked.search(&Unobserved)?;
        }
        Ok(checked.result())
    }

    /// Without the sandbox, every process that viva starts can read the folders of the others.
    /// So the reference runs first, and its folders are gone before the student's code starts.
    fn grade_as_nobody(
        &self,
        mut assignment: Assignment,
        rubric_file: &Path,
        submission: &Submission,
    ) -> Result<SubmissionResult> {
        let machine = self.run_options.probe()?;
        let mut notes = vec![AS_NOBODY.to_owned()];
        if assignment.rubric.hides_anything() {
            // A program could keep a hidden case's input in a file, and print it in a shown case.
            assignment.rubric.checks.iter_mut().for_each(|check| check.hidden = true);
            notes.push(ALL_HIDDEN.to_owned());
        }
        let prepared = prepare_without_sandbox(&assignment, &machine);
        drop(machine);
        let prepared = prepared.and_then(|it| drop_root_privileges(rubric_file).map(|()| it)).context(
            "nothing was graded, since this machine lacks Landlock or seccomp. \
             Download the submissions, and use `viva grade`. Running as an unprivileged user is not enough",
        )?;
        let mut result = self.grade(&prepared, &self.run_options.probe()?, submission)?;
        result.notes.extend(notes);
        Ok(result)
    }
}

/// Refuses an assignment whose secrets cannot be kept without the sandbox.
fn prepare_without_sandbox<'a>(
    assignment: &'a Assignment,
    machine: &Machine,
) -> Result<PreparedAssignment<'a>> {
    let rubric = &assignment.rubric;
    ensure!(rubric.judge().is_none(), "a student's program could read and change the judge");
    ensure!(
        !rubric.hides_anything() || machine.protections().contains(&Protection::Network),
        "a student's program could send the hidden cases over the network"
    );
    let prepared = PreparedAssignment::new(assignment, machine);
    let reference = assignment.files_in(REFERENCE);
    if !reference.is_empty() {
        let result = Grader::new(&prepared, machine).result(&Submission::new(reference));
        let built = result.check(BUILDS).is_none_or(|it| it.verdict.status == Status::Passed);
        ensure!(built && !result.has(Status::Error), "the reference does not run here");
    }
    Ok(prepared)
}
