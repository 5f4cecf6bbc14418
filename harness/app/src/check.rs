//! The use case of checking one submission. It stores nothing.

use viva_engine::Grader;
use viva_model::progress::{Cancelled, Observer};
use viva_model::result::{Audience, Findings, Status, SubmissionResult};
use viva_model::submission::Submission;

use crate::repair;

/// What a result says about the submission as a whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conclusion {
    /// No check failed. Some may still wait for a person.
    NothingFailed,
    /// A check failed or was blocked.
    Failed,
    /// viva or the machine failed, so there is no grade.
    NotGraded,
}

impl Conclusion {
    pub fn of(result: &SubmissionResult) -> Conclusion {
        if result.has(Status::Error) {
            Conclusion::NotGraded
        } else if result.has(Status::Failed) || result.has(Status::Blocked) {
            Conclusion::Failed
        } else {
            Conclusion::NothingFailed
        }
    }
}

/// A submission with its verdicts. The search for a repair is a step of its own, so that the caller
/// can show the verdicts first.
pub struct Checked<'a> {
    grader: &'a Grader<'a>,
    submission: &'a Submission,
    findings: Findings,
    audience: Audience,
}

/// Grades one submission. Keep the grader for later ones, because preparing it runs the reference.
pub fn check<'a>(
    grader: &'a Grader<'a>,
    submission: &'a Submission,
    audience: Audience,
    observer: &dyn Observer,
) -> Result<Checked<'a>, Cancelled> {
    let findings = grader.grade(None, submission, observer)?;
    Ok(Checked { grader, submission, findings, audience })
}

impl Checked<'_> {
    pub fn result(&self) -> SubmissionResult {
        self.grader.assignment().rubric.result(&self.findings, self.audience)
    }

    /// A search for a repair does not change it.
    pub fn conclusion(&self) -> Conclusion {
        Conclusion::of(&self.result())
    }

    /// Whether a search could add anything to the result.
    pub fn needs_search(&self) -> bool {
        let rubric = &self.grader.assignment().rubric;
        (self.audience == Audience::Staff || rubric.uses_repairs())
            && self.conclusion() == Conclusion::Failed
            && repair::is_needed(rubric, &self.findings)
    }

    /// Searches for a repair, if that is needed.
    pub fn search(&mut self, observer: &dyn Observer) -> Result<(), Cancelled> {
        if !self.needs_search() {
            return Ok(());
        }
        repair::search(self.grader, None, self.submission, &mut self.findings, observer)
    }
}
