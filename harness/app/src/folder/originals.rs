//! The copies of students' PDFs, pictures and Word files, which findings have only the text of.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use viva_model::result::{Findings, GradedFile};
use viva_model::submission::Submission;
use viva_report::Destination;

use super::OutputFolder;

const ORIGINALS: &str = ".viva/originals";

/// Where an output folder keeps the original with this name.
pub fn original_path(out: &Path, name: &str) -> PathBuf {
    out.join(ORIGINALS).join(name.replace('/', "_"))
}

impl OutputFolder<'_> {
    pub fn keep_originals(&self, findings: &Findings, submission: &Submission) -> Result<()> {
        if findings.originals().all(|name| original_path(self.path(), name).exists()) {
            return Ok(());
        }
        for file in &submission.files {
            let name = GradedFile::original_name(file);
            if let Some(name) = name.filter(|name| findings.originals().any(|it| it == name)) {
                self.write(&format!("{ORIGINALS}/{name}"), &file.bytes)?;
            }
        }
        Ok(())
    }

    /// Takes the originals of these findings from a shard's folder.
    pub fn copy_originals(&self, findings: &Findings, shard: &Path) -> Result<()> {
        findings.originals().try_for_each(|name| self.link(&original_path(shard, name), ORIGINALS))
    }

    /// Puts the originals where the report links to them, and removes those that nobody has now.
    pub fn publish_originals(&self, findings: &[Findings]) -> Result<()> {
        let names: Vec<_> =
            findings.iter().flat_map(Findings::originals).map(str::to_owned).collect();
        for name in &names {
            self.link(&original_path(self.path(), name), viva_report::html::ORIGINALS)?;
        }
        self.keep_only(viva_report::html::ORIGINALS, names.clone())?;
        self.keep_only(ORIGINALS, names)
    }

    /// A missing original is left out, because the next `viva grade` stores it again.
    fn link(&self, original: &Path, folder: &str) -> Result<()> {
        let copy = self.join(folder).join(original.file_name().unwrap_or_default());
        if copy.exists() || !original.exists() {
            return Ok(());
        }
        fs::create_dir_all(self.join(folder))
            .and_then(|()| {
                fs::hard_link(original, &copy).or_else(|_| fs::copy(original, &copy).map(drop))
            })
            .with_context(|| format!("cannot write {}", copy.display()))
    }
}
