//! Upgrades an output folder whose manifest has no `copy`. Such a folder has results but no
//! findings, and the files of its assignment are named `0`, `1` and so on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use viva_assignment::Assignment;
use viva_course::class::Entry;
use viva_model::result::SubmissionResult;
use viva_model::submission::File;

use super::copy::COPY;
use super::findings::result_file;
use super::{Manifest, OutputFolder, StoredFindings};

/// The numbered files stay here until the upgrade is complete, so that it can be interrupted.
const NUMBERED: &str = ".viva/numbered-assignment";

impl OutputFolder<'_> {
    /// Whatever is damaged is left as it is, and is reported by the first command that needs it.
    pub(super) fn upgrade(&self, manifest: &mut Manifest) -> Result<()> {
        let numbered = self.join(NUMBERED);
        let source = if numbered.exists() { numbered.clone() } else { self.join(COPY) };
        let Ok(assignment) = self.numbered_assignment(&source, manifest) else { return Ok(()) };
        for Entry { id, .. } in &manifest.entries {
            if let Ok(Some(result)) = self.read_json::<SubmissionResult>(&result_file(id)) {
                self.store(id, &StoredFindings::new(id, &result.into())?, &assignment.rubric)?;
            }
        }
        let failed = || format!("cannot upgrade {}", source.display());
        fs::rename(&source, &numbered).with_context(failed)?;
        self.write_copy(&assignment)?;
        manifest.set_assignment(&assignment);
        self.write_manifest(manifest)?;
        fs::remove_dir_all(&numbered).with_context(failed)
    }

    fn numbered_assignment(&self, folder: &Path, manifest: &Manifest) -> Result<Assignment> {
        let mut files = Vec::new();
        for (number, path) in manifest.assignment_files.iter().enumerate() {
            let bytes = fs::read(folder.join(number.to_string()))?;
            files.push(File { path: path.clone(), bytes });
        }
        Assignment::from_files(&manifest.assignment, files, self.session.catalog)
    }
}
