//! A student's page. It is made only from their grade, so it cannot reveal anyone else's.

use askama::Template;
use viva_course::Grade;
use viva_languages::Language;
use viva_model::result::{CheckResult, GradedFile, Status, SubmissionResult, Verdict};

use super::exhibit::Drawing;
use super::tree::spans;
use super::{first_sentence, label, prose};
use crate::figures::{GradeStatus, counted};

/// The most lines of one file that a page shows.
const MAX_LINES: usize = 3000;

#[derive(Template)]
#[template(path = "student.html")]
pub struct StudentPage<'a> {
    title: &'a str,
    grade: &'a Grade,
    grade_status: GradeStatus,
    /// The checks that have more to say than one line, with lost points first.
    findings: Vec<&'a CheckResult>,
    listings: Vec<Listing<'a>>,
}

impl<'a> StudentPage<'a> {
    pub fn of(title: &'a str, grade: &'a Grade) -> Self {
        let results = || grade.result.iter();
        let checks = results().flat_map(|result| &result.checks);
        let mut findings: Vec<_> = checks.filter(|check| has_details(check)).collect();
        findings.sort_by_key(|check| !is_finding(&check.verdict));
        let listings = results()
            .flat_map(|result| result.files.iter().map(|file| marked_listing(file, result)))
            .collect();
        StudentPage { title, grade, grade_status: GradeStatus::of(grade), findings, listings }
    }
}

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
        || check.refund_note().is_some()
}

/// Lists a file, and marks the lines that failed or pending checks refer to.
fn marked_listing<'a>(file: &'a GradedFile, result: &SubmissionResult) -> Listing<'a> {
    let places: Vec<_> = (result.checks.iter().map(|check| &check.verdict))
        .filter(|verdict| is_finding(verdict))
        .filter_map(|verdict| verdict.place.as_ref().filter(|place| place.file == file.path))
        .collect();
    Listing::of(&file.path, &file.text, |line| places.iter().any(|place| place.line == line))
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

/// A file with its lines numbered.
#[derive(Template)]
#[template(path = "listing.html")]
pub struct Listing<'a> {
    path: &'a str,
    /// Each line, and whether it is marked.
    lines: Vec<(&'a str, bool)>,
    left_out: usize,
}

impl askama::filters::HtmlSafe for Listing<'_> {}

impl<'a> Listing<'a> {
    /// `marked` is called with each line's number, counted from 1.
    pub fn of(path: &'a str, text: &'a str, marked: impl Fn(usize) -> bool) -> Self {
        let mut all = text.lines().zip(1..);
        let shown = all.by_ref().take(MAX_LINES);
        let lines = shown.map(|(line, number)| (line, marked(number))).collect();
        Listing { path, lines, left_out: all.count() }
    }
}
