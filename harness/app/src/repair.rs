//! Starts the search for repairs, once a submission has its verdicts.

use viva_assignment::Rubric;
use viva_engine::Grader;
use viva_engine::repair::Method;
use viva_model::progress::{Cancelled, Observer};
use viva_model::result::Findings;
use viva_model::submission::Submission;

/// Whether any program in these findings still needs a search.
pub fn is_needed(rubric: &Rubric, findings: &Findings) -> bool {
    findings.programs.iter().any(|program| rubric.needs_search(program))
}

/// Replaces any earlier search in `findings`.
pub fn search(
    grader: &Grader,
    student: Option<&str>,
    submission: &Submission,
    findings: &mut Findings,
    observer: &dyn Observer,
) -> Result<(), Cancelled> {
    findings.programs.iter_mut().for_each(|program| program.repair_search = None);
    grader.search_for_repairs(student, submission, findings, Method::default(), observer)?;
    for search in findings.programs.iter_mut().filter_map(|it| it.repair_search.as_mut()) {
        search.hidden_checks = grader.assignment().rubric.hidden_checks();
    }
    Ok(())
}
