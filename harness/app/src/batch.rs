//! Grades many entries at once, and only those whose stored findings are out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use anyhow::{Result, anyhow};
use viva_assignment::{Assignment, Rubric};
use viva_course::class::Entry;
use viva_engine::{Grader, PreparedAssignment, error_findings, intake, is_current};
use viva_model::jobs;
use viva_model::progress::{Cancelled, Observer};
use viva_model::result::{Audience, Findings, Status, SubmissionResult};
use viva_sandbox::Machine;

use crate::ClassEvent;
use crate::folder::{OutputFolder, ResultState, StoredFindings};

/// How many submissions are graded beyond `--jobs`, so that one that sleeps leaves no core idle.
const EXTRA_THREADS: usize = 4;

/// What viva did for one submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Graded,
    /// Its findings were still valid, and got new points or hints.
    Rescored,
    Unchanged,
}

/// What became of a class's submissions.
#[derive(Debug, Default)]
pub struct Counts {
    /// The number of submissions that have a grade, by what viva did for them.
    pub actions: BTreeMap<Action, usize>,
    /// The ids of those that have no grade, by the reason.
    pub ungraded: BTreeMap<String, BTreeSet<String>>,
}

impl Counts {
    pub(crate) fn add(&mut self, id: &str, result: &SubmissionResult, action: Action) {
        let mut verdicts = result.checks.iter().map(|check| &check.verdict);
        match verdicts.find(|verdict| verdict.status == Status::Error) {
            Some(error) => {
                self.ungraded.entry(error.message.clone()).or_default().insert(id.to_owned());
            }
            None => *self.actions.entry(action).or_default() += 1,
        }
    }
}

pub struct Batch<'a> {
    pub assignment: &'a Assignment,
    /// The rubric that all stored results were derived with, if that is known.
    pub previous_rubric: Option<&'a Rubric>,
    pub machine: &'a Machine,
    pub output: &'a OutputFolder<'a>,
}

/// What the output folder has for an entry.
enum Stored {
    /// Valid findings, which give this result.
    Valid(Box<SubmissionResult>, Action),
    Nothing,
    ChangedResult,
    DamagedFindings(anyhow::Error),
}

impl Batch<'_> {
    /// Stores a current result for each entry. If that is cancelled, or the folder cannot be
    /// written, the results so far are kept.
    pub fn grade_all(&self, entries: &[Entry]) -> Result<Counts> {
        let (observer, counts) = (self.output.session.observer, Mutex::new(Counts::default()));
        observer.notify_class(ClassEvent::Started { submissions: entries.len() });
        let count = |id: &str, result: &SubmissionResult, action| {
            counts.lock().expect("counting cannot panic").add(id, result, action);
            observer.notify_class(ClassEvent::Stored { id, action });
        };
        let waiting = self.reuse_findings(entries, &count)?;
        if !waiting.is_empty() {
            observer.check_cancelled()?;
            let prepared = PreparedAssignment::new(self.assignment, self.machine);
            let grader = Grader::new(&prepared, self.machine);
            jobs::try_map(&waiting, self.machine.jobs().saturating_add(EXTRA_THREADS), |entry| {
                let _share = self.machine.register_submission();
                let findings = StoredFindings::new(&entry.id, &grade(&grader, entry, observer)?)?;
                let result = self.output.store(&entry.id, &findings, &self.assignment.rubric)?;
                count(&entry.id, &result, Action::Graded);
                anyhow::Ok(())
            })?;
        }
        Ok(counts.into_inner()?)
    }

    /// Updates the results whose findings are still valid, and returns the other entries.
    fn reuse_findings<'e>(
        &self,
        entries: &'e [Entry],
        count: &(dyn Fn(&str, &SubmissionResult, Action) + Sync),
    ) -> Result<Vec<&'e Entry>> {
        let (session, judging_digest) = (self.output.session, self.assignment.judging_digest());
        let reasons = jobs::try_map(entries, self.machine.jobs(), |entry| {
            session.observer.check_cancelled()?;
            let stored = self.stored(entry, &judging_digest);
            let Stored::Valid(result, action) = stored else { return Ok(Some(stored)) };
            if action == Action::Rescored {
                self.output.write_result(&entry.id, &result)?;
            }
            count(&entry.id, &result, action);
            anyhow::Ok(None)
        })?;
        let (mut waiting, mut changed) = (Vec::new(), Vec::new());
        for (entry, reason) in entries.iter().zip(reasons) {
            match reason {
                None => continue,
                Some(Stored::ChangedResult) => changed.push(entry.id.as_str()),
                Some(Stored::DamagedFindings(error)) => {
                    session.warn(format!("{error:#}. viva graded `{}` again.", entry.id));
                }
                Some(_) => {}
            }
            waiting.push(entry);
        }
        self.output.warn_about_results(&changed);
        Ok(waiting)
    }

    fn stored(&self, entry: &Entry, judging_digest: &str) -> Stored {
        let findings = match self.output.findings(&entry.id) {
            Ok(Some(stored)) => stored.findings,
            Ok(None) => return Stored::Nothing,
            Err(error) => return Stored::DamagedFindings(error),
        };
        let is_valid =
            |submission| is_current(&findings, &submission, self.assignment, judging_digest);
        if !intake::read_parts(&entry.parts).is_ok_and(is_valid) {
            return Stored::Nothing;
        }
        let result = self.assignment.rubric.result(&findings, Audience::Student);
        match self.output.result_state(&entry.id, &findings, &result, self.previous_rubric) {
            ResultState::Current => Stored::Valid(result.into(), Action::Unchanged),
            ResultState::OutOfDate => Stored::Valid(result.into(), Action::Rescored),
            // Deleting a result is how a teacher asks for that student to be graded again.
            ResultState::Missing => Stored::Nothing,
            ResultState::Changed => Stored::ChangedResult,
        }
    }
}

/// An unreadable file or a bug in viva affects only this entry.
fn grade(grader: &Grader, entry: &Entry, observer: &dyn Observer) -> Result<Findings, Cancelled> {
    let attempt = || -> Result<_> {
        Ok(grader.grade(Some(&entry.id), &intake::read_parts(&entry.parts)?, observer))
    };
    catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|_| Err(anyhow!("viva crashed on this submission, which is a bug")))
        .unwrap_or_else(|error| Ok(error_findings(grader.assignment(), &error)))
}
