//! All that grading found out about one submission. Findings have no points and hide nothing,
//! so new weights or hints can be applied to them without running a program.

use serde::{Deserialize, Serialize};

use super::{Conditions, FORMAT, GradedFile, RepairSearch, Status, SubmissionResult, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub format: u32,
    /// The assignment's name.
    pub assignment: String,
    /// A digest of the submission's names and contents.
    pub submission: String,
    /// A digest of all the parts of the assignment that verdicts depend on.
    pub judged_by: String,
    /// One for each program that was tried, and never empty. Which of them counts depends on
    /// the points, so that is decided when they are scored.
    pub programs: Vec<ProgramFindings>,
    /// If the submission contains several programs, the file that each of them starts from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub main_files: Vec<String>,
    /// Remarks that belong to no single check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// The findings on one program, or on the files alone if the submission has no program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProgramFindings {
    /// One for each check, in the rubric's order.
    pub verdicts: Vec<Verdict>,
    /// The number of runs that the verdicts rest on.
    pub dialogues: usize,
    pub language: Option<String>,
    pub files: Vec<GradedFile>,
    /// See [`SubmissionResult::other_files`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<GradedFile>,
    /// See [`SubmissionResult::graded_with`].
    pub graded_with: String,
    pub conditions: Option<Conditions>,
    /// Absent if there has been no search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair_search: Option<RepairSearch>,
}

impl Findings {
    /// The names of the copies that an output folder keeps of files that are not plain text.
    pub fn originals(&self) -> impl Iterator<Item = &str> {
        let files = self.programs.iter().flat_map(|it| it.files.iter().chain(&it.other_files));
        files.filter_map(|file| file.original.as_deref())
    }

    pub fn has(&self, status: Status) -> bool {
        self.programs.iter().flat_map(|it| &it.verdicts).any(|verdict| verdict.status == status)
    }
}

impl ProgramFindings {
    /// Whether a search for a repair could have a use: the program was graded, and fails a check.
    pub fn could_be_repaired(&self) -> bool {
        let has = |status| self.verdicts.iter().any(|verdict| verdict.status == status);
        self.language.is_some() && has(Status::Failed) && !has(Status::Error)
    }
}

/// For output folders that have only results. Whatever the result hid stays unknown.
impl From<SubmissionResult> for Findings {
    fn from(result: SubmissionResult) -> Findings {
        let program = ProgramFindings {
            verdicts: result.checks.into_iter().map(|check| check.verdict).collect(),
            dialogues: result.dialogues,
            language: result.language,
            files: result.files,
            other_files: result.other_files,
            graded_with: result.graded_with,
            conditions: result.conditions,
            repair_search: None,
        };
        Findings {
            format: FORMAT,
            assignment: result.assignment,
            submission: result.submission,
            judged_by: result.judged_by,
            programs: vec![program],
            main_files: Vec::new(),
            notes: result.notes,
        }
    }
}
