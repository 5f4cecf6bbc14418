//! Grades many entries at once, and only those whose stored findings are out of date. Then it
//! searches for the repairs that are missing.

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
use viva_model::submission::Submission;
use viva_sandbox::Machine;

use crate::folder::{OutputFolder, ResultState, StoredFindings};
use crate::{ClassEvent, repair};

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
    /// The number of submissions that this run searched for a repair, and of those that have one.
    pub searched: usize,
    pub repaired: usize,
    /// The run was cancelled after every submission had its verdicts.
    pub lacks_searches: bool,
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

/// Looks elsewhere for findings on an entry whose files have this digest.
pub type KnownFindings<'a> = dyn Fn(&Entry, &str) -> Option<Findings> + Sync + 'a;

pub struct Batch<'a> {
    pub known: &'a KnownFindings<'a>,
    pub assignment: &'a Assignment,
    /// The rubric that all stored results were derived with, if that is known.
    pub previous_rubric: Option<&'a Rubric>,
    pub machine: &'a Machine,
    pub output: &'a OutputFolder<'a>,
    pub searches_for_repairs: bool,
}

/// What the output folder has for an entry.
enum Stored {
    /// Valid findings, which give this result.
    Valid(Box<(Findings, SubmissionResult)>, Action),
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
        let unsearched = Mutex::new(BTreeSet::new());
        let count = |id: &str, findings: &Findings, result: &SubmissionResult, action| {
            if self.searches_for_repairs && repair::is_needed(&self.assignment.rubric, findings) {
                unsearched.lock().expect("inserting cannot panic").insert(id.to_owned());
            }
            counts.lock().expect("counting cannot panic").add(id, result, action);
            observer.notify_class(ClassEvent::Stored { id, action });
        };
        let waiting = self.reuse_findings(entries, &count)?;
        if waiting.is_empty() && unsearched.lock().expect("inserting cannot panic").is_empty() {
            return Ok(counts.into_inner()?);
        }
        observer.check_cancelled()?;
        let prepared = PreparedAssignment::new(self.assignment, self.machine);
        let grader = Grader::new(&prepared, self.machine);
        jobs::try_map(&waiting, self.machine.jobs().saturating_add(EXTRA_THREADS), |entry| {
            let _share = self.machine.register_submission();
            let (findings, submission) = grade(&grader, entry, observer)?;
            self.output.keep_originals(&findings, &submission)?;
            let stored = StoredFindings::new(&entry.id, &findings)?;
            let result = self.output.store(&entry.id, &stored, &self.assignment.rubric)?;
            count(&entry.id, &stored.findings, &result, Action::Graded);
            anyhow::Ok(())
        })?;
        let (mut counts, unsearched) = (counts.into_inner()?, unsearched.into_inner()?);
        let failing: Vec<_> = entries.iter().filter(|it| unsearched.contains(&it.id)).collect();
        if !failing.is_empty() {
            observer.notify_class(ClassEvent::SearchStarted { submissions: failing.len() });
            let found =
                match jobs::try_map(&failing, self.machine.jobs(), |it| self.search(&grader, it)) {
                    Err(error) if error.is::<Cancelled>() => {
                        return Ok(Counts { lacks_searches: true, ..counts });
                    }
                    found => found?,
                };
            counts.searched = found.iter().flatten().count();
            counts.repaired = found.iter().filter(|it| **it == Some(true)).count();
        }
        Ok(counts)
    }

    /// Adds a search to an entry's stored findings. Returns whether it found a repair, or `None` if
    /// it failed. The verdicts then stand, and the next run searches again.
    fn search(&self, grader: &Grader, entry: &Entry) -> Result<Option<bool>> {
        let (id, observer) = (entry.id.as_str(), self.output.session.observer);
        let _share = self.machine.register_submission();
        let mut findings = self.output.required_findings(id)?.findings;
        let submission = intake::read_parts(&entry.parts).ok();
        let unchanged = submission.as_ref().filter(|it| it.digest() == findings.submission);
        let search = |it| repair::search(grader, Some(id), it, &mut findings, observer);
        let ended = catch_unwind(AssertUnwindSafe(|| unchanged.map(search))).ok().flatten();
        let mut found = None;
        if ended.transpose()?.is_some() {
            self.output.store(id, &StoredFindings::new(id, &findings)?, &self.assignment.rubric)?;
            let searches = findings.programs.iter().flat_map(|it| &it.repair_search);
            found = searches.map(|it| it.shown.is_some() || it.complete.is_some()).max();
        }
        observer.notify_class(ClassEvent::Searched { id });
        Ok(found)
    }

    /// Updates the results whose findings are still valid, and returns the other entries.
    fn reuse_findings<'e>(
        &self,
        entries: &'e [Entry],
        count: &(dyn Fn(&str, &Findings, &SubmissionResult, Action) + Sync),
    ) -> Result<Vec<&'e Entry>> {
        let (session, judging_digest) = (self.output.session, self.assignment.judging_digest());
        let reasons = jobs::try_map(entries, self.machine.jobs(), |entry| {
            session.observer.check_cancelled()?;
            let stored = self.stored(entry, &judging_digest)?;
            let Stored::Valid(valid, action) = stored else { return Ok(Some(stored)) };
            let (findings, result) = *valid;
            if action == Action::Rescored {
                self.output.write_result(&entry.id, &result)?;
            }
            count(&entry.id, &findings, &result, action);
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

    fn stored(&self, entry: &Entry, judging_digest: &str) -> Result<Stored> {
        let (id, rubric) = (&entry.id, &self.assignment.rubric);
        let findings = match self.output.findings(id) {
            Ok(stored) => stored.map(|it| it.findings),
            Err(error) => return Ok(Stored::DamagedFindings(error)),
        };
        let Ok(submission) = intake::read_parts(&entry.parts) else { return Ok(Stored::Nothing) };
        let is_valid = |it: &Findings| is_current(it, &submission, self.assignment, judging_digest);
        let findings = findings.filter(is_valid);
        let is_searched = |it: &Findings| !repair::is_needed(rubric, it);
        if !findings.as_ref().is_some_and(is_searched)
            && let Some(known) = (self.known)(entry, &submission.digest()).filter(is_valid)
            && (findings.is_none() || is_searched(&known))
        {
            self.output.keep_originals(&known, &submission)?;
            let stored = StoredFindings::new(id, &known)?;
            let result = self.output.store(id, &stored, rubric)?;
            return Ok(Stored::Valid((stored.findings, result).into(), Action::Graded));
        }
        let Some(findings) = findings else { return Ok(Stored::Nothing) };
        self.output.keep_originals(&findings, &submission)?;
        let result = self.assignment.rubric.result(&findings, Audience::Student);
        Ok(match self.output.result_state(&entry.id, &findings, &result, self.previous_rubric) {
            ResultState::Current => Stored::Valid((findings, result).into(), Action::Unchanged),
            ResultState::OutOfDate => Stored::Valid((findings, result).into(), Action::Rescored),
            // Deleting a result is how a teacher asks for that student to be graded again.
            ResultState::Missing => Stored::Nothing,
            ResultState::Changed => Stored::ChangedResult,
        })
    }
}

/// An unreadable file or a bug in viva affects only this entry.
fn grade(
    grader: &Grader,
    entry: &Entry,
    observer: &dyn Observer,
) -> Result<(Findings, Submission), Cancelled> {
    let attempt = || -> Result<_> {
        let submission = intake::read_parts(&entry.parts)?;
        Ok(grader.grade(Some(&entry.id), &submission, observer).map(|it| (it, submission)))
    };
    catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|_| Err(anyhow!("viva crashed on this submission, which is a bug")))
        .unwrap_or_else(|error| {
            Ok((error_findings(grader.assignment(), &error), Submission::default()))
        })
}
