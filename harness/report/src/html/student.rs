//! A student's page. It is made only from their grade, so it cannot reveal anyone else's.

use askama::Template;
use viva_course::Grade;
use viva_languages::Language;
use viva_model::result::{
    CheckResult, GradedFile, RepairResult, Status, SubmissionResult, Verdict,
};

use super::exhibit::Drawing;
use super::listing::Listing;
use super::tree::spans;
use super::{first_sentence, label, prose};
use crate::figures::{GradeStatus, counted};

#[derive(Template)]
#[template(path = "student.html")]
pub struct StudentPage<'a> {
    title: &'a str,
    grade: &'a Grade,
    grade_status: GradeStatus,
    feedback: Feedback<'a>,
}

impl<'a> StudentPage<'a> {
    pub fn plain(title: &'a str, grade: &'a Grade, originals: Option<&str>) -> Self {
        let feedback = Feedback::plain(grade, originals);
        StudentPage { title, grade, grade_status: GradeStatus::of(grade), feedback }
    }

    pub fn coloured(self) -> Self {
        StudentPage { feedback: self.feedback.coloured(), ..self }
    }
}

/// The checks, the evidence, the comments and the files of one grade.
#[derive(Template)]
#[template(path = "feedback.html")]
pub struct Feedback<'a> {
    grade: &'a Grade,
    /// The checks that have more to say than one line, with lost points first.
    findings: Vec<&'a CheckResult>,
    listings: Vec<Listing<'a>>,
}

impl askama::filters::HtmlSafe for Feedback<'_> {}

impl<'a> Feedback<'a> {
    pub fn of(grade: &'a Grade) -> Self {
        Feedback::plain(grade, None).coloured()
    }

    fn coloured(self) -> Self {
        Feedback { listings: self.listings.into_iter().map(Listing::coloured).collect(), ..self }
    }

    /// `originals` is the address of the folder with the files that are not plain text.
    fn plain(grade: &'a Grade, originals: Option<&str>) -> Self {
        let results = || grade.result.iter();
        let checks = results().flat_map(|result| &result.checks);
        let mut findings: Vec<_> = checks.filter(|check| has_details(check)).collect();
        findings.sort_by_key(|check| !is_finding(&check.verdict));
        let listing = |file: &'a GradedFile| {
            let link = originals
                .zip(file.original.as_ref())
                .map(|(folder, name)| format!("{folder}/{name}"));
            Listing::of_graded(file, grade, link)
        };
        let listings = results().flat_map(SubmissionResult::all_files).map(listing).collect();
        Feedback { grade, findings, listings }
    }
}

/// A repair's edits, under a heading with its score.
#[derive(Template)]
#[template(path = "repair.html")]
pub struct RepairCard<'a>(pub &'a RepairResult);

impl askama::filters::HtmlSafe for RepairCard<'_> {}

/// Whether a check failed or is pending for a reason of its own, and not because another check
/// blocked it.
pub fn is_finding(verdict: &Verdict) -> bool {
    matches!(verdict.status, Status::Failed | Status::Review | Status::Error)
        && verdict.blocked_by.is_none()
}

fn has_details(check: &CheckResult) -> bool {
    let verdict = &check.verdict;
    is_finding(verdict)
        || !verdict.notes.is_empty()
        || !verdict.exhibits.is_empty()
        || !check.items.is_empty()
        || check.refund_note().is_some()
}

/// A verdict in full: what happened, the rule, what to try, and the evidence.
#[derive(Template)]
#[template(path = "finding.html")]
pub struct Finding<'a> {
    check: &'a CheckResult,
    verdict: &'a Verdict,
    drawings: Vec<Drawing<'a>>,
}

impl askama::filters::HtmlSafe for Finding<'_> {}

impl<'a> Finding<'a> {
    pub fn of(check: &'a CheckResult) -> Self {
        let drawings = check.verdict.exhibits.iter().map(Drawing::of).collect();
        Finding { check, verdict: &check.verdict, drawings }
    }
}
