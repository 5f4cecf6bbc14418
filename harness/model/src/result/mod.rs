//! The result of grading one submission: its findings with points and hints, as one audience may
//! see them. Every report renders this value.

mod exhibit;
mod failed_runs;
mod findings;
mod graded_file;
mod item;
mod points;
mod repair;
mod verdict;

pub use exhibit::{Branch, Exhibit, SearchNode};
pub use failed_runs::{FailedRuns, IndexSet, RunRecord};
pub use findings::{Findings, ProgramFindings};
pub use graded_file::GradedFile;
pub use item::Item;
pub use points::Points;
pub use repair::{
    LineEdit, PendingScore, Refund, Repair, RepairResult, RepairSearch, Slip, possibility,
};
use serde::{Deserialize, Serialize};
pub use verdict::{BUILDS, CaseOrigin, MARKED, MISSING_TOOL, Status, Verdict, WITHHELD};

/// The version of the stored format.
pub const FORMAT: u32 = 1;

/// Who a result is shown to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Sees nothing of the details of hidden checks and hidden cases.
    Student,
    /// Sees everything.
    Staff,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub format: u32,
    pub assignment: String,
    /// `None` while any check is pending.
    pub score: Option<Points>,
    pub max_score: Points,
    /// The runs of the student's program that the result rests on.
    pub dialogues: usize,
    pub checks: Vec<CheckResult>,
    /// Staff see the repair that makes every run pass. A student sees the one for the shown runs,
    /// and only if the assignment allows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<RepairResult>,
    /// Remarks that belong to no single check, such as which of two programs ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The files that were graded.
    #[serde(default)]
    pub files: Vec<GradedFile>,
    /// If a person marks a part of the work: the files that are no part of the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<GradedFile>,
    /// A digest of the submission's names and contents.
    #[serde(default)]
    pub submission: String,
    /// A digest of the rubric that gave the points.
    #[serde(default)]
    pub rubric: String,
    /// A digest of all of the assignment that the verdicts depend on, points aside.
    #[serde(default)]
    pub judged_by: String,
    /// viva's version with a digest of its judging code, then `+` and a digest of the toolchain.
    #[serde(default)]
    pub graded_with: String,
    /// Absent when no program ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
}

/// A verdict with the rubric applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// `None` while the check is pending.
    pub score: Option<Points>,
    pub max_score: Points,
    /// The sentence of the handout that the check enforces.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// Where a change makes the program pass. At most one check of a result has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair_hint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refund: Option<Refund>,
    /// For a check that gives bonus points: the most that it gives. Its `max_score` is zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bonus: Option<Points>,
    /// The rubric items that a marker gave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
}

impl CheckResult {
    /// The most that the check can give.
    pub fn worth(&self) -> Points {
        self.bonus.unwrap_or(self.max_score)
    }

    /// The status as pages show it: a failed check that earns some points is `partial`.
    pub fn shown_status(&self) -> &'static str {
        match self.verdict.status {
            Status::Failed if self.score > Some(Points::ZERO) => "partial",
            Status::Review if self.verdict.cause.as_deref() == Some(WITHHELD) => "hidden",
            status => status.name(),
        }
    }

    /// Says how many points the assignment's `max_loss` gave back, if it gave any.
    pub fn refund_note(&self) -> Option<String> {
        let returned = self.refund.map(|it| it.returned).filter(|it| *it > Points::ZERO)?;
        Some(format!("Of this check's points, {returned} came from the rule on small mistakes."))
    }
}

/// How the program was run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// How viva learned that the program waited: `kernel`, or `quiet` for the fallback.
    pub turns: String,
    /// The protections that were tested and found to work.
    pub protections: Vec<String>,
}

impl SubmissionResult {
    pub fn check(&self, id: &str) -> Option<&CheckResult> {
        self.checks.iter().find(|check| check.verdict.id == id)
    }

    pub fn all_files(&self) -> impl Iterator<Item = &GradedFile> {
        self.files.iter().chain(&self.other_files)
    }

    pub fn has(&self, status: Status) -> bool {
        self.checks.iter().any(|check| check.verdict.status == status)
    }

    /// The points of the checks that are not pending.
    pub fn points_so_far(&self) -> Points {
        self.checks.iter().filter_map(|check| check.score).sum()
    }

    /// The points that wait for a person or for a regrade.
    pub fn points_pending(&self) -> Points {
        let pending = self.checks.iter().filter(|check| check.score.is_none());
        pending.map(|check| check.max_score).sum()
    }

    /// What the checks with a [`Refund`] still lose.
    pub fn loss_after_refunds(&self) -> Points {
        self.checks.iter().filter_map(|check| check.refund).map(|it| it.lost - it.returned).sum()
    }

    /// Gives points back, so that the checks with a [`Refund`] together lose at most `max_loss`.
    /// The first of them bear the loss. It also sets the totals.
    pub fn limit_loss(&mut self, mut max_loss: Points) {
        for check in &mut self.checks {
            let (Some(refund), Some(score)) = (&mut check.refund, &mut check.score) else {
                continue;
            };
            let kept = refund.lost.min(max_loss);
            max_loss = max_loss - kept;
            *score = *score - refund.returned + refund.lost - kept;
            refund.returned = refund.lost - kept;
        }
        self.add_up();
    }

    /// Sets the totals from the checks.
    pub fn add_up(&mut self) {
        self.score = self.checks.iter().map(|check| check.score).sum();
        self.max_score = self.checks.iter().map(|check| check.max_score).sum();
    }
}
