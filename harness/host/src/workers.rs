//! Takes attempts from the queue, checks them, and stores what their students may see.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use viva_app::repair;
use viva_assignment::Assignment;
use viva_engine::{Grader, error_findings, intake};
use viva_model::progress::{Cancelled, Observer};
use viva_model::result::{Audience, Findings, Status, SubmissionResult};
use viva_store::{Attempt, Progress};

use crate::queue::{Job, Kind};
use crate::{Host, Offer};

/// Attempts are checked beyond `--jobs`, so that one that sleeps leaves no core idle.
pub const EXTRA_THREADS: usize = 4;
pub const STACK_BYTES: usize = 8 << 20;
/// How long a worker waits after it could not store a result, as on a full disk.
const PAUSE: Duration = Duration::from_secs(2);

/// Cancels when the host stops, and a search also when any attempt waits.
struct GivesWay<'a>(&'a Host, Kind);

impl Observer for GivesWay<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.queue.is_closed() || self.1 == Kind::Search && self.0.queue.unchecked() > 0
    }
}

impl Host {
    pub(crate) fn resume_queue(&self) -> Result<()> {
        for attempt in self.store.unfinished_attempts()? {
            let kind = match attempt.progress {
                Progress::Unsearched => Kind::Search,
                _ if attempt.summary.is_empty() => Kind::Newest,
                _ => Kind::Again,
            };
            self.queue.add(Job::of(&attempt, kind));
        }
        Ok(())
    }

    pub(crate) fn work(&self) {
        while let Some(job) = self.queue.take() {
            let next = match self.run(&job) {
                Ok(progress) => (progress == Progress::Unsearched).then_some(Kind::Search),
                Err(error) if error.is::<Cancelled>() => Some(job.kind),
                Err(error) => {
                    (self.log)(&format!("Attempt {} stays in the queue: {error:#}", job.number));
                    std::thread::sleep(PAUSE);
                    Some(job.kind)
                }
            };
            self.queue.finish(&job, next);
        }
    }

    fn run(&self, job: &Job) -> Result<Progress> {
        let attempt = self.store.attempt(job.number)?.context("it is not in the records")?;
        let course = self.course();
        // An attempt at an assignment that has left the term file waits for the next start.
        let Ok(offer) = course.find(&job.assignment).map(|it| &course.offers[it]) else {
            return Ok(Progress::Waiting);
        };
        let checked = catch_unwind(AssertUnwindSafe(|| self.check(job, &attempt, offer)));
        let (findings, assignment) =
            match checked.unwrap_or_else(|_| Err(anyhow!("viva crashed, which is a bug"))) {
                Ok(checked) => checked,
                Err(error) if error.is::<Cancelled>() => return Err(error),
                Err(error) => {
                    // The cause may quote the reference, so only staff get it.
                    (self.log)(&format!("Attempt {} could not be checked: {error:#}", job.number));
                    if job.kind == Kind::Search {
                        return Ok(Progress::Done);
                    }
                    let told = anyhow!(
                        "your work is handed in, and will be checked once staff have fixed this"
                    );
                    (error_findings(&offer.assignment, &told), &offer.assignment)
                }
            };
        let rubric = &assignment.rubric;
        let needs_search = job.kind != Kind::Search
            && job.kind != Kind::Older
            && rubric.uses_repairs()
            && repair::is_needed(rubric, &findings);
        let progress = match findings.has(Status::Error) {
            true => Progress::Error,
            false if needs_search => Progress::Unsearched,
            false => Progress::Done,
        };
        let result = rubric.result(&findings, Audience::Student);
        let texts = [serde_json::to_string(&result)?, serde_json::to_string(&findings)?];
        self.store.set_result(job.number, progress, &summary(&result), [&texts[0], &texts[1]])?;
        self.updates.note_change(Some(&job.assignment));
        Ok(progress)
    }

    fn check<'a>(
        &self,
        job: &Job,
        attempt: &Attempt,
        offer: &'a Offer,
    ) -> Result<(Findings, &'a Assignment)> {
        let prepared = offer.checker(&self.machine)?;
        let (grader, observer) = (Grader::new(prepared, &self.machine), GivesWay(self, job.kind));
        let (submission, student) =
            (intake::read(&attempt.zip(&self.folder))?, Some(attempt.student.as_str()));
        let _share = self.machine.register_submission();
        let stored = self.store.findings(&attempt.assignment, &attempt.student, &attempt.digest)?;
        let stored = stored.and_then(|text| serde_json::from_str::<Findings>(&text).ok());
        let digest = prepared.assignment.judging_digest();
        let is_current =
            |it: &Findings| viva_engine::is_current(it, &submission, &prepared.assignment, &digest);
        let mut findings = match stored.filter(is_current) {
            Some(findings) => findings,
            None => grader.grade(student, &submission, &observer)?,
        };
        if job.kind == Kind::Search && repair::is_needed(&prepared.assignment.rubric, &findings) {
            repair::search(&grader, student, &submission, &mut findings, &observer)?;
        }
        Ok((findings, &prepared.assignment))
    }
}

fn summary(result: &SubmissionResult) -> String {
    match result.score {
        Some(score) => format!("{score} of {}", result.max_score),
        None if result.has(Status::Error) => "not checked yet".to_owned(),
        None if result.points_pending() == result.max_score => {
            format!("all {} pending", result.max_score)
        }
        None => format!(
            "{} of {}, with {} pending",
            result.points_so_far(),
            result.max_score,
            result.points_pending()
        ),
    }
}
