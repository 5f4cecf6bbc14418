//! Policy: lateness, waivers, marks and groups turn results into grades. It runs no program.

use crate::result::{Points, SubmissionResult};

/// One student's row in the gradebook.
#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    pub id: String,
    pub name: Option<String>,
    /// The result with waivers and marks applied. `None` if nothing was handed in.
    pub result: Option<SubmissionResult>,
    /// After any penalty. `None` while pending, or if nothing was handed in.
    pub score: Option<Points>,
    /// What policy did to this grade, in sentences that the student may read.
    pub notes: Vec<String>,
}

/// The grades of a class, sorted by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grades {
    pub students: Vec<Grade>,
    /// For staff alone: who an amendment touched, files that match nobody, and the like.
    pub notices: Vec<String>,
}
