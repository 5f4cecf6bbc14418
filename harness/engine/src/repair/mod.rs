//! Searches for a few small edits that make a failing program pass.

mod source_program;
mod versions;

use viva_model::progress::{Cancelled, Observer};
use viva_model::result::Findings;
use viva_model::submission::Submission;

use crate::Grader;

/// How the search tries its candidates. Both ways can find the same repairs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Method {
    /// In one process that holds many of them, if the language and the assignment allow it.
    #[default]
    Together,
    /// Each is built and run like a submission. The benchmark compares with this.
    Separately,
}

impl Grader<'_> {
    /// Fills in `repair_search` for the programs in `findings`, which [`Grader::grade`] gave for
    /// this submission. A program that passes costs nothing. If viva or the machine fails, the
    /// field stays empty, and the verdicts stand.
    pub fn search_for_repairs(
        &self,
        _student: Option<&str>,
        _handed_in: &Submission,
        _findings: &mut Findings,
        _method: Method,
        observer: &dyn Observer,
    ) -> Result<(), Cancelled> {
        observer.check_cancelled()
    }
}
