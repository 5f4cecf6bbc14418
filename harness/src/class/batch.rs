//! Grades many entries at once, and only those whose stored result no longer stands.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};

use super::{Entry, Output};
use crate::assignment::Rubric;
use crate::grading::{Grader, graded_with};
use crate::language::toolchain;
use crate::result::{Status, SubmissionResult};
use crate::submission::Submission;

/// Submissions in flight beyond `--jobs`, so that one that sleeps leaves no core idle.
const SPARE: usize = 4;
/// As much as the main thread has, so that `grade` copes with whatever `check` does.
const STACK: usize = 8 << 20;

/// What one entry needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Done {
    Graded,
    /// Its verdicts stood, and got the rubric's new points.
    Rescored,
    Unchanged,
}

/// Leaves a current result for each entry, and tells `progress` of each.
/// `Err` means that the output folder cannot be written; the results so far are kept.
pub fn grade_all(
    grader: &Grader,
    entries: &[Entry],
    output: &Output,
    progress: &(dyn Fn(&Entry, &SubmissionResult, Done) + Sync),
) -> Result<()> {
    let assignment = grader.assignment;
    let (judged_by, rubric) = (assignment.judging_digest(), assignment.rubric.digest());
    let batch = Batch { grader, output, judged_by, rubric };
    let next = AtomicUsize::new(0);
    let work = || -> Result<()> {
        let _share = grader.machine.share();
        while let Some(entry) = entries.get(next.fetch_add(1, Ordering::Relaxed)) {
            let (result, done) = batch.current(entry);
            if done != Done::Unchanged {
                let written = output.write_result(&entry.id, &result);
                written.inspect_err(|_| next.store(entries.len(), Ordering::Relaxed))?;
            }
            progress(entry, &result, done);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..entries.len().min(grader.machine.jobs().saturating_add(SPARE)))
            // A machine that is short of threads still has this one.
            .map_while(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok())
            .collect();
        work()?;
        helpers.into_iter().try_for_each(|helper| helper.join().expect("panics are caught"))
    })
}

/// Gives stored verdicts the points of this rubric.
pub fn rescore(result: &mut SubmissionResult, rubric: &Rubric) {
    let checks = std::mem::take(&mut result.checks);
    result.checks = checks.into_iter().map(|check| rubric.score(check.verdict)).collect();
    result.rubric = rubric.digest();
    result.add_up();
}

struct Batch<'a> {
    grader: &'a Grader<'a>,
    output: &'a Output,
    judged_by: String,
    rubric: String,
}

impl Batch<'_> {
    /// Neither an unreadable file nor a bug in viva reaches beyond one entry.
    fn current(&self, entry: &Entry) -> (SubmissionResult, Done) {
        let attempt = catch_unwind(AssertUnwindSafe(|| self.reuse_or_grade(entry)));
        attempt
            .unwrap_or_else(|_| Err(anyhow!("viva crashed on this submission, which is a bug")))
            .unwrap_or_else(|error| {
                (self.grader.trouble(&Submission::default(), &error), Done::Graded)
            })
    }

    fn reuse_or_grade(&self, entry: &Entry) -> Result<(SubmissionResult, Done)> {
        let parts: Vec<_> =
            entry.parts.iter().map(|(name, path)| (name.clone(), path.as_path())).collect();
        let submission = Submission::join(&parts)?;
        // A result that cannot be read, as after a power cut, is as good as missing.
        let stored = self.output.result(&entry.id).ok().flatten();
        Ok(match stored.filter(|stored| self.stands(stored, &submission)) {
            Some(stored) if stored.rubric == self.rubric => (stored, Done::Unchanged),
            Some(mut stored) => {
                rescore(&mut stored, &self.grader.assignment.rubric);
                (stored, Done::Rescored)
            }
            None => (self.grader.grade(Some(&entry.id), &submission), Done::Graded),
        })
    }

    /// Whether grading again would give the same verdicts.
    fn stands(&self, stored: &SubmissionResult, submission: &Submission) -> bool {
        !stored.has(Status::Error)
            && stored.assignment == self.grader.assignment.name
            && stored.judged_by == self.judged_by
            && has_current_tools(stored)
            && stored.submission == submission.digest()
    }
}

/// A compiler that is not installed here is no reason to trade a result for an `error`.
fn has_current_tools(stored: &SubmissionResult) -> bool {
    let language = stored.language.as_deref();
    let now = graded_with(language);
    if language.is_some_and(|language| toolchain::stamp(language).is_empty()) {
        return stored.graded_with.split('+').next() == now.split('+').next();
    }
    stored.graded_with == now
}
