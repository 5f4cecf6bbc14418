//! Grades many entries at once, and only those whose stored result is out of date.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use viva_assignment::{Assignment, Rubric};
use viva_course::class::Entry;
use viva_engine::{Grader, PreparedAssignment, error_findings, intake, is_current};
use viva_model::jobs;
use viva_model::progress::Unobserved;
use viva_model::result::{Audience, Findings, SubmissionResult};
use viva_sandbox::Machine;

use crate::Output;

/// How many submissions are graded beyond `--jobs`, so that one that sleeps leaves no core idle.
const EXTRA_THREADS: usize = 4;

/// What one entry needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Done {
    Graded,
    /// Its verdicts were still valid, and got the rubric's new points.
    Rescored,
    Unchanged,
}

/// Leaves a current result for each entry, and tells `progress` of each.
/// `Err` means that the output folder cannot be written; the results so far are kept.
pub fn grade_all(
    assignment: &Assignment,
    machine: &Machine,
    entries: &[Entry],
    output: &Output,
    progress: &(dyn Fn(&Entry, &SubmissionResult, Done) + Sync),
) -> Result<()> {
    let (rubric, judging_digest) = (&assignment.rubric, assignment.judging_digest());
    let finish = |entry: &Entry, result: &SubmissionResult, done| -> Result<()> {
        output.write_result(&entry.id, result)?;
        progress(entry, result, done);
        Ok(())
    };
    let reused = jobs::try_map(entries, machine.jobs(), |entry| {
        let Ok(Some(stored)) = output.result(&entry.id) else { return Ok(false) };
        let Ok(submission) = intake::read_parts(&entry.parts) else { return Ok(false) };
        let done = if stored.rubric == rubric.digest() { Done::Unchanged } else { Done::Rescored };
        let findings = Findings::from(stored);
        if !is_current(&findings, &submission, assignment, &judging_digest) {
            return Ok(false);
        }
        finish(entry, &rubric.result(&findings, Audience::Student), done).map(|()| true)
    })?;
    let waiting: Vec<_> = entries.iter().zip(reused).filter(|(_, reused)| !reused).collect();
    if waiting.is_empty() {
        return Ok(());
    }
    let prepared = PreparedAssignment::new(assignment, machine);
    let grader = Grader::new(&prepared, machine);
    jobs::try_map(&waiting, machine.jobs().saturating_add(EXTRA_THREADS), |(entry, _)| {
        let _share = machine.share();
        finish(entry, &rubric.result(&grade(&grader, entry), Audience::Student), Done::Graded)
    })?;
    Ok(())
}

/// Gives stored verdicts the points of this rubric.
pub fn rescore(result: &mut SubmissionResult, rubric: &Rubric) {
    *result = rubric.result(&result.clone().into(), Audience::Student);
}

/// An unreadable file or a bug in viva affects only this entry.
fn grade(grader: &Grader, entry: &Entry) -> Findings {
    let attempt = || -> Result<Findings> {
        Ok(grader.grade(Some(&entry.id), &intake::read_parts(&entry.parts)?, &Unobserved)?)
    };
    catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|_| Err(anyhow!("viva crashed on this submission, which is a bug")))
        .unwrap_or_else(|error| error_findings(grader.assignment(), &error))
}
