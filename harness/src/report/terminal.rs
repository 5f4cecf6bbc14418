//! One result, for a student at a terminal.

use crate::result::SubmissionResult;

/// The report, with colour codes that `anstream` strips where they are unwanted.
pub fn render(result: &SubmissionResult) -> String {
    format!("{result:#?}\n")
}
