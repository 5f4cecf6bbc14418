//! Reads a student's files from a file, a folder or an archive. The originals are never changed.

mod archive;
mod clutter;
mod collector;
mod folder;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use collector::{Collector, IntakeError};
use viva_model::submission::{File, Submission, paths};

/// Reads the submission at this path. `Err` means that the path cannot be read.
pub fn read(path: &Path) -> Result<Submission> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    read_parts(&[(name.into_owned(), path.to_owned())])
}

/// Reads one submission that consists of several files, folders or archives. Each part comes
/// with the name that the student gave it.
pub fn read_parts(parts: &[(String, PathBuf)]) -> Result<Submission> {
    let mut collector = Collector::default();
    for (name, path) in parts {
        match folder::read_part(&mut collector, name, path, parts.len() == 1) {
            Ok(()) => {}
            Err(IntakeError::Refused(why)) => {
                return Ok(Submission { files: Vec::new(), refused: Some(why) });
            }
            Err(IntakeError::Unreadable(error)) => {
                return Err(error).with_context(|| format!("cannot read {}", path.display()));
            }
        }
    }
    Ok(Submission::new(clutter::without_build_products(collector.files())))
}
