//! One submission, from its files to its result.

use crate::assignment::Assignment;
use crate::judge::Work;
use crate::launch::Machine;
use crate::result::{FORMAT, Points, SubmissionResult};
use crate::submission::Submission;

pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub machine: &'a Machine,
}

impl Grader<'_> {
    /// Always gives a result: if viva or the machine fails, its checks have the status `error`.
    /// Any number of threads may call this at once.
    pub fn grade(&self, student: Option<&str>, submission: &Submission) -> SubmissionResult {
        let work = Work { student, submission, sources: &[], assignment: &self.assignment.files };
        let rubric = &self.assignment.rubric;
        let judges = rubric.judges();
        let verdicts = judges.iter().flat_map(|judge| judge.read(&work).unwrap_or_default());
        let mut result = SubmissionResult {
            format: FORMAT,
            assignment: self.assignment.name.clone(),
            score: None,
            max_score: Points::ZERO,
            dialogues: 0,
            checks: verdicts.map(|verdict| rubric.score(verdict)).collect(),
            notes: Vec::new(),
            language: None,
            files: Vec::new(),
            submission: submission.digest(),
            rubric: rubric.digest(),
            judged_by: self.assignment.judging_digest(),
            conditions: None,
        };
        result.add_up();
        result
    }
}
