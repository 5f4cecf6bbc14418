//! Holds each snapshot against what the reference shows now.

use std::path::PathBuf;

use anyhow::Result;

use crate::assignment::Assignment;
use crate::grading::Grader;
use crate::judge::cases::screen;
use crate::launch::Machine;

/// A snapshot that is missing, or is not what the reference shows.
pub struct Stale {
    pub path: PathBuf,
    /// Empty if it is missing.
    pub old: String,
    pub new: String,
}

pub fn stale(assignment: &Assignment, machine: &Machine) -> Result<Vec<Stale>> {
    let Some(folder) = &assignment.folder else { return Ok(Vec::new()) };
    let screens = assignment.rubric.cases.screens(&Grader { assignment, machine })?;
    let mut stale = Vec::new();
    for (name, new) in screens {
        let path = folder.join(screen::path(&name));
        let old = screen::load(&name, &assignment.files).unwrap_or_default();
        let snapshot = Stale { path, old, new };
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
