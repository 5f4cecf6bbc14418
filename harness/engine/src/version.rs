//! Records which viva and which toolchain gave a verdict, and tells whether either has changed.

use viva_assignment::Assignment;
use viva_languages::toolchain;
use viva_model::result::{Findings, ProgramFindings, Status};
use viva_model::submission::Submission;

/// viva's version, a `+`, and a digest of the language's toolchain.
pub fn graded_with(assignment: &Assignment, language: Option<&str>) -> String {
    let toolchain = language.map(toolchain::fingerprint).unwrap_or_default();
    format!("{}+{}", assignment.catalog.version, &blake3::hash(toolchain.as_bytes()).to_hex()[..8])
}

/// Whether grading the submission again would give these findings. `judging_digest` is the
/// assignment's, which is costly to compute for each student.
pub fn is_current(
    findings: &Findings,
    submission: &Submission,
    assignment: &Assignment,
    judging_digest: &str,
) -> bool {
    !findings.has(Status::Error)
        && findings.assignment == assignment.name
        && findings.judged_by == judging_digest
        && assignment.rubric.reworded_check(findings).is_none()
        && findings.programs.iter().all(|program| has_current_tools(program, assignment))
        && findings.submission == submission.digest()
}

/// If the compiler is not installed here, only viva's version is compared. Otherwise a good
/// result would be replaced by an `error`.
fn has_current_tools(program: &ProgramFindings, assignment: &Assignment) -> bool {
    let language = program.language.as_deref();
    if language.is_some_and(|language| toolchain::fingerprint(language).is_empty()) {
        return program.graded_with.split('+').next() == Some(assignment.catalog.version);
    }
    program.graded_with == graded_with(assignment, language)
}
