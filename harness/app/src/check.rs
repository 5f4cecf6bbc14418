//! The use case of checking one submission. It stores nothing.

use viva_engine::Grader;
use viva_model::progress::{Cancelled, Observer};
use viva_model::result::{Audience, Status, SubmissionResult};
use viva_model::submission::Submission;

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

pub struct Checked {
    /// The student's view.
    pub result: SubmissionResult,
    pub conclusion: Conclusion,
}

/// Grades one submission. Keep the grader for later ones, because preparing it runs the reference.
pub fn check(
    grader: &Grader,
    submission: &Submission,
    observer: &dyn Observer,
) -> Result<Checked, Cancelled> {
    let findings = grader.grade(None, submission, observer)?;
    let result = grader.assignment().rubric.result(&findings, Audience::Student);
    let conclusion = if result.has(Status::Error) {
        Conclusion::NotGraded
    } else if result.has(Status::Failed) || result.has(Status::Blocked) {
        Conclusion::Failed
    } else {
        Conclusion::NothingFailed
    };
    Ok(Checked { result, conclusion })
}
