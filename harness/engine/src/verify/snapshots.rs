//! Compares each stored snapshot with the screen that the reference shows.

use std::path::PathBuf;

use anyhow::Result;
use viva_assignment::Assignment;
use viva_assignment::checker::Snapshot;
use viva_sandbox::Machine;

use crate::Builder;

/// A snapshot that is missing or out of date.
pub struct OutdatedSnapshot {
    pub path: PathBuf,
    /// The stored screen, which is empty if the snapshot is missing.
    pub old: String,
    pub new: String,
    /// The contents of a file that stores `new`.
    pub file_text: String,
}

/// Returns the snapshots that are missing or out of date. For the others, it deletes any proposed
/// replacement.
pub fn outdated(assignment: &Assignment, machine: &Machine) -> Result<Vec<OutdatedSnapshot>> {
    let Some(folder) = &assignment.folder else { return Ok(Vec::new()) };
    let teacher = Builder { assignment, machine };
    let snapshots = assignment.rubric.checkers().map(|checker| checker.snapshots(&teacher));
    let mut outdated = Vec::new();
    for snapshot in snapshots.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        let Snapshot { path, stored: old, current: new, file_text } = snapshot;
        let snapshot = OutdatedSnapshot { path: folder.join(path), old, new, file_text };
        if snapshot.old == snapshot.new {
            snapshot.delete_proposal();
        } else {
            outdated.push(snapshot);
        }
    }
    Ok(outdated)
}

impl OutdatedSnapshot {
    /// The path at which the new screen is saved for the teacher to review.
    pub fn proposal(&self) -> PathBuf {
        self.path.with_extension("snap.new")
    }

    /// Deletes the file at [`Self::proposal`], if there is one.
    pub fn delete_proposal(&self) {
        let _ = std::fs::remove_file(self.proposal());
    }
}
