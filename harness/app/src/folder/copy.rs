//! `.viva/assignment`: a usable copy of the assignment, with the weights that the grades have.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use viva_assignment::Assignment;
use viva_model::submission::File;
use viva_report::Destination;

use super::{Manifest, OutputFolder, digest};
use crate::session::fixable;

pub(super) const COPY: &str = ".viva/assignment";
/// This file in the copy contains the judging digest. If a teacher copies the folder and edits it,
/// the file shows where it came from. Its name starts with a dot, so it is no part of an assignment.
const ORIGIN_FILE: &str = ".copied-from";

/// What the manifest says about the copy. It identifies the assignment even if the copy is damaged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopyRecord {
    pub title: Option<String>,
    /// The ids of the checks.
    pub checks: Vec<String>,
    /// See [`Assignment::judging_digest`].
    pub judging: String,
    /// A digest of the names and contents of all files.
    pub files: String,
}

impl CopyRecord {
    pub fn of(assignment: &Assignment) -> CopyRecord {
        CopyRecord {
            title: assignment.rubric.title.clone(),
            checks: assignment.rubric.checks.iter().map(|check| check.id.clone()).collect(),
            judging: assignment.judging_digest(),
            files: digest_of_files(&assignment.files),
        }
    }

    /// Whether this folder began as a copy of `.viva/assignment`.
    pub fn was_copied_to(&self, folder: &Path) -> bool {
        std::fs::read_to_string(folder.join(ORIGIN_FILE)).is_ok_and(|text| text == self.judging)
    }
}

fn digest_of_files(files: &[File]) -> String {
    digest(files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]))
}

impl OutputFolder<'_> {
    pub(super) fn write_copy(&self, assignment: &Assignment) -> Result<()> {
        // Old files are removed first, because a name that was a file may become a folder.
        let names = assignment.files.iter().map(|file| file.path.clone());
        self.keep_only(COPY, names.chain([ORIGIN_FILE.to_owned()]).collect())?;
        for file in &assignment.files {
            self.write(&format!("{COPY}/{}", file.path), &file.bytes)?;
        }
        self.write(&format!("{COPY}/{ORIGIN_FILE}"), assignment.judging_digest().as_bytes())
    }

    /// Whether this absolute path is the folder's own copy.
    pub fn is_own_copy(&self, folder: &Path) -> bool {
        self.join(COPY).canonicalize().is_ok_and(|copy| copy == folder)
    }

    /// The files of the copy, even if they are damaged. A file that cannot be read is empty.
    pub fn unverified_copy(&self, manifest: &Manifest) -> Vec<File> {
        let read = |path: &String| {
            let bytes = std::fs::read(self.join(COPY).join(path)).unwrap_or_default();
            File { path: path.clone(), bytes }
        };
        manifest.assignment_files.iter().map(read).collect()
    }

    /// The assignment as it was when the grades were last computed.
    pub fn assignment(&self, manifest: &Manifest) -> Result<Assignment> {
        let files = self.unverified_copy(manifest);
        if manifest.copy.as_ref().is_none_or(|copy| copy.files != digest_of_files(&files)) {
            return Err(fixable(
                format!("{} was changed or damaged", self.join(COPY).display()),
                "run `viva grade` again, which writes a new copy of the assignment. To use \
                 weights that you edited, give their folder to `viva rescore --assignment`",
            ));
        }
        Assignment::from_files(&manifest.assignment, files, self.session.catalog)
    }
}
