//! Compares each snapshot with what the reference shows now.

use std::path::PathBuf;

use anyhow::Result;
use viva_assignment::Assignment;
use viva_assignment::checker::Snapshot;
use viva_sandbox::Machine;

use crate::Builder;

/// A snapshot that is missing, or is not what the reference shows.
pub struct Stale {
    pub path: PathBuf,
    /// Empty if it is missing.
    pub old: String,
    pub new: String,
    /// The contents of a file that stores `new`.
    pub file_text: String,
}

pub fn stale(assignment: &Assignment, machine: &Machine) -> Result<Vec<Stale>> {
    let Some(folder) = &assignment.folder else { return Ok(Vec::new()) };
    let teacher = Builder { assignment, machine };
    let snapshots = assignment.rubric.checkers().map(|checker| checker.snapshots(&teacher));
    let mut stale = Vec::new();
    for snapshot in snapshots.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        let Snapshot { path, stored: old, current: new, file_text } = snapshot;
        let snapshot = Stale { path: folder.join(path), old, new, file_text };
        if snapshot.old == snapshot.new {
            snapshot.withdraw();
        } else {
            stale.push(snapshot);
        }
    }
    Ok(stale)
}

impl Stale {
    /// Where the new screen waits to be reviewed.
    pub fn proposal(&self) -> PathBuf {
        self.path.with_extension("snap.new")
    }

    pub fn withdraw(&self) {
        let _ = std::fs::remove_file(self.proposal());
    }
}
